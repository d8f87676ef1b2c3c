package berth.identity;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gives each key so many turns in a period: all at once if it likes, and then at an even pace. */
public final class Throttle {
    private static final int FEW = 1000;

    private final Duration period;
    private final Duration step;
    private final Clock clock;
    /** When each key will have all its turns again. */
    private final Map<String, Instant> restoredAt = new HashMap<>();

    private int pruneAt = FEW;

    public Throttle(int turns, Duration period, Clock clock) {
        this.period = period;
        this.step = period.dividedBy(turns);
        this.clock = clock;
    }

    /** Takes a turn if there is one. Otherwise it says how long there is to wait, in whole seconds. */
    public synchronized Optional<Duration> take(String key) {
        Instant now = clock.instant();
        if (restoredAt.size() > pruneAt) {
            restoredAt.values().removeIf(now::isAfter);
            pruneAt = FEW + 2 * restoredAt.size();
        }
        Instant next =
                Collections.max(List.of(now, restoredAt.getOrDefault(key, now))).plus(step);
        if (next.isAfter(now.plus(period))) {
            return Optional.of(Duration.between(now.plus(period), next)
                    .plusNanos(999_999_999)
                    .truncatedTo(ChronoUnit.SECONDS));
        }
        restoredAt.put(key, next);
        return Optional.empty();
    }

    public synchronized void giveBack(String key) {
        restoredAt.computeIfPresent(key, (same, time) -> time.minus(step));
    }
}
