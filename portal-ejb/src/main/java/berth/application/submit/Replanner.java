package berth.application.submit;

import berth.application.JobAccess;
import berth.application.Permission;
import berth.application.Refusal;
import berth.application.WorkDue;
import berth.application.files.Upload;
import berth.application.files.Uploads;
import berth.audit.AuditEvent;
import berth.identity.Caller;
import berth.job.HistoryEntry;
import berth.job.Job;
import berth.job.JobId;
import berth.job.JobState;
import berth.job.JobStore;
import berth.job.files.JobFiles;
import berth.job.sweep.SweepStore;
import berth.placement.Plan;
import jakarta.enterprise.event.Event;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Cancels a job that has not started, and submits a copy to another cluster. For a sweep, the waiting runs are moved as
 * a retry. It needs no answer from the old cluster.
 */
@Singleton
class Replanner {
    private final JobAccess access;
    private final JobStore store;
    private final SweepStore sweeps;
    private final JobFiles files;
    private final Uploads uploads;
    private final Quotas quotas;
    private final PlanPreparer preparer;
    private final OwnLoad load;
    private final IdempotentRequests requests;
    private final Acceptance acceptance;
    private final Event<WorkDue> workDue;
    private final Clock clock;

    @Inject
    Replanner(
            JobAccess access,
            JobStore store,
            SweepStore sweeps,
            JobFiles files,
            Uploads uploads,
            Quotas quotas,
            PlanPreparer preparer,
            OwnLoad load,
            IdempotentRequests requests,
            Acceptance acceptance,
            Event<WorkDue> workDue,
            Clock clock) {
        this.access = access;
        this.store = store;
        this.sweeps = sweeps;
        this.files = files;
        this.uploads = uploads;
        this.quotas = quotas;
        this.preparer = preparer;
        this.load = load;
        this.requests = requests;
        this.acceptance = acceptance;
        this.workDue = workDue;
        this.clock = clock;
    }

    Plan alternative(Caller who, JobId id, Optional<String> shownQueue) {
        HistoryEntry job = access.require(who, id, Permission.READ);
        requireMovable(job);
        return inputsFor(who, job, shownQueue).plan(load.current());
    }

    HistoryEntry replan(Caller who, JobId id, Optional<String> shownQueue) {
        HistoryEntry old = access.require(who, id, Permission.READ);
        if (!access.allows(who, old, Permission.EDIT)) {
            throw new Refusal(
                    access.allows(who, old, Permission.CONTROL) ? Refusal.Kind.CONFLICT : Refusal.Kind.FORBIDDEN,
                    "refusal.not-own");
        }
        // The fixed key makes a second replan of the same job return the first copy.
        return requests.once(
                new HistoryEntry.Request(who.id().value(), Optional.of("berth-replan-" + old.id()), ""),
                request -> acceptCopy(who, request, old, shownQueue));
    }

    private HistoryEntry acceptCopy(
            Caller who, HistoryEntry.Request request, HistoryEntry old, Optional<String> shownQueue) {
        List<Job> moving = requireMovable(old);
        Optional<SweepRetry> retry = old.asSweep().map(sweep -> new SweepRetry(sweep, moving, List.of()));
        PlanInputs inputs = inputsFor(who, old, shownQueue);
        try (Upload upload = uploads.create(who.id())) {
            upload.adopt(files.sent(old.id()));
            quotas.check(who.id(), 1, upload.size());
            CheckedOrder order = CheckedOrder.of(inputs, upload, NewRun.of(inputs.job(), upload, retry), retry);
            HistoryEntry accepted = acceptance.accept(who, request, order, copy -> {
                cancelUnstarted(who, old, moving);
                copy.remark(old.labels(), old.notes());
            });
            WorkDue.after(moving).forEach(workDue::fire);
            return accepted;
        }
    }

    private PlanInputs inputsFor(Caller who, HistoryEntry job, Optional<String> shownQueue) {
        return preparer.prepareAwayFrom(who, job.cluster(), CurrentDescription.of(job, store), shownQueue);
    }

    /** Returns the job itself, or the waiting runs of a sweep. */
    private List<Job> requireMovable(HistoryEntry entry) {
        if (entry.parentId().isPresent()) {
            throw new Refusal(
                    Refusal.Kind.CONFLICT,
                    "refusal.replan-run",
                    sweeps.latest(entry).id());
        } else if (entry.isRetriedSweep()) {
            throw new Refusal(
                    Refusal.Kind.CONFLICT,
                    "refusal.retried",
                    sweeps.latest(entry).id());
        } else if (entry instanceof Job job) {
            if (!job.mayBePlannedAgain()) {
                throw new Refusal(
                        Refusal.Kind.CONFLICT, job.filesDeleted() ? "refusal.replan-deleted" : "refusal.no-replan");
            }
            return List.of(job);
        }
        List<Job> waiting = sweeps.jobsOf(entry).stream()
                .filter(run -> run.state().isBefore(JobState.RUNNING)
                        && run.startedAt().isEmpty()
                        && !run.cancelRequested())
                .toList();
        if (waiting.isEmpty()) {
            throw new Refusal(Refusal.Kind.CONFLICT, "refusal.replan-none-waits");
        }
        // In one round, all runs continue earlier ones or none does, so one run of each round is enough to check.
        Collection<String> oneRunPerRound = waiting.stream()
                .collect(Collectors.toMap(HistoryEntry::round, HistoryEntry::id, (first, other) -> first))
                .values();
        if (oneRunPerRound.stream()
                .anyMatch(run -> store.record(run).job().chain().continues().isPresent())) {
            throw new Refusal(Refusal.Kind.CONFLICT, "refusal.replan-continued", entry.cluster());
        }
        return waiting;
    }

    /** Runs in the transaction that stores the copy, so a job that has started meanwhile rolls back both. */
    private void cancelUnstarted(Caller who, HistoryEntry old, List<Job> moving) {
        List<Job> cancelled = store.updateAll(
                moving.stream().map(HistoryEntry::id).toList(), current -> current.requestCancel(clock.instant()));
        if (cancelled.stream()
                .anyMatch(job -> job.startedAt().isPresent()
                        || !(job.state().isBefore(JobState.RUNNING) || job.state() == JobState.CANCELLED))) {
            throw new Refusal(Refusal.Kind.CONFLICT, "refusal.replan-started");
        }
        if (!old.state().isDone() && !old.cancelRequested()) {
            access.recordChange(who, AuditEvent.Action.JOB_CANCEL, old);
        }
    }
}
