package berth.persistence;

import berth.application.submit.SavedTemplate;
import berth.application.submit.TemplateStore;
import berth.persistence.schema.ReadsOnly;
import berth.persistence.schema.UsesDatabase;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.Transactional;
import java.util.List;

@ApplicationScoped
@UsesDatabase
@Transactional
public class DatabaseTemplateStore implements TemplateStore {
    @PersistenceContext
    EntityManager entities;

    @Override
    @ReadsOnly
    public List<SavedTemplate> visibleTo(String userId) {
        return entities.createQuery(
                        "from SavedTemplate where shared = true or ownerId = :user or project in (select p.name from Project p where :user member of p.memberIds)",
                        SavedTemplate.class)
                .setParameter("user", userId)
                .getResultList();
    }

    @Override
    @ReadsOnly
    public List<SavedTemplate> offeredByOthers(String userId) {
        return entities.createQuery("from SavedTemplate where offered = true and ownerId <> :user", SavedTemplate.class)
                .setParameter("user", userId)
                .getResultList();
    }

    @Override
    public void put(SavedTemplate template) {
        entities.merge(template);
    }

    @Override
    public void remove(String id) {
        entities.createQuery("delete from SavedTemplate where id = :id")
                .setParameter("id", id)
                .executeUpdate();
    }
}
