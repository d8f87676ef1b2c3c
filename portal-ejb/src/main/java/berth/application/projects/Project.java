package berth.application.projects;

import jakarta.persistence.CollectionTable;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import java.util.HashSet;
import java.util.Set;

/** A group of users who see each other's jobs. The user who made it chooses its members, and is always one of them. */
@Entity
public class Project {
    @Id
    private String name;

    private String ownerId;

    @ElementCollection(fetch = FetchType.EAGER)
    @CollectionTable(name = "project_member", joinColumns = @JoinColumn(name = "project"))
    @Column(name = "user_id")
    private Set<String> memberIds = new HashSet<>();

    protected Project() {}

    Project(String name, String ownerId) {
        this.name = name;
        this.ownerId = ownerId;
        memberIds.add(ownerId);
    }

    public String name() {
        return name;
    }

    String ownerId() {
        return ownerId;
    }

    Set<String> memberIds() {
        return memberIds;
    }
}
