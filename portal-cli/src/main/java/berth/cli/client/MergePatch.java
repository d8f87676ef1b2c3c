package berth.cli.client;

import berth.cli.Assignments;
import berth.cli.Failure;
import berth.description.JobDescription;
import berth.text.InvalidInput;
import berth.text.Spelling;
import berth.text.format.Json;
import berth.text.format.Yaml;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import jakarta.json.spi.JsonProvider;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A JSON merge patch (RFC 7386) on a job description. */
public record MergePatch(JsonObject json) {
    public static final MergePatch NONE = new MergePatch(JsonValue.EMPTY_JSON_OBJECT);

    /** Only these fields take a YAML list or map as a value. In all others, a bracket is plain text. */
    private static final Set<String> COLLECTION_FIELDS = Set.of(
            "arguments", "environment", "softenv", "input", "output", "parameters", "after", "checkpoint", "results");

    /** Reads {@code field=value} and {@code field.name=value}. An empty value removes the field or the name. */
    public static MergePatch ofAssignments(List<String> arguments) {
        MergePatch patch = NONE;
        for (Map.Entry<String, String> each :
                Assignments.read("--set", arguments).entrySet()) {
            String[] path = each.getKey().split("\\.", 2);
            String field = JobDescription.FIELDS.stream()
                    .filter(known -> Spelling.key(known).equals(Spelling.key(path[0])))
                    .findFirst()
                    .orElse(path[0]);
            boolean mayBeYaml = path.length == 1
                    ? COLLECTION_FIELDS.contains(field)
                    : field.equals("parameters") || (field.equals("checkpoint") && path[1].equals("arguments"));
            JsonValue value = value(each.getKey(), each.getValue(), mayBeYaml);
            patch = patch.then(
                    new MergePatch(Json.object(field, path.length == 1 ? value : Json.object(path[1], value))));
        }
        return patch;
    }

    private static JsonValue value(String key, String text, boolean mayBeYaml) {
        if (text.isEmpty()) {
            return JsonValue.NULL;
        }
        try {
            return Json.value(
                    mayBeYaml && text.matches("(?s)\\s*(\\[|\\{(?!\\{)).*")
                            ? Yaml.parse(text).plain()
                            : text);
        } catch (InvalidInput e) {
            throw Failure.of(key, e.errors().get(0).message().text());
        }
    }

    /** Computes the patch that turns one description's fields into another's. */
    public static MergePatch between(JsonObject before, JsonObject after) {
        return new MergePatch(JsonProvider.provider()
                .createMergeDiff(before, after)
                .toJsonValue()
                .asJsonObject());
    }

    /** Combines two patches, of which the later wins. Unlike applying a patch, this keeps the nulls. */
    public MergePatch then(MergePatch later) {
        Map<String, JsonValue> all = new LinkedHashMap<>(json);
        later.json.forEach((key, value) -> all.merge(
                key,
                value,
                (first, second) -> first instanceof JsonObject one && second instanceof JsonObject other
                        ? Json.merged(one, other)
                        : second));
        return new MergePatch(Json.value(all).asJsonObject());
    }

    @Override
    public String toString() {
        return json.toString();
    }
}
