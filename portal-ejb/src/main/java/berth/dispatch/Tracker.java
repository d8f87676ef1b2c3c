package berth.dispatch;

import berth.scheduler.Observation;
import berth.scheduler.Scheduler;
import berth.text.Causes;
import berth.text.Message;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows all of one cluster's jobs in one round of calls, and carries out cancels. */
final class Tracker {
    /** Long enough for accounting and a network file system to catch up. */
    static final Duration GRACE = Duration.ofMinutes(2);

    private static final Duration CANCEL_AGAIN = Duration.ofSeconds(60);
    private static final Logger LOG = LoggerFactory.getLogger(Tracker.class);

    private final String cluster;
    private final Scheduler scheduler;
    private final JobStore store;
    private final Clock clock;
    private final Map<String, Instant> absentSince = new HashMap<>();
    private final Map<String, Instant> cancelledAt = new HashMap<>();

    Tracker(String cluster, Scheduler scheduler, JobStore store, Clock clock) {
        this.cluster = cluster;
        this.scheduler = scheduler;
        this.store = store;
        this.clock = clock;
    }

    /** @return whether any job changed its state */
    boolean round() {
        List<Job> jobs = store.tracked(cluster);
        Set<String> ids = jobs.stream().map(Job::id).collect(Collectors.toSet());
        absentSince.keySet().retainAll(ids);
        cancelledAt.keySet().retainAll(ids);
        if (jobs.isEmpty()) {
            return false;
        }
        boolean moved = false;
        try {
            Optional<String> cancelTrouble = cancel(jobs);
            Scheduler.Round round =
                    scheduler.observe(jobs.stream().map(Job::ticket).toList());
            Optional<Message> trouble =
                    cancelTrouble.or(round::trouble).map(words -> Message.of("waiting.unreachable", words));
            for (Job job : jobs) {
                JobState before = job.state();
                apply(
                        job,
                        change(
                                        job,
                                        Optional.ofNullable(
                                                round.byToken().get(job.ticket().token())))
                                .andThen(current -> noteTrouble(current, trouble)));
                moved |= job.state() != before;
            }
        } catch (IOException e) {
            jobs.forEach(job -> apply(job, current -> noteTrouble(current, Optional.of(Submitter.unreachable(e)))));
        }
        return moved;
    }

    /** A cancel that fails must not keep the other jobs from being followed. */
    private Optional<String> cancel(List<Job> jobs) {
        Instant now = clock.instant();
        List<Job> due = jobs.stream()
                .filter(job -> job.cancelRequested()
                        && cancelledAt
                                .getOrDefault(job.id(), Instant.MIN)
                                .plus(CANCEL_AGAIN)
                                .isBefore(now))
                .toList();
        try {
            if (!due.isEmpty()) {
                scheduler.cancel(due.stream().map(Job::ticket).toList());
                due.forEach(job -> cancelledAt.put(job.id(), now));
            }
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(Causes.of(e));
        }
    }

    private Consumer<Job> change(Job job, Optional<Observation> news) throws IOException {
        Instant now = clock.instant();
        Observation seen = news.orElse(null);
        if (seen instanceof Observation.Waiting || (seen instanceof Observation.Running running && running.listed())) {
            absentSince.remove(job.id());
        }
        if (seen instanceof Observation.Waiting waiting) {
            return current -> current.waits(waiting, now);
        } else if (seen instanceof Observation.Running running) {
            return current -> current.runs(running.schedulerId(), now);
        } else if (seen instanceof Observation.Ended ended && (ended.started() || scheduler.seal(job.ticket()))) {
            return current -> current.ends(ended, now);
        } else if (seen instanceof Observation.Sealed && job.cancelRequested() && cancelledAt.containsKey(job.id())) {
            return current -> current.endUnstarted(Outcome.CANCELLED, now);
        } else if (seen instanceof Observation.Sealed && !job.cancelRequested()) {
            return current -> current.endUnstarted(new Outcome(JobState.FAILED, Message.of("reason.not-started")), now);
        } else if (seen instanceof Observation.Absent) {
            return absent(job, now);
        }
        return current -> {};
    }

    private Consumer<Job> absent(Job job, Instant now) throws IOException {
        if (cancelledAt.containsKey(job.id())) {
            return current -> current.ends(Outcome.CANCELLED, now);
        }
        if (absentSince.computeIfAbsent(job.id(), id -> now).plus(GRACE).isAfter(now)) {
            return current -> {};
        }
        // The seal keeps a late copy from starting. If it fails on a job never seen running, one has just done so.
        if (!scheduler.seal(job.ticket()) && job.state() != JobState.RUNNING) {
            absentSince.remove(job.id());
            return current -> current.runs(current.schedulerId().orElse(""), now);
        }
        return current -> current.ends(new Outcome(JobState.LOST, Message.of("reason.lost")), now);
    }

    private static void noteTrouble(Job job, Optional<Message> trouble) {
        boolean noted = job.waitingFor()
                .filter(cause -> cause.code().equals("waiting.unreachable"))
                .isPresent();
        if (job.state().isBefore(JobState.STAGING_OUT) && (trouble.isPresent() || noted)) {
            job.waitFor(trouble);
        }
    }

    /** Tries the change on this round's copy first, so that a round with no news writes nothing. */
    private void apply(Job job, Consumer<Job> change) {
        Supplier<List<Object>> visible = () -> List.of(job.state(), job.waitingFor(), job.schedulerId());
        List<Object> before = visible.get();
        change.accept(job);
        if (!visible.get().equals(before)) {
            Job stored = store.update(job.id(), change);
            LOG.info(
                    "Job {} is {}{}",
                    job.id(),
                    stored.state(),
                    stored.waitingFor().map(cause -> ", waiting for " + cause).orElse(""));
        }
    }
}
