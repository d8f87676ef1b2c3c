package berth.dispatch;

import berth.scheduler.Scheduler;
import berth.text.Causes;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Removes the working directories whose retention time has passed, and only those whose results the portal still has in full. */
record Sweeper(String cluster, Scheduler scheduler, JobStore store, JobFiles files, Clock clock, Duration retention) {
    private static final Logger LOG = LoggerFactory.getLogger(Sweeper.class);
    private static final int BATCH = 50;
    private static final Duration AFTER_FAILURE = Duration.ofHours(1);

    /** @return whether there may be more to do */
    boolean sweep() {
        List<Job> expired = store.expired(cluster, clock.instant().minus(retention), clock.instant(), BATCH);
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
