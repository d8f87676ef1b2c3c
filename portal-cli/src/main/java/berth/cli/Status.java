package berth.cli;

import berth.text.Json;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;

@CommandLine.Command(name = "status")
final class Status extends Subcommand {
    private static final int MOST_RUNS = 100;

    @CommandLine.Parameters(paramLabel = "ID", arity = "0..1", descriptionKey = "job-id")
    Optional<String> id = Optional.empty();

    @CommandLine.Option(names = "--wait")
    boolean wait;

    @Override
    int run() throws IOException, InterruptedException {
        if (wait && id.isEmpty()) {
            throw Failure.of("--wait", Texts.of("flag.needs", "ID"));
        }
        Api api = new Api();
        if (id.isEmpty()) {
            JsonObject page = api.get("/jobs");
            print(page, () -> table(page, UserClock.of(api)));
            return 0;
        }
        JsonObject job = wait ? new Watch(api, id.get(), this::progress).untilDone() : api.get(Api.jobRoute(id.get()));
        print(job, () -> new JobText(UserClock.of(api)).details(job) + runs(api, job));
        return endedBadly(job) ? Failure.NOT_DONE : 0;
    }

    static boolean endedBadly(JsonObject job) {
        return job.getBoolean("done") && !job.getString("state").equals("succeeded");
    }

    private static String table(JsonObject page, UserClock clock) {
        List<List<String>> rows = new ArrayList<>(List.of(Texts.columns("status.columns")));
        Json.objects(page, "jobs")
                .forEach(job -> rows.add(List.of(
                        job.getString("id"),
                        JobText.state(job),
                        job.getString("queue"),
                        clock.time(job, "acceptedAt"),
                        job.getString("name"))));
        return rows.size() == 1
                ? Texts.of("status.none")
                : Columns.of(rows) + (page.isNull("next") ? "" : "\n" + Texts.of("status.older"));
    }

    /** Of a sweep that would scroll its own progress away, only those that went wrong. */
    private static String runs(Api api, JsonObject job) throws InterruptedException {
        int total = SweepText.tally(job).map(tally -> tally.getInt("total")).orElse(0);
        if (total == 0) {
            return "";
        }
        String id = job.getString("id");
        List<JsonObject> runs = Json.objects(
                api.get("/jobs?parent=" + Api.encoded(id) + "&limit=" + MOST_RUNS
                        + (total > MOST_RUNS ? "&state=failed,timed-out,lost" : "")),
                "jobs");
        return (runs.isEmpty() ? "" : "\n\n" + SweepText.table(runs))
                + (total > MOST_RUNS ? "\n\n" + Texts.of("runs.more", id) : "");
    }
}
