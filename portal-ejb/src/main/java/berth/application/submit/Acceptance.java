package berth.application.submit;

import berth.application.WorkDue;
import berth.application.files.SentFiles;
import berth.application.files.Upload;
import berth.cluster.ClusterLogin;
import berth.description.JobDescription;
import berth.description.Program;
import berth.identity.Caller;
import berth.job.HistoryEntry;
import berth.placement.Forecasts;
import berth.placement.Plan;
import berth.text.DataSize;
import berth.text.InputError;
import berth.text.InvalidInput;
import berth.text.Log;
import jakarta.enterprise.event.Event;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.function.Consumer;

/** Checks an order, chooses its queue, and has it stored. */
@Singleton
class Acceptance {
    private static final Log LOG = new Log(Acceptance.class);

    private final Quotas quotas;
    private final ReferenceChecks references;
    private final PlanPreparer preparer;
    private final OwnLoad load;
    private final StartForecasts forecasts;
    private final NewJobWriter writer;
    private final Event<WorkDue> workDue;

    @Inject
    Acceptance(
            Quotas quotas,
            ReferenceChecks references,
            PlanPreparer preparer,
            OwnLoad load,
            StartForecasts forecasts,
            NewJobWriter writer,
            Event<WorkDue> workDue) {
        this.forecasts = forecasts;
        this.quotas = quotas;
        this.references = references;
        this.preparer = preparer;
        this.load = load;
        this.writer = writer;
        this.workDue = workDue;
    }

    /** Makes all the checks of a submission, and stores nothing. */
    Plan plan(Caller who, Order order) {
        return check(who, order).plan(load.current());
    }

    HistoryEntry accept(Caller who, HistoryEntry.Request request, Order order) {
        CheckedOrder checked = check(who, order);
        if (order.shownQueue().isEmpty() && !checked.waitsForOtherJobs()) {
            askWhereItMatters(who, checked.inputs());
        }
        return accept(who, request, checked, entry -> {});
    }

    private void askWhereItMatters(Caller who, PlanInputs inputs) {
        Plan unasked = inputs.with(Forecasts.NONE).plan(load.current());
        if (unasked.hasEqualQueues()) {
            forecasts.ask(who.id(), known -> known.appliedTo(unasked.candidates()), StartForecasts.Purpose.SUBMISSION);
        }
    }

    /**
     * Books the cores, and then stores the job while other users' submissions go on. A failure gives the booking back.
     *
     * @param beforeStoring runs in the transaction that stores the new entry. If it throws, nothing is stored
     */
    HistoryEntry accept(
            Caller who, HistoryEntry.Request request, CheckedOrder order, Consumer<HistoryEntry> beforeStoring) {
        HistoryEntry accepted;
        try (OwnLoad.Booking booking = load.book(order::planToSubmit, order.immediateJobs())) {
            ClusterLogin login = preparer.loginFor(who, booking.plan());
            accepted = writer.write(request, order, booking.plan(), login, beforeStoring);
            booking.confirm();
        }
        LOG.info("Job {} of user {} is accepted for {}", accepted.id(), accepted.owner(), accepted.queueId());
        workDue.fire(new WorkDue.ForLogin(accepted.login()));
        if (accepted.isSweep() || order.waitsForOtherJobs()) {
            workDue.fire(new WorkDue.ForSweepsAndChains());
        }
        return accepted;
    }

    private CheckedOrder check(Caller who, Order order) {
        Upload upload = order.upload();
        List<InputError> errors = upload.errorsFor(order.job());
        JobDescription job = withProgramAsInput(order.job(), upload);
        List<NewRun> runs = NewRun.of(job, upload, order.retry());
        quotas.check(who.id(), runs.size(), upload.size());
        if (!errors.isEmpty()) {
            throw new InvalidInput(errors);
        }
        if (order.retry().filter(SweepRetry::continuing).isPresent()) {
            job = job.withClusterOfInputs(references.requiredCluster(
                    who, runs.stream().map(NewRun::job).toList()));
        }
        CheckedOrder checked =
                CheckedOrder.of(preparer.prepare(who, job, order.shownQueue()), upload, runs, order.retry());
        if (checked.filled().size().bytes() > 0) {
            quotas.check(
                    who.id(),
                    1,
                    new DataSize(upload.size().bytes() + checked.filled().size().bytes()));
        }
        return checked;
    }

    /**
     * A program that was uploaded but is not listed in {@code input} is added there, so that it is found and made
     * executable.
     */
    private static JobDescription withProgramAsInput(JobDescription job, Upload upload) {
        String name = job.program().command() instanceof Program.Executable executable
                ? executable.path().replaceFirst("^(\\./)+", "")
                : "";
        return upload.sizes().containsKey(name) && !job.stages(name) ? SentFiles.naming(job, List.of(name)) : job;
    }
}
