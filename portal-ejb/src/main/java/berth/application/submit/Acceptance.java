package berth.application.submit;

import berth.application.Refusal;
import berth.application.WorkDue;
import berth.application.files.SentFiles;
import berth.application.files.Upload;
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
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Checks an order, chooses its queue, and has it stored. */
@Singleton
class Acceptance {
    private static final Log LOG = new Log(Acceptance.class);

    /** Asking the schedulers can take seconds for each order, and the first must not wait for all of that. */
    private static final Duration LONGEST_BATCH = Duration.ofSeconds(1);

    private final Quotas quotas;
    private final ReferenceChecks references;
    private final PlanPreparer preparer;
    private final OwnLoad load;
    private final StartForecasts forecasts;
    private final NewJobWriter writer;
    private final Event<WorkDue> workDue;
    private final Clock clock;

    @Inject
    Acceptance(
            Quotas quotas,
            ReferenceChecks references,
            PlanPreparer preparer,
            OwnLoad load,
            StartForecasts forecasts,
            NewJobWriter writer,
            Event<WorkDue> workDue,
            Clock clock) {
        this.forecasts = forecasts;
        this.quotas = quotas;
        this.references = references;
        this.preparer = preparer;
        this.load = load;
        this.writer = writer;
        this.workDue = workDue;
        this.clock = clock;
    }

    /** Makes all the checks of a submission, and stores nothing. */
    Plan plan(Caller who, Order order) {
        return check(who, order).plan(load.current());
    }

    HistoryEntry accept(Caller who, HistoryEntry.Request request, Order order) {
        return accept(who, request, checkAndAsk(who, order), entry -> {});
    }

    /**
     * Accepts the first order, and as many of those after it as it can with the same commit.
     *
     * @param requests one for each order
     * @throws Refusal or {@link InvalidInput} only if the first order is refused
     */
    List<HistoryEntry> acceptFirstOf(Caller who, List<HistoryEntry.Request> requests, List<Order> orders) {
        try {
            Instant deadline = clock.instant().plus(LONGEST_BATCH);
            List<CheckedOrder> checked = new ArrayList<>();
            do {
                checked.add(checkAndAsk(who, orders.get(checked.size())));
            } while (checked.size() < orders.size() && clock.instant().isBefore(deadline));
            if (checked.size() > 1) {
                quotas.check(
                        who.id(),
                        checked.stream()
                                .mapToInt(each -> Math.max(1, each.runs().size()))
                                .sum(),
                        new DataSize(checked.stream()
                                .mapToLong(CheckedOrder::inputBytes)
                                .sum()));
            }
            return acceptAll(who, requests, checked, entry -> {});
        } catch (Refusal | InvalidInput e) {
            if (orders.size() == 1) {
                throw e;
            }
            return acceptFirstOf(who, requests, orders.subList(0, orders.size() / 2));
        }
    }

    private CheckedOrder checkAndAsk(Caller who, Order order) {
        CheckedOrder checked = check(who, order);
        if (order.shownQueue().isEmpty() && !checked.waitsForOtherJobs() && !namesOneQueue(order.job())) {
            askWhereItMatters(who, checked.inputs());
        }
        return checked;
    }

    private static boolean namesOneQueue(JobDescription job) {
        return job.routing().queue().filter(queue -> queue.contains("/")).isPresent();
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
        return acceptAll(who, List.of(request), List.of(order), beforeStoring).get(0);
    }

    private List<HistoryEntry> acceptAll(
            Caller who,
            List<HistoryEntry.Request> requests,
            List<CheckedOrder> orders,
            Consumer<HistoryEntry> beforeStoring) {
        List<HistoryEntry> accepted;
        List<OwnLoad.Booking> bookings = new ArrayList<>();
        try {
            List<NewJobWriter.Planned> planned = new ArrayList<>();
            for (CheckedOrder order : orders) {
                OwnLoad.Booking booking = load.book(order::planToSubmit, order.immediateJobs());
                bookings.add(booking);
                planned.add(new NewJobWriter.Planned(
                        requests.get(planned.size()), order, booking.plan(), preparer.loginFor(who, booking.plan())));
            }
            accepted = writer.write(planned, beforeStoring);
            bookings.forEach(OwnLoad.Booking::confirm);
        } finally {
            bookings.forEach(OwnLoad.Booking::close);
        }
        accepted.forEach(
                entry -> LOG.info("Job {} of user {} is accepted for {}", entry.id(), entry.owner(), entry.queueId()));
        accepted.stream()
                .map(HistoryEntry::login)
                .distinct()
                .forEach(login -> workDue.fire(new WorkDue.ForLogin(login)));
        if (accepted.stream().anyMatch(HistoryEntry::isSweep)
                || orders.stream().anyMatch(CheckedOrder::waitsForOtherJobs)) {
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
            quotas.check(who.id(), 1, new DataSize(checked.inputBytes()));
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
