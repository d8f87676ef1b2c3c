package berth.dispatch;

import berth.scheduler.Lane;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** The threads that take the steps of one {@link Crew}. */
final class Team {
    private static final Duration ROUND = Duration.ofMillis(300);
    /** Each batch costs the login node a login shell, so a burst's jobs gather for this long. */
    private static final Duration BATCH = Duration.ofMillis(700);

    private static final int IDLE_SHARE = 6;
    private static final Duration GLANCE = Duration.ofMillis(100);
    private static final Duration QUIET_ROUND = Duration.ofSeconds(5);
    private static final Duration IDLE = Duration.ofSeconds(3);
    private static final Duration SWEEP = Duration.ofSeconds(20);

    private final List<Worker> awakened = new ArrayList<>();
    private final Worker tidier;

    /** @param transfers how many run at once, each way */
    Team(Lane lane, Crew crew, int transfers, ThreadFactory threads) {
        tidier = new Worker(threads, lane + "-tidy", IDLE, SWEEP, () -> {
            boolean measuring = crew.measure();
            return crew.sweep() || measuring;
        });
        List<Worker> movers = new ArrayList<>();
        awakened.add(new Worker(
                threads, lane + "-track", ROUND, QUIET_ROUND, spaced(ROUND, ROUND, waking(movers, crew::track))));
        movers.add(new Worker(
                threads, lane + "-submit", IDLE, IDLE, spaced(GLANCE, BATCH, waking(awakened, crew::submit))));
        for (int i = 0; i < transfers; i++) {
            movers.add(new Worker(
                    threads,
                    lane + "-upload",
                    IDLE,
                    IDLE,
                    spaced(GLANCE.multipliedBy(2), Duration.ZERO, waking(awakened, crew::upload))));
            movers.add(new Worker(
                    threads,
                    lane + "-fetch",
                    IDLE,
                    IDLE,
                    spaced(
                            GLANCE.multipliedBy(2),
                            Duration.ZERO,
                            waking(movers, waking(List.of(tidier), crew::fetch)))));
        }
        awakened.addAll(movers);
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

    /** However often a burst wakes a worker, its steps begin so far apart, by whether the last did anything. */
    private static BooleanSupplier spaced(Duration afterNothing, Duration afterWork, BooleanSupplier step) {
        AtomicLong next = new AtomicLong(System.nanoTime());
        return () -> {
            // A permit left by a lock would end one park early.
            while (next.get() - System.nanoTime() > 0 && !Thread.currentThread().isInterrupted()) {
                LockSupport.parkNanos(next.get() - System.nanoTime());
            }
            long start = System.nanoTime();
            next.set(start + afterNothing.toNanos());
            boolean worked = step.getAsBoolean();
            // Looking through many jobs in vain must not take the time from the steps that have work.
            long inVain = Math.min(QUIET_ROUND.toNanos(), IDLE_SHARE * (System.nanoTime() - start));
            next.set(start + (worked ? afterWork.toNanos() : Math.max(afterNothing.toNanos(), inVain)));
            return worked;
        };
    }

    Stream<Worker> workers() {
        return Stream.concat(awakened.stream(), Stream.of(tidier));
    }

    void wake() {
        awakened.forEach(Worker::wake);
    }
}
