package berth.job.attempt;

import java.time.Instant;
import java.util.Optional;

/** What users see of one attempt: a leg, or a stay in one queue. */
public record AttemptSummary(
        int number,
        Optional<Integer> leg,
        String queueId,
        Optional<String> schedulerId,
        Optional<Instant> startedAt,
        Optional<Instant> endedAt,
        Optional<Integer> exitCode) {}
