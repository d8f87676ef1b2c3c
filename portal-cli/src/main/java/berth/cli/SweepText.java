package berth.cli;

import berth.text.Json;
import jakarta.json.JsonObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** A sweep's progress and its runs, for the terminal. */
final class SweepText {
    private static final int BAR = 20;

    private SweepText() {}

    /** Empty for a job that is no sweep. */
    static Optional<JsonObject> tally(JsonObject job) {
        return job.get("runs") instanceof JsonObject runs ? Optional.of(runs) : Optional.empty();
    }

    static String progress(JsonObject tally) {
        int filled = BAR * tally.getInt("done") / Math.max(1, tally.getInt("total"));
        JsonObject states = tally.getJsonObject("states");
        return Texts.of(
                "runs.progress",
                "#".repeat(filled) + ".".repeat(BAR - filled),
                tally.getInt("done"),
                tally.getInt("total"),
                states.keySet().stream()
                        .map(state -> Texts.of("runs.count", states.getInt(state), Texts.state(state)))
                        .collect(Collectors.joining(", ")));
    }

    static String values(JsonObject run) {
        JsonObject values = run.getJsonObject("parameters");
        return values.keySet().stream()
                .map(name -> name + "=" + values.getString(name))
                .collect(Collectors.joining(" "));
    }

    static String table(List<JsonObject> runs) {
        List<List<String>> rows = new ArrayList<>(List.of(Texts.columns("runs.columns")));
        runs.stream()
                .sorted(Comparator.comparingInt(run -> run.getInt("run")))
                .forEach(run -> rows.add(List.of(
                        Integer.toString(run.getInt("run")),
                        run.getString("id"),
                        JobText.state(run),
                        values(run),
                        remark(run))));
        return Columns.of(rows);
    }

    private static String remark(JsonObject run) {
        return Status.endedBadly(run)
                ? run.getString("reason")
                : Json.string(run, "waitingForText")
                        .map(cause -> Texts.of("status.waiting", cause))
                        .orElse("");
    }
}
