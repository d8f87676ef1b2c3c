package berth.dispatch;

import berth.scheduler.Consumption;
import berth.scheduler.Lane;
import berth.scheduler.Scheduler;
import berth.text.Causes;
import berth.text.Log;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Asks a cluster what the jobs that have ended there used. It comes after their results, because accounting lags. */
final class Meter {
    private static final Log LOG = new Log(Meter.class);
    private static final int BATCH = 500;
    private static final Duration PACE = Duration.ofSeconds(6);
    private static final Duration AFTER_FAILURE = Duration.ofMinutes(1);
    private static final Duration LONGEST_OUTAGE = Duration.ofDays(1);

    private final Lane lane;
    private final Scheduler scheduler;
    private final JobStore store;
    private final Clock clock;
    private Instant next = Instant.MIN;

    Meter(Lane lane, Scheduler scheduler, JobStore store, Clock clock) {
        this.lane = lane;
        this.scheduler = scheduler;
        this.store = store;
        this.clock = clock;
    }

    /** @return whether any job was still to be measured */
    boolean measure() {
        Instant now = clock.instant();
        List<Job> jobs = now.isBefore(next) ? List.of() : store.unmeasured(lane, BATCH);
        if (jobs.isEmpty()) {
            return false;
        }
        next = now.plus(PACE);
        Map<String, Consumption> used = Map.of();
        try {
            used = scheduler.consumption(jobs.stream().map(Job::ticket).toList());
        } catch (IOException e) {
            LOG.debug("The use of jobs on {} is not known yet: {}", lane, Causes.of(e));
            next = now.plus(AFTER_FAILURE);
        }
        for (Job job : jobs) {
            Duration sinceEnd = Duration.between(job.endedAt().orElseThrow(), now);
            Optional.ofNullable(used.get(job.ticket().token()))
                    .filter(found -> found.settled() || sinceEnd.compareTo(Tracker.GRACE) > 0)
                    .or(() -> Optional.of(Consumption.UNKNOWN).filter(any -> sinceEnd.compareTo(LONGEST_OUTAGE) > 0))
                    .ifPresent(found -> store.update(job.id(), current -> current.measured(found)));
        }
        return true;
    }
}
