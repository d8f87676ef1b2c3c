package berth.job.results;

import berth.job.JobState;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Works out speed-up and efficiency. Each run is compared with the one on the fewest cores that has succeeded, among
 * those whose other parameters are the same.
 */
final class Scaling {
    static final List<String> COLUMNS = List.of("cores", "runSeconds", "speedup", "efficiency");

    /** A result of this name is the program's own timing, which leaves out its start and is finer than a second. */
    private static final String OWN_TIME = "seconds";

    private static final MathContext DIGITS = new MathContext(4);

    private record Timing(long cores, BigDecimal seconds) {}

    private final List<String> coreParameters;
    private final Map<Map<String, String>, Timing> baselines = new HashMap<>();
    private final Map<String, Timing> timings = new HashMap<>();

    /** @param results the results of each run, by its id */
    Scaling(List<String> coreParameters, List<ResultStore.Run> runs, Map<String, Map<String, Cell>> results) {
        this.coreParameters = coreParameters;
        // Times of the two kinds cannot be compared, so all runs use the same.
        boolean hasOwnTime = results.values().stream()
                .anyMatch(cells ->
                        cells.getOrDefault(OWN_TIME, Cell.EMPTY).number().isPresent());
        for (ResultStore.Run run : runs) {
            Optional<BigDecimal> seconds = hasOwnTime
                    ? results.getOrDefault(run.id(), Map.of())
                            .getOrDefault(OWN_TIME, Cell.EMPTY)
                            .number()
                    : run.seconds().map(BigDecimal::valueOf);
            seconds.filter(time -> run.state() == JobState.SUCCEEDED && time.doubleValue() > 0)
                    .ifPresent(time -> {
                        Timing timing = new Timing(run.cores(), time);
                        timings.put(run.id(), timing);
                        baselines.merge(
                                otherParameters(run), timing, (old, next) -> next.cores() < old.cores() ? next : old);
                    });
        }
    }

    private Map<String, String> otherParameters(ResultStore.Run run) {
        Map<String, String> others = new HashMap<>(run.parameters());
        coreParameters.forEach(others::remove);
        return others;
    }

    Map<String, Cell> of(ResultStore.Run run) {
        Map<String, Cell> cells = new LinkedHashMap<>();
        COLUMNS.forEach(name -> cells.put(name, Cell.EMPTY));
        cells.put("cores", Cell.of(BigDecimal.valueOf(run.cores())));
        Timing own = timings.get(run.id());
        Timing base = baselines.get(otherParameters(run));
        if (own != null && base != null) {
            cells.put("runSeconds", Cell.of(own.seconds()));
            cells.put("speedup", Cell.of(base.seconds().divide(own.seconds(), DIGITS)));
            cells.put("efficiency", Cell.of(coreSeconds(base).divide(coreSeconds(own), DIGITS)));
        }
        return cells;
    }

    private static BigDecimal coreSeconds(Timing timing) {
        return timing.seconds().multiply(BigDecimal.valueOf(timing.cores()));
    }
}
