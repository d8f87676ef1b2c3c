package berth.scheduler;

import berth.text.Message;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The state of a job as its cluster shows it. */
public sealed interface Observation {
    record Waiting(String schedulerId, Optional<Message> cause, Optional<Instant> expectedStart)
            implements Observation {}

    /** @param listed whether the scheduler lists the job too, and not only its claim shows the start */
    record Running(String schedulerId, boolean listed) implements Observation {}

    /**
     * @param started whether the batch script took the claim
     * @param failedSteps the launcher's reports of processes that failed
     */
    record Ended(
            String schedulerId,
            Ending ending,
            Optional<Integer> exitCode,
            String detail,
            boolean started,
            List<String> failedSteps)
            implements Observation {}

    /** A leg has ended, and has called for another. The times are the cluster's. */
    record LegEnded(String schedulerId, Optional<Integer> exitCode, Instant startedAt, Instant endedAt)
            implements Observation {}

    /** The scheduler has refused a later leg, which could not be queued in advance. */
    record LegRefused(Message reason) implements Observation {}

    /** Berth holds the claim, so the program never started and never will. */
    record Sealed() implements Observation {}

    /** The cluster answers, and nothing there knows the job. */
    record Absent() implements Observation {}
}
