package berth.application.jobs;

import berth.application.JobAccess;
import berth.application.Permission;
import berth.application.Refusal;
import berth.application.files.FileView;
import berth.application.files.FileViews;
import berth.application.files.JobFile;
import berth.application.files.RunArchive;
import berth.audit.AuditEvent;
import berth.identity.Caller;
import berth.identity.User;
import berth.identity.UserStore;
import berth.job.HistoryEntry;
import berth.job.Job;
import berth.job.JobEvent;
import berth.job.JobId;
import berth.job.JobRecord;
import berth.job.JobState;
import berth.job.JobStore;
import berth.job.attempt.AttemptSummary;
import berth.job.attempt.ClosedAttempt;
import berth.job.sweep.Sweep;
import berth.job.sweep.SweepStore;
import berth.text.Cursor;
import berth.text.InvalidInput;
import berth.text.Spelling;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lists, shows and controls jobs and sweeps, as far as {@link JobAccess} allows the caller. */
@Stateless
@RolesAllowed(User.USER)
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class Jobs {
    public static final int LARGEST_PAGE = 1000;
    public static final String ACTIVE = "active";

    /** @param next the cursor of the following page, if there is one */
    public record Page(List<HistoryEntry> jobs, Optional<String> next) {}

    /**
     * What a list of jobs is narrowed to.
     *
     * @param states an empty set matches any state
     * @param project the project whose jobs are listed in place of the caller's own
     */
    public record Filter(
            Set<JobState> states, Optional<String> text, Optional<String> label, Optional<String> project) {
        public Filter {
            if (Stream.of(text, label, project).flatMap(Optional::stream).anyMatch(typed -> typed.indexOf(0) >= 0)) {
                throw InvalidInput.of("q", "value.nul");
            }
        }

        /**
         * Builds a filter from the request parameters {@code state}, {@code q}, {@code label} and {@code project}. An absent parameter
         * is an empty string. The state "active" matches every job that has not ended.
         */
        public static Filter of(UnaryOperator<String> parameters) {
            Function<String, Optional<String>> given =
                    name -> Optional.of(parameters.apply(name)).filter(text -> !text.isBlank());
            return new Filter(
                    Stream.of(parameters.apply("state").split(",", -1))
                            .filter(each -> !each.isBlank())
                            .flatMap(Filter::statesNamed)
                            .collect(Collectors.toSet()),
                    given.apply("q"),
                    given.apply("label").map(String::strip),
                    given.apply("project"));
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

        JobAccess.Scope scope(JobAccess access, Caller who) {
            return project.map(name -> access.ofProject(who, name)).orElseGet(() -> access.visibleTo(who));
        }

        JobStore.Search search(JobAccess.Scope scope, Cursor cursor, int limit) {
            return scope.search(states, text, label, cursor, limit);
        }
    }

    @Inject
    Caller caller;

    @Inject
    JobAccess access;

    @Inject
    JobStore store;

    @Inject
    SweepStore sweeps;

    @Inject
    SweepLineage lineage;

    @Inject
    JobControl control;

    @Inject
    Deletions deletions;

    @Inject
    FileViews views;

    @Inject
    UserStore users;

    /** Returns a page of the caller's history, or with {@code parent} of that sweep's runs. */
    public Page list(Filter filter, Optional<String> parent, Cursor cursor, int limit) {
        JobAccess.Scope scope =
                parent.map(id -> access.ofRuns(caller, new JobId(id))).orElseGet(() -> filter.scope(access, caller));
        JobStore.Search search = filter.search(scope, cursor, limit + 1);
        List<HistoryEntry> found =
                parent.isEmpty() ? store.search(search) : searchRuns(scope, new JobId(parent.get()), search);
        return found.size() > limit
                ? new Page(
                        List.copyOf(found.subList(0, limit)),
                        Optional.of(Long.toString(found.get(limit - 1).position())))
                : new Page(found, Optional.empty());
    }

    private List<HistoryEntry> searchRuns(JobAccess.Scope scope, JobId sweep, JobStore.Search search) {
        return access.find(scope, sweep).flatMap(HistoryEntry::asSweep).map(sweeps::runs).orElse(List.of()).stream()
                .map(HistoryEntry.class::cast)
                .filter(search::finds)
                .sorted(Comparator.comparing(
                        HistoryEntry::position, search.cursor().order()))
                .limit(search.limit())
                .toList();
    }

    public HistoryEntry find(JobId id) {
        return access.require(caller, id, Permission.READ);
    }

    /** Returns a job that the caller may edit, which an admin may not with another user's. */
    public HistoryEntry own(JobId id) {
        return access.require(caller, id, Permission.EDIT);
    }

    /** Lets a page show only the actions that would be allowed. */
    public boolean allows(HistoryEntry job, Permission what) {
        return access.allows(caller, job, what);
    }

    /** Returns some of a sweep's runs, in the order of their numbers. Any other job has none. */
    public List<Job> runs(JobId id, SweepStore.Selection which, int skipped, int limit) {
        return find(id).asSweep()
                .map(sweep -> sweeps.runs(sweep, which, skipped, limit))
                .orElse(List.of());
    }

    /** Returns each leg of a job and each queue that it was in, the oldest first. A sweep has none. */
    public List<AttemptSummary> attempts(JobId id) {
        return attemptsOf(find(id));
    }

    private List<AttemptSummary> attemptsOf(HistoryEntry entry) {
        return entry.asJob().stream()
                .flatMap(job -> Stream.concat(
                        job.attempt().number() == 1
                                ? Stream.empty()
                                : store.closedAttempts(job.id()).stream().map(ClosedAttempt::summary),
                        Stream.of(job.currentAttempt())))
                .toList();
    }

    /** Returns the newest round, if this sweep or run has been retried. */
    public Optional<Sweep> successor(JobId id) {
        return lineage.successorOf(find(id));
    }

    /** Returns the newest round that shows this run. */
    public Optional<Sweep> sweepOf(JobId id) {
        return lineage.sweepOf(find(id));
    }

    public record Details(
            JobRecord record,
            List<JobEvent> events,
            Optional<Sweep> successor,
            Optional<Sweep> sweep,
            List<AttemptSummary> attempts,
            String owner) {}

    public Details details(JobId id) {
        HistoryEntry job = find(id);
        return new Details(
                store.record(job.id()),
                store.events(job.id()),
                lineage.successorOf(job),
                lineage.sweepOf(job),
                attemptsOf(job),
                users.find(job.ownerId()).map(User::name).orElse(""));
    }

    public List<JobEvent> events(JobId id) {
        return store.events(find(id).id());
    }

    public JobRecord record(JobId id) {
        return store.record(find(id).id());
    }

    /** Asks for a job or a sweep to be cancelled. Repeating it is harmless. */
    public HistoryEntry cancel(JobId id) {
        return control.cancel(caller, id);
    }

    /** Tries again to fetch the outputs. It never runs the job, and is harmless if there is nothing to fetch. */
    public HistoryEntry fetchAgain(JobId id) {
        return control.fetchAgain(caller, id);
    }

    /** Frees the storage that a finished job takes on the portal, and keeps its record. Repeating it is harmless. */
    public HistoryEntry deleteFiles(JobId id) {
        HistoryEntry before = access.require(caller, id, Permission.CONTROL);
        deletions.deleteFiles(before, () -> {
            if (!before.filesDeleted()) {
                access.recordChange(caller, AuditEvent.Action.JOB_DELETE_FILES, before);
            }
        });
        return access.require(caller, id, Permission.CONTROL);
    }

    /** Lists the two logs and, once the job is done, its outputs. */
    public List<JobFile> files(JobId id) {
        return filesOf(find(id)).all();
    }

    /** Lists the results of a sweep's first runs, without reading the others. */
    public List<JobFile> filesOfFirstRuns(JobId id, int runs) {
        return find(id).asSweep().map(sweep -> views.ofFirstRuns(sweep, runs)).orElse(List.of());
    }

    public JobFile file(JobId id, String path) {
        return download(id, path, view -> view.named(path));
    }

    /** Lists the working directory on the cluster. */
    public List<JobFile> workFiles(JobId id) {
        return filesOf(find(id)).onCluster();
    }

    public JobFile workFile(JobId id, String path) {
        return download(id, path, view -> view.onCluster(path));
    }

    /** Returns a file for a browser: the portal's copy if there is one, and otherwise the file on the cluster. */
    public JobFile anyFile(JobId id, String path) {
        return download(id, path, view -> view.forBrowser().named(path).or(() -> view.onCluster(path)));
    }

    private JobFile download(JobId id, String path, Function<FileView, Optional<JobFile>> lookUp) {
        return lookUp.apply(filesOf(access.requireDownload(caller, id, path)))
                .orElseThrow(() -> new Refusal(Refusal.Kind.NOT_FOUND, "refusal.no-file", path));
    }

    public RunArchive archive(JobId id) {
        return views.archiveOf(access.requireDownload(caller, id, "the archive"));
    }

    private FileView filesOf(HistoryEntry job) {
        // Only the owner sees into a directory of their own. An admin sees into one that Berth made, and a colleague
        // into none.
        boolean inPlace = job.asJob().filter(Job::worksInPlace).isPresent();
        return views.of(job, access.allows(caller, job, inPlace ? Permission.EDIT : Permission.CONTROL));
    }
}
