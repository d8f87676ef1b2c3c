package berth.persistence;

import berth.application.projects.Project;
import berth.application.projects.ProjectStore;
import berth.job.HistoryEntry;
import berth.persistence.schema.ReadsOnly;
import berth.persistence.schema.UsesDatabase;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.Transactional;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

@ApplicationScoped
@UsesDatabase
@Transactional
public class DatabaseProjectStore implements ProjectStore {
    @PersistenceContext
    EntityManager entities;

    @Override
    @ReadsOnly
    public Optional<Project> find(String name) {
        return Optional.ofNullable(entities.find(Project.class, name));
    }

    @Override
    @ReadsOnly
    public List<Project> of(String userId) {
        return entities.createQuery("from Project p where :user member of p.memberIds order by p.name", Project.class)
                .setParameter("user", userId)
                .getResultList();
    }

    @Override
    public void add(Project project) {
        entities.persist(project);
    }

    @Override
    public void update(String name, Consumer<Project> change) {
        locked(name).forEach(change);
    }

    @Override
    public void remove(String name) {
        locked(name).forEach(entities::remove);
        Stream.of("versioned HistoryEntry", "SavedTemplate")
                .forEach(table -> entities.createQuery("update " + table + " set project = null where project = :name")
                        .setParameter("name", name)
                        .executeUpdate());
    }

    private List<Project> locked(String name) {
        return entities.createQuery("from Project where name = :name", Project.class)
                .setParameter("name", name)
                .setLockMode(LockModeType.PESSIMISTIC_WRITE)
                .getResultList();
    }

    @Override
    public void assign(HistoryEntry entry, Optional<String> project) {
        assign(entities, entry, project);
    }

    static void assign(EntityManager entities, HistoryEntry entry, Optional<String> project) {
        entities.createQuery(
                        "update versioned HistoryEntry set project = :project where deleted = false and coalesce(project, '') <> :name and "
                                + (entry.belongsToSweep() ? "firstSweep" : "publicId") + " = :id")
                .setParameter("project", project.orElse(null))
                .setParameter("name", project.orElse(""))
                .setParameter("id", entry.belongsToSweep() ? entry.firstSweep() : entry.id())
                .executeUpdate();
    }
}
