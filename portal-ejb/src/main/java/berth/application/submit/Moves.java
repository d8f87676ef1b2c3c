package berth.application.submit;

import berth.application.AuditRecorder;
import berth.application.JobAccess;
import berth.application.Permission;
import berth.application.Refusal;
import berth.application.WorkDue;
import berth.audit.AuditEvent;
import berth.identity.Caller;
import berth.identity.User;
import berth.job.HistoryEntry;
import berth.job.Job;
import berth.job.JobId;
import berth.job.JobState;
import berth.job.JobStore;
import berth.job.attempt.Destination;
import berth.job.sweep.Sweep;
import berth.job.sweep.SweepStore;
import berth.placement.Candidate;
import berth.placement.Forecasts;
import berth.placement.Plan;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.enterprise.event.Event;
import jakarta.inject.Inject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** Lets a user move a job that has not started, or such runs of a sweep, to another queue. The job keeps its id. */
@Stateless
@RolesAllowed(User.USER)
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class Moves {

    private static final Duration MOVE_PATIENCE = Duration.ofSeconds(20);
    private static final Duration POLL = Duration.ofMillis(100);

    @Inject
    Caller caller;

    @Inject
    JobAccess access;

    @Inject
    JobStore store;

    @Inject
    SweepStore sweeps;

    @Inject
    MovePlanner planner;

    @Inject
    StartForecasts forecasts;

    @Inject
    OwnLoad load;

    @Inject
    Event<WorkDue> workDue;

    @Inject
    AuditRecorder audit;

    /** Returns the queue that {@link #move} would choose for a job in a scheduler's queue. It waits for no cluster. */
    public Optional<Candidate> bestOther(JobId id) {
        HistoryEntry entry = access.require(caller, id, Permission.EDIT);
        List<Job> sample = entry instanceof Sweep sweep
                ? sweeps.runs(sweep, new SweepStore.Selection.InState(JobState.QUEUED), 0, 1)
                : entry.asJob().stream().toList();
        return sample.stream()
                .filter(job -> job.mayMove() && !job.isMoving())
                .findFirst()
                .flatMap(job -> asked(planner.toBest(job, caller.isAdmin(), false), StartForecasts.Purpose.JOB_PAGE)
                        .chosen());
    }

    /**
     * Waits a while for the move. If the old cluster has not answered by then, the job is returned as it is, and moves once it does.
     *
     * @param queue a cluster or a queue. Without it, the best other is chosen
     */
    public HistoryEntry move(JobId id, Optional<String> queue) {
        HistoryEntry entry = access.require(caller, id, Permission.EDIT);
        List<Job> waiting = waitingJobsOf(entry);
        List<Job> jobs = waiting.stream()
                .filter(job -> !job.isMoving()
                        && queue.filter(job.queueId()::equalsIgnoreCase).isEmpty())
                .toList();
        if (!jobs.isEmpty()) {
            Job first = jobs.get(0);
            Plan plan = asked(
                    queue.map(name -> planner.toNamed(first, caller.isAdmin(), name))
                            .orElseGet(() -> planner.toBest(first, caller.isAdmin(), false)),
                    StartForecasts.Purpose.SUBMISSION);
            Destination destination =
                    plan.chosen().flatMap(place -> planner.move(jobs, place)).orElseThrow(() -> new Refusal(plan));
            audit.runAudited(() -> {
                entry.asSweep().ifPresent(sweep -> sweeps.update(sweep.id(), current -> current.movedTo(destination)));
                audit.recordChange(AuditEvent.Action.JOB_MOVE, entry.id(), "to " + destination.queueId());
            });
            WorkDue.after(jobs).forEach(workDue::fire);
        }
        Job last = afterMove(jobs.isEmpty() ? waiting.get(0) : jobs.get(jobs.size() - 1));
        WorkDue.after(List.of(last)).forEach(workDue::fire);
        if (!entry.isSweep()
                && !jobs.isEmpty()
                && !last.isMoving()
                && last.queueId().equals(entry.queueId())) {
            throw new Refusal(Refusal.Kind.CONFLICT, "refusal.move-started");
        }
        return store.find(entry.id()).orElseThrow();
    }

    private List<Job> waitingJobsOf(HistoryEntry entry) {
        if (entry.isRetriedSweep()) {
            throw new Refusal(
                    Refusal.Kind.CONFLICT,
                    "refusal.retried",
                    sweeps.latest(entry).id());
        }
        List<Job> jobs = sweeps.jobsOf(entry);
        List<Job> waiting = jobs.stream()
                .filter(job -> job.mayMove() && !entry.cancelRequested())
                .toList();
        if (waiting.isEmpty()) {
            boolean restored = jobs.stream()
                    .anyMatch(job -> job.state().isBefore(JobState.RUNNING)
                            && job.attempt().restoredFrom().isPresent());
            throw new Refusal(
                    Refusal.Kind.CONFLICT,
                    restored
                            ? "refusal.move-restored"
                            : entry.isSweep() ? "refusal.replan-none-waits" : "refusal.move-started");
        }
        return waiting;
    }

    private Plan asked(MovePlanner.Options options, StartForecasts.Purpose purpose) {
        Plan unasked = options.inputs().with(Forecasts.NONE).plan(load.current());
        forecasts.ask(caller.id(), known -> known.appliedTo(unasked.candidates()), purpose);
        return options.plan(load.current());
    }

    private Job afterMove(Job job) {
        Instant deadline = Instant.now().plus(MOVE_PATIENCE);
        Job current = store.findJob(job.id()).orElseThrow();
        while (current.isMoving()
                && (current.isSurelyUnsent() || !current.isCutOff())
                && Instant.now().isBefore(deadline)) {
            LockSupport.parkNanos(POLL.toNanos());
            current = store.findJob(job.id()).orElseThrow();
        }
        return current;
    }
}
