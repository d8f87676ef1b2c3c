package berth.dispatch.steps;

import berth.job.Job;
import berth.job.JobStore;
import berth.job.attempt.Closed;
import berth.job.attempt.Move;
import berth.scheduler.Observation;
import berth.scheduler.RemoteJob;
import berth.scheduler.Scheduler;
import berth.text.Batches;
import berth.text.Causes;
import berth.text.Log;
import java.io.IOException;
import java.time.Clock;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Makes the moves that are stored for one login's jobs, as a part of a round of tracking. A job goes to its new queue only once its old attempt is
 * sealed. Each step can be repeated, so after a crash the next round begins again.
 */
final class Mover {
    private static final Log LOG = new Log(Mover.class);

    private final Scheduler scheduler;
    private final JobStore store;
    private final Clock clock;

    /** The tokens of attempts that are sealed, and whose copies the scheduler has been told to drop. */
    private final Set<String> withdrawn = new HashSet<>();

    Mover(Scheduler scheduler, JobStore store, Clock clock) {
        this.scheduler = scheduler;
        this.store = store;
        this.clock = clock;
    }

    /** Moves the jobs that never reached the cluster, and withdraws the others from its queue unless they have started. */
    void withdraw(List<Job> tracked) throws IOException {
        List<Job> moving = tracked.stream().filter(Job::isMoving).toList();
        withdrawn.retainAll(moving.stream().map(job -> job.attempt().token()).collect(Collectors.toSet()));
        moving.stream()
                .filter(Job::isSurelyUnsent)
                .forEach(job ->
                        startNextAttempt(job, new Closed.NeverSent(job.attempt().token())));
        List<Job> sent = moving.stream()
                .filter(job -> !job.isSurelyUnsent()
                        && !withdrawn.contains(job.attempt().token()))
                .toList();
        for (List<Job> batch : Batches.of(sent, Tracker.CANCEL_BATCH)) {
            List<RemoteJob> sealed =
                    scheduler.sealUnstarted(batch.stream().map(Job::remoteJob).toList());
            Set<String> tokens = sealed.stream().map(RemoteJob::token).collect(Collectors.toSet());
            if (!sealed.isEmpty()) {
                scheduler.cancel(sealed);
            }
            withdrawn.addAll(tokens);
            batch.stream()
                    .filter(job -> !tokens.contains(job.attempt().token()))
                    .forEach(job -> store.update(job.id(), current -> {
                        if (current.attempt().token().equals(job.attempt().token())) {
                            current.stay(clock.instant());
                        }
                    }));
        }
    }

    /**
     * Gives the withdrawn jobs their next attempts. One of which the scheduler has no news stays for now, since it may still be in the queue, and
     * nobody would follow it there.
     *
     * @return whether any job has moved
     */
    boolean finish(List<Job> tracked, Map<String, Observation> seen) {
        List<Job> ready = tracked.stream()
                .filter(job -> job.isMoving()
                        && withdrawn.contains(job.attempt().token())
                        && seen.containsKey(job.attempt().token()))
                .toList();
        List<RemoteJob> leftBehind = ready.stream()
                .filter(job -> !keepsDirectory(job))
                .map(Job::remoteJob)
                .toList();
        try {
            for (List<RemoteJob> batch : Batches.of(leftBehind, Tracker.CANCEL_BATCH)) {
                scheduler.discard(batch);
            }
        } catch (IOException e) {
            LOG.warn("The inputs of jobs that move could not be removed from their old cluster: {}", Causes.of(e));
        }
        ready.forEach(
                job -> startNextAttempt(job, new Closed.Sealed(job.attempt().token())));
        return !ready.isEmpty();
    }

    private static boolean keepsDirectory(Job job) {
        Move move = job.move().orElseThrow();
        return move.destination().login(job.ownerId()).equals(job.login())
                && move.area().equals(job.attempt().area());
    }

    private void startNextAttempt(Job job, Closed proof) {
        Move move = job.move().orElseThrow();
        if (store.startNextAttempt(job.id(), move.after(job.remoteJob(), proof), clock.instant())) {
            LOG.info(
                    "Job {} has moved from {} to {}",
                    job.id(),
                    job.queueId(),
                    move.destination().queueId());
        }
    }
}
