package berth.identity;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

public interface UserStore {
    Optional<User> find(String id);

    Optional<User> named(String name);

    Optional<User> vouchedFor(User.Authority authority, String subject);

    /** Unless the token has expired. */
    Optional<User> withToken(String secret, Instant now);

    /** By name. */
    List<User> all();

    void add(User user);

    /** Applies a change to the user as they are now. One who is then disabled has no tokens. */
    User update(String id, Consumer<User> change);

    /** By id. */
    Map<String, String> names(Set<String> ids);

    /** The newest first. */
    List<ApiToken> tokens(String userId);

    void addToken(ApiToken token);

    void removeToken(ApiToken token);

    /** Adds a token that never expires, and revokes the owner's others of that kind with any of these names. It gets the first. */
    void replaceToken(String secret, User owner, List<String> names, Instant now);
}
