package berth.application.submit;

import berth.application.Catalogues;
import berth.application.Clusters;
import berth.application.Refusal;
import berth.application.files.Upload;
import berth.catalogue.Catalogue;
import berth.description.JobDescription;
import berth.identity.Caller;
import berth.identity.User;
import berth.job.JobStore;
import berth.placement.Forecasts;
import berth.placement.Plan;
import berth.scheduler.Launch;
import berth.text.InvalidInput;
import jakarta.annotation.security.PermitAll;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Shows the catalogue, and where a job would run. It stores nothing. */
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
    Caller caller;

    @Inject
    Catalogues catalogues;

    @Inject
    Clusters clusters;

    @Inject
    JobStore store;

    @Inject
    PlanPreparer preparer;

    @Inject
    OwnLoad load;

    @Inject
    ReferenceChecks references;

    @Inject
    StartForecasts forecasts;

    @PermitAll
    public Readiness readiness() {
        boolean hasCatalogue = catalogues.current().isPresent();
        try {
            return new Readiness(store.find("").isEmpty(), hasCatalogue);
        } catch (RuntimeException e) {
            return new Readiness(false, hasCatalogue);
        }
    }

    /** @throws Refusal until a source has been read */
    public Catalogue catalogue() {
        return preparer.catalogue();
    }

    /** Returns the catalogue, which has no queues until a source has been read. */
    public Catalogue catalogueOrEmpty() {
        return catalogues.current().orElseGet(() -> new Catalogue(List.of()));
    }

    /** Returns the admin's message, by the id of each paused queue. */
    public Map<String, String> pauses() {
        return preparer.pauses();
    }

    /**
     * Plans from what is published.
     *
     * @throws InvalidInput also if a job in {@code after} has failed, since this job would be cancelled at once
     */
    public Plan plan(JobDescription job) {
        return plan(job, Forecasts.NONE);
    }

    private Plan plan(JobDescription job, Forecasts known) {
        Plan plan = preparer.prepare(caller, job, Optional.empty()).with(known).plan(load.current());
        references.dependenciesOf(job).requireNoneFailed();
        return plan;
    }

    /**
     * Does as {@link #plan(JobDescription)}, and also looks into the files that are sent with the job.
     *
     * @param withAnswers whether to use what the schedulers have said so far
     */
    public Plan plan(JobDescription job, Upload upload, boolean withAnswers) {
        FilledInputs.check(job, upload);
        return upload.fillAdviceFor(job)
                .addedTo(plan(job, withAnswers ? forecasts.known(caller.id()) : Forecasts.NONE));
    }

    /**
     * Asks the schedulers of the best candidates when they would start the job.
     *
     * @return whether an answer is still on its way
     */
    public boolean ask(JobDescription job, boolean waits) {
        PlanInputs inputs = preparer.prepare(caller, job, Optional.empty());
        return forecasts.ask(
                caller.id(),
                known -> inputs.with(known).plan(load.current()),
                waits ? StartForecasts.Purpose.PLAN : StartForecasts.Purpose.FORM);
    }

    /**
     * Returns the batch script for a plan, with placeholders for the id and the token that the job gets when it is
     * accepted.
     */
    public String preview(Plan plan) {
        SchedulerLookup found = SchedulerLookup.of(clusters, preparer.loginFor(caller, plan));
        return found.scheduler().script(Launch.of(plan, found.area(), "JOB_ID", "TOKEN"));
    }
}
