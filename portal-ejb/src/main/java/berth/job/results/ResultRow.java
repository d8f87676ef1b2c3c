package berth.job.results;

import berth.job.JobState;
import java.util.Map;

/**
 * One run in a results table.
 *
 * @param number the run's number, or 0 for a single job
 * @param scaling its cores, time, speed-up and efficiency, by the names in {@link Scaling#COLUMNS}. It is empty unless the
 *     sweep is a scaling study
 */
public record ResultRow(
        String id,
        int number,
        JobState state,
        Map<String, String> parameters,
        Map<String, Cell> results,
        Map<String, Cell> scaling) {
    /** The values of such a run may be those of an unfinished calculation. */
    public boolean hasFailed() {
        return state.isDone() && state != JobState.SUCCEEDED;
    }
}
