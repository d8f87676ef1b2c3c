package berth.job.sweep;

import berth.job.HistoryEntry;
import berth.job.Job;
import berth.job.JobRecord;
import berth.job.JobState;
import berth.job.Outputs;
import berth.job.PendingTask;
import berth.text.Message;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Stores sweeps with their runs, and finds the jobs that wait for other jobs. Each call is one transaction. */
public interface SweepStore {
    /**
     * @param outputs how far the runs have come with their outputs
     * @param waiting the cause that the first waiting run gives
     */
    record Progress(RunCounts runCounts, Set<Outputs> outputs, Optional<Message> waiting) {}

    /**
     * Stores a sweep with all its runs, or nothing.
     *
     * @param retried the sweep that this one is a retry of, which leaves the history
     */
    void add(Sweep sweep, JobRecord record, Map<Job, JobRecord> runs, Optional<String> retried);

    /** Applies a change to the sweep as it is now, with its row locked. */
    Sweep update(String id, Consumer<Sweep> change);

    /** The runs that a sweep shows, by their numbers. Some may be from earlier rounds. */
    List<Job> runs(Sweep sweep);

    /** The ids of the sweep's runs that have neither ended nor been asked to cancel. */
    List<String> cancellableRuns(Sweep sweep, int limit);

    /** Which of a sweep's runs to list. */
    sealed interface Selection {
        record All() implements Selection {}

        record InState(JobState state) implements Selection {}

        record WithFiles() implements Selection {}

        record PartlyFetched() implements Selection {}

        record FilesDeleted() implements Selection {}
    }

    /** Does as {@link #runs(Sweep)} for one page of them, and reads no others. */
    List<Job> runs(Sweep sweep, Selection which, int skipped, int limit);

    /** The ids of the runs that may be submitted now, if at most this many are to be on a cluster at once. */
    List<String> runsWhoseTurnItIs(Sweep sweep, int maxRunning);

    /** The runs of a sweep, or a job by itself. */
    List<Job> jobsOf(HistoryEntry entry);

    Progress progress(Sweep sweep);

    /** The newest round of the sweep that this entry belongs to. */
    Sweep latest(HistoryEntry member);

    /** Every round of the entry's sweep, and all their runs. */
    List<HistoryEntry> family(HistoryEntry member);

    /** The rounds of the entry's sweep that are not deleted, the oldest first. */
    List<Sweep> rounds(HistoryEntry member);

    /** The run that a retry started in the place of this one. */
    Optional<Job> replacement(Job run);

    /** Jobs that have a {@link PendingTask}. */
    List<HistoryEntry> withPendingTask(int limit);

    /** The sweeps that are not done, or whose outputs are being fetched again. */
    List<Sweep> openSweeps();

    /** The jobs that are held until other jobs have succeeded, or until their files have been linked. */
    List<Job> held();
}
