package berth.application.submit;

import berth.application.Refusal;
import berth.application.files.Upload;
import berth.identity.UserId;
import berth.job.JobStore;
import berth.settings.CurrentSettings;
import berth.settings.Limits;
import berth.text.DataSize;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Enforces each user's limits on active jobs and on storage. */
@Singleton
public class Quotas {
    /** With fewer active jobs than this, counting is cheap enough to do for each submission. */
    private static final int MIN_JOBS_TO_ESTIMATE = 20;

    public record Usage(long activeJobs, DataSize storage) {}

    /** A user's usage when it was last counted, plus all that they have asked for since. */
    private record Estimate(long jobs, long bytes, Instant countedAt) {}

    private final Map<UserId, Estimate> estimates = new ConcurrentHashMap<>();

    /** The bytes in each user's uploads on this node, which belong to no job yet. */
    private final Map<UserId, AtomicLong> uploading = new ConcurrentHashMap<>();

    private final JobStore store;
    private final CurrentSettings settings;
    private final Clock clock;

    @Inject
    Quotas(JobStore store, CurrentSettings settings, Clock clock) {
        this.store = store;
        this.settings = settings;
        this.clock = clock;
    }

    public Usage usage(UserId user) {
        return new Usage(store.unfinishedOf(user.value()), new DataSize(store.bytesOf(user.value())));
    }

    /** @throws Refusal if this many more jobs, with files of this size, would exceed a limit */
    void check(UserId user, int jobs, DataSize size) {
        Limits limits = settings.get().limits();
        Instant now = clock.instant();
        Estimate estimate = estimates.computeIfPresent(
                user,
                (same, last) ->
                        new Estimate(last.jobs() + Math.max(1, jobs), last.bytes() + size.bytes(), last.countedAt()));
        // Counting reads all the user's active jobs. In a burst that is far from the limits, once a second is enough.
        if (estimate != null
                && estimate.countedAt().plusSeconds(1).isAfter(now)
                && estimate.jobs() > MIN_JOBS_TO_ESTIMATE
                && estimate.jobs() < limits.activeJobs() / 2
                && estimate.bytes() < limits.storage().bytes() / 2) {
            return;
        }
        Usage usage = usage(user);
        long bytes = usage.storage().bytes() + size.bytes();
        estimates.put(user, new Estimate(usage.activeJobs() + Math.max(1, jobs), bytes, clock.instant()));
        if (jobs > 1 && usage.activeJobs() + jobs > limits.activeJobs()) {
            throw new Refusal(
                    Refusal.Kind.TOO_MANY, "refusal.active-runs", jobs, usage.activeJobs(), limits.activeJobs());
        } else if (usage.activeJobs() >= limits.activeJobs()) {
            throw new Refusal(Refusal.Kind.TOO_MANY, "refusal.active-jobs", limits.activeJobs());
        } else if (bytes > limits.storage().bytes()) {
            throw storageFull(limits);
        }
    }

    private static Refusal storageFull(Limits limits) {
        return new Refusal(Refusal.Kind.TOO_LARGE, "refusal.storage-full", limits.storage());
    }

    /**
     * Returns the storage account for one upload. It asks the database at the first byte, and again before it refuses.
     */
    public Upload.Space spaceOf(UserId user) {
        AtomicLong pending = uploading.computeIfAbsent(user, any -> new AtomicLong());
        AtomicLong free = new AtomicLong();
        return bytes -> {
            long total = pending.addAndGet(bytes);
            if (bytes > 0 && total > free.get()) {
                Limits limits = settings.get().limits();
                free.set(limits.storage().bytes() - store.bytesOf(user.value()));
                if (total > free.get()) {
                    throw storageFull(limits);
                }
            }
        };
    }
}
