package berth.identity;

import java.time.Instant;
import java.util.Optional;

public interface UserStore {
    Optional<User> named(String name);

    Optional<User> withToken(String secret);

    void save(User user);

    /** Adds the token, and revokes any other of that name and owner. */
    void replaceToken(String secret, User owner, String name, Instant now);
}
