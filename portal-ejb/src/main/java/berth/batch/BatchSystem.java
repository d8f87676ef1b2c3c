package berth.batch;

import berth.batch.area.StderrPatterns;
import berth.scheduler.Ending;
import berth.scheduler.Launch;
import berth.scheduler.RemoteJob;
import berth.scheduler.ResourceUsage;
import berth.scheduler.SubmitResult;
import berth.text.Message;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What differs between schedulers that run a bash script. */
public interface BatchSystem {
    /** The usual {@link #listingInterval}, which keeps one login below six listings a minute. */
    Duration LISTING_INTERVAL = Duration.ofMillis(10_100);
    /** One copy of a job, as the scheduler lists it. */
    record Copy(String token, String id, Status status) {}

    sealed interface Status {}

    record Pending(Optional<Message> cause, Optional<Instant> expectedStart) implements Status {
        public Pending(Optional<Message> cause) {
            this(cause, Optional.empty());
        }
    }

    /** The copy is running, or in any other state that is not known to be final. */
    record Active() implements Status {}

    record Over(Ending ending, Optional<Integer> exitCode) implements Status {}

    /**
     * The independent parts that {@link BatchScript} joins.
     *
     * @param legs is empty for a scheduler that runs no legs
     */
    record Dialect(Directives directives, Environment environment, Launcher launcher, Optional<LegCommands> legs) {
        public Dialect(Directives directives, Environment environment, Launcher launcher) {
            this(directives, environment, launcher, Optional.empty());
        }
    }

    Dialect dialect(Launch launch);

    /**
     * Queues the {@code batch.sh} of each job's control directory, with its output appended to the logs there. Of a job
     * with legs it queues that leg, and as many of the later ones as it can hold back until the one before has ended. The
     * id of each goes into the file {@code queued} of its claim directory.
     */
    Map<String, SubmitResult> submit(List<RemoteJob> jobs) throws IOException;

    /** Returns all of Berth's jobs that the scheduler still lists for this login. */
    List<Copy> list() throws IOException;

    /** The least time between two calls of {@link #list}. */
    Duration listingInterval();

    /** Throws if the scheduler does not answer. */
    void ping() throws IOException;

    /** Returns the accounting records with these ids, if they are of Berth's jobs. */
    List<Copy> history(List<String> ids) throws IOException;

    void cancel(List<RemoteJob> jobs) throws IOException;

    /** Takes the legs that these jobs, which have ended, do not need any more out of the queue. */
    default void cancelWaitingLegs(List<RemoteJob> jobs) throws IOException {}

    /**
     * Stops these copies of runs, for a scheduler in whose arrays {@link #cancel} cannot find an element by its token.
     */
    default void cancelListed(List<Copy> copies) throws IOException {}

    /**
     * Returns by token what the jobs used that accounting shows as ended. It is empty if the cluster has no accounting.
     */
    default Optional<Map<String, ResourceUsage>> accounted(List<RemoteJob> jobs) throws IOException {
        return Optional.empty();
    }

    /** Whether every process of an MPI job descends from its batch script, whose own count of CPU time then covers them. */
    default boolean keepsRanksAsChildren() {
        return false;
    }

    /** Whether this text can be the id of one job or of one element of an array. */
    default boolean isJobId(String text) {
        return text.matches("\\p{Graph}{1,100}");
    }

    /** Returns the id of the array, if this id stands for one or more of its elements. */
    default Optional<String> arrayOf(String id) {
        return Optional.empty();
    }

    /** Whether this id stands for elements of an array that have no records of their own yet. */
    default boolean isRangeOfElements(String id) {
        return false;
    }

    /** Selects the lines that {@link #killIn} and {@link #failuresIn} get. */
    default StderrPatterns stderrPatterns() {
        return StderrPatterns.NONE;
    }

    /** Returns the kill that the scheduler reported in a job's stderr, which outlasts the scheduler's own records. */
    Optional<Ending> killIn(String stderr, String id);

    /** Whether the stderr of a job whose script never ran shows that its node could not start it. */
    default boolean reportsFailedStart(String stderr) {
        return false;
    }

    /** Returns what the scheduler's launcher wrote to a job's stderr about processes that failed. */
    default List<String> failuresIn(String stderr) {
        return List.of();
    }
}
