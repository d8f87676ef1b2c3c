package berth.job.results;

import berth.text.format.Json;
import jakarta.json.JsonValue;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One value of a results table.
 *
 * @param text as it was written, or empty text if there is no value
 */
public record Cell(String text, Optional<BigDecimal> number) implements Comparable<Cell> {
    public static final Cell EMPTY = new Cell("", Optional.empty());

    /** Numbers come before texts. */
    private static final Comparator<Cell> ORDER = Comparator.comparing((Cell cell) -> cell.number.isEmpty())
            .thenComparing(cell -> cell.number.orElse(BigDecimal.ZERO))
            .thenComparing(Cell::text);

    private static final Pattern NUMBER =
            Pattern.compile("([-+]?(?:\\d++\\.?\\d*+|\\.\\d++))(?:[eEdDqQ]([-+]?\\d{1,4}))?");

    /** Fortran leaves out the letter before an exponent of three digits. */
    private static final Pattern WITHOUT_LETTER = Pattern.compile("([-+]?\\d?\\.\\d++)([-+]\\d{3})");

    /** Text counts as a number only if a double can hold it, since that is how programs read JSON. */
    public static Cell of(String text) {
        return new Cell(
                text,
                Stream.of(NUMBER, WITHOUT_LETTER)
                        .map(form -> form.matcher(text))
                        .filter(Matcher::matches)
                        .findFirst()
                        .map(found ->
                                new BigDecimal(found.group(1) + "E" + Objects.requireNonNullElse(found.group(2), "0")))
                        .filter(value -> Double.isFinite(value.doubleValue())));
    }

    static Cell of(BigDecimal number) {
        return new Cell(number.toPlainString(), Optional.of(number));
    }

    @Override
    public int compareTo(Cell other) {
        return ORDER.compare(this, other);
    }

    public boolean isEmpty() {
        return text.isEmpty();
    }

    /** Returns a number as other programs read it, and any other value as it is. */
    public String forExport() {
        return number.map(BigDecimal::toString).orElse(text);
    }

    public JsonValue toJson() {
        return isEmpty()
                ? JsonValue.NULL
                : Json.value(number.<Object>map(value -> value).orElse(text));
    }
}
