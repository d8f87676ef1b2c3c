package berth.slurm;

import berth.batch.BatchSystem;
import berth.batch.JobNames;
import berth.scheduler.RemoteJob;
import berth.scheduler.ResourceUsage;
import berth.text.DataSize;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads from {@code sacct} what jobs used. */
final class Accounting {
    static final String FORMAT = "JobID,State,ElapsedRaw,TotalCPU,MaxRSS,NTasks,NNodes,JobName";

    private static final Pattern ROW = Pattern.compile(
            "([\\w.]+)\\|(\\w+)[^|]*\\|(\\d{1,10})\\|([^|]*)\\|([^|]*)\\|(\\d{0,9})\\|(\\d{1,9})\\|(.*)");
    private static final Pattern CPU =
            Pattern.compile("(?:(\\d{1,7})-)?(?:(\\d{1,7}):)?(\\d\\d):(\\d\\d)(?:\\.(\\d{3}))?");
    private static final Pattern SIZE = Pattern.compile("[1-9]\\d{0,13}K?");

    private Accounting() {}

    /** Returns the usage by token, for the jobs that have ended with all their steps. */
    static Map<String, ResourceUsage> read(String output, List<RemoteJob> jobs) {
        Map<String, RemoteJob> byToken = jobs.stream().collect(Collectors.toMap(RemoteJob::token, job -> job));
        Map<String, ResourceUsage> used = new HashMap<>();
        Set<String> unfinished = new HashSet<>();
        for (String jobRows : SlurmReplies.byJob(output)) {
            List<Matcher> rows =
                    jobRows.lines().map(ROW::matcher).filter(Matcher::matches).toList();
            if (rows.isEmpty()) {
                continue;
            }
            Matcher jobRow = rows.get(0);
            RemoteJob job = byToken.get(
                    JobArray.token(jobRow.group(8).replaceFirst("^" + JobNames.PREFIX, ""), jobRow.group(1)));
            if (job != null && !rows.stream().allMatch(Accounting::isOver)) {
                unfinished.add(job.token());
            } else if (job != null) {
                // The records of a requeued job come in the order of its runs, and only the last tells that it has
                // ended.
                if (jobRow.group(2).equals("REQUEUED")) {
                    unfinished.add(job.token());
                } else {
                    unfinished.remove(job.token());
                }
                long nodes = Math.max(1, Long.parseLong(jobRow.group(7)));
                used.merge(
                        job.token(),
                        new ResourceUsage(
                                Optional.of(Duration.ofSeconds(Long.parseLong(jobRow.group(3)))),
                                cpu(jobRow.group(4)),
                                rows.stream()
                                        .flatMap(step ->
                                                memoryOfOneRank(
                                                        step, job.reservation().ranks(), nodes)
                                                        .stream())
                                        .max(DataSize::compareTo),
                                true),
                        ResourceUsage::plus);
            }
        }
        used.keySet().removeAll(unfinished);
        return used;
    }

    private static boolean isOver(Matcher row) {
        return row.group(2).equals("REQUEUED")
                || SlurmReplies.status(row.group(2), Optional.empty(), new BatchSystem.Pending(Optional.empty()))
                        instanceof BatchSystem.Over;
    }

    /** Zero counts as unknown, since that is what a cluster reports if it gathers no usage. */
    private static Optional<Duration> cpu(String text) {
        return Optional.of(CPU.matcher(text))
                .filter(Matcher::matches)
                .map(time -> {
                    IntToLongFunction part =
                            group -> Long.parseLong(Objects.requireNonNullElse(time.group(group), "0"));
                    return Duration.ofDays(part.applyAsLong(1))
                            .plusHours(part.applyAsLong(2))
                            .plusMinutes(part.applyAsLong(3))
                            .plusSeconds(part.applyAsLong(4))
                            .plusMillis(part.applyAsLong(5));
                })
                .filter(time -> !time.isZero());
    }

    /**
     * Returns a step's peak memory for one rank. Under mpirun, and in the batch step, one Slurm task holds all ranks of
     * a node.
     */
    private static Optional<DataSize> memoryOfOneRank(Matcher step, long ranks, long nodes) {
        long ranksPerTask =
                !step.group(6).isEmpty() && Long.parseLong(step.group(6)) >= ranks ? 1 : (ranks + nodes - 1) / nodes;
        return Optional.of(step.group(5))
                .filter(SIZE.asMatchPredicate())
                .map(size -> size.endsWith("K") ? size : size + "B")
                .map(size -> new DataSize(DataSize.parse(size).bytes() / ranksPerTask));
    }
}
