package berth.placement;

import berth.description.JobDescription;
import berth.placement.checks.Verdict;
import berth.text.Message;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Sorts candidates, best first, by the criteria that {@code docs/plans.md} lists. */
public final class Ranking {
    private static final long NEVER = Long.MAX_VALUE;

    /**
     * One criterion, on which the lower score wins.
     *
     * @param reason the code of the message that tells a user why a queue lost on it
     */
    private record Criterion(String reason, ToLongFunction<Candidate> score) {}

    @SuppressWarnings("ArrayRecordComponent") // These records are never compared with equals().
    private record Scored(Candidate candidate, long[] scores) {}

    private static final List<Criterion> CRITERIA_WITH_WALLTIME = criteria(true);
    private static final List<Criterion> CRITERIA_WITHOUT_WALLTIME = criteria(false);

    private Ranking() {}

    private static List<Criterion> criteria(boolean hasWalltime) {
        return List.of(
                new Criterion("ranking.verdict", each -> each.verdict().compareTo(Verdict.FITS)),
                // Among the queues that do not fit, those that the user has access to come first.
                new Criterion(
                        "ranking.verdict", each -> each.unmetRequirements().contains("access") ? 1 : 0),
                avoiding("ranking.verdict", each -> each.keptBack().isPresent()),
                avoiding("ranking.unreachable", each -> each.outage().isPresent()),
                avoiding("ranking.stale", Candidate::stale),
                avoiding(
                        "ranking.not-default",
                        each -> !each.queue().policy().isDefault()
                                && !each.caveats().isToldTheQueue()),
                avoiding("ranking.gpus", Candidate::wastesGpus),
                avoiding("ranking.promoted", Candidate::promoted),
                avoiding("ranking.qos", each -> each.limits().qosIsBerthsChoice()),
                new Criterion("ranking.time-granted", each -> hasWalltime ? 0 : -seconds(each.walltime())),
                avoiding("ranking.busy", each -> !each.startsNow()),
                new Criterion("ranking.wait", each -> each.startsNow() ? 0 : seconds(each.waitingTime())),
                avoiding("ranking.preemptible", Candidate::isPreemptible),
                new Criterion("ranking.idle", Candidate::idleCores),
                new Criterion("ranking.limit", Candidate::walltimeLimitSeconds));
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
        return job.requirements().walltime().isPresent() ? CRITERIA_WITH_WALLTIME : CRITERIA_WITHOUT_WALLTIME;
    }

    public static Comparator<Candidate> of(JobDescription job) {
        return (a, b) -> Arrays.compare(scores(job, a), scores(job, b));
    }

    /** @param candidates sorted by queue id, since ties keep their order */
    static List<Candidate> sorted(JobDescription job, Stream<Candidate> candidates) {
        return candidates
                .map(each -> new Scored(each, scores(job, each)))
                .sorted((a, b) -> Arrays.compare(a.scores(), b.scores()))
                .map(Scored::candidate)
                .toList();
    }

    /** Whether the two fit equally well, so that the time of the start decides between them. */
    static boolean differOnlyFromStartOn(JobDescription job, Candidate one, Candidate other) {
        return criteriaFor(job).stream()
                .takeWhile(criterion -> !criterion.reason().equals("ranking.busy"))
                .allMatch(criterion ->
                        criterion.score().applyAsLong(one) == criterion.score().applyAsLong(other));
    }

    static Message whyRankedLower(JobDescription job, Candidate loser, Candidate winner) {
        int decidingIndex = Arrays.mismatch(scores(job, loser), scores(job, winner));
        String reason = decidingIndex < 0
                ? "ranking.id"
                : criteriaFor(job).get(decidingIndex).reason();
        return loser.expectedWait()
                .filter(wait -> !wait.isZero()
                        && List.of("ranking.busy", "ranking.wait").contains(reason))
                .map(wait -> Message.of("ranking.later", winner.queue().id(), wait))
                .orElseGet(() -> Message.of(reason, winner.queue().id()));
    }
}
