package berth.identity;

import berth.text.Secrets;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A bearer token, of which only the digest is stored. It is random and long, so a fast digest is enough. */
@Entity
@SuppressWarnings("UnusedVariable") // Queries read the fields.
public class ApiToken {
    @Id
    private String digest;

    private String userId;
    private String name;
    private Instant createdAt;
    private @Nullable Instant expiresAt;

    protected ApiToken() {}

    public ApiToken(String secret, User owner, String name, Instant now, Optional<Instant> expiresAt) {
        this.digest = Secrets.sha256(secret);
        this.userId = owner.id();
        this.name = name;
        this.createdAt = now;
        this.expiresAt = expiresAt.orElse(null);
    }

    public static String newSecret() {
        return "berth_" + Secrets.random(40);
    }

    public String id() {
        return digest.substring(0, 16);
    }

    public String name() {
        return name;
    }

    public Instant createdAt() {
        return createdAt;
    }

    public Optional<Instant> expiresAt() {
        return Optional.ofNullable(expiresAt);
    }

    public boolean isExpired() {
        return expiresAt().filter(Instant.now()::isAfter).isPresent();
    }
}
