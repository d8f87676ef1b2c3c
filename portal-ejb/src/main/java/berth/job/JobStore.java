package berth.job;

import berth.cluster.ClusterLogin;
import berth.job.attempt.ClosedAttempt;
import berth.job.attempt.NextAttempt;
import berth.placement.Situation;
import berth.text.Cursor;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Stores jobs and sweeps. Each call is one transaction, and what it returns are copies. */
public interface JobStore {
    /** The kinds of work that are handed out under a lease. */
    enum Work {
        SUBMIT,
        SUBMIT_HEAVY,
        FETCH
    }

    record Search(
            Optional<String> ownerId,
            Optional<String> project,
            Set<JobState> states,
            Optional<String> text,
            Optional<String> label,
            Cursor cursor,
            int limit) {
        private static final int MOST_WORDS = 50;

        /** The words of the text in lower case, each of which a job must have. Words past the limit are ignored. */
        public List<String> words() {
            return text.stream()
                    .flatMap(typed -> Stream.of(typed.toLowerCase(Locale.ROOT).split("(?U)\\s+")))
                    .filter(word -> !word.isEmpty())
                    .distinct()
                    .limit(MOST_WORDS)
                    .toList();
        }

        public boolean finds(HistoryEntry job) {
            return ownerId.map(job.ownerId()::equals).orElse(true)
                    && (project.isEmpty() || project.equals(job.project()))
                    && (states.isEmpty() || states.contains(job.state()))
                    && words().stream().allMatch(job::matches)
                    && label.map(wanted -> job.labels().stream().anyMatch(wanted::equalsIgnoreCase))
                            .orElse(true)
                    && cursor.precedes(job.position());
        }
    }

    void add(Job job, JobRecord record);

    Optional<HistoryEntry> find(String id);

    /** Finds a job or a run, and no sweep. */
    Optional<Job> findJob(String id);

    Optional<HistoryEntry> findByKey(String ownerId, String idempotencyKey);

    JobRecord record(String id);

    /** Returns the records of these jobs, by id. */
    Map<String, JobRecord> records(Collection<String> ids);

    List<JobEvent> events(String id);

    /** The attempts that the job had before its current one, the oldest first. */
    List<ClosedAttempt> closedAttempts(String id);

    boolean isMember(String project, String userId);

    /** Items of the history, newest first. A run or a retried sweep is found by its own id, labels or notes. */
    List<HistoryEntry> search(Search search);

    /** The jobs that hold cores, or will. Jobs that are alike may come as one, with the sum of their cores. */
    List<Situation.OwnJob> load();

    /**
     * The unfinished jobs that may be stuck, oldest first. It leaves out those that only wait in the queue of one of these clusters.
     *
     * @param faults the codes of the reasons for waiting that are faults
     */
    List<Job> possiblyStuck(Set<String> clusters, Set<String> faults);

    /** When the oldest job was accepted that no scheduler has yet. */
    Optional<Instant> oldestUnsubmitted();

    /** The jobs of a user that no scheduler has yet. */
    List<Job> unsubmittedOf(String ownerId);

    Map<JobState, Long> countByState();

    /** Jobs that were given up, and are still to be sealed on their cluster. */
    List<Job> abandoned(ClusterLogin login);

    /** Jobs with a known ending and all their outputs, whose working directory is still there. */
    List<Job> expired(ClusterLogin login, Instant endedBefore, Instant now, int limit);

    /** A cluster's jobs that its scheduler has, and those being handed over that are to be cancelled or moved. */
    List<Job> tracked(ClusterLogin login);

    /** The newest jobs that the login's scheduler has. It leaves out runs of sweeps, and jobs that are to be cancelled. */
    List<Job> newestTracked(ClusterLogin login, int limit);

    /** The jobs that wait and that Berth may move by itself, the oldest first. Of a sweep it has only the last runs. */
    List<Job> movable(int jobs, int runsOfEachSweep);

    /** Jobs that have ended, and whose use is still to be asked for. */
    List<Job> unmeasured(ClusterLogin login, int limit);

    /** How many of a user's jobs are not done. */
    long unfinishedOf(String ownerId);

    /** The size of the files that the portal keeps of a user's jobs. */
    long bytesOf(String ownerId);

    /** Leases jobs that are due: some of each owner's, beginning with those who have the fewest, so that one's burst does not hold up another. A job whose lease has run out is due again. Other runs of its sweep come with a run to be submitted, beyond the limit. */
    List<Job> lease(ClusterLogin login, Work work, int limit, String holder, Instant now, Instant until);

    void extendLeases(Collection<String> holders, Instant until);

    /** Ends the leases whose holder starts with {@code prefix}. */
    void breakLeases(String prefix, Instant now);

    /** Applies a change to the job as it is now, with its row locked. */
    Job update(String id, Consumer<Job> change);

    /** Applies a change to each of these jobs, in one transaction. */
    List<Job> updateAll(Collection<String> ids, Consumer<Job> change);

    /** As {@link #update}, for a job or a sweep. */
    HistoryEntry updateEntry(String id, Consumer<HistoryEntry> change);

    /** As {@link #updateAll}, for jobs and sweeps. */
    List<HistoryEntry> updateEntries(Collection<String> ids, Consumer<HistoryEntry> change);

    /**
     * Closes a job's attempt and opens the next in one transaction. See {@link Job#startNextAttempt}.
     *
     * @return whether the job has moved or restarted
     */
    boolean startNextAttempt(String id, NextAttempt next, Instant now);
}
