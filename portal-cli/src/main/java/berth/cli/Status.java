package berth.cli;

import berth.text.Json;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import picocli.CommandLine;

@CommandLine.Command(name = "status", description = "Shows one job, or lists your latest ones.")
final class Status extends Subcommand {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss").withZone(ZoneId.systemDefault());

    @CommandLine.Parameters(paramLabel = "ID", arity = "0..1")
    Optional<String> id = Optional.empty();

    @Override
    int run() throws IOException, InterruptedException {
        if (id.isEmpty()) {
            print(new Api().get("/jobs"), Status::table);
            return 0;
        }
        JsonObject job = new Api().get(Api.jobRoute(id.get()));
        print(job, Status::details);
        return job.getBoolean("done") && !job.getString("state").equals("succeeded") ? Failure.NOT_DONE : 0;
    }

    static String headline(JsonObject job) {
        return job.getString("state") + ": " + job.getString("reason")
                + Json.string(job, "waitingForText")
                        .map(cause -> " Waiting for " + cause + ".")
                        .orElse("")
                + Json.string(job, "expectedStart")
                        .map(any -> " Slurm guesses that it will start at " + time(job, "expectedStart") + ".")
                        .orElse("");
    }

    private static String table(JsonObject page) {
        List<List<String>> rows = new ArrayList<>(List.of(List.of("ID", "STATE", "QUEUE", "SUBMITTED", "NAME")));
        Json.objects(page, "jobs")
                .forEach(job -> rows.add(List.of(
                        job.getString("id"),
                        job.getString("state"),
                        job.getString("queue"),
                        time(job, "acceptedAt"),
                        job.getString("name"))));
        return rows.size() == 1
                ? "You have no jobs yet."
                : Columns.of(rows) + (page.isNull("next") ? "" : "\nOlder jobs are on the portal's page \"My jobs\".");
    }

    private static String details(JsonObject job) {
        List<List<String>> events = Json.objects(job, "events").stream()
                .map(event -> List.of("  " + time(event, "at"), event.getString("state"), event.getString("reason")))
                .toList();
        return String.join(
                "\n",
                job.getString("name") + " (" + job.getString("id") + ") on " + job.getString("queue"),
                headline(job),
                "",
                PlanText.reservation(job.getJsonObject("reservation")),
                "",
                Columns.of(events)
                        + Json.objects(job, "keptElsewhere").stream()
                                .map(output -> "\n" + output.getString("from") + " goes to " + output.getString("to"))
                                .collect(Collectors.joining()));
    }

    private static String time(JsonObject parent, String name) {
        return TIME.format(Instant.parse(parent.getString(name)));
    }
}
