package berth.application;

import berth.catalogue.Catalogue;
import berth.description.JobDescription;
import berth.dispatch.Job;
import berth.dispatch.JobStore;
import berth.identity.User;
import berth.placement.Candidate;
import berth.placement.Plan;
import berth.placement.Planner;
import berth.placement.Situation;
import berth.scheduler.Launch;
import berth.scheduler.Scheduler;
import berth.scheduler.Ticket;
import berth.settings.Settings;
import jakarta.annotation.Resource;
import jakarta.annotation.security.PermitAll;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.SessionContext;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** What is published, and where a job would run. */
@Stateless
@RolesAllowed(User.USER)
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class Planning {
    @Inject
    Site site;

    @Inject
    JobStore store;

    @Resource
    SessionContext caller;

    @PermitAll
    public boolean isReady() {
        try {
            // Any query shows whether the database answers.
            return site.catalogue().isPresent() && store.find("").isEmpty();
        } catch (RuntimeException e) {
            return false;
        }
    }

    public Catalogue catalogue() {
        return site.catalogue().orElseThrow(() -> new Refusal(Refusal.Kind.UNAVAILABLE, "refusal.no-catalogue"));
    }

    @RolesAllowed(User.ADMIN)
    public List<Site.SourceHealth> sources() {
        return site.sources();
    }

    /** The cluster {@code local} runs jobs as the portal's own account, so it is for admins only. */
    public Set<String> usableClusters() {
        return site.schedulers().keySet().stream()
                .filter(name -> !name.equals(Settings.LOCAL) || caller.isCallerInRole(User.ADMIN))
                .collect(Collectors.toSet());
    }

    public Plan plan(JobDescription job) {
        Situation situation = new Situation(
                Instant.now(),
                Optional.of(usableClusters()),
                store.active().stream().map(Job::load).toList());
        return new Planner(catalogue(), situation).plan(job);
    }

    /** The batch script of a plan that has a queue, with stand-ins for the id and token that a job gets when it is accepted. */
    public String preview(Plan plan) {
        Scheduler scheduler = schedulerOf(site, plan);
        return scheduler.script(launch(plan, scheduler, "JOB_ID", "TOKEN"));
    }

    static Scheduler schedulerOf(Site site, Plan plan) {
        Candidate chosen = plan.chosen().orElseThrow(() -> new Refusal(plan));
        return Objects.requireNonNull(
                site.schedulers().get(chosen.queue().cluster().name()));
    }

    static Launch launch(Plan plan, Scheduler scheduler, String jobId, String token) {
        Candidate chosen = plan.chosen().orElseThrow();
        return new Launch(
                new Ticket(
                        jobId,
                        token,
                        scheduler.area(),
                        Optional.empty(),
                        chosen.reservation().orElseThrow(),
                        plan.job().routing().restartable()),
                plan.job(),
                chosen);
    }
}
