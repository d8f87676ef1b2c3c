package berth.application.submit;

import berth.application.Refusal;
import berth.application.WorkDue;
import berth.identity.User;
import berth.identity.UserStore;
import berth.job.HistoryEntry;
import berth.job.Job;
import berth.job.JobState;
import berth.job.JobStore;
import berth.job.attempt.ClosedAttempt;
import berth.job.attempt.Destination;
import berth.job.sweep.Sweep;
import berth.placement.Candidate;
import berth.placement.Forecasts;
import berth.placement.Reservation;
import berth.placement.Situation;
import berth.text.Causes;
import berth.text.InvalidInput;
import berth.text.Log;
import jakarta.enterprise.event.Event;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Moves the waiting jobs that are {@code movable} to queues that can start them clearly sooner. */
@Singleton
public class AutomaticMoves {
    public static final Duration PERIOD = Duration.ofSeconds(5);

    private static final Log LOG = new Log(AutomaticMoves.class);
    private static final int MAX_JOBS = 200;
    private static final int MAX_RUNS = 100;
    private static final int MAX_MOVES_OF_JOB = 3;

    /** A job that waits for one of these reasons was held back on purpose, and is not moved. */
    private static final Set<String> WAITS_ON_PURPOSE = Set.of("waiting.held", "waiting.begin-time", "waiting.owner");

    private final JobStore store;
    private final UserStore users;
    private final MovePlanner planner;
    private final StartForecasts forecasts;
    private final OwnLoad load;
    private final Event<WorkDue> workDue;
    private final Clock clock;

    @Inject
    AutomaticMoves(
            JobStore store,
            UserStore users,
            MovePlanner planner,
            StartForecasts forecasts,
            OwnLoad load,
            Event<WorkDue> workDue,
            Clock clock) {
        this.store = store;
        this.users = users;
        this.planner = planner;
        this.forecasts = forecasts;
        this.load = load;
        this.workDue = workDue;
        this.clock = clock;
    }

    /** @return whether any job is to move */
    public boolean step() {
        List<Job> waiting = store.movable(MAX_JOBS, MAX_RUNS);
        if (waiting.isEmpty()) {
            return false;
        }
        Map<String, List<Situation.OwnJob>> taken = new HashMap<>();
        load.current().forEach((cluster, jobs) -> taken.put(cluster, new ArrayList<>(jobs)));
        waiting.forEach(job -> job.move().ifPresent(move -> book(move.destination(), taken)));
        boolean moved = false;
        for (List<Job> alike : waiting.stream()
                .filter(this::mayMoveNow)
                .collect(Collectors.groupingBy(
                        job -> List.of(job.parentId().orElse(job.id()), job.queueId(), job.reservation()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()) {
            try {
                moved |= moveWhileSooner(alike, taken);
            } catch (InvalidInput | Refusal e) {
                LOG.debug("Job {} cannot be planned again: {}", alike.get(0).id(), Causes.of(e));
            }
        }
        return moved;
    }

    private boolean mayMoveNow(Job job) {
        return job.mayMove()
                && !job.isMoving()
                && job.attempt().number() <= MAX_MOVES_OF_JOB
                && job.waitingFor()
                        .filter(cause -> WAITS_ON_PURPOSE.contains(cause.code()))
                        .isEmpty()
                // The move of a job that may have reached a cluster needs that cluster's answer.
                && (job.state() == JobState.QUEUED
                        ? !job.isCutOff()
                        : job.isSurelyUnsent() && job.waitingFor().isPresent());
    }

    /** @param alike one job, or the last waiting runs of a sweep that have one size and one queue */
    private boolean moveWhileSooner(List<Job> alike, Map<String, List<Situation.OwnJob>> taken) {
        Job first = alike.get(0);
        Optional<User> owner = users.find(first.ownerId()).filter(user -> !user.isDisabled() && !user.isWithdrawn());
        MoveRule rule = ruleFor(first);
        // The guess for an array is that of its first waiting run, so it says nothing against a move of the last ones.
        int staying = rule.isAboutToStart() ? nextToStart(first, alike.size()) : 0;
        if (owner.isEmpty() || staying >= alike.size()) {
            return false;
        }
        MovePlanner.Options options = planner.toBest(first, owner.get().isAdmin(), true);
        List<Candidate> others = options.inputs().with(Forecasts.NONE).plan(taken).candidates().stream()
                .filter(options.allowed())
                .toList();
        forecasts.ask(first.owner(), known -> known.appliedTo(others), StartForecasts.Purpose.AUTOMATIC_MOVE);
        Map<String, List<Job>> byQueue = new LinkedHashMap<>();
        Map<String, Candidate> places = new HashMap<>();
        List<Candidate> soonerPlaces = options.plan(taken).candidates().stream()
                .filter(each -> options.allowed().test(each) && isNoWorse(each, first))
                .filter(each -> each.expectedWait()
                        .filter(wait -> staying > 0 ? wait.isZero() : rule.isClearlySooner(wait))
                        .isPresent())
                .toList();
        for (Job job : alike.subList(0, alike.size() - staying)) {
            Set<String> left = earlierAttempts(job).stream()
                    .map(each -> each.summary().queueId())
                    .collect(Collectors.toSet());
            Optional<Candidate> sooner = soonerPlaces.stream()
                    .filter(each -> !left.contains(each.queue().id()) && each.isForecastCurrent(taken))
                    .findFirst();
            if (sooner.isEmpty()) {
                break;
            }
            places.put(sooner.get().queue().id(), sooner.get());
            byQueue.computeIfAbsent(sooner.get().queue().id(), any -> new ArrayList<>())
                    .add(job);
            book(sooner.get().queue().id(), sooner.get().reservation().orElseThrow(), taken);
        }
        places.forEach((queueId, place) -> planner.move(
                byQueue.getOrDefault(queueId, List.of()), place, (destination, storeBatch) -> storeBatch.run()));
        if (!places.isEmpty()) {
            workDue.fire(new WorkDue.ForLogin(first.login()));
        }
        return !places.isEmpty();
    }

    private List<ClosedAttempt> earlierAttempts(Job job) {
        return job.attempt().number() > 1 ? store.closedAttempts(job.id()) : List.of();
    }

    private MoveRule ruleFor(Job job) {
        Instant now = clock.instant();
        Instant since = earlierAttempts(job).stream()
                .flatMap(each -> each.summary().endedAt().stream())
                .reduce(job.acceptedAt(), (older, newer) -> newer);
        return new MoveRule(
                Duration.between(since, now), job.expectedStart().map(start -> Duration.between(now, start)));
    }

    /** Returns how many of these jobs start soon. In a sweep, each running run is expected to make room for one more. */
    private int nextToStart(Job job, int listed) {
        return job.parentId()
                .flatMap(store::find)
                .flatMap(HistoryEntry::asSweep)
                .map(Sweep::runCounts)
                .filter(counts -> counts.of(JobState.RUNNING) > 0)
                .map(counts -> (int) Math.max(
                        1,
                        listed == MAX_RUNS
                                ? counts.of(JobState.RUNNING) + listed - counts.of(JobState.QUEUED)
                                : counts.of(JobState.RUNNING)))
                .orElse(listed);
    }

    /** A move that nobody has asked for must not cost more cores, grant less time, or take a node whose GPUs the job does not use. */
    private static boolean isNoWorse(Candidate place, Job job) {
        Reservation there = place.reservation().orElseThrow();
        Reservation here = job.reservation();
        Duration unlimited = Duration.ofSeconds(Long.MAX_VALUE);
        return !place.wastesGpus()
                && there.ranks() == here.ranks()
                && there.threads() == here.threads()
                && there.leastCores() <= here.leastCores()
                && there.walltime().orElse(unlimited).compareTo(here.walltime().orElse(unlimited)) >= 0;
    }

    private static void book(Destination destination, Map<String, List<Situation.OwnJob>> taken) {
        book(destination.queueId(), destination.reservation(), taken);
    }

    private static void book(String queueId, Reservation reservation, Map<String, List<Situation.OwnJob>> taken) {
        String[] names = queueId.split("/", 2);
        taken.computeIfAbsent(names[0], any -> new ArrayList<>())
                .add(new Situation.OwnJob(
                        names[0], names[1], reservation.nodeType(), reservation.leastCores(), Optional.empty()));
    }
}
