package berth.arc;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.scheduler.Ending;
import berth.scheduler.Observation;
import berth.scheduler.Ticket;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What is left of a job that a compute element is done with, and what follows from it.
 *
 * @param failure the compute element's reason, or empty text
 * @param batchLog its log of the job, with what the batch system said
 * @param wrapperLog what its wrapper printed around the batch script
 * @param control the names in the control directory
 * @param exit what the batch script wrote there as it ended, or empty text
 */
record Aftermath(String failure, String batchLog, String wrapperLog, Set<String> control, String exit) {
    private static final Pattern EXIT = Pattern.compile("(\\d{1,3}) ?(\\S*)");
    private static final Pattern FAILED_SOFTWARE = Pattern.compile("Runtime (\\S+) stage 1 execution failed");
    private static final Pattern ABSENT_SOFTWARE =
            Pattern.compile("(?m)^ERROR: (?:Requested RunTimeEnvironment|Runtime script) (\\S+) ");
    private static final Pattern COMPLAINT = Pattern.compile("(?m)^(?:ERROR|[a-z]+: error): .*");
    private static final Pattern MEMORY_KILL =
            Pattern.compile("(?im)^(\\S*slurmstepd|\\[\\S+] error:).*(exceeded (job )?memory limit|oom.kill).*");
    private static final Pattern BATCH_ID = Pattern.compile("(?m)^local job id: (\\d+)");
    private static final int TAIL = 16 << 10;
    private static final int FIRST_SIGNAL_CODE = 128;

    static Aftermath read(ComputeElement element, Ticket ticket, String id, boolean failed) throws IOException {
        Session session = element.session(id);
        Map<String, Long> sizes = session.list(Session.control(ticket)).stream()
                .collect(Collectors.toMap(Session.Item::name, Session.Item::size, Math::max));
        Set<String> control = sizes.keySet();
        // A script can end well after a part of it was killed.
        String batchLog = element.record(id, "errors");
        long written = sizes.getOrDefault("stderr.txt", 0L);
        Optional<byte[]> stderr = written == 0
                ? Optional.empty()
                : session.read(Session.control(ticket) + "/stderr.txt", Math.max(0, written - TAIL), TAIL);
        return new Aftermath(
                failed ? element.record(id, "failed").strip() : "",
                batchLog
                        + stderr.map(tail -> killsOfSteps(new String(tail, UTF_8), batchLog))
                                .orElse(""),
                control.contains("claim") ? "" : session.text(Session.WRAPPER_LOG),
                control,
                control.contains("exit") ? session.text(Session.control(ticket) + "/exit") : "");
    }

    /** Slurm reports these in the job's own log. Those that name another job are the program's text. */
    private static String killsOfSteps(String stderr, String batchLog) {
        return BATCH_ID.matcher(batchLog)
                .results()
                .flatMap(job -> MEMORY_KILL
                        .matcher(stderr)
                        .results()
                        .map(MatchResult::group)
                        .filter(Pattern.compile("(StepId=|step |Job )" + job.group(1) + "\\b")
                                .asPredicate()))
                .collect(Collectors.joining("\n", "\n", ""));
    }

    boolean started() {
        return control.contains("claim");
    }

    /** A compute element waits ten minutes for a job's files. */
    boolean waitedInVain() {
        return !started() && says("timeout waiting");
    }

    /** Why the batch script did not start, in the words of the compute element and its batch system. */
    String explanation() {
        return Stream.of(
                        wrapperLog.lines(),
                        COMPLAINT.matcher(batchLog).results().map(found -> found.group()),
                        failure.lines())
                .flatMap(lines -> lines)
                .filter(line -> !line.isBlank())
                .distinct()
                .map(line -> line + "\n")
                .collect(Collectors.joining());
    }

    Observation observation(String id) {
        Matcher written = EXIT.matcher(exit);
        boolean ended = written.lookingAt();
        Optional<Integer> code = ended ? Optional.of(Integer.parseInt(written.group(1))) : Optional.empty();
        Optional<String> software =
                ended ? Optional.of(written.group(2)).filter(name -> !name.isEmpty()) : failedSoftware();
        return (software.isPresent() ? Optional.of(Ending.SOFTWARE_FAILED) : ending(code))
                .<Observation>map(
                        ending -> new Observation.Ended(id, ending, code, software.orElse(""), started(), List.of()))
                .orElse(new Observation.Absent());
    }

    private Optional<String> failedSoftware() {
        return Stream.concat(
                        FAILED_SOFTWARE.matcher(wrapperLog).results(),
                        ABSENT_SOFTWARE.matcher(batchLog).results())
                .map(found -> found.group(1).replaceFirst("-(?=\\d)", "/"))
                .findFirst();
    }

    private Optional<Ending> ending(Optional<Integer> code) {
        boolean signalled = control.contains("signal");
        if (says("job killed: \\w*mem|memory") || MEMORY_KILL.matcher(batchLog).find()) {
            return Optional.of(Ending.OUT_OF_MEMORY);
        } else if (says("job timeout|job killed: (wall|cput)|time limit")) {
            return Optional.of(Ending.TIMED_OUT);
        } else if (!signalled && code.filter(each -> each < FIRST_SIGNAL_CODE).isPresent()) {
            return Optional.of(Ending.EXITED);
        } else if (says("node fail")) {
            return Optional.of(Ending.NODE_FAILED);
        } else if (batchLog.contains("DUE TO PREEMPTION")) {
            return Optional.of(Ending.PREEMPTED);
        } else if (says("cancell?ed")) {
            return Optional.of(Ending.CANCELLED);
        } else if (code.isEmpty() && (failure.isEmpty() || says("job missing|job was lost"))) {
            // That the wrapper ended well proves nothing about the program.
            return Optional.empty();
        }
        return Optional.of(signalled || (started() && code.isEmpty()) ? Ending.KILLED : Ending.EXITED);
    }

    private boolean says(String pattern) {
        return Pattern.compile(pattern, Pattern.CASE_INSENSITIVE)
                .matcher(failure)
                .find();
    }
}
