package berth.application.submit;

import berth.description.reading.Template;
import berth.identity.UserId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The stored source text of a {@link Template}. */
@Entity
public class SavedTemplate {
    /**
     * Who sees a template. An offered one is seen by its owner and by the admins, who can then share it with everyone.
     */
    public enum Sharing {
        PRIVATE,
        OFFERED,
        SHARED;

        public static Sharing of(boolean shared, boolean offered) {
            return shared ? SHARED : offered ? OFFERED : PRIVATE;
        }
    }

    @Id
    private String id;

    private String ownerId;
    private boolean shared;
    private boolean offered;
    private String source;

    /** The project that its job names, whose members see it. */
    private @Nullable String project;

    protected SavedTemplate() {}

    public SavedTemplate(String id, String ownerId, boolean shared, String source) {
        this(id, ownerId, Sharing.of(shared, false), source);
    }

    public SavedTemplate(String id, String ownerId, Sharing sharing, String source) {
        this.id = id;
        this.ownerId = ownerId;
        this.shared = sharing == Sharing.SHARED;
        this.offered = sharing == Sharing.OFFERED;
        this.source = source;
    }

    public String id() {
        return id;
    }

    public String ownerId() {
        return ownerId;
    }

    boolean isOwnedBy(UserId user) {
        return ownerId.equals(user.value());
    }

    /** Returns whether the template comes with Berth, and so has no owner. */
    boolean isShipped() {
        return ownerId.isEmpty();
    }

    public boolean isShared() {
        return shared;
    }

    public boolean isOffered() {
        return offered;
    }

    public Optional<String> project() {
        return Optional.ofNullable(project);
    }

    void showTo(String newProject) {
        project = newProject;
    }

    public String source() {
        return source;
    }
}
