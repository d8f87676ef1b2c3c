package berth.identity;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Events are added, and never changed. */
public interface AuditStore {
    /**
     * @param words each must be somewhere in the event
     * @param before an {@link AuditEvent#position}; only older events are found
     */
    record Search(
            List<String> words,
            Optional<String> action,
            Optional<Instant> since,
            Optional<Instant> until,
            Optional<Long> before) {
        public Search olderThan(AuditEvent event) {
            return new Search(words, action, since, until, Optional.of(event.position()));
        }
    }

    void add(AuditEvent event);

    /** The newest first. */
    List<AuditEvent> search(Search search, int limit);
}
