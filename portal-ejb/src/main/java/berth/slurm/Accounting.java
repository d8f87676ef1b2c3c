package berth.slurm;

import berth.scheduler.Consumption;
import berth.scheduler.Ticket;
import berth.shell.BatchSystem;
import berth.text.DataSize;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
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

    /** By token, for the jobs that have ended with all their steps. */
    static Map<String, Consumption> read(String output, List<Ticket> tickets) {
        Map<String, Ticket> byToken = tickets.stream().collect(Collectors.toMap(Ticket::token, ticket -> ticket));
        Map<String, Consumption> used = new HashMap<>();
        for (String job : SlurmReplies.byJob(output)) {
            List<Matcher> rows =
                    job.lines().map(ROW::matcher).filter(Matcher::matches).toList();
            if (rows.isEmpty() || !rows.stream().allMatch(Accounting::isOver)) {
                continue;
            }
            Matcher whole = rows.get(0);
            Ticket ticket = byToken.get(
                    JobArray.token(whole.group(8).replaceFirst("^" + Slurm.NAME_PREFIX, ""), whole.group(1)));
            if (ticket != null) {
                long nodes = Math.max(1, Long.parseLong(whole.group(7)));
                used.put(
                        ticket.token(),
                        new Consumption(
                                Optional.of(Duration.ofSeconds(Long.parseLong(whole.group(3)))),
                                cpu(whole.group(4)),
                                rows.stream()
                                        .flatMap(step -> ofOneRank(
                                                step, ticket.reservation().ranks(), nodes)
                                                .stream())
                                        .max(DataSize::compareTo),
                                true));
            }
        }
        return used;
    }

    private static boolean isOver(Matcher row) {
        return SlurmReplies.status(row.group(2), Optional.empty(), new BatchSystem.Pending(Optional.empty()))
                instanceof BatchSystem.Over;
    }

    /** A cluster that gathers nothing reports zero. */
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

    /** Under mpirun, and in the batch step, one of Slurm's tasks holds all the ranks of its node. */
    private static Optional<DataSize> ofOneRank(Matcher step, long ranks, long nodes) {
        long together =
                !step.group(6).isEmpty() && Long.parseLong(step.group(6)) >= ranks ? 1 : (ranks + nodes - 1) / nodes;
        return Optional.of(step.group(5))
                .filter(SIZE.asMatchPredicate())
                .map(size -> size.endsWith("K") ? size : size + "B")
                .map(size -> new DataSize(DataSize.parse(size).bytes() / together));
    }
}
