package berth.slurm;

import berth.batch.JobNames;
import berth.cluster.RemoteShell;
import berth.cluster.Reply;
import berth.placement.Forecast;
import berth.scheduler.AccountReports;
import berth.shell.Bash;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Asks {@code sshare} for what is left of allocations, and {@code squeue} for jobs that are not Berth's. */
record SlurmReports(RemoteShell shell) implements AccountReports {
    private static final int MAX_JOBS = 1000;
    private static final Pattern JOB = Pattern.compile("(?m)^(\\d\\S*?)\\|([A-Z_]+)\\|([^|\\n]*)\\|([^|\\n]*)\\|(.*)$");

    private static final Pattern PRIVATE_JOBS = Pattern.compile("(?m)^PrivateData.*\\bjobs\\b");
    private static final Pattern MINUTES = Pattern.compile("(?:^|,)(cpu|billing)=(\\d{1,15})");

    @Override
    public List<Allocation> allocations() throws IOException {
        // sshare fails on a cluster without accounting, which has no allocations.
        return shell.runAfterLogin(
                Slurm.UNSET_DEFAULTS
                        + "attempt timeout 20 sshare --noheader --parsable2 --format=account,user,grptresmins,grptresraw",
                reply -> reply.next().equals("0") ? allocations(reply.next()) : List.of());
    }

    /** Reads the tree that sshare shows by indenting. The limits of a user's row and of all accounts above it hold. */
    static List<Allocation> allocations(String output) {
        TreeMap<Integer, Optional<Double>> leftByDepth = new TreeMap<>();
        Map<String, Allocation> allocations = new LinkedHashMap<>();
        for (String[] row : output.lines()
                .map(line -> line.split("\\|", -1))
                .filter(row -> row.length == 4)
                .toList()) {
            int depth = row[0].length() - row[0].stripLeading().length();
            leftByDepth.tailMap(depth, true).clear();
            Optional<Double> left = Stream.concat(
                            leftByDepth.values().stream().flatMap(Optional::stream), hoursLeft(row[2], row[3]))
                    .min(Double::compare);
            leftByDepth.put(depth, left);
            if (!row[1].isEmpty()) {
                allocations.putIfAbsent(row[0].strip(), new Allocation(row[0].strip(), left));
            }
        }
        return List.copyOf(allocations.values());
    }

    private static Stream<Double> hoursLeft(String limits, String usage) {
        Map<String, Long> used = minutes(usage);
        return minutes(limits).entrySet().stream()
                .map(limit -> Math.max(0, limit.getValue() - used.getOrDefault(limit.getKey(), 0L)) / 60.0);
    }

    private static Map<String, Long> minutes(String resources) {
        return MINUTES.matcher(resources)
                .results()
                .collect(Collectors.toMap(found -> found.group(1), found -> Long.parseLong(found.group(2)), Long::max));
    }

    @Override
    public Optional<Map<String, Long>> waitingJobs() throws IOException {
        return waitingJobs(shell.runAfterLogin(
                Slurm.UNSET_DEFAULTS
                        + Bash.attempt(
                                "set -o pipefail; timeout 20 scontrol show config | sed -n '/^PrivateData/p' && timeout 60 squeue --all --array --states=PENDING --noheader --format=%P | tr , '\\n' | sort | uniq -c"),
                Reply::succeeded));
    }

    /** With {@code PrivateData=jobs}, squeue shows only the asking account's jobs, whose count is not for other users. */
    static Optional<Map<String, Long>> waitingJobs(String counts) {
        if (PRIVATE_JOBS.matcher(counts).find()) {
            return Optional.empty();
        }
        return Optional.of(counts.lines()
                .map(line -> line.strip().split(" ", 2))
                .filter(cells -> cells.length == 2 && cells[0].matches("\\d{1,9}"))
                .collect(Collectors.toMap(cells -> cells[1], cells -> Long.parseLong(cells[0]), Long::sum)));
    }

    @Override
    public List<OtherJob> otherJobs() throws IOException {
        String rows = shell.runAfterLogin(
                Slurm.UNSET_DEFAULTS
                        + "attempt timeout 60 squeue --user=\"$UID\" --all --noheader --format='%i|%T|%P|%M|%j'",
                Reply::succeeded);
        return JOB.matcher(rows)
                .results()
                .filter(row -> !JobNames.isOfBerth(row.group(5)))
                .limit(MAX_JOBS)
                .map(row -> new OtherJob(
                        row.group(1),
                        row.group(5),
                        row.group(2).equals("PENDING") ? "queued" : row.group(2).toLowerCase(Locale.ROOT),
                        row.group(3),
                        row.group(4)))
                .toList();
    }

    @Override
    public List<Forecast> forecasts(List<String> batchScripts) throws IOException {
        return TestOnly.forecasts(shell, batchScripts);
    }
}
