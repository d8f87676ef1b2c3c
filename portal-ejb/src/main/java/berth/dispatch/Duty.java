package berth.dispatch;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Something that only one portal node does at a time. If that node stops renewing it, another takes it over. */
@Entity
@SuppressWarnings("UnusedVariable") // Queries read and write the fields.
public class Duty {
    @Id
    private String name;

    private String holder;
    private Instant expiresAt;
    private @Nullable String detail;

    protected Duty() {}

    public String name() {
        return name;
    }

    public Instant expiresAt() {
        return expiresAt;
    }

    /** What its holder wants the other nodes to know. */
    public Optional<String> detail() {
        return Optional.ofNullable(detail);
    }
}
