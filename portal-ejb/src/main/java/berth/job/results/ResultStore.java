package berth.job.results;

import berth.job.HistoryEntry;
import berth.job.JobState;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads what a results table needs of many runs, without loading them. */
public interface ResultStore {
    /**
     * A job or a run.
     *
     * @param hasFiles whether its files have come back, and are still on the portal
     * @param cores the cores that its processes and threads use
     * @param seconds its run time, once the cluster has measured it
     */
    record Run(
            String id,
            int number,
            JobState state,
            boolean hasFiles,
            Map<String, String> parameters,
            ResultValues values,
            long cores,
            Optional<Long> seconds) {
        public Run with(ResultValues other) {
            return new Run(id, number, state, hasFiles, parameters, other, cores, seconds);
        }
    }

    /** Returns the job itself, or those runs of a sweep whose numbers are in the range, by their numbers. */
    List<Run> runs(HistoryEntry entry, int firstNumber, int lastNumber);
}
