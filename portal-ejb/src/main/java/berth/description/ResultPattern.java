package berth.description;

import berth.description.reading.Placeholders;
import berth.text.BadValue;
import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Says where a result is. Its value is the first group of the last match. A pattern without a group matches the text
 * before a number.
 *
 * @param file a name in the working directory, which may hold parameters
 */
public record ResultPattern(String pattern, String file) {
    public static final String NUMBER = "[-+]?(?:\\d+\\.?\\d*|\\.\\d+)(?:[eEdD][-+]?\\d+)?";

    private static final int MAX_LENGTH = 1000;
    private static final int MAX_PROGRAM_SIZE = 1000;
    private static final java.util.regex.Pattern COUNTED_GROUP =
            java.util.regex.Pattern.compile("\\)\\{(?:\\d+,)?(\\d+)");

    /** @throws BadValue if the pattern is not a regular expression of RE2, or would be slow to match */
    public static String checked(String pattern) {
        if (pattern.isBlank()) {
            throw new BadValue("value.empty");
        } else if (pattern.length() > MAX_LENGTH) {
            throw new BadValue("value.too-long", MAX_LENGTH);
        }
        try {
            // Nested counts multiply, so such a pattern would take all memory just to be compiled.
            double repeats = COUNTED_GROUP
                    .matcher(pattern)
                    .results()
                    .mapToDouble(count -> Math.max(1, Double.parseDouble(count.group(1))))
                    .reduce(1, (a, b) -> a * b);
            if (repeats > MAX_PROGRAM_SIZE || compile(pattern).programSize() > MAX_PROGRAM_SIZE) {
                throw new BadValue("series.repeats");
            }
        } catch (PatternSyntaxException e) {
            throw new BadValue("results.pattern", e.getDescription());
        }
        return pattern;
    }

    private static Pattern compile(String pattern) {
        Pattern compiled = Pattern.compile(pattern, Pattern.MULTILINE);
        return compiled.groupCount() > 0
                ? compiled
                : Pattern.compile("(?:" + pattern + ")[\\s=:]*(" + NUMBER + ")", Pattern.MULTILINE);
    }

    /** Returns a function that finds the value in a text. It may be used for many texts. */
    public Function<String, Optional<String>> finder() {
        Pattern compiled = compile(pattern);
        return text -> {
            Optional<String> last = Optional.empty();
            for (Matcher found = compiled.matcher(text.replace("\r\n", "\n")); found.find(); ) {
                last = Optional.of(
                        Objects.requireNonNullElse(found.group(1), "").strip());
            }
            return last;
        };
    }

    public String fileOfRun(Map<String, String> values) {
        return Placeholders.filled(file, values);
    }

    /** Returns the patterns as the field {@code results} has them. */
    public static Map<String, Object> fieldsOf(Map<String, ResultPattern> patterns) {
        Map<String, Object> fields = new LinkedHashMap<>();
        patterns.forEach((name, pattern) -> fields.put(name, pattern.fields()));
        return fields;
    }

    /** Returns the pattern as a description has it. */
    public Map<String, Object> fields() {
        return file.equals(WorkPath.STDOUT)
                ? Map.of("pattern", pattern)
                : new TreeMap<>(Map.<String, Object>of("pattern", pattern, "file", file));
    }
}
