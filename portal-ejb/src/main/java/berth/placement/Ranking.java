package berth.placement;

import berth.description.JobDescription;
import berth.text.Message;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The order of candidates, best first. */
final class Ranking {
    private static final long NEVER = Long.MAX_VALUE;

    /** Lower is better. {@code reason} tells a user why a queue that fits lost on it. */
    private record Criterion(String reason, ToLongFunction<Candidate> score) {}

    @SuppressWarnings("ArrayRecordComponent") // Never compared as a record.
    private record Scored(Candidate candidate, long[] scores) {}

    private static final List<Criterion> TIMED = criteria(true);
    private static final List<Criterion> UNTIMED = criteria(false);

    private Ranking() {}

    private static List<Criterion> criteria(boolean hasWalltime) {
        return List.of(
                new Criterion("ranking.verdict", each -> each.verdict().compareTo(Verdict.FITS)),
                // Of those that cannot take the job, a user wants to hear first about the ones that they can use at
                // all.
                new Criterion("ranking.verdict", each -> each.unmet().contains("access") ? 1 : 0),
                avoiding("ranking.unreachable", each -> each.outage().isPresent()),
                avoiding("ranking.stale", Candidate::stale),
                avoiding("ranking.gpus", Candidate::wastesGpus),
                avoiding("ranking.promoted", Candidate::promoted),
                new Criterion("ranking.time-granted", each -> hasWalltime ? 0 : -seconds(each.walltime())),
                avoiding("ranking.busy", each -> !each.startsNow()),
                new Criterion(
                        "ranking.wait",
                        each -> each.startsNow()
                                ? 0
                                : seconds(each.queue().load().waitingTime())),
                new Criterion("ranking.idle", Candidate::idleCores),
                new Criterion("ranking.limit", Candidate::limitSeconds));
    }

    private static Criterion avoiding(String reason, Predicate<Candidate> flaw) {
        return new Criterion(reason, each -> flaw.test(each) ? 1 : 0);
    }

    private static long seconds(Optional<Duration> time) {
        return time.isPresent() ? time.get().toSeconds() : NEVER;
    }

    private static long[] scores(JobDescription job, Candidate candidate) {
        List<Criterion> criteria = criteriaFor(job);
        long[] scores = new long[criteria.size()];
        Arrays.setAll(scores, i -> criteria.get(i).score().applyAsLong(candidate));
        return scores;
    }

    private static List<Criterion> criteriaFor(JobDescription job) {
        return job.needs().walltime().isPresent() ? TIMED : UNTIMED;
    }

    static Comparator<Candidate> of(JobDescription job) {
        return (a, b) -> Arrays.compare(scores(job, a), scores(job, b));
    }

    /** @param candidates by queue id, which is the order that ties keep */
    static List<Candidate> sorted(JobDescription job, Stream<Candidate> candidates) {
        return candidates
                .map(each -> new Scored(each, scores(job, each)))
                .sorted((a, b) -> Arrays.compare(a.scores(), b.scores()))
                .map(Scored::candidate)
                .toList();
    }

    static Message whyBehind(JobDescription job, Candidate loser, Candidate winner) {
        int deciding = Arrays.mismatch(scores(job, loser), scores(job, winner));
        return Message.of(
                deciding < 0 ? "ranking.id" : criteriaFor(job).get(deciding).reason(),
                winner.queue().id());
    }
}
