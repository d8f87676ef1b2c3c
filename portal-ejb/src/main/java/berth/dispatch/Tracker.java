package berth.dispatch;

import berth.scheduler.CutOff;
import berth.scheduler.Lane;
import berth.scheduler.Observation;
import berth.scheduler.Scheduler;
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
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Follows all of one lane's jobs in one round of calls, carries out cancels, and notices when the cluster does not answer.
 *
 * <p>A verdict rests on what was known when the round began, and is dropped if the job has moved on. So a round that was frozen does no harm.
 */
final class Tracker {
    /** Long enough for accounting and a network file system to catch up. */
    static final Duration GRACE = Duration.ofMinutes(2);

    /** The scheduler may show a job as preempted or failed for a moment before it requeues it. */
    static final Duration BEFORE_REQUEUE = Duration.ofSeconds(30);

    private static final Duration CANCEL_AGAIN = Duration.ofSeconds(60);
    private static final Duration PING_AGAIN = Duration.ofSeconds(60);
    private static final Duration PING_AGAIN_IN_OUTAGE = Duration.ofSeconds(10);
    private static final Log LOG = new Log(Tracker.class);

    /** What earlier rounds have seen of a job. */
    private static final class Memory {
        Optional<Instant> absentSince = Optional.empty();
        Optional<Instant> cancelledAt = Optional.empty();
        Optional<Observation.Ended> interruption = Optional.empty();
        Instant interruptedAt = Instant.MIN;
    }

    private final Lane lane;
    private final Scheduler scheduler;
    private final JobStore store;
    private final Clock clock;
    private final Map<String, Memory> memories = new HashMap<>();
    private volatile Instant nextPing = Instant.MIN;
    private Optional<String> outage = Optional.empty();

    Tracker(Lane lane, Scheduler scheduler, JobStore store, Clock clock) {
        this.lane = lane;
        this.scheduler = scheduler;
        this.store = store;
        this.clock = clock;
    }

    /** Why the cluster did not answer in the last round, if it did not. */
    Optional<String> outage() {
        return outage;
    }

    /** Has the next round try the cluster even if it has no job there. */
    void suspect() {
        nextPing = Instant.MIN;
    }

    /** While another node follows the jobs, what this one saw of them grows old. */
    void forget() {
        memories.clear();
    }

    /** @return whether any job changed its state */
    boolean round() {
        Instant now = clock.instant();
        List<Job> jobs = store.tracked(lane);
        memories.keySet().retainAll(jobs.stream().map(Job::id).collect(Collectors.toSet()));
        try {
            boolean moved = jobs.isEmpty() ? ping(now) : follow(jobs, now);
            if (outage.isEmpty()) {
                sealAbandoned();
            }
            return moved;
        } catch (IOException e) {
            outage = Optional.of(Causes.of(e));
            jobs.forEach(job -> apply(job, current -> current.troubledBy(Optional.of(CutOff.by(e)))));
            return false;
        }
    }

    private boolean ping(Instant now) throws IOException {
        if (lane.person().isPresent()) {
            outage = Optional.empty();
        } else if (!now.isBefore(nextPing)) {
            nextPing = now.plus(PING_AGAIN_IN_OUTAGE);
            scheduler.ping();
            nextPing = now.plus(PING_AGAIN);
            outage = Optional.empty();
        }
        return false;
    }

    private void sealAbandoned() {
        for (Job job : store.abandoned(lane)) {
            try {
                scheduler.seal(job.ticket());
                store.update(job.id(), Job::sealed);
            } catch (IOException e) {
                LOG.debug("Job {} is not sealed yet: {}", job.id(), Causes.of(e));
                return;
            }
        }
    }

    private boolean follow(List<Job> jobs, Instant now) throws IOException {
        Optional<Message> cancelTrouble = cancel(jobs, now);
        Scheduler.Round round = scheduler.observe(jobs.stream().map(Job::ticket).toList());
        outage = round.trouble();
        Optional<Message> trouble = outage.map(CutOff::by);
        boolean moved = false;
        for (Job job : jobs) {
            JobState before = job.state();
            try {
                Consumer<Job> change = change(
                        job,
                        Optional.ofNullable(round.byToken().get(job.ticket().token())),
                        now);
                apply(
                        job,
                        change.andThen(current -> current.troubledBy(
                                trouble.or(() -> cancelTrouble.filter(any -> job.cancelRequested())))));
            } catch (IOException e) {
                // A seal that fails, as on a full disk, holds up only its own job.
                apply(job, current -> current.troubledBy(Optional.of(Message.of("waiting.control", Causes.of(e)))));
            }
            moved |= job.state() != before;
        }
        return moved;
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
        try {
            if (!due.isEmpty()) {
                scheduler.cancel(due.stream().map(Job::ticket).toList());
                due.forEach(job -> memoryOf(job).cancelledAt = Optional.of(now));
            }
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(Message.of("waiting.control", Causes.of(e)));
        }
    }

    private Memory memoryOf(Job job) {
        return memories.computeIfAbsent(job.id(), id -> new Memory());
    }

    private Consumer<Job> change(Job job, Optional<Observation> news, Instant now) throws IOException {
        Memory memory = memoryOf(job);
        Observation seen = news.orElse(null);
        if (seen instanceof Observation.Waiting || (seen instanceof Observation.Running running && running.listed())) {
            memory.absentSince = Optional.empty();
            memory.interruption = Optional.empty();
        }
        if (seen instanceof Observation.Waiting waiting) {
            return job.state() == JobState.RUNNING && !scheduler.requeues()
                    ? current -> {}
                    : current -> current.waits(waiting, clock.instant());
        } else if (seen instanceof Observation.Running running) {
            return current -> current.runs(running.schedulerId(), clock.instant());
        } else if (seen instanceof Observation.Ended ended) {
            return ended(job, ended, now);
        } else if (seen instanceof Observation.Sealed && (!job.cancelRequested() || memory.cancelledAt.isPresent())) {
            return current -> current.endUnstarted(
                    current.cancelRequested()
                            ? Outcome.CANCELLED
                            : new Outcome(JobState.FAILED, Message.of("reason.not-started")),
                    clock.instant());
        } else if (seen instanceof Observation.Absent) {
            return memory.interruption.isPresent() ? ended(job, memory.interruption.get(), now) : absent(job, now);
        }
        return current -> {};
    }

    private Consumer<Job> ended(Job job, Observation.Ended ended, Instant now) throws IOException {
        Memory memory = memoryOf(job);
        if (job.ticket().restartable() && scheduler.requeues() && ended.ending().mayBeRequeued()) {
            memory.interruptedAt = memory.interruption.isPresent() ? memory.interruptedAt : now;
            memory.interruption = Optional.of(ended);
            if (now.isBefore(memory.interruptedAt.plus(BEFORE_REQUEUE))) {
                return current -> {};
            }
        }
        return ended.started() || scheduler.seal(job.ticket())
                ? current -> current.ends(ended, clock.instant())
                : current -> {};
    }

    private Consumer<Job> absent(Job job, Instant now) throws IOException {
        Memory memory = memoryOf(job);
        if (memory.cancelledAt.isPresent()) {
            return current -> current.ends(Outcome.CANCELLED, clock.instant());
        }
        memory.absentSince = memory.absentSince.or(() -> Optional.of(clock.instant()));
        if (memory.absentSince.orElseThrow().plus(GRACE).isAfter(now)) {
            return current -> {};
        }
        // The seal keeps a late copy from starting. If it fails on a job never seen running, one has just done so.
        if (!scheduler.seal(job.ticket()) && job.state() != JobState.RUNNING) {
            memory.absentSince = Optional.empty();
            return current -> current.runs(current.schedulerId().orElse(""), clock.instant());
        }
        return current -> current.ends(new Outcome(JobState.LOST, Message.of("reason.lost")), clock.instant());
    }

    /** Tries the change on this round's copy first, so that a round with no news writes nothing. */
    private void apply(Job job, Consumer<Job> change) {
        Supplier<List<Object>> visible =
                () -> List.of(job.state(), job.waitingFor(), job.schedulerId(), job.expectedStart());
        List<Object> before = visible.get();
        long version = job.version();
        change.accept(job);
        if (!visible.get().equals(before)) {
            Job stored = store.update(job.id(), current -> {
                if (current.version() == version) {
                    change.accept(current);
                }
            });
            LOG.info(
                    "Job {} is {}{}",
                    job.id(),
                    stored.state(),
                    stored.waitingFor().map(cause -> ", waiting for " + cause).orElse(""));
        }
    }
}
