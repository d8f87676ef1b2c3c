package berth.job.attempt;

import berth.scheduler.Leg;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An attempt that a job had before it moved or restarted. It never changes. */
@Entity
@SuppressWarnings("UnusedVariable") // Queries read some of the fields.
public class ClosedAttempt {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private @Nullable Long seq;

    private String jobId;
    private int attemptNumber;
    private String token;
    private Destination destination;
    private String area;
    private @Nullable Integer leg;
    private @Nullable String schedulerId;
    private @Nullable Integer exitCode;
    private @Nullable Instant startedAt;
    private Instant endedAt;
    private @Nullable Long usedSeconds;

    protected ClosedAttempt() {}

    public ClosedAttempt(String jobId, Attempt attempt, Optional<Instant> startedAt, Instant endedAt) {
        this.jobId = jobId;
        this.attemptNumber = attempt.number();
        this.leg = attempt.leg().map(Leg::number).orElse(null);
        // The column is unique, and all legs have one token.
        this.token = attempt.token() + (leg == null ? "" : "." + leg);
        this.destination = attempt.destination();
        this.area = attempt.area();
        this.schedulerId = attempt.schedulerId().orElse(null);
        this.exitCode = attempt.exitCode().orElse(null);
        this.startedAt = startedAt.orElse(null);
        this.endedAt = endedAt;
        this.usedSeconds = attempt.used(Optional.empty())
                .elapsed()
                .map(Duration::toSeconds)
                .orElse(null);
    }

    public AttemptSummary summary() {
        return new AttemptSummary(
                attemptNumber,
                Optional.ofNullable(leg),
                destination.queueId(),
                Optional.ofNullable(schedulerId),
                Optional.ofNullable(startedAt),
                Optional.of(endedAt),
                Optional.ofNullable(exitCode));
    }
}
