package berth.dispatch.steps;

import berth.job.Job;
import berth.job.JobState;
import berth.job.JobStore;
import berth.text.Log;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Collects the changes that one round of tracking finds, and stores them in batches.
 *
 * <p>A change rests on the job as it was when the round began, and is dropped if the job has changed since. So a round that was frozen for
 * any time does no harm.
 */
final class JobUpdates {
    private static final Log LOG = new Log(JobUpdates.class);

    /** On the embedded database every other writer waits for a batch, so it is kept small. */
    private static final int BATCH = 100;

    private final JobStore store;
    private final Map<String, Consumer<Job>> pending = new LinkedHashMap<>();
    private boolean stateChanged;

    JobUpdates(JobStore store) {
        this.store = store;
    }

    /** Tries the change on the round's copy of the job first, so that a round with no news writes nothing. */
    void add(Job copy, Consumer<Job> change) {
        JobState stateBefore = copy.state();
        List<Object> before = trackedFields(copy);
        long version = copy.version();
        change.accept(copy);
        if (trackedFields(copy).equals(before)) {
            return;
        }
        stateChanged |= copy.state() != stateBefore;
        Consumer<Job> ifUnchanged = current -> {
            if (current.version() == version) {
                change.accept(current);
            }
        };
        if (stateBefore.isBefore(JobState.QUEUED)) {
            // Such a job may be leased. The renewal of leases locks rows in another order, and could deadlock with a
            // batch.
            log(store.update(copy.id(), ifUnchanged));
            return;
        }
        pending.put(copy.id(), ifUnchanged);
        if (pending.size() == BATCH) {
            flush();
        }
    }

    private static List<Object> trackedFields(Job job) {
        return List.of(
                job.state(),
                job.waitingFor(),
                job.schedulerId(),
                job.expectedStart(),
                job.attempt().number());
    }

    /**
     * Stores the changes that are still pending.
     *
     * @return whether any change so far gave a job another state
     */
    boolean flush() {
        if (!pending.isEmpty()) {
            store.updateAll(
                            pending.keySet(),
                            current -> Objects.requireNonNull(pending.get(current.id()))
                                    .accept(current))
                    .forEach(JobUpdates::log);
            pending.clear();
        }
        return stateChanged;
    }

    private static void log(Job stored) {
        LOG.info(
                "Job {} is {}{}",
                stored.id(),
                stored.state(),
                stored.waitingFor().map(cause -> ", waiting for " + cause).orElse(""));
    }
}
