package berth.slurm;

import berth.batch.BatchSystem;
import berth.batch.JobNames;
import berth.scheduler.ConnectionLoss;
import berth.scheduler.Ending;
import berth.scheduler.SubmitResult;
import berth.text.Message;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Parses the output of Slurm's commands. A row that cannot be parsed is skipped, and affects no other. */
public final class SlurmReplies {
    private static final String NAME = JobNames.PREFIX + "([a-z0-9]+(?:-\\d{1,4})?)";

    /** Starts the line of the file {@code alias} that gives an array element's plain job id. */
    static final String ALIAS = "berth: also job ";

    private static final Pattern ID = Pattern.compile("^(\\d+)(?:;\\S+)?$", Pattern.MULTILINE);
    private static final Pattern QUEUE_ROW = Pattern.compile(
            "(\\d+(?:_\\d{1,3}|_\\[[\\d,:%-]+])?)\\|(\\w+)\\|(\\d{1,3}:\\d{1,3}|\\d{1,9})?[^|]*\\|(.*)\\|" + NAME
                    + "(?:\\|(\\d{1,11})?[^|]*)?");
    private static final Pattern ACCOUNTING_ROW =
            Pattern.compile("(\\d+(?:_\\d{1,3}|_\\[[^|]*)?)\\|(\\w+)[^|]*\\|(\\d{1,3}):(\\d{1,3})\\|" + NAME);
    private static final Pattern STEP_OUT_OF_MEMORY = Pattern.compile("(?m)^[\\d_]+\\.\\w+\\|OUT_OF_MEMORY\\|");
    private static final Pattern FAILED_TASK = Pattern.compile("srun: error: (\\S+: tasks? [\\d,-]+: .+)");

    /** {@code submit.sh} matches these three patterns as well. All ignore case. */
    static final String SUBMIT_LIMIT =
            "MaxSubmit|GrpSubmit|job queue full|maximum job count|too many (simultaneous )?jobs|rate limit exceeded";

    static final String PARTITION_STOPPED = "partition not available|partition is in (drain|inactive) state";

    static final String TRANSIENT_FAILURE =
            "timed out|unable to contact|temporarily|connection (refused|reset)|zero bytes|communication|standby mode|I/O error|command not found|munge|authentication";

    /** {@code sbatch.sh} adds this line. */
    private static final String LASTING_LIMIT = "\nberth: lasting limit";

    private SlurmReplies() {}

    public static SubmitResult admission(boolean succeeded, String output) {
        Matcher id = ID.matcher(output);
        if (succeeded && id.find()) {
            return new SubmitResult.Taken(id.group(1));
        }
        String message = output.replace(LASTING_LIMIT, "")
                .replace("sbatch: error: ", "")
                .strip()
                .replaceAll("\\s*\\n\\s*", "; ");
        if (contains(output, SUBMIT_LIMIT)) {
            return output.endsWith(LASTING_LIMIT)
                    ? new SubmitResult.Refused(
                            Message.of("reason.refused", Message.of("slurm.no-jobs-allowed", message)))
                    : new SubmitResult.Later(Message.of("waiting.submit-limit", message));
        } else if (contains(output, PARTITION_STOPPED)) {
            return new SubmitResult.Later(Message.of("waiting.queue-stopped", message));
        }
        return succeeded || message.isEmpty() || contains(output, TRANSIENT_FAILURE)
                ? new SubmitResult.Unknown(ConnectionLoss.by(message))
                : new SubmitResult.Refused(Message.of("reason.refused", message));
    }

    private static boolean contains(String output, String pattern) {
        return Pattern.compile(pattern, Pattern.CASE_INSENSITIVE)
                .matcher(output)
                .find();
    }

    public static List<BatchSystem.Copy> queue(String output) {
        return rows(output, QUEUE_ROW)
                .flatMap(row -> {
                    BatchSystem.Status status = status(
                            row.group(2),
                            Optional.ofNullable(row.group(3)).map(SlurmReplies::listedExitCode),
                            new BatchSystem.Pending(
                                    PendingReasons.of(row.group(4)),
                                    Optional.ofNullable(row.group(6))
                                            .map(Long::parseLong)
                                            .map(Instant::ofEpochSecond)));
                    return JobArray.elements(row.group(1))
                            .map(id -> new BatchSystem.Copy(JobArray.token(row.group(5), id), id, status));
                })
                .toList();
    }

    /** A step that ran out of memory counts against its job, whatever the job's own row says. */
    public static List<BatchSystem.Copy> accounting(String output) {
        List<BatchSystem.Copy> copies = new ArrayList<>();

        for (String job : byJob(output)) {
            boolean outOfMemory = STEP_OUT_OF_MEMORY.matcher(job).find();
            rows(job, ACCOUNTING_ROW)
                    .forEach(row -> copies.add(new BatchSystem.Copy(
                            JobArray.token(row.group(5), row.group(1)),
                            row.group(1),
                            status(
                                    outOfMemory ? "OUT_OF_MEMORY" : row.group(2),
                                    Optional.of(
                                            exitCode(Integer.parseInt(row.group(3)), Integer.parseInt(row.group(4)))),
                                    new BatchSystem.Pending(Optional.empty())))));
        }
        return copies;
    }

    /**
     * Splits accounting into one text for each job with its steps. A reused id also has the rows of the earlier job.
     */
    static List<String> byJob(String accounting) {
        return List.of(accounting.split("(?m)^(?=[\\d_]+[|\\[])", -1));
    }

    /** Reads failed tasks from stderr, since accounting learns of a step only seconds after the script has ended. */
    public static List<String> failuresIn(String stderr) {
        return rows(stderr, FAILED_TASK).map(row -> row.group(1)).toList();
    }

    private static Stream<Matcher> rows(String output, Pattern row) {
        return output.lines().map(line -> row.matcher(line.strip())).filter(Matcher::matches);
    }

    /**
     * From 23.02 on squeue prints "code:signal". That of 22.05 prints the status of wait(2), with the code in the high
     * byte.
     */
    private static int listedExitCode(String text) {
        String[] parts = text.split(":", 2);
        int first = Integer.parseInt(parts[0]);
        return parts.length == 2
                ? exitCode(first, Integer.parseInt(parts[1]))
                : exitCode(first >> 8 & 0xff, first & 0x7f);
    }

    private static int exitCode(int code, int signal) {
        return signal == 0 ? code : 128 + signal;
    }

    static BatchSystem.Status status(String state, Optional<Integer> exitCode, BatchSystem.Pending ifPending) {
        return switch (state) {
            case "PENDING", "REQUEUED", "REQUEUE_HOLD" -> ifPending;
            case "COMPLETED" -> new BatchSystem.Over(Ending.EXITED, Optional.of(0));
            case "FAILED" -> new BatchSystem.Over(Ending.EXITED, exitCode.filter(code -> code != 0));
            case "TIMEOUT", "DEADLINE" -> new BatchSystem.Over(Ending.TIMED_OUT, exitCode);
            case "CANCELLED" -> new BatchSystem.Over(Ending.CANCELLED, exitCode);
            case "OUT_OF_MEMORY" -> new BatchSystem.Over(Ending.OUT_OF_MEMORY, exitCode);
            case "NODE_FAIL", "BOOT_FAIL" -> new BatchSystem.Over(Ending.NODE_FAILED, exitCode);
            case "PREEMPTED" -> new BatchSystem.Over(Ending.PREEMPTED, exitCode);
            default -> new BatchSystem.Active();
        };
    }

    /** Only lines about this job count, since a job may print the log of another. */
    public static Optional<Ending> killIn(String stderr, String id) {
        String job = Stream.concat(
                        Stream.of(Pattern.quote(id)),
                        rows(stderr, Pattern.compile(ALIAS + "(\\d+)")).limit(1).map(row -> row.group(1)))
                .collect(Collectors.joining("|", "(?:", ")"));
        String cancelled = "\\*\\*\\* JOB " + job + " ON \\S+ CANCELLED AT \\S+ ";
        Predicate<String> contains =
                pattern -> Pattern.compile(pattern).matcher(stderr).find();
        if (contains.test("oom.kill event.* (StepId=|step )" + job + "\\.|(StepId=|Job )" + job
                + "(\\.\\w+)? exceeded memory limit")) {
            return Optional.of(Ending.OUT_OF_MEMORY);
        } else if (contains.test(
                "\\*\\*\\* (JOB " + job + "|STEP " + job + "\\.\\w+) ON \\S+ CANCELLED AT \\S+ DUE TO TIME LIMIT")) {
            return Optional.of(Ending.TIMED_OUT);
        } else if (contains.test(cancelled + "(DUE to SIGNAL [\\w ]+)?\\*\\*\\*")) {
            return Optional.of(Ending.CANCELLED);
        } else if (contains.test(cancelled + "DUE TO NODE FAILURE")) {
            return Optional.of(Ending.NODE_FAILED);
        }
        return contains.test(cancelled + "DUE TO PREEMPTION") ? Optional.of(Ending.PREEMPTED) : Optional.empty();
    }
}
