package berth.placement;

import berth.text.Message;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** What a scheduler has said about one job in one queue. It has neither a start nor a refusal if the scheduler could not say. */
public record Forecast(Instant askedAt, Optional<Instant> start, Optional<Message> refusal) {
    /** Schedulers look at their queues about once a minute, so a start within that time is as good as one at once. */
    private static final Duration AT_ONCE = Duration.ofMinutes(1);

    public static Forecast starting(Instant askedAt, Duration wait) {
        return new Forecast(
                askedAt, Optional.of(askedAt.plus(wait.isNegative() ? Duration.ZERO : wait)), Optional.empty());
    }

    public static Forecast refusing(Instant askedAt, Message cause) {
        return new Forecast(askedAt, Optional.empty(), Optional.of(cause));
    }

    public static Forecast unknown(Instant askedAt) {
        return new Forecast(askedAt, Optional.empty(), Optional.empty());
    }

    public boolean isAtOnce() {
        return start.filter(time -> time.isBefore(askedAt.plus(AT_ONCE))).isPresent();
    }

    /** Returns the wait in whole minutes, so that two answers which came a second apart count as equal. */
    public Optional<Duration> waitFrom(Instant now) {
        return start.map(time -> isAtOnce()
                ? Duration.ZERO
                : Duration.ofMinutes(
                        Math.max(1, Duration.between(now, time).plusSeconds(30).toMinutes())));
    }
}
