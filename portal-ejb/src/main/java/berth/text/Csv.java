package berth.text;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;

/** Tables for spreadsheets, and from them. */
public final class Csv {
    /** At the start of a file, makes spreadsheets read it as UTF-8. */
    public static final String MARK = "\uFEFF";

    private static final Pattern FORMULA = Pattern.compile("[\\s\\p{Z}]*[=+@＝＋＠－-]|[\\t\\r\\n]");

    private static final Pattern DECIMAL_COMMA = Pattern.compile("[-+]?\\d+,\\d+([eE][-+]?\\d+)?");
    private static final Pattern NEGATIVE = Pattern.compile("-\\d+(\\.\\d+)?([eE][-+]?\\d+)?");

    private static final Pattern PADDING = Pattern.compile("^\\h++|(?<!\\h)\\h++$");
    private static final Pattern THOUSAND = Pattern.compile("[-+]?[1-9]\\d{0,2},\\d{3}");

    /** Digits in groups of three, which a program would read only the first of. */
    private static final Pattern GROUPED = Pattern.compile(
            "[-+]?[1-9]\\d{0,2}(?:(?:[\\h'’]\\d{3})++(?:[.,]\\d+)?|(?:,\\d{3})++\\.\\d+|(?:,\\d{3}){2,}+|(?:\\.\\d{3})++,\\d+)");

    private Csv() {}

    /**
     * The rows of a table as a spreadsheet saves it, without the empty rows and columns. The heading shows the separator. A number with a decimal
     * comma gets a point instead.
     */
    public static List<List<String>> read(String saved) {
        String text = saved.replaceFirst("^\uFEFF?(\"?sep=.\"?\\R)?", "");
        OptionalInt separator = text.strip()
                .lines()
                .findFirst()
                .orElse("")
                .chars()
                .filter(c -> ",;\t".indexOf(c) >= 0)
                .findFirst();
        CSVFormat format = CSVFormat.EXCEL
                .builder()
                .setDelimiter((char) separator.orElse(';'))
                .setIgnoreSurroundingSpaces(true)
                .setLenientEof(false)
                .get();
        List<List<String>> rows;
        try (CSVParser parser = CSVParser.parse(text, format)) {
            rows = parser.stream()
                    .map(row -> row.stream()
                            .map(cell -> value(cell, separator.equals(OptionalInt.of(';'))))
                            .toList())
                    .filter(row -> !row.stream().allMatch(String::isEmpty))
                    .toList();
        } catch (IOException | UncheckedIOException e) {
            throw new BadValue("value.csv", Causes.of(e));
        }
        Set<Integer> filled = rows.stream()
                .flatMap(row -> IntStream.range(0, row.size())
                        .filter(i -> !row.get(i).isEmpty())
                        .boxed())
                .collect(Collectors.toSet());
        return rows.stream()
                .map(row -> IntStream.range(0, row.size())
                        .filter(filled::contains)
                        .mapToObj(row::get)
                        .toList())
                .toList();
    }

    /** @param semicolons whether the table has them, as a spreadsheet writes them only where the comma is the decimal sign */
    private static String value(String typed, boolean semicolons) {
        String cell = PADDING.matcher(typed).replaceAll("");
        if (GROUPED.matcher(cell).matches()
                || (!semicolons && THOUSAND.matcher(cell).matches())) {
            throw new BadValue("value.csv-number", cell);
        }
        return DECIMAL_COMMA.matcher(cell).matches() ? cell.replace(',', '.') : cell;
    }

    /** A spreadsheet shows its cells as text or numbers, and never works one out as a formula. */
    public static String row(Object... cells) {
        return Stream.of(cells)
                .map(Object::toString)
                .map(cell -> '"'
                        + (FORMULA.matcher(cell).lookingAt()
                                        && !NEGATIVE.matcher(cell).matches()
                                ? "'"
                                : "")
                        + cell.replace("\"", "\"\"")
                        + '"')
                .collect(Collectors.joining(",", "", "\r\n"));
    }
}
