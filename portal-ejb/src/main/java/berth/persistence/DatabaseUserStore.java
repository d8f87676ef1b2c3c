package berth.persistence;

import berth.identity.ApiToken;
import berth.identity.User;
import berth.identity.UserStore;
import berth.text.Secrets;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.Transactional;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

@ApplicationScoped
@InTurn
@Transactional
public class DatabaseUserStore implements UserStore {
    @PersistenceContext
    EntityManager entities;

    @Override
    public Optional<User> named(String name) {
        return entities
                .createQuery("from User where name = :name", User.class)
                .setParameter("name", name)
                .getResultList()
                .stream()
                .findFirst();
    }

    @Override
    public Optional<User> withToken(String secret) {
        return entities
                .createQuery(
                        "select u from User u, ApiToken t where t.userId = u.id and t.digest = :digest", User.class)
                .setParameter("digest", Secrets.sha256(secret))
                .getResultList()
                .stream()
                .findFirst();
    }

    @Override
    public void save(User user) {
        entities.merge(user);
    }

    @Override
    public Map<String, String> names(Set<String> ids) {
        return entities
                .createQuery("from User where id in :ids", User.class)
                .setParameter("ids", ids)
                .getResultList()
                .stream()
                .collect(Collectors.toMap(User::id, User::name));
    }

    @Override
    public void replaceToken(String secret, User owner, List<String> names, Instant now) {
        entities.createQuery("delete from ApiToken where userId = :owner and (name in :names or digest = :digest)")
                .setParameter("owner", owner.id())
                .setParameter("names", names)
                .setParameter("digest", Secrets.sha256(secret))
                .executeUpdate();
        entities.persist(new ApiToken(secret, owner, names.get(0), now));
    }
}
