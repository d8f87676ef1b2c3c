package berth.application;

import berth.dispatch.JobStore;
import berth.settings.Limits;
import berth.settings.Settings;
import berth.text.DataSize;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Holds each user to their share of the portal. */
@ApplicationScoped
public class Quotas {
    private static final int BURST = 20;

    public record Usage(long activeJobs, DataSize storage) {}

    /** What a user had when it was last counted, and all that they have asked for since. */
    private record Estimate(long jobs, long bytes, Instant countedAt) {}

    private final Map<String, Estimate> estimates = new ConcurrentHashMap<>();

    /** By user, the bytes on this node that belong to no job yet. */
    private final Map<String, AtomicLong> uploading = new ConcurrentHashMap<>();

    @Inject
    JobStore store;

    @Inject
    Settings settings;

    public Usage usage(String userId) {
        return new Usage(store.unfinishedOf(userId), new DataSize(store.bytesOf(userId)));
    }

    /** Refuses so many more jobs with files of this size, if they would pass a limit. */
    public void check(String userId, int jobs, DataSize size) {
        Limits limits = settings.limits();
        Estimate estimate = estimates.computeIfPresent(
                userId,
                (same, last) ->
                        new Estimate(last.jobs() + Math.max(1, jobs), last.bytes() + size.bytes(), last.countedAt()));
        // Counting reads the user's whole history. In a burst that is far from the limits, once a second is enough.
        if (estimate != null
                && estimate.countedAt().plusSeconds(1).isAfter(Instant.now())
                && estimate.jobs() > BURST
                && estimate.jobs() < limits.activeJobs() / 2
                && estimate.bytes() < limits.storage().bytes() / 2) {
            return;
        }
        Usage usage = usage(userId);
        estimates.put(
                userId,
                new Estimate(
                        usage.activeJobs() + Math.max(1, jobs), usage.storage().bytes() + size.bytes(), Instant.now()));
        if (jobs > 1 && usage.activeJobs() + jobs > limits.activeJobs()) {
            throw new Refusal(
                    Refusal.Kind.TOO_MANY, "refusal.active-runs", jobs, usage.activeJobs(), limits.activeJobs());
        } else if (usage.activeJobs() >= limits.activeJobs()) {
            throw new Refusal(Refusal.Kind.TOO_MANY, "refusal.active-jobs", limits.activeJobs());
        } else if (usage.storage().bytes() + size.bytes() > limits.storage().bytes()) {
            throw full();
        }
    }

    private Refusal full() {
        return new Refusal(
                Refusal.Kind.TOO_LARGE,
                "refusal.storage-full",
                settings.limits().storage());
    }

    /** For one upload. What the user's jobs hold is looked up at first, and again before a refusal. */
    public Upload.Space spaceOf(String userId) {
        AtomicLong pending = uploading.computeIfAbsent(userId, any -> new AtomicLong());
        AtomicLong room = new AtomicLong();
        return bytes -> {
            long total = pending.addAndGet(bytes);
            if (bytes > 0 && total > room.get()) {
                room.set(settings.limits().storage().bytes() - store.bytesOf(userId));
                if (total > room.get()) {
                    throw full();
                }
            }
        };
    }
}
