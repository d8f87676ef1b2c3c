package berth.application;

import berth.dispatch.Job;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What is asked of jobs that are over. */
public interface HistoryStore {
    /** One job's time on its cores. */
    record Stint(String cluster, long cores, Instant start, Optional<Duration> length) {}

    /** Of a user's jobs, deleted ones too, those that ran after this time. One that still runs has no length. */
    List<Stint> stints(String ownerId, Instant since);

    /** Takes the descriptions, scripts, timelines and names of these jobs away. */
    void erase(List<String> ids);

    /** Jobs that ended after this time, and whose owners have not been told. */
    List<Job> unannounced(Instant since, int limit);

    /** For each owner and cluster, the first of the jobs that wait for a login to work again. */
    List<Job> lockedOut();
}
