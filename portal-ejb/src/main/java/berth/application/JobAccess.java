package berth.application;

import berth.audit.AuditEvent;
import berth.identity.Caller;
import berth.identity.User;
import berth.identity.UserId;
import berth.identity.UserStore;
import berth.job.HistoryEntry;
import berth.job.JobId;
import berth.job.JobState;
import berth.job.JobStore;
import berth.text.Cursor;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * Decides who may do what with a job. It is the only class that compares a job's owner with the caller.
 *
 * <p>The owner may do everything. The members of a job's project may read and reuse it. An admin may also read and control other users' jobs, and that is written to the
 * audit log. To anyone else the job does not exist, so that its id reveals nothing.
 */
@Singleton
public class JobAccess {
    /** The condition that every list and search of jobs is limited by. */
    public static final class Scope {
        private final Optional<UserId> owner;

        private final Optional<String> project;

        private Scope(Optional<UserId> owner, Optional<String> project) {
            this.owner = owner;
            this.project = project;
        }

        private Scope(Optional<UserId> owner) {
            this(owner, Optional.empty());
        }

        public JobStore.Search search(
                Set<JobState> states, Optional<String> text, Optional<String> label, Cursor cursor, int limit) {
            return new JobStore.Search(owner.map(UserId::value), project, states, text, label, cursor, limit);
        }
    }

    private final JobStore store;
    private final UserStore users;
    private final AuditRecorder audit;

    @Inject
    JobAccess(JobStore store, UserStore users, AuditRecorder audit) {
        this.store = store;
        this.users = users;
        this.audit = audit;
    }

    /**
     * Returns a job or a sweep, and records it in the audit log if an admin reads another user's.
     *
     * @throws Refusal {@code NOT_FOUND} if the caller may not read the job, and {@code FORBIDDEN} if they may read it
     *     but lack this permission
     */
    public HistoryEntry require(Caller who, JobId id, Permission what) {
        HistoryEntry job = readable(who, id);
        if (!allows(who, job, what)) {
            throw new Refusal(Refusal.Kind.FORBIDDEN, "refusal.not-own");
        }
        if (what == Permission.READ && !isShared(who, job)) {
            audit.recordRepeatedRead(AuditEvent.Action.JOB_VIEW, job.id(), ownerDetail(job));
        }
        return job;
    }

    /** Does the same as {@link #require} with {@code READ}, but the audit log names the file. */
    public HistoryEntry requireDownload(Caller who, JobId id, String file) {
        HistoryEntry job = readable(who, id);
        if (!isShared(who, job)) {
            audit.recordRepeatedRead(AuditEvent.Action.JOB_DOWNLOAD, job.id(), ownerDetail(job) + ": " + file);
        }
        return job;
    }

    public boolean allows(Caller who, HistoryEntry job, Permission what) {
        return switch (what) {
            case READ -> isShared(who, job) || who.isAdmin();
            case CONTROL -> isOwner(who, job) || who.isAdmin();
            case EDIT -> isOwner(who, job);
            case REUSE -> isShared(who, job);
        };
    }

    /** Membership is looked up for each request, so that a member who is removed loses access at once. */
    private boolean isShared(Caller who, HistoryEntry job) {
        return job.isSharedWith(who.id().value(), store);
    }

    public boolean isMember(Caller who, String project) {
        return store.isMember(project, who.id().value());
    }

    /** @throws Refusal unless the caller is a member of the project */
    public Scope ofProject(Caller who, String project) {
        String name = project.strip().toLowerCase(Locale.ROOT);
        if (!isMember(who, name)) {
            throw new Refusal(Refusal.Kind.NOT_FOUND, "project.not-member", project);
        }
        return new Scope(Optional.empty(), Optional.of(name));
    }

    /** Returns the scope of the runs of a sweep: the caller's history, or the project through which they see the sweep. */
    public Scope ofRuns(Caller who, JobId sweep) {
        return stored(sweep)
                .filter(job -> !isOwner(who, job) && isShared(who, job))
                .map(job -> new Scope(Optional.empty(), job.project()))
                .orElseGet(() -> visibleTo(who));
    }

    /** Returns the scope of the caller's history. An admin's history, too, has only their own jobs. */
    public Scope visibleTo(Caller who) {
        return new Scope(Optional.of(who.id()));
    }

    /** Returns the scope of the admin's list of all jobs. For anyone else it is their own history. */
    public Scope administeredBy(Caller who) {
        return who.isAdmin() ? new Scope(Optional.empty()) : visibleTo(who);
    }

    /** Returns a job or a sweep of this user, for a caller that the container does not know. */
    public Optional<HistoryEntry> findOwn(UserId owner, JobId id) {
        return find(new Scope(Optional.of(owner)), id);
    }

    /** Returns a job or a sweep if it is within the scope. */
    public Optional<HistoryEntry> find(Scope scope, JobId id) {
        return stored(id)
                .filter(job -> scope.owner.map(job.owner()::equals).orElse(true)
                        && (scope.project.isEmpty() || scope.project.equals(job.project())));
    }

    /**
     * Records a change to a job, in the transaction of that change. The event names the owner if that is not the
     * caller.
     */
    public void recordChange(Caller who, AuditEvent.Action action, HistoryEntry job) {
        audit.recordChange(action, job.id(), isOwner(who, job) ? "" : ownerDetail(job));
    }

    /** Records a change that matters to the audit log only when an admin makes it to another user's job. */
    public void recordChangeByAdmin(Caller who, AuditEvent.Action action, HistoryEntry job) {
        if (!isOwner(who, job)) {
            recordChange(who, action, job);
        }
    }

    private HistoryEntry readable(Caller who, JobId id) {
        return stored(id)
                .filter(job -> allows(who, job, Permission.READ))
                .orElseThrow(() -> new Refusal(Refusal.Kind.NOT_FOUND, "refusal.no-job", id.value()));
    }

    private Optional<HistoryEntry> stored(JobId id) {
        return id.isWellFormed() ? store.find(id.value()).filter(job -> !job.isDeleted()) : Optional.empty();
    }

    private static boolean isOwner(Caller who, HistoryEntry job) {
        return job.owner().equals(who.id());
    }

    /** The audit log's search by user relies on this wording. */
    private String ownerDetail(HistoryEntry job) {
        return "of " + users.find(job.ownerId()).map(User::name).orElse(job.ownerId());
    }
}
