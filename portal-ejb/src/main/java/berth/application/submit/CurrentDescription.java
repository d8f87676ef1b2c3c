package berth.application.submit;

import berth.description.JobDescription;
import berth.description.ResultPattern;
import berth.job.HistoryEntry;
import berth.job.JobStore;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Gives a stored description the results and the project that its job has now. Both may be changed after submission. */
final class CurrentDescription {
    private CurrentDescription() {}

    static JobDescription of(HistoryEntry entry, JobStore store) {
        JobDescription stored = store.record(entry.id()).job();
        Map<String, Object> change = new HashMap<>();
        if (!stored.study().project().equals(entry.project())) {
            change.put("project", entry.project());
        }
        Map<String, ResultPattern> results = entry.resultPatterns();
        if (entry.parentId().isEmpty() && !stored.study().results().equals(results)) {
            change.put("results", results.isEmpty() ? Optional.empty() : ResultPattern.fieldsOf(results));
        }
        return change.isEmpty() ? stored : stored.with(change);
    }
}
