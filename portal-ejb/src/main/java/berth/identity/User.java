package berth.identity;

import berth.text.Secrets;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "portal_user")
public class User {
    public static final String USER = "user";
    public static final String ADMIN = "admin";

    @Id
    private String id;

    private String name;
    private @Nullable String passwordHash;
    private boolean admin;
    private Instant createdAt;

    protected User() {}

    public User(String name, boolean admin, Instant now) {
        this.id = Secrets.random(16);
        this.name = name;
        this.admin = admin;
        this.createdAt = now;
    }

    /** What owns jobs. It stays the same if the name changes. */
    public String id() {
        return id;
    }

    public String name() {
        return name;
    }

    public Instant createdAt() {
        return createdAt;
    }

    public Set<String> roles() {
        return admin ? Set.of(USER, ADMIN) : Set.of(USER);
    }

    public Optional<String> passwordHash() {
        return Optional.ofNullable(passwordHash);
    }

    public void changePassword(String hash) {
        passwordHash = hash;
    }
}
