package berth.dispatch;

import berth.scheduler.Lane;
import berth.text.Secrets;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Hands out work under leases, and keeps them alive while it lasts. When a portal dies, its leases run out. */
final class Leases {
    static final Duration LENGTH = Duration.ofSeconds(30);

    private final JobStore store;
    private final Clock clock;
    private final String prefix;
    private final Set<String> held = ConcurrentHashMap.newKeySet();

    /** @param node the same from one start of a portal to the next, and different for each portal */
    Leases(JobStore store, Clock clock, String node) {
        this.store = store;
        this.clock = clock;
        this.prefix = node + ":";
    }

    /** Changes a job only while the lease is still this worker's. */
    final class Hold {
        private final String holder;

        private Hold(String holder) {
            this.holder = holder;
        }

        Job update(Job job, Consumer<Job> change) {
            return store.update(job.id(), whileHeld(change));
        }

        List<Job> updateAll(Collection<String> ids, Consumer<Job> change) {
            // An extension locks the same rows in another order.
            synchronized (Leases.this) {
                return ids.isEmpty() ? List.of() : store.updateAll(ids, whileHeld(change));
            }
        }

        private Consumer<Job> whileHeld(Consumer<Job> change) {
            return current -> {
                if (current.isLeasedTo(holder)) {
                    change.accept(current);
                }
            };
        }
    }

    /** @return whether there was any work */
    boolean work(Lane lane, JobStore.Work work, int limit, BiConsumer<List<Job>, Hold> worker) {
        String holder = prefix + Secrets.random(12);
        Instant now = clock.instant();
        List<Job> jobs = store.lease(lane, work, limit, holder, now, now.plus(LENGTH));
        if (jobs.isEmpty()) {
            return false;
        }
        held.add(holder);
        try {
            worker.accept(jobs, new Hold(holder));
        } finally {
            held.remove(holder);
        }
        return true;
    }

    synchronized void extend() {
        List<String> holders = List.copyOf(held);
        if (!holders.isEmpty()) {
            store.extendLeases(holders, clock.instant().plus(LENGTH));
        }
    }

    /** What this portal held before it stopped need not wait for its lease to run out. */
    void breakOwn() {
        store.breakLeases(prefix, clock.instant());
    }
}
