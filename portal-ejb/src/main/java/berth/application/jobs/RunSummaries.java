package berth.application.jobs;

import berth.job.HistoryEntry;
import berth.job.sweep.SweepStore;
import com.github.benmanes.caffeine.cache.AsyncCache;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;

/** Sums up the runs of large sweeps in the background, so that their pages open as fast as those of small ones. */
@Singleton
class RunSummaries {
    private static final int MAX_RUNS_READ_AT_ONCE = 300;
    private static final Duration LIFETIME = Duration.ofSeconds(15);

    private final AsyncCache<String, RunSummary> fresh =
            Caffeine.newBuilder().expireAfterWrite(LIFETIME).buildAsync();

    /** A page shows the last summary while the next is being made. */
    private final Cache<String, RunSummary> last = Caffeine.newBuilder()
            .maximumSize(1000)
            .expireAfterWrite(LIFETIME.multipliedBy(4))
            .build();

    private final SweepStore sweeps;
    private final ThreadFactory threads;

    @Inject
    RunSummaries(SweepStore sweeps, ThreadFactory threads) {
        this.sweeps = sweeps;
        this.threads = threads;
    }

    RunSummary of(HistoryEntry job) {
        return RunSummary.of(sweeps.jobsOf(job));
    }

    /** Returns nothing while the first summary of a large sweep is being made. */
    Optional<RunSummary> withoutWaiting(HistoryEntry job) {
        if (job.asSweep().filter(sweep -> sweep.runs() > MAX_RUNS_READ_AT_ONCE).isEmpty()) {
            return Optional.of(of(job));
        }
        // The page stops polling once the sweep is done, so a summary from before that must not be shown then.
        String key = job.id() + job.outputs();
        CompletableFuture<RunSummary> summary = fresh.get(
                key,
                (same, unused) -> CompletableFuture.supplyAsync(
                        () -> of(job), task -> threads.newThread(task).start()));
        if (summary.isDone() && !summary.isCompletedExceptionally()) {
            last.put(key, summary.join());
        }
        return Optional.ofNullable(last.getIfPresent(key));
    }
}
