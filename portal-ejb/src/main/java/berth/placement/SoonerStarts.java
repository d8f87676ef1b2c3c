package berth.placement;

import berth.description.JobDescription;
import berth.description.JobType;
import berth.placement.checks.Suggestion;
import berth.placement.checks.Verdict;
import berth.text.Durations;
import berth.text.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Suggests a shorter walltime or another shape, where the scheduler would start that much sooner. */
final class SoonerStarts {
    private static final Duration LONG_WAIT = Duration.ofMinutes(10);
    private static final Duration SHORTEST_WALLTIME = Duration.ofMinutes(5);

    private SoonerStarts() {}

    static Stream<Suggestion> of(JobDescription job, Candidate chosen, Forecasts forecasts) {
        Duration wait = chosen.expectedWait().orElse(Duration.ZERO);
        if (wait.compareTo(LONG_WAIT) < 0
                || !job.parametersIn(JobDescription.SIZE_FIELDS).isEmpty()) {
            return Stream.empty();
        }
        return Stream.of(shorter(chosen), otherShapes(job, chosen))
                .flatMap(changes ->
                        changes.stream()
                                .flatMap(change -> ifSooner(job, change, chosen, wait, forecasts))
                                .toList()
                                .stream()
                                .limit(1));
    }

    private static Stream<Suggestion> ifSooner(
            JobDescription job, Map<String, Object> change, Candidate chosen, Duration wait, Forecasts forecasts) {
        Candidate changed = chosen.forJob(job.with(change));
        return Optional.of(changed)
                .filter(each -> each.verdict() == Verdict.FITS)
                .flatMap(forecasts::of)
                .flatMap(answer -> changed.with(answer).expectedWait())
                .filter(sooner -> sooner.compareTo(wait.dividedBy(2)) <= 0)
                .map(sooner -> new Suggestion(
                        Message.of(
                                sooner.isZero() ? "suggestion.at-once" : "suggestion.sooner",
                                Suggestion.stepsOf(change),
                                wait,
                                sooner),
                        change))
                .stream();
    }

    private static List<Map<String, Object>> shorter(Candidate chosen) {
        return chosen.walltime().stream()
                .flatMap(time ->
                        Stream.of(Duration.ofMinutes(time.toMinutes() / 2), Duration.ofMinutes(time.toMinutes() / 4)))
                .filter(time -> time.compareTo(SHORTEST_WALLTIME) >= 0)
                .map(time -> Map.<String, Object>of("walltime", Durations.format(time)))
                .toList();
    }

    /** The ranks may go wherever cores are free, or half of them may take twice the time. */
    private static List<Map<String, Object>> otherShapes(JobDescription job, Candidate chosen) {
        Reservation now = chosen.reservation().orElseThrow();
        JobType type = job.layout().type();
        if ((type != JobType.MPI && type != JobType.OMP) || now.gpus().count() > 0) {
            return List.of();
        }
        long count = type == JobType.MPI ? now.ranks() : now.threads();
        Map<String, Object> anywhere = new LinkedHashMap<>();
        Stream.of("nodes", "ranksPerNode")
                .filter(job.fields()::containsKey)
                .forEach(field -> anywhere.put(field, Optional.empty()));
        List<Map<String, Object>> shapes = new ArrayList<>();
        if (!anywhere.isEmpty()) {
            anywhere.put("count", count);
            shapes.add(anywhere);
        }
        chosen.walltime().filter(any -> count > 1).ifPresent(time -> {
            Map<String, Object> half = new LinkedHashMap<>(anywhere);
            half.put("count", count / 2);
            half.put("walltime", Durations.format(time.multipliedBy(2)));
            shapes.add(half);
        });
        return shapes;
    }
}
