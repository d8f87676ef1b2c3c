package berth.pbs;

import berth.batch.BatchSystem;
import berth.batch.JobNames;
import berth.cluster.RemoteShell;
import berth.cluster.Reply;
import berth.scheduler.AccountReports;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Asks PBS for waiting jobs, and for the jobs that are not Berth's. */
record PbsReports(RemoteShell shell) implements AccountReports {
    private static final int MAX_JOBS = 1000;
    private static final Pattern QUEUED = Pattern.compile("Queued:(\\d{1,9})");

    @Override
    public Optional<Map<String, Long>> waitingJobs() throws IOException {
        return Optional.of(PbsRecord.all(shell.runAfterLogin("attempt timeout 60 qstat -Qf", Reply::succeeded)).stream()
                .collect(Collectors.toMap(
                        PbsRecord::name,
                        queue -> QUEUED.matcher(queue.text("state_count"))
                                .results()
                                .mapToLong(count -> Long.parseLong(count.group(1)))
                                .sum(),
                        Long::sum)));
    }

    @Override
    public List<OtherJob> otherJobs() throws IOException {
        return PbsRecord.all(shell.runAfterLogin(PbsJobs.SHOW + "attempt own_jobs", Reply::succeeded)).stream()
                .filter(job -> !job.values().isEmpty() && !JobNames.isOfBerth(job.text("Job_Name")))
                .limit(MAX_JOBS)
                .map(job -> new OtherJob(
                        job.name(),
                        job.text("Job_Name"),
                        PbsJobs.status(job) instanceof BatchSystem.Pending ? "queued" : "running",
                        job.text("queue"),
                        job.text("resources_used.walltime")))
                .toList();
    }
}
