package berth.application;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

/** A user's {@link Template}, as they wrote it. */
@Entity
public class SavedTemplate {
    @Id
    private String id;

    private String ownerId;
    private boolean shared;
    private String source;

    protected SavedTemplate() {}

    public SavedTemplate(String id, String ownerId, boolean shared, String source) {
        this.id = id;
        this.ownerId = ownerId;
        this.shared = shared;
        this.source = source;
    }

    public String id() {
        return id;
    }

    /** Empty text for one that comes with Berth. */
    public String ownerId() {
        return ownerId;
    }

    public boolean isShared() {
        return shared;
    }

    public String source() {
        return source;
    }
}
