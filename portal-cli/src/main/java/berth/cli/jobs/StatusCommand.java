package berth.cli.jobs;

import berth.cli.Failure;
import berth.cli.Subcommand;
import berth.cli.Texts;
import berth.cli.client.ApiClient;
import berth.cli.client.JobPoller;
import berth.cli.client.Reply;
import berth.cli.print.JobText;
import berth.cli.print.SweepText;
import berth.cli.print.TextTable;
import berth.cli.print.TimeFormat;
import berth.text.Causes;
import berth.wire.jobs.JobDetailsJson;
import berth.wire.jobs.JobJson;
import berth.wire.jobs.JobPageJson;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;

@CommandLine.Command(name = "status")
public final class StatusCommand extends Subcommand {
    private static final int MAX_RUNS_SHOWN = 100;

    @CommandLine.Parameters(paramLabel = "ID", arity = "0..1", descriptionKey = "job-id")
    Optional<String> id = Optional.empty();

    @CommandLine.Option(names = "--wait")
    boolean wait;

    @CommandLine.Option(names = "--snakemake")
    boolean snakemake;

    @Override
    protected int run() throws IOException, InterruptedException {
        exclude("--snakemake", "--wait", "--json");
        if ((wait || snakemake) && id.isEmpty()) {
            throw Failure.of(wait ? "--wait" : "--snakemake", Texts.of("flag.needs", "ID"));
        }
        ApiClient api = connect();
        if (snakemake) {
            printLine(wordForSnakemake(api, id.orElseThrow()));
            return 0;
        }
        if (id.isEmpty()) {
            Reply page = api.get("/jobs");
            print(page, () -> table(page.as(JobPageJson.class), TimeFormat.of(api)));
            return 0;
        }
        Reply reply =
                wait ? new JobPoller(api, id.get(), this::progress).untilDone() : api.get(ApiClient.jobRoute(id.get()));
        JobJson job = reply.as(JobJson.class);
        print(
                reply,
                () -> new JobText(TimeFormat.of(api)).details(job, reply.as(JobDetailsJson.class)) + runs(api, job));
        return job.endedWithoutSuccess() ? Failure.UNSUCCESSFUL : 0;
    }

    /** Snakemake gives up the whole workflow if this command fails, so a portal that is restarting must not make it fail. */
    private String wordForSnakemake(ApiClient api, String job) throws InterruptedException {
        try {
            JobJson found = api.get(ApiClient.jobRoute(job)).as(JobJson.class);
            return !found.done() ? "running" : found.endedWithoutSuccess() ? "failed" : "success";
        } catch (Failure e) {
            if (e.exitCode() != Failure.UNREACHABLE) {
                throw e;
            }
            progress("berth: " + Texts.of("portal.trying-again", Causes.of(e)));
            return "running";
        }
    }

    private static String table(JobPageJson page, TimeFormat times) {
        List<List<String>> rows = new ArrayList<>(List.of(Texts.columns("status.columns")));
        page.jobs()
                .forEach(job -> rows.add(List.of(
                        job.id(), Texts.state(job.state()), job.queue(), times.format(job.acceptedAt()), job.name())));
        return rows.size() == 1
                ? Texts.of("status.none")
                : TextTable.of(rows) + (page.next().isEmpty() ? "" : "\n" + Texts.of("status.older"));
    }

    /** Lists a sweep's runs. A large sweep lists only those that went wrong, so that its progress stays on the screen. */
    private static String runs(ApiClient api, JobJson job) throws InterruptedException {
        long total = job.runs().map(JobJson.Runs::total).orElse(0L);
        if (total == 0) {
            return "";
        }
        String id = job.id();
        String states = total > MAX_RUNS_SHOWN ? "&state=failed,timed-out,lost" : "";
        List<JobJson> runs = api.listJobs("parent=" + ApiClient.encoded(id) + states, MAX_RUNS_SHOWN)
                .jobs();
        return (runs.isEmpty() ? "" : "\n\n" + SweepText.table(runs))
                + (total > MAX_RUNS_SHOWN ? "\n\n" + Texts.of("runs.more", id) : "")
                + (total > MAX_RUNS_SHOWN && job.outputs().equals("partial")
                        ? "\n" + String.join("\n", SweepText.missingFiles(api, job))
                        : "");
    }
}
