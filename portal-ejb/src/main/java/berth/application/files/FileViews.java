package berth.application.files;

import berth.application.Clusters;
import berth.application.Refusal;
import berth.job.HistoryEntry;
import berth.job.Job;
import berth.job.JobStore;
import berth.job.Outputs;
import berth.job.files.JobFiles;
import berth.job.sweep.Sweep;
import berth.job.sweep.SweepFiles;
import berth.job.sweep.SweepStore;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;

/** Opens the files of a job or a sweep. Its callers check who may read them. */
@Singleton
public class FileViews {
    private final JobStore store;
    private final SweepStore sweeps;
    private final JobFiles files;
    private final SentFiles sentFiles;
    private final Clusters clusters;
    private final LiveFiles live;

    @Inject
    FileViews(
            JobStore store, SweepStore sweeps, JobFiles files, SentFiles sentFiles, Clusters clusters, LiveFiles live) {
        this.store = store;
        this.sweeps = sweeps;
        this.files = files;
        this.sentFiles = sentFiles;
        this.clusters = clusters;
        this.live = live;
    }

    public FileView of(HistoryEntry entry, boolean showsDirectory) {
        return entry instanceof Job job
                ? new JobFileView(job, files.results(job.id()), clusters.scheduler(job.login()), live, showsDirectory)
                : new SweepFileView(new SweepFiles(sweeps.jobsOf(entry), files), false);
    }

    public List<JobFile> ofFirstRuns(Sweep sweep, int runs) {
        List<Job> first = sweeps.runs(sweep, new SweepStore.Selection.WithFiles(), 0, runs);
        return new SweepFileView(new SweepFiles(first, sweep.runs(), files), false).under(".");
    }

    /** Returns a view that never contacts the cluster. */
    public FileView onPortal(Job job) {
        return new JobFileView(job, files.results(job.id()), Optional.empty(), live, false);
    }

    public RunArchive archiveOf(HistoryEntry entry) {
        if (entry.outputs() == Outputs.PENDING && !entry.isSweep()) {
            throw new Refusal(Refusal.Kind.CONFLICT, "refusal.no-archive");
        }
        return new RunArchive(entry, entry.asSweep().map(sweeps::runs).orElse(List.of()), store, files, sentFiles);
    }
}
