package berth.dispatch;

import berth.scheduler.Scheduler;
import berth.text.Causes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The threads that move jobs on. Each cluster has its own, so that a slow or dead one delays no other. */
public final class Dispatcher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);
    private static final int TRANSFERS = 2;
    private static final Duration ROUND = Duration.ofMillis(300);
    private static final Duration QUIET_ROUND = Duration.ofSeconds(5);
    private static final Duration IDLE = Duration.ofSeconds(3);
    private static final Duration SWEEP = Duration.ofSeconds(20);
    private static final Duration LONGEST_STOP = Duration.ofSeconds(12);

    private final Duties duties;
    private final Leases leases;
    private final Map<String, Crew> crews = new TreeMap<>();
    private final Map<String, List<Worker>> workers = new HashMap<>();
    private final List<Worker> background = new ArrayList<>();

    public Dispatcher(Map<String, Scheduler> schedulers, Crew.Base base, ThreadFactory threads) {
        duties = base.duties();
        leases = new Leases(base.store(), base.clock(), base.node());
        Duration beat = Leases.LENGTH.dividedBy(5);
        background.add(new Worker(threads, "leases", beat, beat, () -> {
            leases.extend();
            duties.renew();
            return false;
        }));
        schedulers.forEach((cluster, scheduler) -> {
            Crew crew = new Crew(cluster, scheduler, base, leases);
            List<Worker> movers = new ArrayList<>();
            List<Worker> all = new ArrayList<>(List.of(
                    new Worker(threads, cluster + "-track", ROUND, QUIET_ROUND, spaced(waking(movers, crew::track)))));
            movers.add(new Worker(threads, cluster + "-submit", IDLE, IDLE, waking(all, crew::submit)));
            for (int i = 0; i < TRANSFERS; i++) {
                movers.add(new Worker(threads, cluster + "-upload", IDLE, IDLE, waking(all, crew::upload)));
                movers.add(new Worker(threads, cluster + "-fetch", IDLE, IDLE, waking(movers, crew::fetch)));
            }
            all.addAll(movers);
            background.add(new Worker(threads, cluster + "-sweep", IDLE, SWEEP, crew::sweep));
            workers.put(cluster, all);
            crews.put(cluster, crew);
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

    private List<Worker> everyWorker() {
        return Stream.concat(background.stream(), workers.values().stream().flatMap(List::stream))
                .toList();
    }

    public void start() {
        leases.breakOwn();
        everyWorker().forEach(Worker::start);
    }

    public void wake(String cluster) {
        workers.getOrDefault(cluster, List.of()).forEach(Worker::wake);
    }

    /** By cluster. */
    public Map<String, Crew> crews() {
        return Collections.unmodifiableMap(crews);
    }

    /** Lets the steps that are under way end, and then hands this node's work to the others at once. */
    @Override
    public void close() {
        everyWorker().forEach(Worker::stop);
        Instant deadline = Instant.now().plus(LONGEST_STOP);
        long unfinished = everyWorker().stream()
                .filter(worker -> !worker.awaitEnd(deadline))
                .count();
        try {
            leases.breakOwn();
            duties.release();
            LOG.info("Dispatch has stopped, with {} steps cut short", unfinished);
        } catch (RuntimeException e) {
            LOG.warn("Dispatch has stopped, and its leases must run out: {}", Causes.of(e));
        }
    }
}
