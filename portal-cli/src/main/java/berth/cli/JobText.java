package berth.cli;

import berth.text.Json;
import jakarta.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A job, for the terminal. */
record JobText(UserClock clock) {
    static String state(JsonObject job) {
        return Texts.state(job.getString("state"));
    }

    static String accepted(JsonObject job) {
        return SweepText.tally(job)
                .map(runs -> Texts.of(
                                "accepted.sweep", job.getString("id"), job.getString("queue"), runs.getInt("total"))
                        + (runs.getInt("done") == 0 ? "" : " " + Texts.of("accepted.kept", runs.getInt("done"))))
                .orElseGet(() -> Texts.of("accepted.job", job.getString("id"), job.getString("queue")));
    }

    static String outcome(JsonObject job) {
        return state(job) + ": " + job.getString("reason");
    }

    String headline(JsonObject job) {
        return outcome(job)
                + Json.string(job, "waitingForText")
                        .map(cause -> " " + Texts.of("status.waiting", cause))
                        .orElse("")
                + Json.string(job, "expectedStart")
                        .map(any -> " " + Texts.of("status.expected", clock.time(job, "expectedStart")))
                        .orElse("")
                + SweepText.tally(job)
                        .map(runs -> " " + SweepText.progress(runs))
                        .orElse("");
    }

    String details(JsonObject job) {
        List<List<String>> events = Json.objects(job, "events").stream()
                .map(event -> List.of("  " + clock.time(event, "at"), state(event), event.getString("reason")))
                .toList();
        List<String> lines = new ArrayList<>(List.of(
                Texts.of("status.title", job.getString("name"), job.getString("id"), job.getString("queue")),
                headline(job)));
        lines.addAll(remarks(job));
        lines.addAll(List.of("", PlanText.reservation(job.getJsonObject("reservation")), "", Columns.of(events)));
        Json.objects(job, "keptElsewhere")
                .forEach(output ->
                        lines.add(Texts.of("status.elsewhere", output.getString("from"), output.getString("to"))));
        return String.join("\n", lines);
    }

    private static List<String> remarks(JsonObject job) {
        return Stream.of(
                        Json.string(job, "parent")
                                .map(sweep -> Texts.of("status.run", job.getInt("run"), sweep, SweepText.values(job))),
                        Json.string(job, "retriedAs").map(id -> Texts.of("status.retried", id)),
                        listed(job, "after").map(ids -> Texts.of("status.after", ids)),
                        listed(job, "labels").map(labels -> Texts.of("status.labels", labels)),
                        Json.string(job, "notes")
                                .filter(notes -> !notes.isBlank())
                                .map(notes ->
                                        Texts.of("status.notes", notes.strip().replaceAll("\\R", "\n  "))))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<String> listed(JsonObject job, String name) {
        return Optional.of(String.join(", ", Json.strings(job, name))).filter(text -> !text.isEmpty());
    }
}
