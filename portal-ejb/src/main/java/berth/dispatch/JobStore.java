package berth.dispatch;

import berth.placement.Situation;
import berth.scheduler.Lane;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Where jobs are kept. Each call is one transaction, and the jobs that it returns are copies. */
public interface JobStore {
    /** The kinds of work that are handed out under a lease. */
    enum Work {
        SUBMIT,
        SUBMIT_HEAVY,
        FETCH
    }

    /** @param before a {@link Job#position}; only older jobs are found */
    record Search(
            Optional<String> ownerId,
            Set<JobState> states,
            Optional<String> text,
            Optional<String> label,
            Optional<Long> before,
            int limit) {}

    void add(Job job, JobRecord record);

    Optional<Job> find(String id);

    Optional<Job> findByKey(String ownerId, String idempotencyKey);

    JobRecord record(String id);

    List<JobEvent> events(String id);

    /** Items of the history, newest first. */
    List<Job> search(Search search);

    /** Of the jobs that hold cores, or will. Those that are alike may come as one, with the sum of their cores. */
    List<Situation.OwnJob> load();

    /** Jobs that are not done, or whose outputs are being fetched again. The oldest first. */
    List<Job> unfinished();

    Map<JobState, Long> countByState();

    /** Jobs that were given up, and are still to be sealed on their cluster. */
    List<Job> abandoned(Lane lane);

    /** Jobs with a known ending and all their outputs, whose working directory is still there. */
    List<Job> expired(Lane lane, Instant endedBefore, Instant now, int limit);

    /** A cluster's jobs that its scheduler has, and those being handed over that are to be cancelled. */
    List<Job> tracked(Lane lane);

    /** Jobs that have ended, and whose use is still to be asked for. */
    List<Job> unmeasured(Lane lane, int limit);

    /** The users' own logins that have something to do: a job to move on, to measure, to seal or, if it ended before then, to sweep. */
    Set<Lane> personalLanes(Optional<Instant> endedBefore, Instant now);

    /** How many of a user's jobs are not done. */
    long unfinishedOf(String ownerId);

    /** The size of the files that the portal keeps of a user's jobs. */
    long bytesOf(String ownerId);

    /** Leases jobs that are due: some of each owner's, beginning with those who have the fewest, so that one's burst does not hold up another. A job whose lease has run out is due again. Other runs of its sweep come with a run to be submitted, beyond the limit. */
    List<Job> lease(Lane lane, Work work, int limit, String holder, Instant now, Instant until);

    void extendLeases(Collection<String> holders, Instant until);

    /** Ends the leases whose holder starts with {@code prefix}. */
    void breakLeases(String prefix, Instant now);

    /** Applies a change to the job as it is now, with its row locked. */
    Job update(String id, Consumer<Job> change);

    /** Likewise for each of these, in one transaction. */
    List<Job> updateAll(Collection<String> ids, Consumer<Job> change);
}
