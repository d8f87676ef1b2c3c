package berth.web.pages;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The columns by which the rows of one table can be sorted. Their names are those of the page's {@code b:column}s. */
public final class Sorting<T> {
    private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");

    private final Map<String, Function<List<T>, List<T>>> orders = new HashMap<>();

    public <K extends Comparable<? super K>> Sorting<T> by(String column, Function<T, K> key) {
        return byOptional(column, key.andThen(Optional::of));
    }

    /** Ignores case, and compares digits as numbers, so that "node9" comes before "node10". */
    public Sorting<T> byText(String column, Function<T, String> text) {
        return byOptional(
                column,
                row -> Optional.of(text.apply(row))
                        .filter(any -> !any.isEmpty())
                        .map(Sorting::padded));
    }

    /** Rows without a value come last in both directions. */
    public <K extends Comparable<? super K>> Sorting<T> byOptional(String column, Function<T, Optional<K>> key) {
        orders.put(column, rows -> sorted(rows, key, Comparator.<K>naturalOrder()));
        orders.put("-" + column, rows -> sorted(rows, key, Comparator.<K>reverseOrder()));
        return this;
    }

    /**
     * @param order a column's name, with a minus before it for the largest first. Any other text leaves the rows as they
     *     are, since it may be meant for another table of the page
     */
    public List<T> sorted(List<T> rows, String order) {
        return orders.getOrDefault(order, Function.identity()).apply(rows);
    }

    private static <T, K> List<T> sorted(List<T> rows, Function<T, Optional<K>> key, Comparator<K> order) {
        Comparator<Optional<K>> keys = Comparator.comparing(value -> value.orElse(null), Comparator.nullsLast(order));
        return rows.stream()
                .map(row -> Map.entry(key.apply(row), row))
                .sorted(Map.Entry.comparingByKey(keys))
                .map(Map.Entry::getValue)
                .toList();
    }

    private static String padded(String text) {
        return NUMBER.matcher(text.toLowerCase(Locale.ROOT))
                .replaceAll(digits -> "0".repeat(18 - digits.group().length()) + digits.group());
    }
}
