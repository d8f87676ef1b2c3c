package berth.identity;

import berth.text.Secrets;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.time.Instant;

/** A bearer token, of which only the digest is stored. It is random and long, so a fast digest is enough. */
@Entity
@SuppressWarnings("UnusedVariable") // Queries read the fields.
public class ApiToken {
    @Id
    private String digest;

    private String userId;
    private String name;
    private Instant createdAt;

    protected ApiToken() {}

    public ApiToken(String secret, User owner, String name, Instant now) {
        this.digest = Secrets.sha256(secret);
        this.userId = owner.id();
        this.name = name;
        this.createdAt = now;
    }
}
