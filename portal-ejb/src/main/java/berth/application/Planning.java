package berth.application;

import berth.catalogue.Catalogue;
import berth.description.JobDescription;
import berth.dispatch.JobStore;
import berth.identity.User;
import berth.placement.Candidate;
import berth.placement.Plan;
import berth.placement.Planner;
import berth.placement.Situation;
import berth.scheduler.Lane;
import berth.scheduler.Launch;
import berth.scheduler.Scheduler;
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
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** What is published, and where a job would run. */
@Stateless
@RolesAllowed(User.USER)
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class Planning {
    /** Whether the database answers, and whether any source has been read. */
    public record Readiness(boolean database, boolean catalogue) {
        public boolean isReady() {
            return database && catalogue;
        }
    }

    @Inject
    Site site;

    @Inject
    JobStore store;

    @Inject
    OwnLoad load;

    @Inject
    PauseStore pauses;

    @Inject
    Logins logins;

    @Inject
    Origins origins;

    @Resource
    SessionContext caller;

    @PermitAll
    public Readiness readiness() {
        try {
            return new Readiness(store.find("").isEmpty(), site.catalogue().isPresent());
        } catch (RuntimeException e) {
            return new Readiness(false, site.catalogue().isPresent());
        }
    }

    public Catalogue catalogue() {
        return site.catalogue().orElseThrow(() -> new Refusal(Refusal.Kind.UNAVAILABLE, "refusal.no-catalogue"));
    }

    /** Empty until a source has been read. */
    public Catalogue catalogueSoFar() {
        return site.catalogue().orElseGet(() -> new Catalogue(List.of()));
    }

    /** The admin's message, by the id of each paused queue. */
    public Map<String, String> pauses() {
        return pauses.all().values().stream().collect(Collectors.toMap(Pause::queueId, Pause::message));
    }

    public Set<String> usableClusters() {
        return Set.copyOf(usable().keySet());
    }

    /** The cluster {@code local} runs jobs as the portal's own account, so it is for admins only. */
    private Map<String, Situation.Login> usable() {
        Map<String, Situation.Login> usable =
                logins.usableBy(caller.getCallerPrincipal().getName());
        if (!caller.isCallerInRole(User.ADMIN)) {
            usable.remove(Settings.LOCAL);
        }
        return usable;
    }

    public Plan plan(JobDescription job) {
        return plan(job, Optional.empty());
    }

    /** @param wanted the id of the one queue that may be chosen */
    public Plan plan(JobDescription job, Optional<String> wanted) {
        return planner(usable())
                .plan(origins.checked(job, caller.getCallerPrincipal().getName()), wanted);
    }

    /** On any cluster but this one, even if the job's {@code queue} names it. */
    public Plan planAwayFrom(String cluster, JobDescription job, Optional<String> wanted) {
        Map<String, Situation.Login> others = usable();
        others.remove(cluster);
        return planner(others)
                .plan(
                        origins.checked(
                                job.with(Map.of("queue", Optional.empty())),
                                caller.getCallerPrincipal().getName()),
                        wanted);
    }

    private Planner planner(Map<String, Situation.Login> usable) {
        return new Planner(catalogue(), new Situation(Instant.now(), Optional.of(usable), load.now(), pauses()));
    }

    /** The batch script of a plan that has a queue, with stand-ins for the id and token that a job gets when it is accepted. */
    public String preview(Plan plan) {
        Scheduler scheduler = site.scheduler(laneOf(plan)).orElseThrow();
        return scheduler.script(Launch.of(plan, scheduler.area(), "JOB_ID", "TOKEN"));
    }

    /** The caller's login to the cluster that the plan has chosen. */
    public Lane laneOf(Plan plan) {
        Candidate chosen = plan.chosen().orElseThrow(() -> new Refusal(plan));
        return logins.lane(
                caller.getCallerPrincipal().getName(), chosen.queue().cluster().name());
    }
}
