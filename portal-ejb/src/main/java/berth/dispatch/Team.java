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
        awakened.add(new Worker(threads, lane + "-track", ROUND, QUIET_ROUND, spaced(waking(movers, crew::track))));
        movers.add(new Worker(threads, lane + "-submit", IDLE, IDLE, waking(awakened, crew::submit)));
        for (int i = 0; i < transfers; i++) {
            movers.add(new Worker(threads, lane + "-upload", IDLE, IDLE, waking(awakened, crew::upload)));
            movers.add(new Worker(
                    threads, lane + "-fetch", IDLE, IDLE, waking(movers, waking(List.of(tidier), crew::fetch))));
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

    /** However often a burst wakes the tracker, its rounds on the login node stay apart. */
    private static BooleanSupplier spaced(BooleanSupplier round) {
        AtomicLong last = new AtomicLong(System.nanoTime());
        return () -> {
            LockSupport.parkNanos(last.get() + ROUND.toNanos() - System.nanoTime());
            last.set(System.nanoTime());
            return round.getAsBoolean();
        };
    }

    Stream<Worker> workers() {
        return Stream.concat(awakened.stream(), Stream.of(tidier));
    }

    void wake() {
        awakened.forEach(Worker::wake);
    }
}
