package berth.cli;

import berth.cli.client.ApiClient;
import berth.cli.print.SweepText;
import berth.cli.print.TextTable;
import berth.cli.print.TimeFormat;
import berth.text.InvalidInput;
import berth.text.format.FieldReader;
import berth.wire.jobs.JobJson;
import berth.wire.jobs.JobPageJson;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import picocli.CommandLine;

@CommandLine.Command(name = "history")
public final class HistoryCommand extends Subcommand {
    private static final int DEFAULT_LIMIT = 50;

    private static final int MAX_LIMIT = 1_000_000;

    @CommandLine.Option(names = "--state", paramLabel = "STATE")
    List<String> states = new ArrayList<>();

    @CommandLine.Option(names = "--label", paramLabel = "LABEL")
    String label = "";

    @CommandLine.Option(names = "--project", paramLabel = "PROJECT")
    String project = "";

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
    protected int run() throws IOException, InterruptedException {
        exclude("--csv", "--json", "--ids", "--sweep", "--limit");
        exclude("--ids", "--json");
        // With --ids the output feeds other commands, so a default limit would silently leave jobs out.
        int count = limit.map(text -> InvalidInput.naming("--limit", () -> FieldReader.wholeNumber(text, MAX_LIMIT)))
                .orElse(ids || sweep.isPresent() ? Integer.MAX_VALUE : DEFAULT_LIMIT);
        ApiClient api = connect();
        String filter = "state=" + ApiClient.encoded(String.join(",", states)) + "&label=" + ApiClient.encoded(label)
                + "&q=" + ApiClient.encoded(search) + "&project=" + ApiClient.encoded(project);
        if (csv) {
            printFile(api.text("/jobs.csv?" + filter + "&" + TimeFormat.of(api).query()));
            return 0;
        }
        if (sweep.isPresent()
                && api.get(ApiClient.jobRoute(sweep.get()))
                        .as(JobJson.class)
                        .runs()
                        .isEmpty()) {
            throw Failure.of("--sweep", Texts.of("history.no-sweep", sweep.get()));
        }
        JobPageJson found = api.listJobs(filter + "&parent=" + ApiClient.encoded(sweep.orElse("")), count);
        List<JobJson> jobs = found.jobs();
        if (ids) {
            printFile(jobs.stream().map(job -> job.id() + "\n").collect(Collectors.joining()));
        } else if (jobs.isEmpty()) {
            print(found, () -> Texts.of("history.none"));
        } else {
            print(found, () -> sweep.isPresent() ? SweepText.table(jobs) : table(jobs, TimeFormat.of(api)));
        }
        if (found.next().isPresent()) {
            progress(Texts.of("history.more"));
        }
        return 0;
    }

    private static String table(List<JobJson> jobs, TimeFormat times) {
        List<List<String>> rows = new ArrayList<>(List.of(Texts.columns("history.columns")));
        jobs.forEach(job -> rows.add(List.of(
                job.id(),
                Texts.state(job.state()),
                job.runs().map(runs -> runs.done() + "/" + runs.total()).orElse(""),
                job.queue(),
                times.format(job.acceptedAt()),
                String.join(", ", job.labels()),
                job.name())));
        return TextTable.of(rows);
    }
}
