package berth.web.pages;

import berth.text.BadValue;
import berth.text.InvalidInput;
import berth.text.Node;
import berth.text.Yaml;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code parameters} in one text box: a line such as {@code T: 280, 300} for each name, or YAML, or a table, or the name of a file. */
final class SweepBox {
    private static final Pattern LINE = Pattern.compile("\\s*(\\w+)\\s*[:=]\\s*(\\S.*)");
    private static final Pattern YAML = Pattern.compile("\\s*([-\\[{]|\\w+\\s*:)");

    private SweepBox() {}

    static Object value(String text) {
        List<Matcher> lines =
                text.lines().filter(line -> !line.isBlank()).map(LINE::matcher).toList();
        if (!lines.stream().allMatch(Matcher::matches)) {
            return YAML.matcher(text).lookingAt()
                    ? yaml(text)
                    : text.strip().lines().count() == 1 ? text.strip() : text;
        }
        Map<String, Object> lists = new LinkedHashMap<>();
        for (Matcher line : lines) {
            if (lists.put(line.group(1), values(line.group(2).strip())) != null) {
                throw new BadValue("key.repeated", line.group(1));
            }
        }
        return lists;
    }

    private static Object values(String text) {
        if (text.matches("[\\[\"'].*")) {
            return yaml(text);
        }
        return text.contains(",")
                ? Stream.of(text.split(",", -1))
                        .map(String::strip)
                        .filter(each -> !each.isEmpty())
                        .toList()
                : text;
    }

    private static Object yaml(String text) {
        try {
            return Yaml.parse(text).plain();
        } catch (InvalidInput e) {
            throw new BadValue("value", e.errors().get(0).message());
        }
    }

    /** The short form if it reads back as the same. */
    static String shown(Node parameters) {
        if (parameters instanceof Node.Text table) {
            return table.value();
        } else if (parameters instanceof Node.Mapping lists) {
            String text = lists.pairs().stream()
                    .map(list -> list.key() + ": "
                            + list.value().items().stream().map(Node::text).collect(Collectors.joining(", ")))
                    .collect(Collectors.joining("\n"));
            if (text.matches("[^\\[\"']*")
                    && lists.pairs().size() == text.lines().count()
                    && value(text).equals(parameters.plain())) {
                return text;
            }
        }
        return Yaml.write(parameters.plain());
    }
}
