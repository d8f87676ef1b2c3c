package berth.dispatch;

import berth.text.Causes;
import berth.text.Log;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** A thread that repeats one step: soon after there was something to do, and less and less often while there is not. */
public final class Worker {
    private static final Log LOG = new Log(Worker.class);

    private final Semaphore bell = new Semaphore(0);
    private final Thread thread;
    private volatile boolean stopping;

    /** @param step returns whether it did anything */
    public Worker(ThreadFactory threads, String name, Duration shortest, Duration longest, BooleanSupplier step) {
        thread = threads.newThread(() -> repeat(name, shortest.toNanos(), longest.toNanos(), step));
        thread.setName("berth-" + name);
    }

    private void repeat(String name, long shortest, long longest, BooleanSupplier step) {
        long lastActive = System.nanoTime();
        boolean failing = false;
        while (!stopping) {
            long pause = longest;
            try {
                if (step.getAsBoolean()) {
                    lastActive = System.nanoTime();
                }
                pause = Math.max(shortest, Math.min(longest, (System.nanoTime() - lastActive) / 10));
                failing = false;
            } catch (RuntimeException e) {
                if (!stopping) {
                    report(name, e, failing);
                }
                failing = true;
            }
            try {
                if (bell.tryAcquire(pause, TimeUnit.NANOSECONDS)) {
                    bell.drainPermits();
                    lastActive = System.nanoTime();
                }
            } catch (InterruptedException e) {
                return;
            }
        }
    }

    private static void report(String name, RuntimeException failure, boolean again) {
        if (!Outage.ofDatabase(failure)) {
            LOG.error("{} failed, and will be tried again", name, failure);
        } else if (!again) {
            LOG.warn("{} waits for the database: {}", name, Causes.of(failure));
        }
    }

    /** @return whether its thread had ended by then */
    public boolean awaitEnd(Instant deadline) {
        try {
            thread.join(Math.max(1, Duration.between(Instant.now(), deadline).toMillis()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return !thread.isAlive();
    }

    public void start() {
        thread.start();
    }

    public void wake() {
        bell.release();
    }

    /** Without an interrupt, which would close the embedded database's file under it. */
    public void stop() {
        stopping = true;
        wake();
    }
}
