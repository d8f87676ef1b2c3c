package berth.dispatch;

import berth.scheduler.Scheduler;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;

/** The steps that move one cluster's jobs on, as one node takes them. Each returns whether it did anything. */
public final class Crew implements Submitter.Listener {
    private static final int BATCH = 50;

    /** What the crews of one node have in common. With no {@code retention}, working directories are kept. */
    public record Base(
            JobStore store, JobFiles files, Duties duties, Clock clock, String node, Optional<Duration> retention) {}

    private final String cluster;
    private final Duties duties;
    private final Leases leases;
    private final Submitter submitter;
    private final Tracker tracker;
    private final Fetcher fetcher;
    private final Optional<Sweeper> sweeper;
    private final LongAdder handedOver = new LongAdder();
    private final LongAdder delayMillis = new LongAdder();

    Crew(String cluster, Scheduler scheduler, Base base, Leases leases) {
        this.cluster = cluster;
        this.duties = base.duties();
        this.leases = leases;
        submitter = new Submitter(scheduler, base.store(), base.files(), base.clock(), this);
        tracker = new Tracker(cluster, scheduler, base.store(), base.clock());
        fetcher = new Fetcher(scheduler, base.store(), base.files(), base.clock());
        sweeper = base.retention()
                .map(time -> new Sweeper(cluster, scheduler, base.store(), base.files(), base.clock(), time));
    }

    boolean submit() {
        return leases.work(cluster, JobStore.Work.SUBMIT, BATCH, submitter::submit);
    }

    boolean upload() {
        return leases.work(cluster, JobStore.Work.SUBMIT_HEAVY, 1, submitter::submit);
    }

    boolean fetch() {
        return leases.work(cluster, JobStore.Work.FETCH, 1, fetcher::fetch);
    }

    boolean track() {
        if (!duties.watches(cluster)) {
            tracker.forget();
            return false;
        }
        boolean moved = tracker.round();
        duties.report(cluster, tracker.outage());
        return moved;
    }

    boolean sweep() {
        return sweeper.isPresent() && duties.watches(cluster) && sweeper.get().sweep();
    }

    @Override
    public void taken(Duration sinceAccepted) {
        handedOver.increment();
        delayMillis.add(Math.max(0, sinceAccepted.toMillis()));
    }

    @Override
    public void unreachable() {
        tracker.suspect();
    }

    /** The jobs that this node has handed to the scheduler since it started. */
    public long handedOver() {
        return handedOver.sum();
    }

    /** The time from acceptance until then, summed over those jobs. */
    public double delaySeconds() {
        return delayMillis.sum() / 1e3;
    }
}
