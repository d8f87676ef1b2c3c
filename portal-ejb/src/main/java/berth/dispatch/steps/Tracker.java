package berth.dispatch.steps;

import berth.cluster.ClusterLogin;
import berth.cluster.NotConnectedException;
import berth.job.Job;
import berth.job.JobState;
import berth.job.JobStore;
import berth.job.Outcome;
import berth.scheduler.ConnectionLoss;
import berth.scheduler.Ending;
import berth.scheduler.Observation;
import berth.scheduler.ResourceUsage;
import berth.scheduler.Scheduler;
import berth.text.Batches;
import berth.text.Causes;
import berth.text.Log;
import berth.text.Message;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Follows all of one login's jobs in one round of calls, carries out cancels, and notices when the cluster does not answer. */
public final class Tracker {
    /** How long a job may be absent before it is lost. Accounting and a network file system need this time to catch up. */
    public static final Duration GRACE = Duration.ofMinutes(2);

    /** The scheduler may show a job as preempted or failed for a moment before it requeues it. */
    public static final Duration BEFORE_REQUEUE = Duration.ofSeconds(30);

    private static final Duration CANCEL_AGAIN = Duration.ofSeconds(60);
    private static final Duration PING_AGAIN = Duration.ofSeconds(60);
    private static final Duration PING_AGAIN_IN_OUTAGE = Duration.ofSeconds(10);

    /** How long the next leg is not shown, while accounting lacks what the last one used. */
    private static final Duration ACCOUNTING_LAG = Duration.ofSeconds(10);

    /** With more jobs than this, a login's newest jobs are also tracked on their own, and at most this many of them. */
    private static final int NEWEST = 20;

    /** Each seal starts a process, so one script for a whole sweep could outlast the time limit of a remote call. */
    static final int CANCEL_BATCH = 1000;

    private static final Log LOG = new Log(Tracker.class);

    /** What earlier rounds have seen of a job. */
    private static final class Memory {
        Optional<Instant> absentSince = Optional.empty();
        Optional<Instant> cancelledAt = Optional.empty();
        Optional<Observation.Ended> interruption = Optional.empty();
        Instant interruptedAt = Instant.MIN;
        Optional<Instant> legEndedAt = Optional.empty();
    }

    private final ClusterLogin login;
    private final Scheduler scheduler;
    private final JobStore store;
    private final Clock clock;
    private final Mover mover;
    private final Map<String, Memory> memories = new HashMap<>();
    private volatile Instant nextPing = Instant.MIN;
    private volatile boolean busy;
    private Optional<String> outage = Optional.empty();

    Tracker(ClusterLogin login, Scheduler scheduler, JobStore store, Clock clock) {
        this.login = login;
        this.scheduler = scheduler;
        this.store = store;
        this.clock = clock;
        mover = new Mover(scheduler, store, clock);
    }

    /** Why the cluster did not answer in the last round, if it did not. */
    Optional<String> outage() {
        return outage;
    }

    /** Makes the next round ping the cluster, if the login has no job whose tracking would show an outage. */
    void pingSoon() {
        nextPing = Instant.MIN;
    }

    /** Drops what earlier rounds have seen, because it goes stale while another node tracks the jobs. */
    void forget() {
        memories.clear();
        busy = false;
    }

    /** @return whether any job changed its state */
    boolean round() {
        Instant now = clock.instant();
        List<Job> jobs = store.tracked(login);
        busy = jobs.size() > NEWEST;
        memories.keySet()
                .retainAll(jobs.stream().map(job -> job.attempt().token()).collect(Collectors.toSet()));
        try {
            boolean changed = jobs.isEmpty() ? ping(now) : cancelAndObserve(jobs, now);
            if (outage.isEmpty()) {
                sealAbandoned();
            }
            return changed;
        } catch (IOException e) {
            outage = Optional.of(Causes.of(e));
            JobUpdates updates = new JobUpdates(store);
            jobs.forEach(
                    job -> updates.add(job, current -> current.setTrackingProblem(Optional.of(ConnectionLoss.by(e)))));
            updates.flush();
            return false;
        }
    }

    /**
     * Notes the starts and plain endings of the newest jobs while the login is busy, as it is with a large sweep. It may run during a {@link
     * #round}, so it leaves to that everything that needs a listing, a seal or the memory of earlier rounds.
     *
     * @return whether any job changed its state
     */
    boolean trackNewest() {
        List<Job> jobs = busy ? store.newestTracked(login, NEWEST) : List.of();
        if (jobs.isEmpty()) {
            return false;
        }
        Map<String, Observation> observations;
        try {
            observations = scheduler.observeWithoutListing(
                    jobs.stream().map(Job::remoteJob).toList());
        } catch (IOException e) {
            LOG.debug("The newest jobs of {} are left to the next full round: {}", login, Causes.of(e));
            return false;
        }
        JobUpdates updates = new JobUpdates(store);
        for (Job job : jobs) {
            Observation seen = observations.get(job.attempt().token());
            if (seen instanceof Observation.Running running) {
                updates.add(job, current -> current.seenRunning(running.schedulerId(), clock.instant()));
            } else if (seen instanceof Observation.Ended ended && ended.started() && !mayBeRequeued(job, ended)) {
                updates.add(job, current -> current.seenEnded(ended, clock.instant()));
            }
        }
        return updates.flush();
    }

    /** A preemption may stop only the program, and then shows as its death by SIGKILL or SIGTERM. */
    private boolean mayBeRequeued(Job job, Observation.Ended ended) {
        boolean programWasStopped = ended.ending() == Ending.EXITED
                && ended.exitCode().filter(code -> code == 137 || code == 143).isPresent();
        return job.remoteJob().restartable()
                && scheduler.requeues()
                && (ended.ending().mayBeRequeued() || programWasStopped);
    }

    private boolean ping(Instant now) throws IOException {
        if (login.person().isPresent()) {
            outage = Optional.empty();
        } else if (!now.isBefore(nextPing)) {
            nextPing = now.plus(PING_AGAIN_IN_OUTAGE);
            try {
                scheduler.ping();
            } catch (NotConnectedException e) {
                // This ping has cost the cluster nothing, and the next should see at once that somebody has connected.
                pingSoon();
                throw e;
            }
            nextPing = now.plus(PING_AGAIN);
            outage = Optional.empty();
        }
        return false;
    }

    private void sealAbandoned() {
        for (Job job : store.abandoned(login)) {
            try {
                scheduler.seal(job.remoteJob());
                store.update(job.id(), Job::sealed);
            } catch (IOException e) {
                LOG.debug("Job {} is not sealed yet: {}", job.id(), Causes.of(e));
                return;
            }
        }
    }

    private boolean cancelAndObserve(List<Job> jobs, Instant now) throws IOException {
        Optional<Message> cancelProblem = cancel(jobs, now);
        Optional<Message> moveProblem = withdraw(jobs);
        Scheduler.Round round =
                scheduler.observe(jobs.stream().map(Job::remoteJob).toList());
        outage = round.trouble();
        Optional<Message> outageProblem = outage.map(ConnectionLoss::by);
        boolean moved = mover.finish(jobs, round.byToken());
        JobUpdates updates = new JobUpdates(store);
        for (Job job : jobs) {
            try {
                Consumer<Job> change = changeFor(
                        job,
                        Optional.ofNullable(round.byToken().get(job.remoteJob().token()))
                                .filter(seen -> !job.isMoving() || showsStart(seen)),
                        now);
                updates.add(
                        job,
                        change.andThen(current -> current.setTrackingProblem(outageProblem
                                .or(() -> cancelProblem.filter(any -> job.cancelRequested()))
                                .or(() -> moveProblem.filter(any -> job.isMoving())))));
            } catch (IOException e) {
                // A seal that fails, as on a full disk, holds up only its own job.
                updates.add(
                        job,
                        current ->
                                current.setTrackingProblem(Optional.of(Message.of("waiting.control", Causes.of(e)))));
            }
        }
        return updates.flush() || moved;
    }

    private Optional<Message> withdraw(List<Job> jobs) {
        try {
            mover.withdraw(jobs);
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(Message.of("waiting.control", Causes.of(e)));
        }
    }

    /** Any other news of a job that is moving may be the work of the move. A sealed copy that starts only exits. */
    private static boolean showsStart(Observation seen) {
        return seen instanceof Observation.LegEnded || (seen instanceof Observation.Ended ended && ended.started());
    }

    /** A cancel that fails must not keep the other jobs from being followed. */
    private Optional<Message> cancel(List<Job> jobs, Instant now) {
        List<Job> due = jobs.stream()
                .filter(job -> job.cancelRequested()
                        && memoryOf(job)
                                .cancelledAt
                                .orElse(Instant.MIN)
                                .plus(CANCEL_AGAIN)
                                .isBefore(now))
                .toList();
        Optional<Message> problem = Optional.empty();
        for (List<Job> batch : Batches.of(due, CANCEL_BATCH)) {
            try {
                scheduler.cancel(batch.stream().map(Job::remoteJob).toList());
                batch.forEach(job -> memoryOf(job).cancelledAt = Optional.of(now));
            } catch (IOException e) {
                problem = Optional.of(Message.of("waiting.control", Causes.of(e)));
            }
        }
        return problem;
    }

    private Memory memoryOf(Job job) {
        return memories.computeIfAbsent(job.attempt().token(), token -> new Memory());
    }

    private Consumer<Job> changeFor(Job job, Optional<Observation> observation, Instant now) throws IOException {
        Memory memory = memoryOf(job);
        Observation seen = observation.orElse(null);
        if (seen instanceof Observation.Waiting || (seen instanceof Observation.Running running && running.listed())) {
            memory.absentSince = Optional.empty();
            memory.interruption = Optional.empty();
        }
        if (seen instanceof Observation.Waiting waiting) {
            return job.state() == JobState.RUNNING && !scheduler.requeues()
                    ? current -> {}
                    : current -> current.seenWaiting(waiting, clock.instant());
        } else if (seen instanceof Observation.Running running) {
            return current -> current.seenRunning(running.schedulerId(), clock.instant());
        } else if (seen instanceof Observation.Ended ended) {
            return changeIfEnded(job, ended, now);
        } else if (seen instanceof Observation.LegEnded ended) {
            return changeIfLegEnded(job, ended, now);
        } else if (seen instanceof Observation.LegRefused refused && scheduler.seal(job.remoteJob())) {
            return current -> current.endSealed(new Outcome(JobState.FAILED, refused.reason()), clock.instant());
        } else if (seen instanceof Observation.Sealed && (!job.cancelRequested() || memory.cancelledAt.isPresent())) {
            return current -> current.endSealed(
                    current.cancelRequested()
                            ? Outcome.CANCELLED
                            : new Outcome(JobState.FAILED, Message.of("reason.not-started")),
                    clock.instant());
        } else if (seen instanceof Observation.Absent) {
            return memory.interruption.isPresent()
                    ? changeIfEnded(job, memory.interruption.get(), now)
                    : changeIfAbsent(job, now);
        }
        return current -> {};
    }

    private Consumer<Job> changeIfEnded(Job job, Observation.Ended ended, Instant now) throws IOException {
        Memory memory = memoryOf(job);
        if (mayBeRequeued(job, ended)) {
            memory.interruptedAt = memory.interruption.isPresent() ? memory.interruptedAt : now;
            memory.interruption = Optional.of(ended);
            if (now.isBefore(memory.interruptedAt.plus(BEFORE_REQUEUE))) {
                return current -> {};
            }
        }
        return ended.started() || scheduler.seal(job.remoteJob())
                ? current -> current.seenEnded(ended, clock.instant())
                : current -> {};
    }

    private Consumer<Job> changeIfLegEnded(Job job, Observation.LegEnded ended, Instant now) throws IOException {
        Memory memory = memoryOf(job);
        memory.absentSince = Optional.empty();
        // The last leg is measured like any job that has ended.
        ResourceUsage used = job.attempt().leg().orElseThrow().isLast()
                ? ResourceUsage.UNKNOWN
                : scheduler
                        .consumption(List.of(job.remoteJob().withSchedulerId(ended.schedulerId())))
                        .getOrDefault(job.attempt().token(), ResourceUsage.UNKNOWN);
        memory.legEndedAt = memory.legEndedAt.or(() -> Optional.of(now));
        if (!used.settled() && now.isBefore(memory.legEndedAt.orElseThrow().plus(ACCOUNTING_LAG))) {
            return current -> {};
        }
        memory.legEndedAt = Optional.empty();
        return current -> current.legEnded(ended, used, clock.instant());
    }

    private Consumer<Job> changeIfAbsent(Job job, Instant now) throws IOException {
        Memory memory = memoryOf(job);
        if (memory.cancelledAt.isPresent()) {
            return current -> current.end(Outcome.CANCELLED, clock.instant());
        }
        memory.absentSince = memory.absentSince.or(() -> Optional.of(clock.instant()));
        if (memory.absentSince.orElseThrow().plus(GRACE).isAfter(now)) {
            return current -> {};
        }
        // The seal keeps a late copy from starting. If it fails for a job that was never seen running, a copy has just
        // started.
        if (!scheduler.seal(job.remoteJob()) && job.state() != JobState.RUNNING) {
            memory.absentSince = Optional.empty();
            return current -> current.seenRunning(current.schedulerId().orElse(""), clock.instant());
        }
        return current -> current.end(new Outcome(JobState.LOST, Message.of("reason.lost")), clock.instant());
    }
}
