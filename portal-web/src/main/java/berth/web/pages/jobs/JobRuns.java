package berth.web.pages.jobs;

import berth.application.jobs.Jobs;
import berth.description.Parameters;
import berth.job.HistoryEntry;
import berth.job.Job;
import berth.job.JobState;
import berth.job.results.Cell;
import berth.job.sweep.Sweep;
import berth.job.sweep.SweepStore;
import berth.web.pages.Query;
import berth.web.pages.Slice;
import berth.web.pages.Sorting;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives a job's page the runs of a sweep, or the sweep of a run. */
@Named
@RequestScoped
public class JobRuns {
    private static final int PAGE_SIZE = 100;

    /** Any order but that of their numbers needs all runs, and the page of a running sweep is polled. */
    private static final int MAX_RUNS_SORTED = 1000;

    @Inject
    JobPage page;

    @Inject
    Jobs jobs;

    @Inject
    Clock clock;

    @Inject
    ExternalContext external;

    private Slice<Job> runs = new Slice<>(List.of(), 0, 0, 0, "", "");
    private boolean sortable;
    private List<Job> partialRuns = List.of();
    private List<Job> deletedRuns = List.of();
    private Optional<Sweep> sweep = Optional.empty();

    @PostConstruct
    void load() {
        HistoryEntry job = page.getJob();
        if (job != null) {
            sweep = jobs.sweepOf(job.jobId());
            job.asSweep().ifPresent(this::loadRuns);
        }
    }

    private void loadRuns(Sweep shown) {
        Query query = new Query(external);
        Optional<JobState> state = Stream.of(JobState.values())
                .filter(each -> each.toString().equals(query.text("state")))
                .findFirst();
        SweepStore.Selection which = state.<SweepStore.Selection>map(SweepStore.Selection.InState::new)
                .orElse(new SweepStore.Selection.All());
        int total = state.map(each -> (int) shown.runCounts().of(each)).orElse(shown.runs());
        int from = query.from(total, PAGE_SIZE);
        String sort = query.text("sort");
        sortable = total <= MAX_RUNS_SORTED;
        if (sort.equals("-run")) {
            int end = total - from;
            List<Job> last = jobs.runs(shown.jobId(), which, Math.max(0, end - PAGE_SIZE), Math.min(end, PAGE_SIZE));
            runs = query.slice(query.sorted(last, sortingOf(last)), total, PAGE_SIZE);
        } else if (sortable && !sort.isEmpty()) {
            List<Job> all = jobs.runs(shown.jobId(), which, 0, MAX_RUNS_SORTED);
            runs = query.slice(query.sorted(all, sortingOf(all)), PAGE_SIZE);
        } else {
            runs = query.slice(jobs.runs(shown.jobId(), which, from, PAGE_SIZE), total, PAGE_SIZE);
        }
        partialRuns = jobs.runs(shown.jobId(), new SweepStore.Selection.PartlyFetched(), 0, PAGE_SIZE);
        deletedRuns = jobs.runs(shown.jobId(), new SweepStore.Selection.FilesDeleted(), 0, PAGE_SIZE);
    }

    private Sorting<Job> sortingOf(List<Job> found) {
        Instant now = clock.instant();
        Sorting<Job> sorting = new Sorting<Job>()
                .by("run", Job::runNumber)
                .by("state", Job::state)
                .byText("queue", Job::queueId)
                .byOptional(
                        "run-time",
                        run -> run.startedAt()
                                .map(start ->
                                        Duration.between(start, run.endedAt().orElse(now))))
                .byOptional("memory", run -> run.used().peakMemory());
        parameterNamesOf(found)
                .forEach(name ->
                        sorting.by("value-" + name, run -> Cell.of(run.values().getOrDefault(name, ""))));
        return sorting;
    }

    /** Returns whether the runs can be sorted by every column, and not only by their numbers. */
    public boolean isSortable() {
        return sortable;
    }

    /** Returns one page of the runs that are in the state that the address asks for. */
    public Slice<Job> getRuns() {
        return runs;
    }

    public List<String> getParameterNames() {
        return parameterNamesOf(runs.items());
    }

    private static List<String> parameterNamesOf(List<Job> found) {
        return found.stream()
                .limit(1)
                .flatMap(run -> run.values().keySet().stream())
                .toList();
    }

    /** Returns the sweep that lists this run. After a retry, that may not be the sweep that started it. */
    public @Nullable Sweep getParent() {
        return sweep.orElse(null);
    }

    /** Returns the first runs whose outputs were only partly fetched. */
    public List<Job> getPartialRuns() {
        return partialRuns;
    }

    /** Returns the first runs whose files were deleted. */
    public List<Job> getDeletedRuns() {
        return deletedRuns;
    }

    /** Returns whether it is certain that none of the jobs that a replan would move has reached its cluster. */
    public boolean isSurelyUnsent() {
        HistoryEntry job = page.getJob();
        return job != null
                && job
                        .asJob()
                        .map(List::of)
                        .orElseGet(() -> jobs.runs(job.jobId(), new SweepStore.Selection.All(), 0, Parameters.MAX_RUNS))
                        .stream()
                        .filter(run -> run.state().isBefore(JobState.RUNNING) || run.equals(job))
                        .allMatch(Job::isSurelyUnsent);
    }
}
