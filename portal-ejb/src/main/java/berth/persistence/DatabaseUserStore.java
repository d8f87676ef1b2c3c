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
import java.util.Optional;

@ApplicationScoped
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
    public void replaceToken(String secret, User owner, String name, Instant now) {
        entities.createQuery("delete from ApiToken where userId = :owner and name = :name")
                .setParameter("owner", owner.id())
                .setParameter("name", name)
                .executeUpdate();
        entities.persist(new ApiToken(secret, owner, name, now));
    }
}
