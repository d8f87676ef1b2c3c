package berth.web.pages.submit;

import berth.description.reading.ValueList;
import berth.text.BadValue;
import berth.text.format.Json;
import berth.text.format.Yaml;
import berth.text.format.YamlNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Reads and writes the form's field {@code parameters}. It holds a line such as {@code T: 280, 300} for each parameter,
 * or YAML, or a table, or the name of a file.
 */
public final class ParametersField {
    private static final Pattern LINE = Pattern.compile("\\s*(\\w+)\\s*[:=]\\s*(\\S.*)");
    private static final Pattern YAML = Pattern.compile("\\s*([-\\[{]|\\w+\\s*:)");

    private ParametersField() {}

    /** Reads what is to be added to a sweep. The values of its only parameter need no name. */
    public static Object parseAdded(String text, List<String> names) {
        boolean unnamed = names.size() == 1 && text.lines().count() == 1 && !text.matches(".*[:=].*");
        return parse(unnamed ? names.get(0) + ": " + text : text);
    }

    static Object parse(String text) {
        List<Matcher> lines =
                text.lines().filter(line -> !line.isBlank()).map(LINE::matcher).toList();
        if (!lines.stream().allMatch(Matcher::matches)) {
            return YAML.matcher(text).lookingAt()
                    ? ValueList.yaml(text)
                    : text.strip().lines().count() == 1 ? text.strip() : text;
        }
        Map<String, Object> lists = new LinkedHashMap<>();
        for (Matcher line : lines) {
            if (lists.put(line.group(1), ValueList.read(line.group(1), line.group(2))) != null) {
                throw new BadValue("key.repeated", line.group(1));
            }
        }
        return lists;
    }

    /** Writes each list in the short form if that reads back as the same values, and as JSON otherwise. */
    static String format(YamlNode parameters) {
        if (parameters instanceof YamlNode.Text table) {
            return table.value();
        }
        return parameters instanceof YamlNode.Mapping lists
                ? lists.pairs().stream().map(ParametersField::line).collect(Collectors.joining("\n"))
                : Yaml.write(parameters.plain());
    }

    private static String line(YamlNode.Pair list) {
        List<String> values = list.value().items().stream().map(YamlNode::text).toList();
        String text = list.key() + ": " + String.join(", ", values);
        try {
            if (parse(text).equals(Map.of(list.key(), list.value().plain()))) {
                return text;
            }
        } catch (BadValue e) {
            // The values need quotes.
        }
        return list.key() + ": " + Json.value(values);
    }
}
