package berth.description.reading;

import berth.description.Output;
import berth.text.Spelling;
import berth.text.format.YamlNode;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Replaces {@code {{name}}} with values. It works on the parsed document, so a value never becomes YAML structure or
 * another placeholder.
 */
public final class Placeholders {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{ ?([A-Za-z_]\\w*) ?}}");

    private Placeholders() {}

    /** Returns the name in each placeholder. */
    public static Stream<String> in(String text) {
        return PLACEHOLDER.matcher(text).results().map(found -> found.group(1));
    }

    public static Stream<String> in(YamlNode node) {
        if (node instanceof YamlNode.Text text) {
            return in(text.value());
        } else if (node instanceof YamlNode.Mapping mapping) {
            return mapping.pairs().stream().flatMap(pair -> in(pair.value()));
        }
        return node instanceof YamlNode.Items items
                ? items.values().stream().flatMap(Placeholders::in)
                : Stream.empty();
    }

    /** Fills the placeholders. One whose name has no value stays as it is. */
    static YamlNode filled(YamlNode node, Map<String, String> values) {
        return filled(node, values, UnaryOperator.identity());
    }

    /**
     * Fills the placeholders in the items of {@code output}.
     *
     * @param isLiteral decides from an item's {@code from} whether wildcard characters in the values are escaped
     */
    static YamlNode filledOutputs(YamlNode node, Map<String, String> values, Predicate<String> isLiteral) {
        if (node instanceof YamlNode.Text from) {
            return isLiteral.test(from.value()) ? filled(from, values, Output::literal) : filled(from, values);
        } else if (node instanceof YamlNode.Mapping mapping) {
            return mapping.withValues(pair ->
                    isFrom(pair) ? filledOutputs(pair.value(), values, isLiteral) : filled(pair.value(), values));
        }
        return node instanceof YamlNode.Items items
                ? items.withValues(item -> filledOutputs(item, values, isLiteral))
                : node;
    }

    static boolean isFrom(YamlNode.Pair pair) {
        return Spelling.key(pair.key()).equals("from");
    }

    private static YamlNode filled(YamlNode node, Map<String, String> values, UnaryOperator<String> escape) {
        if (node instanceof YamlNode.Text text) {
            return new YamlNode.Text(filled(text.value(), values, escape), text.line());
        } else if (node instanceof YamlNode.Mapping mapping) {
            return mapping.withValues(pair -> filled(pair.value(), values, escape));
        }
        return node instanceof YamlNode.Items items ? items.withValues(item -> filled(item, values, escape)) : node;
    }

    public static String filled(String text, Map<String, String> values) {
        return filled(text, values, UnaryOperator.identity());
    }

    private static String filled(String text, Map<String, String> values, UnaryOperator<String> escape) {
        return PLACEHOLDER
                .matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(Optional.ofNullable(values.get(found.group(1)))
                        .map(escape)
                        .orElse(found.group())));
    }
}
