package berth.placement;

import berth.description.JobDescription;
import berth.text.Message;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The order of candidates, best first. */
final class Ranking {
    private static final Duration FOREVER = Duration.ofSeconds(Long.MAX_VALUE);

    /** Lower is better. {@code reason} tells a user why a queue that fits lost on it. */
    private record Criterion(String reason, Comparator<Candidate> order) {}

    private static final List<Criterion> TIMED = criteria(true);
    private static final List<Criterion> UNTIMED = criteria(false);

    private Ranking() {}

    private static List<Criterion> criteria(boolean hasWalltime) {
        return List.of(
                by("ranking.verdict", Candidate::verdict),
                by("ranking.stale", Candidate::stale),
                by("ranking.gpus", each -> each.nodeType().gpus() > 0),
                by(
                        "ranking.promoted",
                        each -> each.reservation().filter(Reservation::promoted).isPresent()),
                by(
                        "ranking.time-granted",
                        each -> hasWalltime
                                ? Duration.ZERO
                                : each.reservation()
                                        .flatMap(Reservation::walltime)
                                        .orElse(FOREVER)
                                        .negated()),
                by("ranking.busy", each -> !each.startsNow()),
                by(
                        "ranking.wait",
                        each -> each.startsNow()
                                ? Duration.ZERO
                                : each.queue().load().waitingTime().orElse(FOREVER)),
                by(
                        "ranking.idle",
                        each -> each.reservation().map(Reservation::idleCores).orElse(Long.MAX_VALUE)),
                by("ranking.limit", each -> each.walltimeLimit().orElse(FOREVER)),
                by("ranking.id", each -> each.queue().id()));
    }

    private static <T extends Comparable<T>> Criterion by(String reason, Function<Candidate, T> key) {
        return new Criterion(reason, Comparator.comparing(key));
    }

    static Comparator<Candidate> of(JobDescription job) {
        return (a, b) -> deciding(job, a, b)
                .map(criterion -> criterion.order().compare(a, b))
                .orElse(0);
    }

    static Message whyBehind(JobDescription job, Candidate loser, Candidate winner) {
        return Message.of(
                deciding(job, loser, winner).orElseThrow().reason(),
                winner.queue().id());
    }

    private static Optional<Criterion> deciding(JobDescription job, Candidate a, Candidate b) {
        for (Criterion criterion : job.needs().walltime().isPresent() ? TIMED : UNTIMED) {
            if (criterion.order().compare(a, b) != 0) {
                return Optional.of(criterion);
            }
        }
        return Optional.empty();
    }
}
