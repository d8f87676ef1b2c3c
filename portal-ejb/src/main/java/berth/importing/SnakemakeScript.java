package berth.importing;

import berth.text.InvalidInput;
import berth.text.format.Json;
import jakarta.json.JsonException;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a job script that Snakemake has written. A comment in it has the rule's name, threads and resources as JSON. */
public final class SnakemakeScript {
    private static final Pattern PROPERTIES = Pattern.compile("(?m)^# properties = (\\{.*})\\s*$");

    private SnakemakeScript() {}

    /** Returns the fields of a job description that runs the script. */
    public static Map<String, Object> fields(String script) {
        JsonObject properties = propertiesOf(script);
        JsonObject resources =
                properties.get("resources") instanceof JsonObject given ? given : JsonValue.EMPTY_JSON_OBJECT;
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put(
                "name",
                "snakemake "
                        + Json.string(properties, "rule")
                                .or(() -> Json.string(properties, "groupid"))
                                .orElse(""));
        Json.number(properties, "threads").filter(threads -> threads > 1).ifPresent(threads -> {
            fields.put("jobType", "omp");
            fields.put("count", threads);
        });
        // Snakemake writes "<TBD>" for an amount that it does not know yet.
        Json.number(resources, "mem_mib")
                .or(() -> Json.number(resources, "mem_mb"))
                .filter(size -> size > 0)
                .ifPresent(size -> fields.put("memory", size + "M"));
        Json.number(resources, "runtime")
                .filter(minutes -> minutes > 0)
                .ifPresent(minutes -> fields.put("walltime", minutes + "m"));
        Json.number(resources, "gpu").ifPresent(gpus -> fields.put("gpusPerNode", gpus));
        fields.put("script", script);
        return fields;
    }

    private static JsonObject propertiesOf(String script) {
        Matcher found = PROPERTIES.matcher(script);
        try {
            if (found.find()) {
                return Json.parse(found.group(1)).asJsonObject();
            }
        } catch (JsonException e) {
            throw InvalidInput.of("", "import.not-snakemake");
        }
        throw InvalidInput.of("", "import.not-snakemake");
    }
}
