package berth.cli;

import berth.text.Json;
import berth.text.Yaml;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** A command that does one thing to several jobs. One that is refused does not stop the others. */
abstract class BulkCommand extends Subcommand {
    private static final int AT_ONCE = 1000;

    /** @param done the line for a job that it was done to */
    int apply(String action, List<String> ids, String label, UnaryOperator<String> done)
            throws IOException, InterruptedException {
        Api api = new Api();
        List<String> distinct = ids.stream().distinct().toList();
        List<String> dealtWith = new ArrayList<>();
        Map<String, String> refused = new LinkedHashMap<>();
        for (int from = 0; from < distinct.size(); from += AT_ONCE) {
            List<String> some = distinct.subList(from, Math.min(distinct.size(), from + AT_ONCE));
            JsonObject answer =
                    api.post("/jobs/bulk", Yaml.write(Map.of("action", action, "ids", some, "label", label)));
            dealtWith.addAll(Json.strings(answer, "done"));
            JsonObject reasons = answer.getJsonObject("refused");
            reasons.keySet().forEach(id -> refused.put(id, reasons.getString(id)));
        }
        if (json || !dealtWith.isEmpty()) {
            print(
                    Json.object("done", dealtWith, "refused", refused),
                    () -> dealtWith.stream().map(done).collect(Collectors.joining("\n")));
        }
        refused.forEach((id, why) -> progress("berth: " + id + ": " + why));
        return refused.isEmpty() ? 0 : Failure.BAD_INPUT;
    }
}
