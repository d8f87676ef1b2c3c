package berth.application;

import berth.dispatch.Job;
import berth.dispatch.JobEvent;
import berth.dispatch.JobRecord;
import berth.dispatch.JobState;
import berth.dispatch.JobStore;
import berth.dispatch.Outputs;
import berth.identity.AuditEvent;
import berth.identity.User;
import berth.identity.UserStore;
import berth.text.Causes;
import berth.text.InvalidInput;
import berth.text.Log;
import jakarta.annotation.Resource;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.SessionContext;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The caller's jobs. Another user's job does not exist, except to an admin, whose access is logged. */
@Stateless
@RolesAllowed(User.USER)
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class Jobs {
    public static final int LARGEST_PAGE = 1000;
    private static final Log LOG = new Log(Jobs.class);

    /** @param next the cursor of the following page, if there is one */
    public record Page(List<Job> jobs, Optional<String> next) {}

    @Inject
    Site site;

    @Inject
    JobStore store;

    @Inject
    UserStore users;

    @Inject
    Trail trail;

    @Inject
    LiveFiles live;

    @Resource
    SessionContext caller;

    public Page list(
            Set<JobState> states, Optional<String> text, Optional<String> parent, Optional<String> cursor, int limit) {

        if (Stream.of(text, parent).flatMap(Optional::stream).anyMatch(typed -> typed.indexOf(0) >= 0)) {
            throw InvalidInput.of("q", "value.nul");
        }
        List<Job> found = store.search(new JobStore.Search(
                Optional.of(callerId()), states, text, parent, cursor.map(Jobs::position), limit + 1));
        return found.size() > limit
                ? new Page(
                        List.copyOf(found.subList(0, limit)),
                        Optional.of(Long.toString(found.get(limit - 1).position())))
                : new Page(found, Optional.empty());
    }

    static long position(String cursor) {
        if (!cursor.matches("\\d{1,18}")) {
            throw InvalidInput.of("cursor", "value.cursor");
        }
        return Long.parseLong(cursor);
    }

    public Job find(String id) {
        return shown(id, AuditEvent.Action.JOB_VIEW, "");
    }

    public List<JobEvent> events(String id) {
        return store.events(find(id).id());
    }

    public JobRecord record(String id) {
        return store.record(find(id).id());
    }

    public Job cancel(String id) {
        Job before = permitted(id);
        Job job = store.update(before.id(), current -> current.requestCancel(Instant.now()));
        site.wake(job.lane());
        if (!before.state().isDone() && !before.cancelRequested()) {
            done(AuditEvent.Action.JOB_CANCEL, job);
        }
        LOG.info("Job {} is {} after a request to cancel it", job.id(), job.state());
        return job;
    }

    /** Tries again to bring back the outputs, and never runs the job. Harmless if there is nothing to fetch. */
    public Job fetchAgain(String id) {
        Job job = store.update(permitted(id).id(), current -> current.fetchAgain(Instant.now()));
        site.wake(job.lane());
        if (!isOwn(job)) {
            done(AuditEvent.Action.JOB_FETCH, job);
        }
        return job;
    }

    /** Frees the storage that a finished job takes on the portal. Its record stays. Harmless when repeated. */
    public Job deleteFiles(String id) {
        Job before = permitted(id);
        Job job = store.update(before.id(), current -> current.deleteFiles(Instant.now()));
        if (!job.filesDeleted()) {
            throw new Refusal(Refusal.Kind.CONFLICT, "refusal.not-done");
        }
        if (!before.filesDeleted()) {
            done(AuditEvent.Action.JOB_DELETE_FILES, job);
        }
        try {
            site.files().delete(job.id());
        } catch (IOException e) {
            throw new Refusal(Refusal.Kind.UNAVAILABLE, "refusal.not-deleted", Causes.of(e));
        }
        return job;
    }

    /** The two logs and, once the job is done, its outputs. */
    public List<JobFile> files(String id) {
        return view(find(id)).all();
    }

    public JobFile file(String id, String path) {
        return file(id, path, view -> view.named(path));
    }

    /** What is in the working directory now. */
    public List<JobFile> workFiles(String id) {
        return view(find(id)).onCluster();
    }

    public JobFile workFile(String id, String path) {
        return file(id, path, view -> view.onCluster(path));
    }

    /** The portal's copy if it has one. */
    public JobFile anyFile(String id, String path) {
        return file(id, path, view -> view.named(path).or(() -> view.onCluster(path)));
    }

    private JobFile file(String id, String path, Function<JobFileView, Optional<JobFile>> where) {
        return where.apply(view(shown(id, AuditEvent.Action.JOB_DOWNLOAD, ": " + path)))
                .orElseThrow(() -> new Refusal(Refusal.Kind.NOT_FOUND, "refusal.no-file", path));
    }

    public RunArchive archive(String id) {
        Job job = shown(id, AuditEvent.Action.JOB_DOWNLOAD, ": the archive");
        if (job.outputs() == Outputs.PENDING) {
            throw new Refusal(Refusal.Kind.CONFLICT, "refusal.no-archive");
        }
        return new RunArchive(job, store.record(job.id()), site.files());
    }

    private JobFileView view(Job job) {
        return new JobFileView(job, site.files().results(job.id()), site.scheduler(job.lane()), live);
    }

    static Optional<Job> stored(JobStore store, String id) {
        return id.matches("[\\w-]{1,64}") ? store.find(id) : Optional.empty();
    }

    private Job permitted(String id) {
        return stored(store, id)
                .filter(found -> isOwn(found) || caller.isCallerInRole(User.ADMIN))
                .orElseThrow(() -> new Refusal(Refusal.Kind.NOT_FOUND, "refusal.no-job", id));
    }

    private Job shown(String id, AuditEvent.Action action, String what) {
        Job job = permitted(id);
        if (!isOwn(job)) {
            trail.looks(callerId(), action, job.id(), ownerOf(job) + what);
        }
        return job;
    }

    private void done(AuditEvent.Action action, Job job) {
        trail.done(callerId(), action, job.id(), isOwn(job) ? "" : ownerOf(job));
    }

    private String ownerOf(Job job) {
        return "of " + users.find(job.ownerId()).map(User::name).orElse(job.ownerId());
    }

    private boolean isOwn(Job job) {
        return job.ownerId().equals(callerId());
    }

    private String callerId() {
        return caller.getCallerPrincipal().getName();
    }
}
