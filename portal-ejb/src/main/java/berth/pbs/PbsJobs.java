package berth.pbs;

import berth.batch.BatchSystem;
import berth.batch.qsub.QsubSubmitter;
import berth.scheduler.Ending;
import berth.scheduler.ResourceUsage;
import berth.text.DataSize;
import berth.text.Message;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads what {@code qstat -f} says of jobs. */
final class PbsJobs {
    /** Defines {@code show OPTION... ID...}. One job that has gone makes qstat fail with 153 or 35, though it prints the others. */
    static final String SHOW = """
            show() {
              TZ=UTC timeout 80 qstat -f -w "$@" 2>&1 | grep -aE '^Job Id: |^qstat|^Connection|^ {4}(Job_Name|job_state|substate|Exit_status|comment|queue|estimated.start_time|resources_used.(walltime|cput|mem)) = '
              [[ ${PIPESTATUS[0]} =~ ^(0|35|153)$ ]]
            }
            own_jobs() {
              local ids
              ids=$(qselect -u "$(id -un)" 2>&1) || { echo "$ids"; return 1; }
              [ -z "$ids" ] || show "$@" $ids
            }
            """;

    private static final Pattern INDEX = Pattern.compile("^\\d+\\[(\\d{1,7})]");
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss yyyy", Locale.ROOT);
    private static final Map<String, String> CAUSES = Map.of(
            "(?i)Can Never Run.*", "waiting.never",
            "(?i).*(would exceed|limit).*", "waiting.limit",
            "(?i).*Queue not started.*", "waiting.queue-stopped",
            "(?i).*(dedicated time|conflict with reservation).*", "waiting.reservation");

    private PbsJobs() {}

    /** An array itself is left out, since its subjobs have rows of their own. */
    static List<BatchSystem.Copy> copies(String output) {
        return PbsRecord.all(output).stream()
                .flatMap(
                        job -> tokenOf(job).map(token -> new BatchSystem.Copy(token, job.name(), status(job))).stream())
                .toList();
    }

    static Optional<String> tokenOf(PbsRecord job) {
        return QsubSubmitter.tokenOf(
                job.text("Job_Name"),
                INDEX.matcher(job.name()).results().findFirst().map(index -> Integer.parseInt(index.group(1))));
    }

    static BatchSystem.Status status(PbsRecord job) {
        String comment = job.text("comment");
        return switch (job.text("job_state")) {
            case "H" ->
                new BatchSystem.Pending(Optional.of(Message.of("waiting.held", comment.isEmpty() ? "H" : comment)));
            case "W" -> new BatchSystem.Pending(Optional.of(Message.of("waiting.begin-time", "W")));
            case "Q", "T" -> new BatchSystem.Pending(cause(comment), start(job.text("estimated.start_time")));
            // The exit status is left out: it is that of Berth's own script, and the qdel of an array rewrites it.
            case "F", "X" -> new BatchSystem.Over(ending(job), Optional.empty());
            default -> new BatchSystem.Active();
        };
    }

    /** A subjob that waits shows the comment of its array. */
    private static Optional<Message> cause(String comment) {
        return Optional.of(comment)
                .filter(text -> !text.isEmpty() && !text.startsWith("Job Array Began"))
                .map(text -> CAUSES.entrySet().stream()
                        .filter(kind -> text.matches(kind.getKey()))
                        .map(Map.Entry::getValue)
                        .max(String::compareTo)
                        .map(code -> Message.of(code, text))
                        .orElseGet(() -> text.matches(
                                        "(?i).*(Insufficient amount|No available resources|Not enough free nodes).*")
                                ? Message.of("waiting.resources")
                                : Message.of("waiting.scheduler", text)));
    }

    private static Optional<Instant> start(String text) {
        return Optional.of(text)
                .filter(time -> time.matches("\\w{3} \\w{3} [ \\d]\\d \\d\\d:\\d\\d:\\d\\d \\d{4}"))
                .map(time -> LocalDateTime.parse(time, TIME).toInstant(ZoneOffset.UTC));
    }

    private static Ending ending(PbsRecord job) {
        long status = job.number("Exit_status").orElse(0L);
        if (status == -29 || status == -28) {
            return Ending.TIMED_OUT;
        } else if (status == -27 || status == -26) {
            return Ending.OUT_OF_MEMORY;
        } else if (status == -25 || status == -24) {
            return Ending.KILLED;
        }
        return job.text("substate").equals("91") ? Ending.CANCELLED : status < 0 ? Ending.NODE_FAILED : Ending.EXITED;
    }

    /** PBS knows only the sum of the ranks' memory, so the figure is their mean. */
    static ResourceUsage usage(PbsRecord job, long ranks) {
        return new ResourceUsage(
                job.time("resources_used.walltime"),
                job.time("resources_used.cput"),
                job.size("resources_used.mem").map(all -> new DataSize(all.bytes() / ranks)),
                true);
    }
}
