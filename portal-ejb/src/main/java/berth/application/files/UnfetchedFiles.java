package berth.application.files;

import berth.application.Clusters;
import berth.application.JobAccess;
import berth.application.Permission;
import berth.application.Refusal;
import berth.application.jobs.JobControl;
import berth.identity.Caller;
import berth.identity.User;
import berth.job.HistoryEntry;
import berth.job.Job;
import berth.job.JobId;
import berth.job.JobStore;
import berth.job.Outputs;
import berth.job.files.JobFiles;
import berth.job.files.Unfetched;
import berth.job.sweep.Sweep;
import berth.job.sweep.SweepStore;
import berth.scheduler.Scheduler;
import berth.text.Causes;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Lists and fetches the files that a job left only in its working directory. */
@Stateless
@RolesAllowed(User.USER)
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class UnfetchedFiles {
    /** The page of a finished job must open even while its cluster hangs. */
    private static final Duration PAGE_TIMEOUT = Duration.ofSeconds(2);

    private static final int RUNS_SEARCHED = 100;

    private record Key(String jobId, long version) {}

    private static final Cache<Key, Future<Unfetched>> LISTINGS = Caffeine.newBuilder()
            .maximumSize(50)
            .expireAfterWrite(Duration.ofMinutes(2))
            .build();

    /**
     * @param job the job, or for a sweep the run that was asked about
     * @param files absent while the cluster has not answered
     */
    public record Listing(HistoryEntry job, Optional<Unfetched> files) {}

    @Inject
    Caller caller;

    @Inject
    JobAccess access;

    @Inject
    JobControl control;

    @Inject
    JobStore store;

    @Inject
    SweepStore sweeps;

    @Inject
    Clusters clusters;

    @Inject
    JobFiles files;

    @Inject
    ThreadFactory threads;

    public Unfetched list(JobId id) {
        HistoryEntry job = access.require(caller, id, Permission.READ);
        if (!access.allows(caller, job, Permission.CONTROL)) {
            throw new Refusal(Refusal.Kind.FORBIDDEN, "refusal.not-own");
        }
        try {
            return job instanceof Job single && mayHaveAny(single) ? find(single) : Unfetched.NONE;
        } catch (IOException e) {
            throw unreachable(job, e);
        }
    }

    /**
     * Does the same as {@link #list}, but reuses recent answers and waits only briefly. For a sweep it asks about the
     * first run that has a working directory, among the first hundred.
     */
    public Listing listForPage(JobId id) {
        HistoryEntry shown = access.require(caller, id, Permission.READ);
        Optional<Job> first = (shown instanceof Sweep sweep && shown.mayFetchUnfetched()
                        ? sweeps.runs(sweep, new SweepStore.Selection.All(), 0, RUNS_SEARCHED).stream()
                        : shown.asJob().stream())
                .filter(any -> access.allows(caller, shown, Permission.CONTROL))
                .filter(UnfetchedFiles::mayHaveAny)
                .findFirst();
        if (first.isEmpty()) {
            return new Listing(shown, Optional.of(Unfetched.NONE));
        }
        Job job = first.get();
        Future<Unfetched> listing = LISTINGS.get(new Key(job.id(), job.version()), any -> {
            FutureTask<Unfetched> task = new FutureTask<>(() -> find(job));
            threads.newThread(task).start();
            return task;
        });
        try {
            return new Listing(job, Optional.of(listing.get(PAGE_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)));
        } catch (TimeoutException e) {
            return new Listing(job, Optional.empty());
        } catch (ExecutionException e) {
            throw unreachable(job, e.getCause() instanceof Exception cause ? cause : e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw unreachable(job, e);
        }
    }

    private static boolean mayHaveAny(Job job) {
        return job.state().isDone()
                && job.outputs() != Outputs.PENDING
                && job.hasFilesOnCluster()
                && job.startedAt().isPresent();
    }

    private Unfetched find(Job job) throws IOException {
        Optional<Scheduler> scheduler = clusters.scheduler(job.login());
        return scheduler.isEmpty() ? Unfetched.NONE : Unfetched.find(job, scheduler.get(), store, files);
    }

    private static Refusal unreachable(HistoryEntry job, Exception cause) {
        return new Refusal(Refusal.Kind.UNAVAILABLE, "refusal.files-unreachable", job.cluster(), Causes.of(cause));
    }

    /** Fetches those files, for a sweep from each run. It never runs a job, and repeating it is harmless. */
    public HistoryEntry fetch(JobId id) {
        return control.fetchUnfetched(caller, id);
    }
}
