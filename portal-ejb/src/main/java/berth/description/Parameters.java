package berth.description;

import java.util.List;
import java.util.Map;

/** The values of each run of a sweep, by name. A job that is no sweep has no runs. */
public record Parameters(List<Map<String, String>> runs) {
    public static final int MOST_RUNS = 10_000;
    static final Parameters NONE = new Parameters(List.of());

    public List<String> names() {
        return runs.isEmpty() ? List.of() : List.copyOf(runs.get(0).keySet());
    }
}
