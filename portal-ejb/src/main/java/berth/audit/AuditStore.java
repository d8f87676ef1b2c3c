package berth.audit;

import berth.text.Cursor;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Stores the audit log. Events are never changed or removed. */
public interface AuditStore {
    /**
     * @param words each must be somewhere in the event
     * @param user the exact name of the user whom the events are by or about
     */
    record Search(
            List<String> words,
            Optional<String> user,
            Optional<String> action,
            Optional<Instant> since,
            Optional<Instant> until,
            Cursor cursor) {
        public Search from(Cursor start) {
            return new Search(words, user, action, since, until, start);
        }
    }

    void add(AuditEvent event);

    /** Returns the matching events, in the order of the search's cursor. */
    List<AuditEvent> search(Search search, int limit);
}
