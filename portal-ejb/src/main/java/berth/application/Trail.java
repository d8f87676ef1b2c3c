package berth.application;

import berth.identity.AuditEvent;
import berth.identity.AuditStore;
import berth.identity.Throttle;
import berth.identity.User;
import berth.identity.UserStore;
import berth.text.Causes;
import berth.text.Log;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;

/** Writes the audit log, to the database and to the server's log. */
@ApplicationScoped
public class Trail {
    private static final Log LOG = new Log("berth.audit");
    /** A page that follows a job reads it every few seconds. */
    private final Throttle looks = new Throttle(1, Duration.ofMinutes(10), Clock.systemUTC());

    @Inject
    AuditStore store;

    @Inject
    UserStore users;

    @Inject
    Client client;

    /** For what has been done. If the database fails now, the caller must still learn that it was, and the server's log has the entry. */
    public void done(String actorId, AuditEvent.Action action, String subject, String detail) {
        try {
            before(actorId, action, subject, detail);
        } catch (RuntimeException e) {
            LOG.warn("Not in the database: {} {} {} by user {}: {}", action, subject, detail, actorId, Causes.of(e));
        }
    }

    /** For what is about to be handed out, and must not be if this fails. */
    public void before(String actorId, AuditEvent.Action action, String subject, String detail) {
        write(actorId, client.address(), action, subject, detail);
    }

    /** Likewise, but the same look counts once in ten minutes. */
    public void looks(String actorId, AuditEvent.Action action, String subject, String detail) {
        String key = String.join("\n", actorId, client.address(), action.name(), subject, detail);
        if (looks.take(key).isEmpty()) {
            try {
                before(actorId, action, subject, detail);
            } catch (RuntimeException e) {
                looks.giveBack(key);
                throw e;
            }
        }
    }

    /** @param actorId empty text if nobody is known */
    public void write(String actorId, String address, AuditEvent.Action action, String subject, String detail) {
        String actor = users.find(actorId).map(User::name).orElse(actorId);
        store.add(new AuditEvent(Instant.now(), actor, address, action, subject, detail));
        LOG.info("{} by {} from {}: {} {}", action, actor, address, subject, detail);
    }
}
