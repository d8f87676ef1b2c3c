package berth.cli.print;

import berth.cli.Texts;
import berth.cli.client.ApiClient;
import berth.wire.jobs.JobJson;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** Formats a sweep's progress and its runs for the terminal. */
public final class SweepText {
    private static final int BAR_WIDTH = 20;
    private static final Comparator<JobJson> BY_NUMBER = Comparator.comparingInt(SweepText::number);

    private SweepText() {}

    static String progress(JobJson.Runs runs) {
        int filled = (int) (BAR_WIDTH * runs.done() / Math.max(1, runs.total()));
        return Texts.of(
                "runs.progress",
                "#".repeat(filled) + ".".repeat(BAR_WIDTH - filled),
                runs.done(),
                runs.total(),
                runs.states().entrySet().stream()
                        .map(state -> Texts.of("runs.count", state.getValue(), Texts.state(state.getKey())))
                        .collect(Collectors.joining(", ")));
    }

    static String values(JobJson run) {
        return run.parameters().orElseThrow().entrySet().stream()
                .map(parameter -> parameter.getKey() + "=" + parameter.getValue())
                .collect(Collectors.joining(" "));
    }

    public static String table(List<JobJson> runs) {
        List<List<String>> rows = new ArrayList<>(List.of(Texts.columns("runs.columns")));
        boolean spread = runs.stream().map(JobJson::queue).distinct().count() > 1;
        runs.stream()
                .sorted(BY_NUMBER)
                .forEach(run -> rows.add(List.of(
                        Integer.toString(number(run)),
                        run.id(),
                        Texts.state(run.state()),
                        values(run),
                        ((spread ? run.queue() + " " : "") + stateNote(run) + " " + filesNote(run)).strip())));
        return TextTable.of(rows);
    }

    /** Says that the job's files were deleted or, for a sweep, which runs lack files. */
    public static List<String> missingFiles(ApiClient api, JobJson job) throws InterruptedException {
        if (job.filesDeleted()) {
            return List.of(Texts.of("done.files-deleted", job.id()));
        } else if (job.runs().isEmpty()) {
            return List.of();
        }
        return api.listJobs("parent=" + ApiClient.encoded(job.id()), Integer.MAX_VALUE).jobs().stream()
                .filter(run -> !filesNote(run).isEmpty())
                .sorted(BY_NUMBER)
                .map(run -> Texts.of("runs.remark", number(run), filesNote(run)))
                .toList();
    }

    private static int number(JobJson run) {
        return run.run().orElseThrow();
    }

    private static String stateNote(JobJson run) {
        return run.endedWithoutSuccess()
                ? run.reason()
                : run.waitingForText()
                        .map(cause -> Texts.of("status.waiting", cause))
                        .orElse("");
    }

    private static String filesNote(JobJson run) {
        if (run.filesDeleted()) {
            return Texts.of("status.files-deleted");
        }
        return run.outputs().equals("partial") ? Texts.of("runs.partial", run.id()) : "";
    }
}
