package berth.description.reading;

import berth.description.Parameters;
import berth.description.ResultPattern;
import berth.description.Study;
import berth.description.WorkPath;
import berth.text.BadValue;
import berth.text.format.FieldReader;
import berth.text.format.YamlNode;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Reads {@code results}, {@code maxRunning} and {@code project}. */
public final class StudyReader {
    public static final int MAX_RESULTS = 50;

    private StudyReader() {}

    static Study read(FieldReader fields, Parameters parameters) {
        return new Study(
                results(fields, parameters.names()),
                fields.text("maxRunning", text -> FieldReader.wholeNumber(text, Parameters.MAX_RUNS)),
                fields.text("project", StudyReader::projectName));
    }

    /** Reads the field {@code results}. A name whose value is null is left out. */
    public static Map<String, ResultPattern> results(FieldReader fields, List<String> parameters) {
        Map<String, ResultPattern> results = new LinkedHashMap<>();
        List<YamlNode.Pair> pairs = fields.value("results", node -> {
                    if (!(node instanceof YamlNode.Mapping mapping)) {
                        throw new BadValue("results.form");
                    } else if (mapping.pairs().size() > MAX_RESULTS) {
                        throw new BadValue("results.too-many", MAX_RESULTS);
                    }
                    return mapping.pairs();
                })
                .orElse(List.of());
        for (YamlNode.Pair pair : pairs) {
            if (!(pair.value() instanceof YamlNode.Absent)) {
                fields.attempt("results." + pair.key(), pair.line(), () -> {
                            checkName(pair.key(), parameters, results.keySet());
                            return result(fields, pair, parameters);
                        })
                        .ifPresent(result -> results.put(pair.key(), result));
            }
        }
        return Collections.unmodifiableMap(results);
    }

    private static void checkName(String name, List<String> parameters, Set<String> earlier) {
        if (!name.matches("[\\p{L}_][\\p{L}\\d_.-]{0,63}")) {
            throw new BadValue("results.name", name);
        } else if (parameters.contains(name)) {
            throw new BadValue("results.is-parameter", name);
        } else if (earlier.contains(name)) {
            throw new BadValue("key.repeated", name);
        }
    }

    private static ResultPattern result(FieldReader fields, YamlNode.Pair pair, List<String> parameters) {
        if (pair.value() instanceof YamlNode.Text pattern) {
            return new ResultPattern(ResultPattern.checked(pattern.text()), WorkPath.STDOUT);
        }
        FieldReader parts = fields.nested("results." + pair.key(), pair.value(), List.of("pattern", "file"));
        parts.require("pattern");
        return new ResultPattern(
                parts.text("pattern", ResultPattern::checked).orElse(""),
                parts.text("file", typed -> file(typed, parameters)).orElse(WorkPath.STDOUT));
    }

    private static String file(String typed, List<String> parameters) {
        Placeholders.in(typed)
                .filter(name -> !parameters.contains(name))
                .findFirst()
                .ifPresent(name -> {
                    throw new BadValue("sweep.unknown", name, parameters);
                });
        String name = WorkPath.checked(typed.strip());
        if (name.contains("*")) {
            throw new BadValue("results.one-file", typed);
        }
        return name.equals("stdout") || name.equals("stderr") ? name + ".txt" : name;
    }

    /** Checks the name of a project, and returns it in lower case. */
    public static String projectName(String typed) {
        String name = typed.strip().toLowerCase(Locale.ROOT);
        if (!name.matches("[a-z0-9][a-z0-9._-]{0,63}")) {
            throw new BadValue("project.name", typed);
        }
        return name;
    }
}
