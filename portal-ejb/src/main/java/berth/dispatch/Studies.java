package berth.dispatch;

import berth.scheduler.Lane;
import berth.text.Causes;
import berth.text.Log;
import berth.text.Message;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Keeps each sweep's state in step with its runs, and lets a job go once those that it comes after have succeeded. It touches no cluster.
 *
 * @param wake tells a lane that it has something to do
 */
public record Studies(JobStore store, StudyStore studies, JobFiles files, Clock clock, Consumer<Lane> wake) {
    private static final Log LOG = new Log(Studies.class);

    /** @return whether anything changed */
    public boolean step() {
        boolean changed = false;
        for (Job sweep : studies.openSweeps()) {
            changed |= follow(sweep);
        }
        Gatherer gatherer = new Gatherer(store, studies, files);

        Set<Lane> released = new HashSet<>();
        for (Job job : studies.held()) {
            if (review(job, gatherer)) {
                released.add(job.lane());
            }
        }
        released.forEach(wake);
        return changed || !released.isEmpty();
    }

    private boolean follow(Job sweep) {
        if (sweep.cancelRequested()) {
            cancelRuns(sweep);
        }
        StudyStore.Progress progress = studies.progress(sweep);
        if (!sweep.follow(progress, clock.instant())) {
            return false;
        }
        store.update(sweep.id(), current -> current.follow(progress, clock.instant()));
        return true;
    }

    public void cancelRuns(Job sweep) {
        studies.runs(sweep).stream()
                .filter(run -> run.state().isBefore(JobState.STAGING_OUT) && !run.cancelRequested())
                .map(run -> store.update(run.id(), current -> current.requestCancel(clock.instant()))
                        .lane())
                .collect(Collectors.toSet())
                .forEach(wake);
    }

    /**
     * Stops waiting for the job's cluster. Of a sweep, the runs that an earlier round left on another cluster go on, unless that too is dead.
     */
    public Job giveUp(Job job, Predicate<Job> onDeadCluster) {
        for (Job each : job.isSweep() ? studies.runs(job) : List.of(job)) {
            if (each.outputs() == Outputs.PENDING && (each.lane().equals(job.lane()) || onDeadCluster.test(each))) {
                boolean owesOutputs =
                        store.record(each.id()).job().outputs().stream().anyMatch(output -> !output.isPattern());
                store.update(each.id(), current -> current.giveUp(owesOutputs, clock.instant()));
            }
        }
        if (job.isSweep()) {
            follow(job);
        }
        return store.find(job.id()).orElseThrow();
    }

    /** The id of a job or a sweep that is held, and waits for this job or takes files from it. */
    public Optional<String> awaiting(Job job) {
        Set<String> ids = (job.isSweep() || job.parentId().isPresent() ? studies.family(job) : List.of(job))
                .stream()
                        .filter(member ->
                                job.isSweep() || member.isSweep() || member.id().equals(job.id()))
                        .map(Job::id)
                        .collect(Collectors.toSet());
        return studies.held().stream()
                .filter(other -> other.ownerId().equals(job.ownerId()))
                .map(other -> other.parentId().orElse(other.id()))
                .distinct()
                .filter(id -> store.record(id).job().jobsNamed().anyMatch(ids::contains))
                .findFirst();
    }

    /** Whether a job that comes after these would wait, directly or through others, for this sweep. */
    public boolean leadsTo(List<String> after, Job sweep) {
        Gatherer gatherer = new Gatherer(store, studies, files);
        Set<String> seen = new HashSet<>(after);
        Deque<String> open = new ArrayDeque<>(after);
        while (!open.isEmpty()) {
            Optional<Job> next = gatherer.meant(open.remove());
            if (next.map(Job::id).equals(Optional.of(sweep.id()))) {
                return true;
            }
            next.filter(job -> !job.state().isDone()).stream()
                    .flatMap(job -> job.after().stream())
                    .filter(seen::add)
                    .forEach(open::add);
        }
        return false;
    }

    /** @return whether the job is no longer held */
    private boolean review(Job job, Gatherer gatherer) {
        List<String> open = new ArrayList<>();
        for (String id : job.after()) {
            Optional<JobState> state = gatherer.meant(id).map(Job::state);
            if (state.filter(known -> !known.isDone()).isPresent()) {
                open.add(id);
            } else if (!state.equals(Optional.of(JobState.SUCCEEDED))) {
                drop(job, JobState.CANCELLED, Message.of("reason.after-failed", id));
                return true;
            }
        }
        Message cause = Message.of("waiting.job", open);
        try {
            if (open.isEmpty()) {
                long bytes = gatherer.gather(job.id(), store.record(job.id()).job(), job.cluster());
                // The runs of a sweep mostly link the same files, which take their room once.
                store.update(job.id(), current -> current.release(job.runNumber() > 1 ? 0 : bytes, clock.instant()));
                return true;
            }
        } catch (Remote.Refused e) {
            drop(job, JobState.FAILED, Message.of("reason.input-missing", Causes.of(e)));
            return true;
        } catch (IOException | UncheckedIOException e) {
            LOG.debug("Job {}: its inputs could not be gathered: {}", job.id(), Causes.of(e));
            cause = Message.of("waiting.files", Causes.of(e));
        }
        Optional<Message> waiting = Optional.of(cause);
        if (!job.waitingFor().map(Message::text).equals(waiting.map(Message::text))) {
            store.update(job.id(), current -> current.waitFor(waiting));
        }
        return false;
    }

    private void drop(Job job, JobState ending, Message reason) {
        store.update(job.id(), current -> current.drop(new Outcome(ending, reason), clock.instant()));
    }
}
