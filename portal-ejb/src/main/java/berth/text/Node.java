package berth.text;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A YAML or JSON value with the line that it stood on. Scalars stay as typed. */
public sealed interface Node {
    Optional<Integer> line();

    record Absent(Optional<Integer> line) implements Node {}

    record Text(String value, Optional<Integer> line) implements Node {}

    record Items(List<Node> values, Optional<Integer> line) implements Node {}

    /** Keeps repeated keys, so that they can be reported. */
    record Mapping(List<Pair> pairs, Optional<Integer> line) implements Node {}

    record Pair(String key, Node value, Optional<Integer> line) {}

    /** From nested maps and lists. An empty {@code Optional} is null, and anything else is its text. */
    static Node of(Object plain) {
        if (plain instanceof Map<?, ?> map) {
            return new Mapping(
                    map.entrySet().stream()
                            .map(entry -> new Pair(entry.getKey().toString(), of(entry.getValue()), Optional.empty()))
                            .toList(),
                    Optional.empty());
        } else if (plain instanceof List<?> list) {
            return new Items(list.stream().map(Node::of).toList(), Optional.empty());
        } else if (plain instanceof Optional<?> optional) {
            return optional.map(Node::of).orElse(new Absent(Optional.empty()));
        }
        return new Text(plain.toString(), Optional.empty());
    }

    /** As nested maps, lists and strings, without the nulls. */
    default Object plain() {
        if (this instanceof Mapping mapping) {
            Map<String, Object> map = new LinkedHashMap<>();
            mapping.pairs().stream()
                    .filter(pair -> !(pair.value() instanceof Absent))
                    .forEach(pair -> map.put(pair.key(), pair.value().plain()));
            return map;
        } else if (this instanceof Items items) {
            return items.values().stream()
                    .filter(item -> !(item instanceof Absent))
                    .map(Node::plain)
                    .toList();
        }
        return this instanceof Text text ? text.value() : "";
    }

    default String text() {
        if (this instanceof Text text) {
            if (text.value().indexOf(0) >= 0) {
                throw new BadValue("value.nul");
            }
            return text.value();
        }
        throw new BadValue(this instanceof Absent ? "value.null" : "value.not-scalar");
    }

    /** A single value counts as a list of one. */
    default List<Node> items() {
        return this instanceof Items items ? items.values() : List.of(this);
    }
}
