package berth.application.submit;

import java.time.Duration;
import java.util.Optional;

/**
 * Decides whether another queue is clearly sooner for a job that waits.
 *
 * @param waited how long the job has been in its queue
 * @param remaining what its scheduler expects it still to wait, if it says
 */
record MoveRule(Duration waited, Optional<Duration> remaining) {
    /** A place that is this close to its start is kept. A move must also gain at least this much. */
    static final Duration ABOUT_TO_START = Duration.ofMinutes(2);

    /** A scheduler gets this long to say when a job will start. */
    private static final Duration WITHOUT_GUESS = Duration.ofMinutes(1);

    boolean isAboutToStart() {
        return remaining.map(time -> time.compareTo(ABOUT_TO_START) < 0).orElse(waited.compareTo(WITHOUT_GUESS) < 0);
    }

    /** Guesses are rough, so the other wait must be at most half as long. Against no guess, only a start at once will do. */
    boolean isClearlySooner(Duration otherWait) {
        return !isAboutToStart()
                && (otherWait.isZero()
                        || remaining
                                .filter(time -> otherWait.compareTo(time.dividedBy(2)) <= 0
                                        && otherWait.plus(ABOUT_TO_START).compareTo(time) <= 0)
                                .isPresent());
    }
}
