package berth.application;

import berth.catalogue.DirectoryTree;
import berth.catalogue.Finding;
import berth.identity.AuditEvent;
import berth.identity.User;
import berth.text.Fields;
import berth.text.InvalidInput;
import jakarta.annotation.Resource;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.SessionContext;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** The admin's view of what is published, and hold on it. */
@Stateless
@RolesAllowed(User.ADMIN)
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class Oversight {
    public static final int LONGEST_MESSAGE = 500;

    private static final Duration PATIENCE = Duration.ofSeconds(15);

    @Inject
    Site site;

    @Inject
    PauseStore pauses;

    @Inject
    Trail trail;

    @Resource
    SessionContext caller;

    public List<Site.SourceHealth> sources() {
        return site.sources();
    }

    /** @return whether the reading has ended; a slow one goes on in the background */
    public boolean refresh(String source) {
        done(AuditEvent.Action.SOURCE_REFRESH, known(source), "");
        return site.refresh(source, PATIENCE);
    }

    /** The worst first. */
    public List<Finding> findings() {
        return site.findings();
    }

    public DirectoryTree directory(String source) {
        return new DirectoryTree(site.entries(known(source)));
    }

    public Map<String, Pause> pauses() {
        return pauses.all();
    }

    /** Jobs that were accepted before go on. */
    public void pause(String queueId, String message) {
        if (site.catalogue().stream()
                .flatMap(all -> all.named(queueId).stream())
                .noneMatch(queue -> queue.id().equals(queueId))) {
            throw new Refusal(Refusal.Kind.NOT_FOUND, "refusal.no-queue", queueId);
        }
        if (InvalidInput.naming("message", () -> Fields.oneLine(message)).length() > LONGEST_MESSAGE) {
            throw InvalidInput.of("message", "value.too-long", LONGEST_MESSAGE);
        }
        pauses.put(new Pause(queueId, message.strip(), Instant.now()));
        done(AuditEvent.Action.QUEUE_PAUSE, queueId, message.strip());
    }

    public void resume(String queueId) {
        if (pauses.all().containsKey(queueId)) {
            pauses.remove(queueId);
            done(AuditEvent.Action.QUEUE_RESUME, queueId, "");
        }
    }

    private String known(String source) {
        if (site.sources().stream().noneMatch(each -> each.name().equals(source))) {
            throw new Refusal(Refusal.Kind.NOT_FOUND, "refusal.no-source", source);
        }
        return source;
    }

    private void done(AuditEvent.Action action, String subject, String detail) {
        trail.done(caller.getCallerPrincipal().getName(), action, subject, detail);
    }
}
