package berth.web.pages.submit;

import berth.description.ResultPattern;
import berth.description.WorkPath;
import berth.text.BadValue;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads and writes the form's field {@code results}. Each line is {@code name: pattern}, or {@code name in file: pattern}. */
final class ResultsField {
    private static final Pattern LINE = Pattern.compile("\\s*([^\\s:]+)(?:\\s+in\\s+(.+?))?\\s*:\\s*(.+?)\\s*");

    private ResultsField() {}

    static Map<String, Object> parse(List<String> lines) {
        Map<String, Object> results = new LinkedHashMap<>();
        for (String text : lines) {
            Matcher line = LINE.matcher(text);
            if (!line.matches()) {
                throw new BadValue("form.result", text);
            }
            ResultPattern result =
                    new ResultPattern(line.group(3), Objects.requireNonNullElse(line.group(2), WorkPath.STDOUT));
            if (results.put(line.group(1), result.fields()) != null) {
                throw new BadValue("key.repeated", line.group(1));
            }
        }
        return results;
    }

    static String format(Map<String, ResultPattern> results) {
        return results.entrySet().stream()
                .map(each -> each.getKey()
                        + (each.getValue().file().equals(WorkPath.STDOUT)
                                ? ""
                                : " in " + each.getValue().file())
                        + ": " + each.getValue().pattern().replace("\n", "\\n"))
                .collect(Collectors.joining("\n"));
    }
}
