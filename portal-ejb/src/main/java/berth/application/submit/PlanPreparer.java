package berth.application.submit;

import berth.application.Catalogues;
import berth.application.Refusal;
import berth.application.admin.Pause;
import berth.application.admin.PauseStore;
import berth.application.users.Logins;
import berth.catalogue.Catalogue;
import berth.cluster.ClusterLogin;
import berth.description.JobDescription;
import berth.identity.Caller;
import berth.identity.UserId;
import berth.placement.Candidate;
import berth.placement.Plan;
import berth.placement.Situation;
import berth.settings.CurrentSettings;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Gathers the {@link PlanInputs} for a user's job. */
@Singleton
class PlanPreparer {
    private final Catalogues catalogues;
    private final PauseStore pauses;
    private final Logins logins;
    private final ReferenceChecks references;
    private final CurrentSettings settings;
    private final StartForecasts forecasts;
    private final Clock clock;

    @Inject
    PlanPreparer(
            Catalogues catalogues,
            PauseStore pauses,
            Logins logins,
            ReferenceChecks references,
            CurrentSettings settings,
            StartForecasts forecasts,
            Clock clock) {
        this.forecasts = forecasts;
        this.catalogues = catalogues;
        this.pauses = pauses;
        this.logins = logins;
        this.references = references;
        this.settings = settings;
        this.clock = clock;
    }

    PlanInputs prepare(Caller who, JobDescription job, Optional<String> onlyQueue) {
        return prepare(who, job, onlyQueue, usableLogins(who))
                .withWarningsFirst(references.dependenciesOf(job).warnings());
    }

    /** Prepares a plan for any cluster but this one, even if the job's {@code queue} names it. */
    PlanInputs prepareAwayFrom(Caller who, String cluster, JobDescription job, Optional<String> onlyQueue) {
        Map<String, Situation.Login> others = usableLogins(who);
        others.remove(cluster);
        // A workIn that names no cluster meant the one that the job is on.
        JobDescription tied = job.workIn().isPresent() ? job.withClusterOfInputs(Optional.of(cluster)) : job;
        return prepare(who, tied.with(Map.of("queue", Optional.empty())), onlyQueue, others);
    }

    private PlanInputs prepare(
            Caller who, JobDescription job, Optional<String> onlyQueue, Map<String, Situation.Login> usable) {
        Catalogue catalogue = catalogue();
        return new PlanInputs(
                references.checked(who, job),
                onlyQueue,
                catalogue,
                clock.instant(),
                usable,
                pauses(),
                forecasts.known(who.id()),
                List.of());
    }

    /** Prepares a plan for a job that has been accepted, and whose references were checked then. */
    PlanInputs prepareAgain(UserId owner, boolean isAdmin, JobDescription job) {
        return new PlanInputs(
                job,
                Optional.empty(),
                catalogue(),
                clock.instant(),
                usableLogins(owner, isAdmin),
                pauses(),
                forecasts.known(owner),
                List.of());
    }

    Catalogue catalogue() {
        return catalogues.current().orElseThrow(() -> new Refusal(Refusal.Kind.UNAVAILABLE, "refusal.no-catalogue"));
    }

    Map<String, String> pauses() {
        return pauses.all().values().stream().collect(Collectors.toMap(Pause::queueId, Pause::message));
    }

    private Map<String, Situation.Login> usableLogins(Caller who) {
        return usableLogins(who.id(), who.isAdmin());
    }

    private Map<String, Situation.Login> usableLogins(UserId user, boolean isAdmin) {
        Map<String, Situation.Login> usable = logins.usableBy(user);
        if (!isAdmin) {
            settings.get().adminsOnlyClusters().forEach(usable::remove);
        }
        return usable;
    }

    /** Returns the user's login to the cluster that the plan has chosen. */
    ClusterLogin loginFor(Caller who, Plan plan) {
        Candidate chosen = plan.chosen().orElseThrow(() -> new Refusal(plan));
        return logins.loginFor(who.id(), chosen.queue().cluster().name());
    }
}
