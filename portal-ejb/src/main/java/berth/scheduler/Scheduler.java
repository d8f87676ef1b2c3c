package berth.scheduler;

import berth.cluster.CallCounter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One cluster's batch system, as one login uses it. Every method may be repeated after a crash or a lost reply. An
 * {@link IOException} means that the outcome is not known, never that the job failed.
 */
public interface Scheduler extends JobDirectories, AutoCloseable {
    /** The account that jobs run as. */
    String account();

    /** The directory on the cluster under which new jobs are put. The cluster is asked only if that is not known yet. */
    String area() throws IOException;

    String script(Launch launch);

    /** Whether a restartable job that has started may go back to the queue. */
    boolean requeues();

    /** Throws if the scheduler does not answer. */
    void ping() throws IOException;

    /** Stages and submits these jobs. The result has one admission for each token. */
    Map<String, SubmitResult> submit(List<Submission> submissions) throws IOException;

    /**
     * The result of one round of tracking.
     *
     * @param trouble why the scheduler itself could not be asked, if it could not
     */
    record Round(Map<String, Observation> byToken, Optional<String> trouble) {}

    /** Returns what is known of these jobs. A job of which there is no news has no observation. */
    Round observe(List<RemoteJob> jobs) throws IOException;

    /**
     * Does as {@link #observe}, but only from what the jobs' scripts record and from accounting. It never takes a
     * listing or waits for one, and may run beside the other methods. The default is for a scheduler that needs one.
     */
    default Map<String, Observation> observeWithoutListing(List<RemoteJob> jobs) throws IOException {
        return Map.of();
    }

    /** Takes the job's claim, so that its program cannot start any more. Returns false if it has already started. */
    boolean seal(RemoteJob job) throws IOException;

    /** Seals those of these jobs that have not started, and returns them. The others go on unharmed, with all their legs. */
    default List<RemoteJob> sealUnstarted(List<RemoteJob> jobs) throws IOException {
        List<RemoteJob> sealed = new ArrayList<>();
        for (RemoteJob job : jobs) {
            if (seal(job)) {
                sealed.add(job);
            }
        }
        return sealed;
    }

    /** Seals these jobs, and stops every copy of them. */
    void cancel(List<RemoteJob> jobs) throws IOException;

    /** Returns by token what these jobs used. They must have ended. */
    Map<String, ResourceUsage> consumption(List<RemoteJob> jobs) throws IOException;

    CallCounter calls();

    @Override
    void close();
}
