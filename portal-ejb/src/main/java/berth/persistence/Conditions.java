package berth.persistence;

import berth.text.Cursor;
import jakarta.persistence.EntityManager;
import jakarta.persistence.TypedQuery;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A search that is put together from the parts that were asked for. Values are always parameters. */
final class Conditions {
    private static final Pattern PARAMETER = Pattern.compile("\\?");

    private final List<String> clauses = new ArrayList<>();
    private final List<Object> values = new ArrayList<>();

    /** @param clause with one {@code ?} for each value, or with any number of them for a single value. It may call the row {@code j} */
    void add(String clause, Object... clauseValues) {
        clauses.add(clause);
        values.addAll(
                clauseValues.length == 1
                        ? Collections.nCopies(
                                (int) PARAMETER.matcher(clause).results().count(), clauseValues[0])
                        : List.of(clauseValues));
    }

    /** @param expression in lower case */
    void contains(String expression, String text) {
        add(expression + " like ? escape '!'", containing(text));
    }

    /** The pattern for {@code like ? escape '!'} that finds the text in lower case. */
    static String containing(String text) {
        return "%" + text.toLowerCase(Locale.ROOT).replaceAll("[!%_]", "!$0") + "%";
    }

    String text() {
        return String.join(" and ", clauses);
    }

    Object[] values() {
        return values.toArray();
    }

    <T> List<T> page(EntityManager entities, Class<T> type, Cursor cursor, int limit) {
        cursor.last().ifPresent(last -> add(cursor.oldestFirst() ? "j.seq > ?" : "j.seq < ?", last));
        AtomicInteger position = new AtomicInteger();
        TypedQuery<T> query = entities.createQuery(
                "from " + type.getSimpleName() + " j" + (clauses.isEmpty() ? "" : " where ")
                        + PARAMETER.matcher(text()).replaceAll(any -> "?" + position.incrementAndGet())
                        + (cursor.oldestFirst() ? " order by j.seq" : " order by j.seq desc"),
                type);
        IntStream.range(0, values.size()).forEach(i -> query.setParameter(i + 1, values.get(i)));
        return query.setMaxResults(limit).getResultList();
    }
}
