package berth.application.submit;

import berth.application.Refusal;
import berth.identity.UserId;
import berth.job.HistoryEntry;
import berth.job.JobStore;
import berth.text.InvalidInput;
import berth.text.Secrets;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** Runs each user's submissions one at a time, and answers a repeated idempotency key with the job that it made. */
@Singleton
class IdempotentRequests {
    private static final int MAX_KEY_LENGTH = 200;

    /** A user's lock also guards the quota: each check sees the user's previous job. */
    private final Map<UserId, Object> userLocks = new ConcurrentHashMap<>();

    private final JobStore store;

    @Inject
    IdempotentRequests(JobStore store) {
        this.store = store;
    }

    /**
     * @param content what must be the same when the key is repeated
     * @param accept is called only if the key is new
     */
    HistoryEntry once(
            UserId user, Optional<String> key, String content, Function<HistoryEntry.Request, HistoryEntry> accept) {
        return once(request(user, key, content), accept);
    }

    static HistoryEntry.Request request(UserId user, Optional<String> key, String content) {
        if (key.filter(text -> text.isBlank() || text.length() > MAX_KEY_LENGTH).isPresent()) {
            throw InvalidInput.of("Idempotency-Key", "value.too-long", MAX_KEY_LENGTH);
        }
        return new HistoryEntry.Request(user.value(), key, Secrets.sha256(content));
    }

    HistoryEntry once(HistoryEntry.Request request, Function<HistoryEntry.Request, HistoryEntry> accept) {
        return once(List.of(request), () -> List.of(accept.apply(request))).get(0);
    }

    /**
     * @param requests all of one user
     * @param accept stores the jobs of the first of these requests in one transaction
     */
    List<HistoryEntry> once(List<HistoryEntry.Request> requests, Supplier<List<HistoryEntry>> accept) {
        synchronized (userLocks.computeIfAbsent(new UserId(requests.get(0).ownerId()), any -> new Object())) {
            List<HistoryEntry> earlier = earlierResults(requests);
            try {
                return earlier.isEmpty() ? accept.get() : earlier;
            } catch (RuntimeException e) {
                // The same request may have reached another node, and been stored there first.
                return Optional.of(earlierResults(requests))
                        .filter(found -> !found.isEmpty())
                        .orElseThrow(() -> e);
            }
        }
    }

    private List<HistoryEntry> earlierResults(List<HistoryEntry.Request> requests) {
        return requests.stream()
                .map(this::earlierResult)
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow)
                .toList();
    }

    private Optional<HistoryEntry> earlierResult(HistoryEntry.Request request) {
        Optional<HistoryEntry> earlier =
                request.idempotencyKey().flatMap(key -> store.findByKey(request.ownerId(), key));
        if (earlier.filter(HistoryEntry::isDeleted).isPresent()) {
            throw new Refusal(Refusal.Kind.CONFLICT, "refusal.key-of-deleted");
        } else if (earlier.isPresent() && !earlier.get().requestDigest().equals(request.digest())) {
            throw new Refusal(
                    Refusal.Kind.CONFLICT, "refusal.key-reused", earlier.get().id());
        }
        return earlier;
    }
}
