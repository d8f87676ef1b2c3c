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
import berth.placement.Situation;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.enterprise.event.Event;
import jakarta.inject.Inject;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Lets a user move a job that has not started, or such runs of a sweep, to another queue. The job keeps its id. */
@Stateless
@RolesAllowed(User.USER)
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class Moves {

    private static final Duration MOVE_PATIENCE = Duration.ofSeconds(20);
    private static final Duration POLL = Duration.ofMillis(100);

    /** One job, or the runs of a sweep that have the same needs and wait in the same queue, with their plan. */
    private record Group(List<Job> jobs, Plan plan) {
        Job first() {
            return jobs.get(0);
        }

        /** Whether the plan has chosen a queue that ranks above the present one. */
        boolean gainsByMoving() {
            return plan.candidates().stream()
                    .takeWhile(candidate -> !candidate.queue().id().equals(first().queueId()))
                    .anyMatch(candidate -> plan.chosen().equals(Optional.of(candidate)));
        }
    }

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

    /** Returns the best other queue for a job in a scheduler's queue, or for the first such run of a sweep. It waits for no cluster. */
    public Optional<Candidate> bestOther(JobId id) {
        HistoryEntry entry = access.require(caller, id, Permission.EDIT);
        List<Job> sample = entry instanceof Sweep sweep
                ? sweeps.runs(sweep, new SweepStore.Selection.InState(JobState.QUEUED), 0, 1)
                : entry.asJob().stream().toList();
        return sample.stream()
                .filter(job -> job.mayMove() && !job.isMoving())
                .findFirst()
                .map(job -> planner.toBest(job, caller.isAdmin(), false))
                .flatMap(options -> plans(List.of(options), StartForecasts.Purpose.JOB_PAGE)
                        .get(0)
                        .chosen());
    }

    /**
     * Waits a while for the move. If the old cluster has not answered by then, the job is returned as it is, and moves once it does.
     *
     * @param queue a cluster or a queue. Without it, each job or run goes to the best other queue for its own needs
     */
    public HistoryEntry move(JobId id, Optional<String> queue) {
        HistoryEntry entry = access.require(caller, id, Permission.EDIT);
        List<Job> waiting = waitingJobsOf(entry);
        List<Job> jobs = waiting.stream()
                .filter(job -> !job.isMoving()
                        && queue.filter(job.queueId()::equalsIgnoreCase).isEmpty())
                .toList();
        List<Job> moving = jobs.isEmpty() ? List.of() : requestMoves(entry, jobs, queue);
        WorkDue.after(moving).forEach(workDue::fire);
        Job last = afterMove(moving.isEmpty() ? waiting.get(0) : moving.get(moving.size() - 1));
        WorkDue.after(List.of(last)).forEach(workDue::fire);
        if (!entry.isSweep()
                && !jobs.isEmpty()
                && !last.isMoving()
                && last.queueId().equals(entry.queueId())) {
            throw new Refusal(Refusal.Kind.CONFLICT, "refusal.move-started");
        }
        return store.find(entry.id()).orElseThrow();
    }

    /** Returns the jobs that are to move. Runs that fit no other queue stay, and if all do, the request is refused. */
    private List<Job> requestMoves(HistoryEntry entry, List<Job> jobs, Optional<String> queue) {
        List<Group> groups = plannedGroups(jobs, queue);
        Set<String> moving = new HashSet<>();
        Set<String> destinations = new HashSet<>();
        for (Group group : groups) {
            // The runs of a sweep that is spread over two queues must not just swap places.
            boolean stays = !group.gainsByMoving()
                    && destinations.contains(group.first().queueId());
            if (stays
                    || group.plan().chosen().isEmpty()
                    || moving.contains(group.first().id())) {
                continue;
            }
            // In a named queue all runs that fit share one node type, so that their times can be compared.
            List<Job> going = queue.isEmpty()
                    ? group.jobs()
                    : jobs.stream().filter(job -> !moving.contains(job.id())).toList();
            moving.addAll(planner.move(
                    going,
                    group.plan().chosen().get(),
                    (destination, storeBatch) -> audit.runAudited(() -> {
                        // The sweep's row is locked before those of its runs, as in a cancel.
                        if (destinations.add(destination.queueId())) {
                            recordMove(entry, destination);
                        }
                        storeBatch.run();
                    })));
        }
        if (moving.isEmpty()) {
            throw new Refusal(groups.get(0).plan());
        }
        return jobs.stream().filter(job -> moving.contains(job.id())).toList();
    }

    /** The groups that gain by moving come first. */
    private List<Group> plannedGroups(List<Job> jobs, Optional<String> queue) {
        List<List<Job>> alike = planner.byNeedsAndQueue(jobs);
        boolean isAdmin = caller.isAdmin();
        List<Plan> plans = plans(
                alike.stream()
                        .map(group -> queue.map(name -> planner.toNamed(group.get(0), isAdmin, name))
                                .orElseGet(() -> planner.toBest(group.get(0), isAdmin, false)))
                        .toList(),
                StartForecasts.Purpose.SUBMISSION);
        return IntStream.range(0, alike.size())
                .mapToObj(i -> new Group(alike.get(i), plans.get(i)))
                .sorted(Comparator.comparing(group -> !group.gainsByMoving()))
                .toList();
    }

    private void recordMove(HistoryEntry entry, Destination destination) {
        entry.asSweep().ifPresent(sweep -> sweeps.update(sweep.id(), current -> current.movedTo(destination)));
        audit.recordChange(AuditEvent.Action.JOB_MOVE, entry.id(), "to " + destination.queueId());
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

    /** Asks the schedulers for the expected starts of all these at once, so that the request waits only once. */
    private List<Plan> plans(List<MovePlanner.Options> all, StartForecasts.Purpose purpose) {
        Map<String, List<Situation.OwnJob>> before = load.current();
        forecasts.ask(
                caller.id(),
                known -> all.forEach(options -> known.appliedTo(
                        options.inputs().with(Forecasts.NONE).plan(before).candidates())),
                purpose);
        Map<String, List<Situation.OwnJob>> after = load.current();
        return all.stream().map(options -> options.plan(after)).toList();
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
