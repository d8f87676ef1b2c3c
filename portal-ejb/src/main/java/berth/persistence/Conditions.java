package berth.persistence;

import jakarta.persistence.EntityManager;
import jakarta.persistence.TypedQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** A search that is put together from the parts that were asked for. Values are always parameters. */
final class Conditions {
    private final List<String> clauses = new ArrayList<>();
    private final List<Object> values = new ArrayList<>();

    /** @param clause with one {@code ?} */
    void add(String clause, Object value) {
        values.add(value);
        clauses.add(clause.replace("?", "?" + values.size()));
    }

    /** @param expression in lower case */
    void contains(String expression, String text) {
        add(
                expression + " like ? escape '!'",
                "%" + text.toLowerCase(Locale.ROOT).replaceAll("[!%_]", "!$0") + "%");
    }

    <T> List<T> newest(EntityManager entities, Class<T> type, int limit) {
        TypedQuery<T> query = entities.createQuery(
                "from " + type.getSimpleName() + (clauses.isEmpty() ? "" : " where ") + String.join(" and ", clauses)
                        + " order by seq desc",
                type);
        IntStream.range(0, values.size()).forEach(i -> query.setParameter(i + 1, values.get(i)));
        return query.setMaxResults(limit).getResultList();
    }
}
