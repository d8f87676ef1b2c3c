package berth.application;

import berth.dispatch.Job;
import berth.dispatch.JobEvent;
import berth.dispatch.JobRecord;
import berth.dispatch.JobState;
import berth.dispatch.JobStore;
import berth.dispatch.Outputs;
import berth.dispatch.Studies;
import berth.dispatch.StudyStore;
import berth.dispatch.SweepFiles;
import berth.identity.AuditEvent;
import berth.identity.User;
import berth.identity.UserStore;
import berth.text.Causes;
import berth.text.InvalidInput;
import berth.text.Log;
import berth.text.Spelling;
import jakarta.annotation.Resource;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.SessionContext;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The caller's jobs. Another user's job does not exist, except to an admin, whose access is logged. */
@Stateless
@RolesAllowed(User.USER)
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class Jobs {
    public static final int LARGEST_PAGE = 1000;
    public static final String ACTIVE = "active";
    private static final Log LOG = new Log(Jobs.class);

    /** @param next the cursor of the following page, if there is one */
    public record Page(List<Job> jobs, Optional<String> next) {}

    /** @param states none for any */
    public record Filter(Set<JobState> states, Optional<String> text, Optional<String> label) {
        public Filter {
            if (Stream.of(text, label).flatMap(Optional::stream).anyMatch(typed -> typed.indexOf(0) >= 0)) {
                throw InvalidInput.of("q", "value.nul");
            }
        }

        /** From the parameters {@code state}, {@code q} and {@code label}, of which absent ones are empty text. "active" is any state that is no ending. */
        public static Filter of(UnaryOperator<String> parameters) {
            Function<String, Optional<String>> given =
                    name -> Optional.of(parameters.apply(name)).filter(text -> !text.isBlank());
            return new Filter(
                    Stream.of(parameters.apply("state").split(",", -1))
                            .filter(each -> !each.isBlank())
                            .flatMap(Filter::statesNamed)
                            .collect(Collectors.toSet()),
                    given.apply("q"),
                    given.apply("label"));
        }

        private static Stream<JobState> statesNamed(String typed) {
            if (Spelling.key(typed).equals(ACTIVE)) {
                return Stream.of(JobState.values()).filter(state -> !state.isDone());
            }
            try {
                return Stream.of(JobState.parse(typed));
            } catch (InvalidInput e) {
                throw InvalidInput.of(
                        "state",
                        "value.choice",
                        typed,
                        Stream.concat(Stream.of(ACTIVE), Stream.of(JobState.values()))
                                .toList());
            }
        }

        JobStore.Search search(String ownerId, Optional<Long> before, int limit) {
            return new JobStore.Search(Optional.of(ownerId), states, text, label, before, limit);
        }

        public boolean finds(Job job) {
            return (states.isEmpty() || states.contains(job.state()))
                    && text.map(job::matches).orElse(true)
                    && label.map(job.labels()::contains).orElse(true);
        }
    }

    @Inject
    Site site;

    @Inject
    StudyStore studies;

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

    /** With {@code parent}, the runs of that sweep. */
    public Page list(Filter filter, Optional<String> parent, Optional<String> cursor, int limit) {
        Optional<Long> before = cursor.map(Jobs::position);
        List<Job> found = parent.isEmpty()
                ? store.search(filter.search(callerId(), before, limit + 1))
                : stored(store, parent.get())
                        .filter(sweep -> sweep.isSweep() && isOwn(sweep))
                        .map(studies::runs)
                        .orElse(List.of())
                        .stream()
                        .filter(run -> filter.finds(run) && run.position() < before.orElse(Long.MAX_VALUE))
                        .sorted(Comparator.comparingLong(Job::position).reversed())
                        .limit(limit + 1L)
                        .toList();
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

    /** For what not even an admin does with another's job. */
    public Job own(String id) {
        return Optional.of(permitted(id))
                .filter(this::isOwn)
                .orElseThrow(() -> new Refusal(Refusal.Kind.FORBIDDEN, "refusal.not-own"));
    }

    /** Of a sweep, by their numbers. Another job has none. */
    public List<Job> runs(String id) {
        return Optional.of(find(id)).filter(Job::isSweep).map(studies::runs).orElse(List.of());
    }

    /** Of a sweep or a run that has been retried, the sweep as it is now. */
    public Optional<Job> successor(String id) {
        return successorOf(find(id));
    }

    private Optional<Job> successorOf(Job job) {
        return job.isListed()
                ? Optional.empty()
                : Optional.of(studies.latest(job))
                        .filter(latest -> job.isSweep()
                                || (latest.round() > job.round()
                                        && !studies.runs(latest)
                                                .get(job.runNumber() - 1)
                                                .id()
                                                .equals(job.id())));
    }

    public record Details(JobRecord record, List<JobEvent> events, Optional<Job> successor) {}

    public Details details(String id) {
        Job job = find(id);
        return new Details(store.record(job.id()), store.events(job.id()), successorOf(job));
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
        if (job.isSweep()) {
            steps().cancelRuns(job);
        }
        site.wake(job.lane());
        site.wakeStudies();
        if (!before.state().isDone() && !before.cancelRequested()) {
            done(AuditEvent.Action.JOB_CANCEL, job);
        }
        LOG.info("Job {} is {} after a request to cancel it", job.id(), job.state());
        return job;
    }

    /** Tries again to bring back the outputs, and never runs the job. Harmless if there is nothing to fetch. */
    public Job fetchAgain(String id) {
        Job before = permitted(id);
        for (Job run : before.isSweep() ? studies.runs(before) : List.<Job>of()) {
            if (run.mayLackOutputs()) {
                site.wake(store.update(run.id(), current -> current.fetchAgain(Instant.now()))
                        .lane());
            }
        }
        Job job = store.update(before.id(), current -> current.fetchAgain(Instant.now()));
        site.wake(job.lane());
        if (!isOwn(job)) {
            done(AuditEvent.Action.JOB_FETCH, job);
        }
        return job;
    }

    /** Frees the storage that a finished job takes on the portal. Its record stays. Harmless when repeated. */
    public Job deleteFiles(String id) {
        Job before = permitted(id);
        List<Job> all = before.isSweep() ? studies.family(before) : List.of(before);
        if (all.stream().anyMatch(job -> job.outputs() == Outputs.PENDING)) {
            throw new Refusal(Refusal.Kind.CONFLICT, "refusal.not-done");
        }
        steps().awaiting(before).ifPresent(other -> {
            throw new Refusal(Refusal.Kind.CONFLICT, "refusal.awaited", other);
        });
        if (!before.filesDeleted()) {
            done(AuditEvent.Action.JOB_DELETE_FILES, before);
        }
        for (Job job : all) {
            if (!store.update(job.id(), current -> current.deleteFiles(Instant.now()))
                    .filesDeleted()) {
                throw new Refusal(Refusal.Kind.CONFLICT, "refusal.not-done");
            }
            try {
                site.files().delete(job.id());
            } catch (IOException e) {
                throw new Refusal(Refusal.Kind.UNAVAILABLE, "refusal.not-deleted", Causes.of(e));
            }
        }
        return permitted(id);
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

    private JobFile file(String id, String path, Function<FileView, Optional<JobFile>> where) {
        return where.apply(view(shown(id, AuditEvent.Action.JOB_DOWNLOAD, ": " + path)))
                .orElseThrow(() -> new Refusal(Refusal.Kind.NOT_FOUND, "refusal.no-file", path));
    }

    public RunArchive archive(String id) {
        Job job = shown(id, AuditEvent.Action.JOB_DOWNLOAD, ": the archive");
        if (job.outputs() == Outputs.PENDING && !job.isSweep()) {
            throw new Refusal(Refusal.Kind.CONFLICT, "refusal.no-archive");
        }
        return new RunArchive(job, job.isSweep() ? studies.runs(job) : List.of(), store, site.files());
    }

    private Studies steps() {
        return new Studies(store, studies, site.files(), Clock.systemUTC(), site::wake);
    }

    private FileView view(Job job) {
        return job.isSweep()
                ? new SweepFileView(new SweepFiles(studies.runs(job), site.files()))
                : new JobFileView(job, site.files().results(job.id()), site.scheduler(job.lane()), live);
    }

    static Optional<Job> stored(JobStore store, String id) {
        return id.matches("[\\w-]{1,64}") ? store.find(id).filter(job -> !job.isDeleted()) : Optional.empty();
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
