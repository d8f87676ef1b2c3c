package berth.shell;

import berth.scheduler.Admission;
import berth.scheduler.Consumption;
import berth.scheduler.Ending;
import berth.scheduler.Launch;
import berth.scheduler.Ticket;
import berth.text.Message;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What differs between schedulers that run a bash script. */
public interface BatchSystem {
    /** One copy of a job, as the scheduler lists it. */
    record Copy(String token, String id, Status status) {}

    sealed interface Status {}

    record Pending(Optional<Message> cause, Optional<Instant> expectedStart) implements Status {
        public Pending(Optional<Message> cause) {
            this(cause, Optional.empty());
        }
    }

    /** Running, or in any state that is not known to be final. */
    record Active() implements Status {}

    record Over(Ending ending, Optional<Integer> exitCode) implements Status {}

    /**
     * The scheduler's part of a batch script, as bash.
     *
     * @param header the {@code #!} line and the directives
     * @param jobId expands to the scheduler's id of the running copy
     * @param setUp loads the software, and calls {@code finish 1 NAME} if that fails
     * @param launcher the value of {@code BERTH_LAUNCH}, inside double quotes
     * @param afterwards run once the program has ended
     */
    record Dialect(List<String> header, String jobId, List<String> setUp, String launcher, List<String> afterwards) {
        /** The admin's lines as a step of {@code setUp}. If the last of them fails, so does the job, before its program starts. Their shell options end with them. */
        public static String preamble(String lines) {
            return "eval " + Bash.quote(lines) + " || finish 1 preamble\nset +eu +o pipefail";
        }
    }

    Dialect dialect(Launch launch);

    /** Queues the {@code batch.sh} of each job's control directory, with its output appended to the logs there. */
    Map<String, Admission> submit(List<Ticket> tickets) throws IOException;

    /** All of Berth's jobs that the scheduler still lists. */
    List<Copy> list() throws IOException;

    /** The least time between two calls of {@link #list}. */
    Duration listingInterval();

    /** Returns if the scheduler answers. */
    void ping() throws IOException;

    /** What accounting has under these ids, if they are Berth's jobs. */
    List<Copy> history(List<String> ids) throws IOException;

    void cancel(List<Ticket> tickets) throws IOException;

    /** Stops these copies of runs, for a scheduler whose arrays {@link #cancel} cannot reach into by a token. */
    default void cancelListed(List<Copy> copies) throws IOException {}

    /** By token, what the jobs used that accounting has the ending of. Empty if there is no accounting. */
    default Optional<Map<String, Consumption>> accounted(List<Ticket> tickets) throws IOException {
        return Optional.empty();
    }

    /** Whether every process of an MPI job descends from its batch script, whose own count of CPU time then covers them. */
    default boolean keepsRanksAsChildren() {
        return false;
    }

    /** The kill that the scheduler reported in a job's stderr, which outlasts the scheduler's own memory. */
    Optional<Ending> killIn(String stderr, String id);

    /** What the scheduler's launcher wrote there about processes that did not end well. */
    default List<String> failuresIn(String stderr) {
        return List.of();
    }
}
