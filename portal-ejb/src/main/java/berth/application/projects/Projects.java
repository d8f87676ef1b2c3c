package berth.application.projects;

import berth.application.AuditRecorder;
import berth.application.JobAccess;
import berth.application.Permission;
import berth.application.Refusal;
import berth.audit.AuditEvent;
import berth.description.reading.StudyReader;
import berth.identity.Caller;
import berth.identity.User;
import berth.identity.UserStore;
import berth.job.HistoryEntry;
import berth.job.JobId;
import berth.text.InvalidInput;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Lets users make projects, choose their members, and put their own jobs into them. */
@Stateless
@RolesAllowed(User.USER)
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class Projects {
    private static final int MAX_OWNED = 100;

    /**
     * A project as one of its members sees it, with users by their names.
     *
     * @param own whether the caller chooses its members
     */
    public record View(String name, String owner, boolean own, List<String> members) {}

    @Inject
    Caller caller;

    @Inject
    ProjectStore store;

    @Inject
    UserStore users;

    @Inject
    JobAccess access;

    @Inject
    AuditRecorder audit;

    public List<View> all() {
        return store.of(callerId()).stream().map(this::view).toList();
    }

    public View create(String typedName) {
        String name = InvalidInput.naming("name", () -> StudyReader.projectName(typedName));
        if (store.of(callerId()).stream().filter(this::isOwn).count() >= MAX_OWNED) {
            throw new Refusal(Refusal.Kind.TOO_MANY, "project.too-many", MAX_OWNED);
        }
        if (store.find(name).isPresent()) {
            throw new Refusal(Refusal.Kind.CONFLICT, "project.taken", name);
        }
        Project project = new Project(name, callerId());
        try {
            audit.runAudited(() -> {
                store.add(project);
                audit.recordChange(AuditEvent.Action.PROJECT_CHANGE, name, "made");
            });
        } catch (RuntimeException e) {
            // The primary key decides between two users who take one name at once.
            throw store.find(name).isPresent() ? new Refusal(Refusal.Kind.CONFLICT, "project.taken", name) : e;
        }
        return view(project);
    }

    public View addMember(String name, String userName) {
        Project project = owned(name);
        User user = named(userName);
        if (!project.memberIds().contains(user.id())) {
            change(project, members -> members.add(user.id()), "added " + user.name());
        }
        return view(joined(name));
    }

    /** The owner removes any other member, and a member may leave. */
    public void removeMember(String name, String userName) {
        Project project = joined(name);
        User user = named(userName);
        if (!isOwn(project) && !user.id().equals(callerId())) {
            throw new Refusal(Refusal.Kind.FORBIDDEN, "project.not-own");
        } else if (user.id().equals(project.ownerId())) {
            throw new Refusal(Refusal.Kind.CONFLICT, "project.owner-stays");
        } else if (project.memberIds().contains(user.id())) {
            change(project, members -> members.remove(user.id()), "removed " + user.name());
        }
    }

    /** Deletes the project. Its jobs and templates stay with their owners. */
    public void delete(String name) {
        Project project = owned(name);
        audit.runAudited(() -> {
            store.remove(project.name());
            audit.recordChange(AuditEvent.Action.PROJECT_CHANGE, project.name(), "deleted");
        });
    }

    /** Puts the caller's job into a project, or with empty text into none. A run takes its whole sweep with it. */
    public void share(JobId id, String typedName) {
        HistoryEntry job = access.require(caller, id, Permission.EDIT);
        Optional<String> project = Optional.of(typedName)
                .filter(typed -> !typed.isBlank())
                .map(typed -> InvalidInput.naming("project", () -> StudyReader.projectName(typed)));
        if (project.equals(job.project())) {
            return;
        }
        project.filter(name -> !access.isMember(caller, name)).ifPresent(name -> {
            throw InvalidInput.of("project", "project.not-member", name);
        });
        audit.runAudited(() -> {
            store.assign(job, project);
            audit.recordChange(
                    AuditEvent.Action.JOB_SHARE,
                    job.id(),
                    project.map(name -> "with " + name).orElse("with nobody"));
        });
    }

    /** Returns the names of the owners of these jobs, by their ids. */
    public Map<String, String> ownerNames(List<HistoryEntry> jobs) {
        return users.names(jobs.stream().map(HistoryEntry::ownerId).collect(Collectors.toSet()));
    }

    private void change(Project project, Consumer<Set<String>> change, String detail) {
        audit.runAudited(() -> {
            store.update(project.name(), current -> change.accept(current.memberIds()));
            audit.recordChange(AuditEvent.Action.PROJECT_CHANGE, project.name(), detail);
        });
    }

    private User named(String userName) {
        return users.named(userName.strip())
                .or(() -> users.named(userName.strip().toLowerCase(Locale.ROOT)))
                .orElseThrow(() -> new Refusal(Refusal.Kind.NOT_FOUND, "project.no-user", userName));
    }

    /** To anyone but its members a project does not exist. */
    private Project joined(String name) {
        return store.of(callerId()).stream()
                .filter(project -> project.name().equalsIgnoreCase(name.strip()))
                .findFirst()
                .orElseThrow(() -> new Refusal(Refusal.Kind.NOT_FOUND, "project.not-member", name));
    }

    private Project owned(String name) {
        return Optional.of(joined(name))
                .filter(this::isOwn)
                .orElseThrow(() -> new Refusal(Refusal.Kind.FORBIDDEN, "project.not-own"));
    }

    private boolean isOwn(Project project) {
        return project.ownerId().equals(callerId());
    }

    private View view(Project project) {
        Map<String, String> names = users.names(Set.copyOf(project.memberIds()));
        return new View(
                project.name(),
                names.getOrDefault(project.ownerId(), ""),
                isOwn(project),
                names.values().stream().sorted().toList());
    }

    private String callerId() {
        return caller.id().value();
    }
}
