package berth.cli;

import berth.text.Fields;
import berth.text.InvalidInput;
import berth.text.Json;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import picocli.CommandLine;

@CommandLine.Command(name = "history")
final class ListHistory extends Subcommand {
    private static final int USUAL = 50;
    private static final int PAGE = 1000;
    private static final int MOST = 1_000_000;

    @CommandLine.Option(names = "--state", paramLabel = "STATE")
    List<String> states = new ArrayList<>();

    @CommandLine.Option(names = "--label", paramLabel = "LABEL")
    String label = "";

    @CommandLine.Option(names = "--search", paramLabel = "TEXT")
    String search = "";

    @CommandLine.Option(names = "--sweep", paramLabel = "ID")
    Optional<String> sweep = Optional.empty();

    @CommandLine.Option(names = "--limit", paramLabel = "N")
    Optional<String> limit = Optional.empty();

    @CommandLine.Option(names = "--ids")
    boolean ids;

    @CommandLine.Option(names = "--csv")
    boolean csv;

    @Override
    int run() throws IOException, InterruptedException {
        exclude("--csv", "--json", "--ids", "--sweep", "--limit");
        exclude("--ids", "--json");
        // Ids go on to other commands, which must not miss some in silence.
        int most = limit.map(text -> InvalidInput.naming("--limit", () -> Fields.wholeNumber(text, MOST)))
                .orElse(ids || sweep.isPresent() ? Integer.MAX_VALUE : USUAL);
        Api api = new Api();
        String filter = "?state=" + Api.encoded(String.join(",", states)) + "&label=" + Api.encoded(label) + "&q="
                + Api.encoded(search);
        if (csv) {
            printFile(api.text("/jobs.csv" + filter + "&" + UserClock.of(api).query()));
            return 0;
        }
        if (sweep.isPresent()
                && SweepText.tally(api.get(Api.jobRoute(sweep.get()))).isEmpty()) {
            throw Failure.of("--sweep", Texts.of("history.no-sweep", sweep.get()));
        }
        JsonObject found = find(api, "/jobs" + filter + "&parent=" + Api.encoded(sweep.orElse("")), most);
        List<JsonObject> jobs = Json.objects(found, "jobs");
        if (ids) {
            printFile(jobs.stream().map(job -> job.getString("id") + "\n").collect(Collectors.joining()));
        } else if (jobs.isEmpty()) {
            print(found, () -> Texts.of("history.none"));
        } else {
            print(found, () -> sweep.isPresent() ? SweepText.table(jobs) : table(jobs, UserClock.of(api)));
        }
        if (!found.isNull("next")) {
            progress(Texts.of("history.more"));
        }
        return 0;
    }

    private static JsonObject find(Api api, String route, int most) throws InterruptedException {
        List<JsonObject> jobs = new ArrayList<>();
        Optional<String> next = Optional.empty();
        do {
            JsonObject page = api.get(
                    route + "&limit=" + Math.min(PAGE, most - jobs.size()) + "&cursor=" + Api.encoded(next.orElse("")));
            jobs.addAll(Json.objects(page, "jobs"));
            next = Json.string(page, "next");
        } while (next.isPresent() && jobs.size() < most);
        return Json.object("jobs", jobs, "next", next);
    }

    private static String table(List<JsonObject> jobs, UserClock clock) {
        List<List<String>> rows = new ArrayList<>(List.of(Texts.columns("history.columns")));
        jobs.forEach(job -> rows.add(List.of(
                job.getString("id"),
                JobText.state(job),
                SweepText.tally(job)
                        .map(runs -> runs.getInt("done") + "/" + runs.getInt("total"))
                        .orElse(""),
                job.getString("queue"),
                clock.time(job, "acceptedAt"),
                String.join(", ", Json.strings(job, "labels")),
                job.getString("name"))));
        return Columns.of(rows);
    }
}
