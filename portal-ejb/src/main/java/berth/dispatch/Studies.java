package berth.dispatch;

import berth.scheduler.Lane;
import berth.text.Causes;
import berth.text.Log;
import berth.text.Message;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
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
        Map<String, Optional<Job>> known = new HashMap<>();
        Set<Lane> released = new HashSet<>();
        for (Job job : studies.held()) {
            if (review(job, id -> known.computeIfAbsent(id, gatherer::meant), gatherer)) {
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

    /** @return whether the job is no longer held */
    private boolean review(Job job, Function<String, Optional<Job>> others, Gatherer gatherer) {
        List<String> open = new ArrayList<>();
        for (String id : job.after()) {
            Optional<JobState> state = others.apply(id).map(Job::state);
            if (state.filter(known -> !known.isDone()).isPresent()) {
                open.add(id);
            } else if (!state.equals(Optional.of(JobState.SUCCEEDED))) {
                store.update(job.id(), current -> current.dropAfter(id, clock.instant()));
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
}
