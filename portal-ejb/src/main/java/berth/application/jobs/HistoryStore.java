package berth.application.jobs;

import berth.cluster.ClusterLogin;
import berth.job.HistoryEntry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The queries on past jobs: for core-hours, for deletion, and for notices and email. */
public interface HistoryStore {
    /** The time for which one job held its cores. */
    record CoreTime(String cluster, long cores, Instant start, Optional<Duration> length) {}

    /**
     * Returns the times of the user's jobs that ran after {@code since}, deleted ones included. A running job has no
     * length.
     */
    List<CoreTime> coreTimes(String ownerId, Instant since);

    /** @param account the scheduler account that was charged, or empty text if Berth did not know it */
    record ChargedTime(String ownerId, String account, CoreTime time) {}

    /** Does the same as {@link #coreTimes} for all users, and for the jobs that started before {@code until}. */
    List<ChargedTime> chargedTimes(Instant since, Instant until);

    /** Whether the user owns any job, deleted ones included. */
    /** Counts no further than {@code limit}, since a user may have millions of jobs. */
    int countJobs(String ownerId, int limit);

    /** Erases the descriptions, scripts, timelines and names of these jobs. */
    void erase(List<String> ids);

    /** Returns the jobs that ended after {@code since}, and whose owners have not been notified. */
    List<HistoryEntry> unannounced(Instant since, int limit);

    /** Returns, for each owner and cluster, the first job that waits for a login to work again. */
    List<HistoryEntry> lockedOut();

    /** Returns the clusters on which a job of this user waits for a login to work again. */
    Set<String> lockedOutOn(String ownerId);

    /** Makes the jobs due that were postponed because this login did not work. */
    void resumeLockedOut(ClusterLogin login, Instant now);
}
