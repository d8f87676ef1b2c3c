package berth.application.submit;

import berth.description.JobDescription;
import berth.job.Job;
import berth.job.sweep.Sweep;
import berth.text.Message;
import java.util.List;

/**
 * Says that a new sweep is the next round of an earlier one. It has the runs of that one, and perhaps more.
 *
 * @param replaced the runs of {@code sweep} that are to run again
 * @param continued the descriptions of all its runs if the new runs continue from their working directories, and
 *     otherwise empty
 */
record SweepRetry(Sweep sweep, List<Job> replaced, List<JobDescription> continued) {
    boolean continuing() {
        return !continued.isEmpty();
    }

    /** Returns the plan's warning about which runs are made. */
    Message warning() {
        return replaced.isEmpty()
                ? Message.of("warning.extension", sweep.runs())
                : Message.of("warning.retry", replaced.size(), sweep.runs(), RunNumbers.of(replaced));
    }
}
