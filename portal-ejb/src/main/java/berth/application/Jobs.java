package berth.application;

import berth.dispatch.Job;
import berth.dispatch.JobEvent;
import berth.dispatch.JobRecord;
import berth.dispatch.JobState;
import berth.dispatch.JobStore;
import berth.identity.User;
import berth.text.InvalidInput;
import jakarta.annotation.Resource;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.SessionContext;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The caller's jobs. Another user's job does not exist, except to an admin, whose access is logged. */
@Stateless
@RolesAllowed(User.USER)
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class Jobs {
    public static final int LARGEST_PAGE = 1000;
    private static final Logger LOG = LoggerFactory.getLogger(Jobs.class);
    private static final Logger AUDIT = LoggerFactory.getLogger("berth.audit");

    /** @param next the cursor of the following page, if there is one */
    public record Page(List<Job> jobs, Optional<String> next) {}

    @Inject
    Site site;

    @Inject
    JobStore store;

    @Resource
    SessionContext caller;

    public Page list(
            Set<JobState> states, Optional<String> text, Optional<String> parent, Optional<String> cursor, int limit) {
        if (cursor.filter(typed -> !typed.matches("\\d{1,18}")).isPresent()) {
            throw InvalidInput.of("cursor", "value.cursor");
        }
        if (Stream.of(text, parent).flatMap(Optional::stream).anyMatch(typed -> typed.indexOf(0) >= 0)) {
            throw InvalidInput.of("q", "value.nul");
        }
        List<Job> found = store.search(new JobStore.Search(
                Optional.of(callerId()), states, text, parent, cursor.map(Long::parseLong), limit + 1));
        return found.size() > limit
                ? new Page(
                        List.copyOf(found.subList(0, limit)),
                        Optional.of(Long.toString(found.get(limit - 1).position())))
                : new Page(found, Optional.empty());
    }

    public Job find(String id) {
        return permitted(id, "read");
    }

    public List<JobEvent> events(String id) {
        return store.events(permitted(id, "read the timeline of").id());
    }

    public JobRecord record(String id) {
        return store.record(permitted(id, "read the script of").id());
    }

    public Job cancel(String id) {
        Job job = store.update(permitted(id, "cancelled").id(), current -> current.requestCancel(Instant.now()));
        site.wake(job.cluster());
        LOG.info("Job {} is {} after a request to cancel it", job.id(), job.state());
        return job;
    }

    /** Tries again to bring back the outputs, and never runs the job. Harmless if there is nothing to fetch. */
    public Job fetchAgain(String id) {
        Job job = store.update(
                permitted(id, "fetched the outputs of").id(), current -> current.fetchAgain(Instant.now()));
        site.wake(job.cluster());
        return job;
    }

    /** The two logs and, once the job is done, its outputs. */
    public List<JobFile> files(String id) {
        return view(permitted(id, "listed the files of")).all();
    }

    public JobFile file(String id, String path) {
        return view(permitted(id, "read a file of"))
                .named(path)
                .orElseThrow(() -> new Refusal(Refusal.Kind.NOT_FOUND, "refusal.no-file", path));
    }

    private JobFileView view(Job job) {
        return new JobFileView(
                job,
                site.files().results(job.id()),
                Optional.ofNullable(site.schedulers().get(job.cluster())));
    }

    static Optional<Job> stored(JobStore store, String id) {
        return id.matches("[\\w-]{1,64}") ? store.find(id) : Optional.empty();
    }

    private Job permitted(String id, String action) {
        Job job = stored(store, id)
                .filter(found -> found.ownerId().equals(callerId()) || caller.isCallerInRole(User.ADMIN))
                .orElseThrow(() -> new Refusal(Refusal.Kind.NOT_FOUND, "refusal.no-job", id));
        if (!job.ownerId().equals(callerId())) {
            AUDIT.info("Admin {} {} job {} of user {}", callerId(), action, job.id(), job.ownerId());
        }
        return job;
    }

    private String callerId() {
        return caller.getCallerPrincipal().getName();
    }
}
