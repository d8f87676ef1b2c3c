package berth.description;

import berth.text.Node;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Puts values in the place of {@code {{name}}}. It works on parsed text, so a value never becomes structure or another placeholder. */
final class Placeholders {
    private static final Pattern NAMED = Pattern.compile("\\{\\{ ?([A-Za-z_]\\w*) ?}}");

    private Placeholders() {}

    static Stream<String> in(Node node) {
        if (node instanceof Node.Text text) {
            return NAMED.matcher(text.value()).results().map(found -> found.group(1));
        } else if (node instanceof Node.Mapping mapping) {
            return mapping.pairs().stream().flatMap(pair -> in(pair.value()));
        }
        return node instanceof Node.Items items ? items.values().stream().flatMap(Placeholders::in) : Stream.empty();
    }

    /** A name with no value stays as it is. */
    static Node filled(Node node, Map<String, String> values) {
        if (node instanceof Node.Text text) {
            return new Node.Text(
                    NAMED.matcher(text.value())
                            .replaceAll(found ->
                                    Matcher.quoteReplacement(values.getOrDefault(found.group(1), found.group()))),
                    text.line());
        } else if (node instanceof Node.Mapping mapping) {
            return new Node.Mapping(
                    mapping.pairs().stream()
                            .map(pair -> new Node.Pair(pair.key(), filled(pair.value(), values), pair.line()))
                            .toList(),
                    node.line());
        }
        return node instanceof Node.Items items
                ? new Node.Items(
                        items.values().stream()
                                .map(item -> filled(item, values))
                                .toList(),
                        node.line())
                : node;
    }
}
