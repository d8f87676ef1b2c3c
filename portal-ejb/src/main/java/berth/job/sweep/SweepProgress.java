package berth.job.sweep;

import berth.cluster.ClusterLogin;
import berth.job.HistoryEntry;
import berth.job.Job;
import berth.job.JobStore;
import berth.job.Outputs;
import berth.job.PendingTask;
import berth.job.files.FileRemoval;
import berth.job.files.JobFiles;
import berth.job.files.JobInputLinker;
import berth.text.Batches;
import berth.text.Causes;
import berth.text.InvalidInput;
import berth.text.Log;
import java.io.IOException;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Updates each sweep's state from its runs, and releases a held job once the jobs in its {@code after} have succeeded. It calls no cluster.
 *
 * @param wake tells the dispatcher that a login has work
 */
public record SweepProgress(
        JobStore store, SweepStore sweeps, JobFiles files, Clock clock, Consumer<ClusterLogin> wake) {
    private static final Log LOG = new Log(SweepProgress.class);
    private static final int TASKS_AT_ONCE = 200;

    /** How many runs one transaction cancels. On the embedded database, every other writer waits for it. */
    public static final int CANCELS_AT_ONCE = 100;

    /** @return whether anything changed */
    public boolean step() {
        boolean changed = false;
        for (Sweep sweep : sweeps.openSweeps()) {
            changed |= follow(sweep);
        }
        Set<ClusterLogin> released = new HeldJobs(store, sweeps, files, clock).review();
        released.forEach(wake);
        sweeps.withPendingTask(TASKS_AT_ONCE).forEach(this::doPendingTask);
        return changed || !released.isEmpty();
    }

    private void doPendingTask(HistoryEntry job) {
        if (job.pendingTask().equals(Optional.of(PendingTask.FILL_NAME))) {
            String name = filledName(job);
            store.updateEntry(job.id(), current -> current.fillName(name));
            return;
        }
        try {
            new FileRemoval(store, files).resume(job.id());
        } catch (IOException e) {
            LOG.debug("Job {}: its deleted files could not be removed: {}", job.id(), Causes.of(e));
        }
    }

    private String filledName(HistoryEntry sweep) {
        try {
            return SweepName.of(store.record(sweep.id()).job());
        } catch (InvalidInput refusedByThisRelease) {
            return sweep.name();
        }
    }

    private boolean follow(Sweep sweep) {
        if (sweep.cancelRequested()) {
            cancelRuns(sweep);
        } else if (sweep.isListed() && (sweep.maxRunning().isPresent() || sweep.round() > 0)) {
            // A later round may have dropped the limit under which the runs that it kept were held back.
            giveTurns(sweep);
        }
        SweepStore.Progress progress = sweeps.progress(sweep);
        if (!sweep.follow(progress, clock.instant())) {
            return false;
        }
        sweeps.update(sweep.id(), current -> current.follow(progress, clock.instant()));
        return true;
    }

    private void cancelRuns(Sweep sweep) {
        changeRuns(sweeps.cancellableRuns(sweep, Integer.MAX_VALUE), run -> run.requestCancel(clock.instant()));
    }

    private void giveTurns(Sweep sweep) {
        changeRuns(
                sweeps.runsWhoseTurnItIs(sweep, sweep.maxRunning().orElse(Integer.MAX_VALUE)),
                run -> run.takeTurn(clock.instant()));
    }

    private void changeRuns(List<String> ids, Consumer<Job> change) {
        Set<ClusterLogin> logins = new HashSet<>();
        for (List<String> batch : Batches.of(ids, CANCELS_AT_ONCE)) {
            store.updateAll(batch, change).forEach(run -> logins.add(run.login()));
        }
        logins.forEach(wake);
    }

    /**
     * Stops waiting for the cluster of a job or a sweep. Runs that an earlier round left on another cluster go on, unless that cluster is down too.
     */
    public HistoryEntry giveUp(HistoryEntry job, Predicate<HistoryEntry> onDeadCluster) {
        for (Job each : sweeps.jobsOf(job)) {
            if (each.outputs() == Outputs.PENDING && (each.login().equals(job.login()) || onDeadCluster.test(each))) {
                boolean owesOutputs =
                        store.record(each.id()).job().outputs().stream().anyMatch(output -> !output.isPattern());
                store.update(each.id(), current -> current.giveUp(owesOutputs, clock.instant()));
            }
        }
        job.asSweep().ifPresent(this::follow);
        return store.find(job.id()).orElseThrow();
    }

    /** The id of a job or a sweep that is held, and waits for one of these jobs or takes files from it. */
    public Optional<String> awaiting(String ownerId, Set<String> ids) {
        return sweeps.held().stream()
                .filter(other -> other.ownerId().equals(ownerId))
                .map(other -> other.parentId().orElse(other.id()))
                .distinct()
                .filter(id -> store.record(id).job().possibleJobIds().anyMatch(ids::contains))
                .findFirst();
    }

    /** Whether a job that comes after these would wait, directly or through others, for this sweep. */
    public boolean leadsTo(List<String> after, Sweep sweep) {
        JobInputLinker linker = new JobInputLinker(store, sweeps, files);
        Set<String> seen = new HashSet<>(after);
        Deque<String> open = new ArrayDeque<>(after);
        while (!open.isEmpty()) {
            Optional<HistoryEntry> next = linker.resolve(open.remove());
            if (next.map(HistoryEntry::id).equals(Optional.of(sweep.id()))) {
                return true;
            }
            next.filter(job -> !job.state().isDone()).stream()
                    .flatMap(job -> job.after().stream())
                    .filter(seen::add)
                    .forEach(open::add);
        }
        return false;
    }
}
