package berth.text;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Reads the fields of one mapping. It collects every error with its field and line, and does not stop at the first. */
public final class Fields {
    private final Map<String, Node.Pair> pairs = new LinkedHashMap<>();
    private final String prefix;
    private final Optional<Integer> line;
    private final List<InputError> errors;

    /** @param foreign other systems' keys, in {@link Spelling#key} form, and ours for each */
    public static Fields of(Node root, List<String> known, Map<String, String> foreign) {
        if (!(root instanceof Node.Mapping || root instanceof Node.Absent)) {
            throw new InvalidInput(List.of(new InputError(
                    "",
                    root.line(),
                    Message.of("value.not-mapping", known.stream().findFirst().orElse("name")))));
        }
        return new Fields(root, "", Optional.empty(), known, foreign, new ArrayList<>());
    }

    private Fields(
            Node node,
            String prefix,
            Optional<Integer> line,
            List<String> known,
            Map<String, String> foreign,
            List<InputError> errors) {
        this.prefix = prefix;
        this.line = line;
        this.errors = errors;
        for (Node.Pair pair : node instanceof Node.Mapping mapping ? mapping.pairs() : List.<Node.Pair>of()) {
            String key = Spelling.key(pair.key());
            Optional<String> name = known.stream()
                    .filter(each -> Spelling.key(each).equals(key))
                    .findFirst();
            if (name.isEmpty()) {
                Message hint = Optional.ofNullable(foreign.get(key))
                        .or(() -> Spelling.nearest(key, known))
                        .map(likely -> Message.of("key.misspelled", likely))
                        .orElse(Message.of("key.unknown", known));
                errors.add(new InputError(prefix + pair.key(), pair.line(), hint));
            } else if (pairs.putIfAbsent(name.get(), pair) != null) {
                errors.add(new InputError(prefix + name.get(), pair.line(), Message.of("key.repeated", name.get())));
            }
        }
    }

    /** The fields of a mapping within field {@code name}. Their errors join these. */
    public Fields nested(String name, Node node, List<String> known) {
        if (!(node instanceof Node.Mapping)) {
            throw new BadValue("value.not-mapping", known.get(0));
        }
        return new Fields(node, prefix + name + ".", node.line(), known, Map.of(), errors);
    }

    public boolean has(String name) {
        return node(name).isPresent();
    }

    public Optional<Node> node(String name) {
        return Optional.ofNullable(pairs.get(name))
                .map(Node.Pair::value)
                .filter(value -> !(value instanceof Node.Absent));
    }

    /** Puts another value in the place of one that is written. */
    public void replace(String name, UnaryOperator<Node> change) {
        value(name, change)
                .ifPresent(value ->
                        pairs.computeIfPresent(name, (same, pair) -> new Node.Pair(pair.key(), value, pair.line())));
    }

    /** Each field that is written, under Berth's spelling of its key. */
    public Map<String, Node.Pair> written() {
        return Collections.unmodifiableMap(pairs);
    }

    /** Empty if the field is absent, or if {@code reader} throws {@link BadValue}. */
    public <T> Optional<T> value(String name, Function<Node, T> reader) {
        return node(name).flatMap(node -> attempt(name, lineOf(name), () -> reader.apply(node)));
    }

    public <T> Optional<T> text(String name, Function<String, T> reader) {
        return value(name, node -> reader.apply(node.text()));
    }

    /** One line of text, without the space around it. */
    public Optional<String> word(String name) {
        return text(name, Fields::oneLine);
    }

    public <T> Optional<T> required(String name, Function<String, T> reader) {
        require(name);
        return text(name, text -> reader.apply(oneLine(text)));
    }

    public void require(String name) {
        if (!has(name)) {
            error(name, "key.missing");
        }
    }

    public <T> List<T> list(String name, Function<Node, T> reader) {
        return node(name).map(Node::items).orElse(List.of()).stream()
                .flatMap(item -> attempt(name, item.line(), () -> reader.apply(item)).stream())
                .toList();
    }

    public <T> Optional<T> attempt(String name, Optional<Integer> at, Supplier<T> reader) {
        try {
            return Optional.of(reader.get());
        } catch (BadValue e) {
            errors.add(new InputError(prefix + name, at, e.message()));
            return Optional.empty();
        }
    }

    public void error(String name, String code, Object... arguments) {
        errors.add(new InputError(prefix + name, lineOf(name), Message.of(code, arguments)));
    }

    public void throwIfInvalid() {
        if (!errors.isEmpty()) {
            throw new InvalidInput(errors.stream()
                    .sorted(Comparator.comparingInt(error -> error.line().orElse(Integer.MAX_VALUE)))
                    .toList());
        }
    }

    public static String oneLine(String typed) {
        String text = typed.strip();
        if (text.isEmpty()) {
            throw new BadValue("value.empty");
        }
        if (text.chars().anyMatch(Character::isISOControl)) {
            throw new BadValue("value.control");
        }
        return text;
    }

    public static int wholeNumber(String typed, int most) {
        String text = typed.strip();
        if (!text.matches("\\d{1,18}") || Long.parseLong(text) < 1 || Long.parseLong(text) > most) {
            throw new BadValue("number.whole", typed, most);
        }
        return Integer.parseInt(text);
    }

    public static String oneOf(String text, Collection<String> allowed) {
        return allowed.stream()
                .filter(text::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> new BadValue("value.choice", text, allowed));
    }

    public static boolean flag(String typed) {
        return switch (Spelling.key(typed)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw new BadValue("value.choice", typed, List.of("true", "false"));
        };
    }

    private Optional<Integer> lineOf(String name) {
        return Optional.ofNullable(pairs.get(name)).map(Node.Pair::line).orElse(line);
    }

    /** The name of a VO, or a role such as {@code /atlas/Role=production}. */
    public static String vo(String typed) {
        String text = oneLine(typed);
        if (!text.matches("/?[^/].{0,254}")) {
            throw new BadValue("value.vo", typed);
        }
        return text;
    }
}
