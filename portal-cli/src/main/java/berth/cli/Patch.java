package berth.cli;

import berth.description.JobDescription;
import berth.text.InvalidInput;
import berth.text.Json;
import berth.text.Spelling;
import berth.text.Yaml;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import jakarta.json.spi.JsonProvider;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A merge patch on a job description. */
record Patch(JsonObject json) {
    static final Patch NONE = new Patch(JsonValue.EMPTY_JSON_OBJECT);

    /** In the other fields, a bracket is only text. */
    private static final Set<String> COLLECTIONS =
            Set.of("arguments", "environment", "softenv", "input", "output", "parameters", "after");

    /** From {@code field=value} and {@code field.name=value}, where no value removes it. */
    static Patch ofAssignments(List<String> typed) {
        Patch patch = NONE;
        for (Map.Entry<String, String> each : Assignments.read("--set", typed).entrySet()) {
            String[] path = each.getKey().split("\\.", 2);
            String field = JobDescription.FIELDS.stream()
                    .filter(known -> Spelling.key(known).equals(Spelling.key(path[0])))
                    .findFirst()
                    .orElse(path[0]);
            boolean mayBeYaml = path.length == 1 ? COLLECTIONS.contains(field) : field.equals("parameters");
            JsonValue value = value(each.getKey(), each.getValue(), mayBeYaml);
            patch = patch.then(new Patch(Json.object(field, path.length == 1 ? value : Json.object(path[1], value))));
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

    /** What turns one description's fields into another's. */
    static Patch between(JsonObject before, JsonObject after) {
        return new Patch(JsonProvider.provider()
                .createMergeDiff(before, after)
                .toJsonValue()
                .asJsonObject());
    }

    /** Both as one, in which the later wins. Unlike applying a patch, this keeps the nulls. */
    Patch then(Patch later) {
        Map<String, JsonValue> all = new LinkedHashMap<>(json);
        later.json.forEach((key, value) -> all.merge(
                key,
                value,
                (first, second) -> first instanceof JsonObject one && second instanceof JsonObject other
                        ? Json.merged(one, other)
                        : second));
        return new Patch(Json.value(all).asJsonObject());
    }

    @Override
    public String toString() {
        return json.toString();
    }
}
