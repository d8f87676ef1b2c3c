package berth.gridengine;

import berth.batch.JobNames;
import berth.batch.qsub.QsubSubmitter;
import berth.cluster.RemoteShell;
import berth.cluster.Reply;
import berth.placement.Forecast;
import berth.scheduler.AccountReports;
import berth.scheduler.SubmitResult;
import berth.shell.Bash;
import berth.text.Message;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Asks Grid Engine for waiting jobs, for the jobs that are not Berth's, and whether it would start a job now. */
record GridEngineReports(RemoteShell shell) implements AccountReports {
    private static final int MAX_JOBS = 1000;

    /** The level "v" judges a job on an empty cluster, and "p" on the cluster as it is. Neither submits it. */
    static final String VERIFY = """
            verify() { sed -n '/^#/!q; p' <<<"$2" | qsub -w "$1" -b n -N berth-check -j y -o /dev/null 2>&1; }
            """;

    @Override
    public Optional<Map<String, Long>> waitingJobs() throws IOException {
        return Optional.of(
                JobList.rows(shell.runAfterLogin("attempt timeout 60 qstat -u '*' -s p -r -xml", Reply::succeeded))
                        .stream()
                        .filter(row -> !row.queue().isEmpty())
                        .collect(Collectors.toMap(
                                JobList.Row::queue,
                                row -> Math.max(1, row.taskIds().count()),
                                Long::sum)));
    }

    @Override
    public List<OtherJob> otherJobs() throws IOException {
        return JobList.rows(shell.runAfterLogin(
                        "attempt timeout 60 qstat -u \"$(id -un)\" -s prs -r -xml", Reply::succeeded))
                .stream()
                .filter(row -> !JobNames.isOfBerth(row.name()))
                .limit(MAX_JOBS)
                .map(row -> new OtherJob(
                        row.number() + (row.tasks().isEmpty() ? "" : "." + row.tasks()),
                        row.name(),
                        row.waits() ? "queued" : "running",
                        row.queue(),
                        ""))
                .toList();
    }

    /** Grid Engine says whether a job would start now, but not when it would otherwise. */
    @Override
    public List<Forecast> forecasts(List<String> batchScripts) throws IOException {
        Instant askedAt = Instant.now();
        String calls = batchScripts.stream()
                .map(
                        script -> "script=" + Bash.quote(script)
                                + "\nif verify p \"$script\" >/dev/null; then say now ''; else attempt verify v \"$script\"; fi\n")
                .collect(Collectors.joining());
        return shell.runAfterLogin(VERIFY + calls, reply -> {
            List<Forecast> answers = new ArrayList<>();
            while (answers.size() < batchScripts.size()) {
                String status = reply.next();
                String output = reply.next().strip();
                answers.add(
                        status.equals("now")
                                ? Forecast.starting(askedAt, Duration.ZERO)
                                : !status.equals("0")
                                                && output.startsWith("Unable to run job")
                                                && new QsubSubmitter(shell, GridEngine.SYNTAX).read(status, output)
                                                        instanceof SubmitResult.Refused
                                        ? Forecast.refusing(
                                                askedAt,
                                                Message.of(
                                                        "offered.refusal",
                                                        output.lines()
                                                                .findFirst()
                                                                .orElse("")))
                                        : Forecast.unknown(askedAt));
            }
            return answers;
        });
    }
}
