package berth.persistence;

import berth.identity.AuditEvent;
import berth.identity.AuditStore;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.Transactional;
import java.util.List;

@ApplicationScoped
@InTurn
@Transactional
public class DatabaseAuditStore implements AuditStore {
    @PersistenceContext
    EntityManager entities;

    @Override
    public void add(AuditEvent event) {
        entities.persist(event);
    }

    @Override
    public List<AuditEvent> search(Search search, int limit) {
        Conditions conditions = new Conditions();
        search.words()
                .forEach(word -> conditions.contains(
                        "lower(concat(actor, ' ', address, ' ', action, ' ', subject, ' ', detail))", word));
        search.action().ifPresent(action -> conditions.add("action = ?", action));
        search.since().ifPresent(time -> conditions.add("happenedAt >= ?", time));
        search.until().ifPresent(time -> conditions.add("happenedAt < ?", time));
        search.before().ifPresent(position -> conditions.add("seq < ?", position));
        return conditions.newest(entities, AuditEvent.class, limit);
    }
}
