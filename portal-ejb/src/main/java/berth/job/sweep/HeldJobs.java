package berth.job.sweep;

import berth.cluster.ClusterLogin;
import berth.job.HistoryEntry;
import berth.job.Job;
import berth.job.JobState;
import berth.job.JobStore;
import berth.job.Outcome;
import berth.job.files.JobFiles;
import berth.job.files.JobInputLinker;
import berth.job.files.RemoteTransfers;
import berth.text.Causes;
import berth.text.Log;
import berth.text.Message;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Releases the jobs that wait for other jobs or their files, and ends those whose wait has failed. */
record HeldJobs(JobStore store, SweepStore sweeps, JobFiles files, Clock clock) {
    private static final Log LOG = new Log(HeldJobs.class);

    /** @return the logins of the jobs that are no longer held */
    Set<ClusterLogin> review() {
        JobInputLinker linker = new JobInputLinker(store, sweeps, files);
        Set<ClusterLogin> released = new HashSet<>();
        for (Job job : sweeps.held()) {
            if (review(job, linker)) {
                released.add(job.login());
            }
        }
        return released;
    }

    /** @return whether the job is no longer held */
    private boolean review(Job job, JobInputLinker linker) {
        List<String> open = new ArrayList<>();
        for (String id : job.after()) {
            Optional<JobState> state = linker.resolve(id).map(HistoryEntry::state);
            if (state.filter(known -> !known.isDone()).isPresent()) {
                open.add(id);
            } else if (!state.equals(Optional.of(JobState.SUCCEEDED))) {
                end(job, JobState.CANCELLED, Message.of("reason.after-failed", id));
                return true;
            }
        }
        Message cause = Message.of("waiting.job", open);
        try {
            if (open.isEmpty()) {
                long bytes = linker.gather(
                        job.id(), job.ownerId(), store.record(job.id()).job(), job.cluster());
                // The runs of a sweep mostly link the same files, so only the first run counts them as storage.
                store.update(job.id(), current -> current.release(job.runNumber() > 1 ? 0 : bytes, clock.instant()));
                return true;
            }
        } catch (RemoteTransfers.Refused e) {
            end(job, JobState.FAILED, Message.of("reason.input-missing", Causes.of(e)));
            return true;
        } catch (IOException | UncheckedIOException e) {
            LOG.debug("Job {}: its inputs could not be gathered: {}", job.id(), Causes.of(e));
            cause = Message.of("waiting.files", Causes.of(e));
        }
        Optional<Message> waiting = Optional.of(cause);
        if (!job.waitingFor().map(Message::text).equals(waiting.map(Message::text))) {
            store.update(job.id(), current -> current.waitFor(waiting));
        }
        return false;
    }

    private void end(Job job, JobState ending, Message reason) {
        store.update(job.id(), current -> current.dependencyFailed(new Outcome(ending, reason), clock.instant()));
    }
}
