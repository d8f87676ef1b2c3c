package berth.application.jobs;

import berth.job.Job;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a report needs of a job, or of all runs of a sweep.
 *
 * @param examples for each way in which runs have ended or still wait, the first such run of each round
 */
record RunSummary(Optional<Efficiency> use, List<Job> examples) {
    static RunSummary of(List<Job> runs) {
        Map<List<Object>, Job> examples = new LinkedHashMap<>();
        runs.forEach(
                run -> examples.putIfAbsent(List.of(run.state(), run.reason().code(), run.round()), run));
        return new RunSummary(Efficiency.of(runs), List.copyOf(examples.values()));
    }
}
