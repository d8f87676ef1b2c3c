package berth.dispatch;

import berth.scheduler.Lane;
import berth.scheduler.Scheduler;
import berth.settings.Limits;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;

/** The steps that move one lane's jobs on, as one node takes them. Each returns whether it did anything. */
public final class Crew implements Submitter.Listener {
    private static final int BATCH = 100;

    /** What the crews of one node have in common. With no {@code retention}, working directories are kept. */
    public record Base(
            JobStore store,
            JobFiles files,
            Duties duties,
            Clock clock,
            String node,
            Optional<Duration> retention,
            Limits limits,
            Remote remote) {
        Places places() {
            return new Places(store, files, remote, limits);
        }
    }

    private final Lane lane;
    private final Base base;
    /** That of the cluster's own login, unless this is it. */
    private final Optional<Crew> head;

    private final Leases leases;
    private final Submitter submitter;
    private final Tracker tracker;
    private final Fetcher fetcher;
    private final Meter meter;
    private final Optional<Sweeper> sweeper;
    private final LongAdder handedOver = new LongAdder();
    private final LongAdder delayMillis = new LongAdder();

    Crew(String cluster, Scheduler scheduler, Base base, Leases leases) {
        this(Lane.shared(cluster), scheduler, base, leases, Optional.empty());
    }

    private Crew(Lane lane, Scheduler scheduler, Base base, Leases leases, Optional<Crew> head) {
        this.lane = lane;
        this.base = base;
        this.leases = leases;
        this.head = head;
        submitter = new Submitter(scheduler, base.places(), base.clock(), head.orElse(this));
        tracker = new Tracker(lane, scheduler, base.store(), base.clock());
        fetcher = new Fetcher(scheduler, base.places(), base.clock());
        meter = new Meter(lane, scheduler, base.store(), base.clock());
        sweeper = base.retention()
                .map(time -> new Sweeper(lane, scheduler, base.store(), base.files(), base.clock(), time));
    }

    /** For a user's own login to this cluster. */
    Crew beside(Lane users, Scheduler scheduler) {
        return new Crew(users, scheduler, base, leases, Optional.of(this));
    }

    boolean submit() {
        return leases.work(lane, JobStore.Work.SUBMIT, BATCH, submitter::submit);
    }

    boolean upload() {
        return leases.work(lane, JobStore.Work.SUBMIT_HEAVY, 1, submitter::submit);
    }

    boolean fetch() {
        return leases.work(lane, JobStore.Work.FETCH, 1, fetcher::fetch);
    }

    boolean track() {
        if (!base.duties().watches(lane.cluster())) {
            tracker.forget();
            return false;
        }
        boolean moved = tracker.round();
        // What a user's own shell says is no evidence about the cluster.
        if (head.isEmpty()) {
            base.duties().report(lane.cluster(), tracker.outage());
        }
        return moved;
    }

    boolean measure() {
        return base.duties().watches(lane.cluster()) && meter.measure();
    }

    boolean sweep() {
        return sweeper.isPresent()
                && base.duties().watches(lane.cluster())
                && sweeper.get().sweep();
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
