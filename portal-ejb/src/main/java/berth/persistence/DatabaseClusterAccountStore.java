package berth.persistence;

import berth.identity.ClusterAccount;
import berth.identity.ClusterAccountStore;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.Transactional;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

@ApplicationScoped
@InTurn
@Transactional
public class DatabaseClusterAccountStore implements ClusterAccountStore {
    @PersistenceContext
    EntityManager entities;

    @Override
    public Optional<ClusterAccount> find(String id) {
        return Optional.ofNullable(entities.find(ClusterAccount.class, id));
    }

    @Override
    public List<ClusterAccount> of(String userId) {
        return entities.createQuery("from ClusterAccount where userId = :owner", ClusterAccount.class)
                .setParameter("owner", userId)
                .getResultList();
    }

    @Override
    public void put(ClusterAccount account) {
        entities.merge(account);
    }

    @Override
    public void update(String id, Consumer<ClusterAccount> change) {
        Optional.ofNullable(entities.find(ClusterAccount.class, id, LockModeType.PESSIMISTIC_WRITE))
                .ifPresent(change);
    }

    @Override
    public void remove(String id) {
        update(id, entities::remove);
    }
}
