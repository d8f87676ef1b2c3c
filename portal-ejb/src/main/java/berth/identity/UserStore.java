package berth.identity;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

public interface UserStore {
    Optional<User> named(String name);

    Optional<User> withToken(String secret);

    void save(User user);

    /** By id. */
    Map<String, String> names(Set<String> ids);

    /** Adds the token, and revokes the owner's others with any of these names. It gets the first. */
    void replaceToken(String secret, User owner, List<String> names, Instant now);
}
