package berth.dispatch;

import berth.scheduler.Scheduler;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** The workers that move jobs on. Each cluster has its own, so that a slow or dead one delays no other. */
public final class Dispatcher implements AutoCloseable {
    private static final int BATCH = 50;
    private static final int TRANSFERS = 2;
    private static final Duration ROUND = Duration.ofMillis(300);
    private static final Duration IDLE = Duration.ofSeconds(3);

    private final Leases leases;
    private final Map<String, List<Worker>> workers = new HashMap<>();
    private final Worker heartbeat;

    public Dispatcher(
            Map<String, Scheduler> schedulers,
            JobStore store,
            JobFiles files,
            Clock clock,
            String node,
            ThreadFactory threads) {
        leases = new Leases(store, clock, node);
        Duration beat = Leases.LENGTH.dividedBy(4);
        heartbeat = new Worker(threads, "leases", beat, beat, () -> {
            leases.extend();
            return false;
        });
        schedulers.forEach((cluster, scheduler) -> {
            Submitter submitter = new Submitter(scheduler, store, files, clock);
            Fetcher fetcher = new Fetcher(scheduler, store, files, clock);
            Tracker tracker = new Tracker(cluster, scheduler, store, clock);
            List<Worker> movers = new ArrayList<>();
            Worker tracking = new Worker(
                    threads, cluster + "-track", ROUND, Duration.ofSeconds(5), spaced(waking(movers, tracker::round)));
            List<Worker> all = new ArrayList<>(List.of(tracking));
            movers.add(new Worker(
                    threads,
                    cluster + "-submit",
                    IDLE,
                    IDLE,
                    waking(all, () -> leases.work(cluster, JobStore.Work.SUBMIT, BATCH, submitter::submit))));
            for (int i = 0; i < TRANSFERS; i++) {
                movers.add(new Worker(
                        threads,
                        cluster + "-upload",
                        IDLE,
                        IDLE,
                        waking(all, () -> leases.work(cluster, JobStore.Work.SUBMIT_HEAVY, 1, submitter::submit))));
                movers.add(new Worker(
                        threads,
                        cluster + "-fetch",
                        IDLE,
                        IDLE,
                        waking(movers, () -> leases.work(cluster, JobStore.Work.FETCH, 1, fetcher::fetch))));
            }
            all.addAll(movers);
            workers.put(cluster, all);
        });
    }

    /** A step that has done something may have made work for others. */
    private static BooleanSupplier waking(List<Worker> others, BooleanSupplier step) {
        return () -> {
            boolean worked = step.getAsBoolean();
            if (worked) {
                others.forEach(Worker::wake);
            }
            return worked;
        };
    }

    /** However often a burst wakes the tracker, its rounds on the login node stay apart. */
    private static BooleanSupplier spaced(BooleanSupplier round) {
        AtomicLong last = new AtomicLong(System.nanoTime());
        return () -> {
            LockSupport.parkNanos(last.get() + ROUND.toNanos() - System.nanoTime());
            last.set(System.nanoTime());
            return round.getAsBoolean();
        };
    }

    public void start() {
        leases.breakOwn();
        heartbeat.start();
        workers.values().forEach(each -> each.forEach(Worker::start));
    }

    public void wake(String cluster) {
        workers.getOrDefault(cluster, List.of()).forEach(Worker::wake);
    }

    @Override
    public void close() {
        heartbeat.stop();
        workers.values().forEach(each -> each.forEach(Worker::stop));
    }
}
