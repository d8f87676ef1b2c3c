package berth.scheduler;

import berth.text.Message;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What a cluster shows of a job. */
public sealed interface Observation {
    record Waiting(String schedulerId, Optional<Message> cause, Optional<Instant> expectedStart)
            implements Observation {}

    /** @param listed whether the scheduler says so too, and not only the claim */
    record Running(String schedulerId, boolean listed) implements Observation {}

    /**
     * @param started whether the batch script took the claim
     * @param failedSteps those that the script started and that did not end well
     */
    record Ended(
            String schedulerId,
            Ending ending,
            Optional<Integer> exitCode,
            String detail,
            boolean started,
            List<String> failedSteps)
            implements Observation {}

    /** Berth holds the claim, so the program never started and never will. */
    record Sealed() implements Observation {}

    /** The cluster answers, and nothing there knows the job. */
    record Absent() implements Observation {}
}
