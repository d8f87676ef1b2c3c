package berth.catalogue;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** When figures were taken, and until when their publisher vouches for them. */
public record Freshness(Instant takenAt, Optional<Instant> validUntil) {
    public boolean isStale(Instant now) {
        return validUntil.filter(now::isAfter).isPresent();
    }

    /** In whole minutes, once it is more than one. */
    public Duration age(Instant now) {
        Duration age = takenAt.isAfter(now) ? Duration.ZERO : Duration.between(takenAt, now);
        return age.truncatedTo(age.toMinutes() > 0 ? ChronoUnit.MINUTES : ChronoUnit.SECONDS);
    }

    Freshness expiringBy(Instant latest) {
        return new Freshness(
                takenAt, Optional.of(validUntil.filter(latest::isAfter).orElse(latest)));
    }
}
