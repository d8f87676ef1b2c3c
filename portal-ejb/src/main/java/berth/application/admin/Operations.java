package berth.application.admin;

import berth.application.AuditRecorder;
import berth.application.Clusters;
import berth.application.JobAccess;
import berth.application.Permission;
import berth.application.Refusal;
import berth.application.WorkDue;
import berth.application.files.UploadArea;
import berth.audit.AuditEvent;
import berth.dispatch.StuckJobs;
import berth.identity.Caller;
import berth.identity.User;
import berth.identity.UserStore;
import berth.job.HistoryEntry;
import berth.job.JobId;
import berth.job.JobStore;
import berth.job.Outputs;
import berth.job.sweep.SweepProgress;
import berth.placement.Situation;
import berth.text.Cursor;
import berth.text.Message;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.enterprise.event.Event;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Lets admins see all users' jobs, give up on a dead cluster, read the metrics and copy the database. */
@Stateless
@RolesAllowed(User.ADMIN)
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class Operations {

    /**
     * One job in the admin's list.
     *
     * @param dead whether the job can be given up, because its cluster is down, refuses its owner, or has left the
     *     settings
     */
    public record Row(HistoryEntry job, String owner, Optional<Message> stuck, boolean dead) {}

    @Inject
    Caller caller;

    @Inject
    JobAccess access;

    @Inject
    JobStore store;

    @Inject
    UserStore users;

    @Inject
    Clusters clusters;

    @Inject
    SweepProgress sweeps;

    @Inject
    Metrics metrics;

    @Inject
    DatabaseDump databaseDump;

    @Inject
    UploadArea uploadArea;

    @Inject
    AuditRecorder audit;

    @Inject
    Event<WorkDue> workDue;

    @Inject
    Clock clock;

    /** Returns the stuck jobs, the oldest first. */
    public List<Row> stuck() {
        return rows(new StuckJobs(clusters.names(), clock.instant()).find(store));
    }

    /** Returns a page of all users' jobs. */
    public List<Row> jobs(Optional<String> text, Cursor cursor, int limit) {
        return rows(
                store.search(access.administeredBy(caller).search(Set.of(), text, Optional.empty(), cursor, limit)));
    }

    private List<Row> rows(List<? extends HistoryEntry> jobs) {
        StuckJobs stuck = new StuckJobs(clusters.names(), clock.instant());
        Map<String, String> names =
                users.names(jobs.stream().map(HistoryEntry::ownerId).collect(Collectors.toSet()));
        Predicate<HistoryEntry> dead = onDeadCluster();
        return jobs.stream()
                .map(job -> new Row(job, names.getOrDefault(job.ownerId(), ""), stuck.why(job), dead.test(job)))
                .toList();
    }

    private Predicate<HistoryEntry> onDeadCluster() {
        Map<String, Situation.Login> logins = clusters.logins();
        return job -> (job.login().person().isPresent() && job.isCutOff())
                || Optional.ofNullable(logins.get(job.cluster()))
                        .filter(login -> login.outage().isEmpty())
                        .isEmpty();
    }

    /** Stops waiting for a dead cluster. */
    public HistoryEntry giveUp(JobId id) {
        HistoryEntry job = access.require(caller, id, Permission.CONTROL);
        Predicate<HistoryEntry> dead = onDeadCluster();
        if (job.outputs() == Outputs.PENDING && !dead.test(job)) {
            throw new Refusal(Refusal.Kind.CONFLICT, "refusal.not-dead", job.cluster());
        }
        HistoryEntry givenUp = audit.audited(() -> {
            audit.recordChange(AuditEvent.Action.JOB_GIVE_UP, job.id(), job.queueId());
            return sweeps.giveUp(job, dead);
        });
        workDue.fire(new WorkDue.ForSweepsAndChains());
        return givenUp;
    }

    public String metrics() {
        return metrics.text();
    }

    /** Writes a consistent copy of the database to a file, for a backup. The caller must delete the file. */
    public Path dump() throws IOException {
        audit.recordRead(AuditEvent.Action.DATABASE_COPY, "", "");
        Path file = Files.createTempFile(Files.createDirectories(uploadArea.temporary()), "database", "");
        try (OutputStream out = Files.newOutputStream(file)) {
            databaseDump.writeTo(out);
        } catch (IOException e) {
            Files.delete(file);
            throw e;
        }
        return file;
    }
}
