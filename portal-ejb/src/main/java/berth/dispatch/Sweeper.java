package berth.dispatch;

import berth.scheduler.Lane;
import berth.scheduler.Scheduler;
import berth.text.Causes;
import berth.text.Log;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;

/** Removes the working directories whose retention time has passed, and only those whose results the portal still has in full. */
record Sweeper(Lane lane, Scheduler scheduler, JobStore store, JobFiles files, Clock clock, Duration retention) {
    private static final Log LOG = new Log(Sweeper.class);
    private static final int BATCH = 50;
    private static final Duration AFTER_FAILURE = Duration.ofHours(1);

    /** @return whether there may be more to do */
    boolean sweep() {
        List<Job> expired = store.expired(lane, clock.instant().minus(retention), clock.instant(), BATCH);
        for (Job job : expired) {
            try {
                if (files.resultBytes(job.id()) == job.fetchedBytes()) {
                    scheduler.remove(job.ticket());
                    store.update(job.id(), current -> current.directoryRemoved(clock.instant()));
                    LOG.info("Job {}: its working directory is removed", job.id());
                } else {
                    store.update(job.id(), current -> current.resultsDamaged(clock.instant()));
                    LOG.warn(
                            "Job {}: its results on the portal have changed, so its working directory stays", job.id());
                }
            } catch (IOException e) {
                LOG.warn("Job {}: its working directory could not be removed: {}", job.id(), Causes.of(e));
                store.update(
                        job.id(),
                        current -> current.keepDirectoryUntil(clock.instant().plus(AFTER_FAILURE)));
                return false;
            }
        }
        return expired.size() == BATCH;
    }
}
