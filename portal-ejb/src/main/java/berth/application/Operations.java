package berth.application;

import berth.dispatch.Job;
import berth.dispatch.JobStore;
import berth.dispatch.Outputs;
import berth.dispatch.Stuck;
import berth.dispatch.Studies;
import berth.dispatch.StudyStore;
import berth.identity.AuditEvent;
import berth.identity.User;
import berth.identity.UserStore;
import berth.placement.Situation;
import berth.text.Message;
import jakarta.annotation.Resource;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.SessionContext;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The admin's view of all jobs, and of the portal's own work. */
@Stateless
@RolesAllowed(User.ADMIN)
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class Operations {

    /** @param dead whether its cluster does not answer, to anybody or to its owner, or is gone from the settings, so that the job can be given up */
    public record Row(Job job, String owner, Optional<Message> stuck, boolean dead) {}

    @Inject
    Site site;

    @Inject
    JobStore store;

    @Inject
    StudyStore studies;

    @Inject
    Trail trail;

    @Inject
    UserStore users;

    @Resource
    SessionContext caller;

    /** The oldest first. */
    public List<Row> stuck() {
        return rows(store.unfinished()).stream()
                .filter(row -> row.stuck().isPresent())
                .toList();
    }

    /** Everyone's jobs, newest first. */
    public List<Row> jobs(Optional<String> text, Optional<Long> before, int limit) {
        return rows(
                store.search(new JobStore.Search(Optional.empty(), Set.of(), text, Optional.empty(), before, limit)));
    }

    private List<Row> rows(List<Job> jobs) {
        Stuck stuck = new Stuck(site.schedulers().keySet(), Instant.now());
        Map<String, String> names = users.names(jobs.stream().map(Job::ownerId).collect(Collectors.toSet()));
        Predicate<Job> dead = onDeadCluster();
        return jobs.stream()
                .map(job -> new Row(job, names.getOrDefault(job.ownerId(), ""), stuck.why(job), dead.test(job)))
                .toList();
    }

    private Predicate<Job> onDeadCluster() {
        Map<String, Situation.Login> logins = site.logins();
        return job -> (job.lane().person().isPresent() && job.isCutOff())
                || Optional.ofNullable(logins.get(job.cluster()))
                        .filter(login -> login.outage().isEmpty())
                        .isEmpty();
    }

    /** Stops waiting for a dead cluster. */
    public Job giveUp(String id) {
        Job job = Jobs.stored(store, id).orElseThrow(() -> new Refusal(Refusal.Kind.NOT_FOUND, "refusal.no-job", id));
        if (job.outputs() == Outputs.PENDING && !onDeadCluster().test(job)) {
            throw new Refusal(Refusal.Kind.CONFLICT, "refusal.not-dead", job.cluster());
        }
        Job given =
                new Studies(store, studies, site.files(), Clock.systemUTC(), site::wake).giveUp(job, onDeadCluster());
        site.wakeStudies();
        trail.done(caller.getCallerPrincipal().getName(), AuditEvent.Action.JOB_GIVE_UP, job.id(), job.queueId());
        return given;
    }

    public String metrics() {
        return new Metrics(site, store, Instant.now()).text();
    }

    /** A file with every row of the database as it is at one moment, for a backup. The caller deletes it. */
    public Path dump() throws IOException {
        trail.before(caller.getCallerPrincipal().getName(), AuditEvent.Action.DATABASE_COPY, "", "");
        Path file = Files.createTempFile(Files.createDirectories(site.uploads()), "database", "");
        try (OutputStream out = Files.newOutputStream(file)) {
            site.dump(out);
        } catch (IOException e) {
            Files.delete(file);
            throw e;
        }
        return file;
    }
}
