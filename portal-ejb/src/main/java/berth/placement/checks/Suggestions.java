package berth.placement.checks;

import berth.catalogue.NodeType;
import berth.catalogue.Queue;
import berth.catalogue.QueuePolicy;
import berth.description.Checkpoint;
import berth.description.JobDescription;
import berth.description.Layout;
import berth.placement.Candidate;
import berth.placement.Packing;
import berth.placement.Planner;
import berth.placement.Qos;
import berth.placement.Reservation;
import berth.text.DataSize;
import berth.text.Durations;
import berth.text.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/** Finds small changes that make a job fit, or waste fewer cores. Each change is planned before it is suggested. */
public final class Suggestions {
    private static final int QUEUES_TRIED = 12;
    private static final int MAX_SUGGESTIONS = 5;

    /**
     * A change is planned on only this many of the best queues, so that a large catalogue is not searched again for
     * each change.
     */
    private static final int QUEUES_PLANNED = 100;

    private static final double MAX_MEMORY_EXCESS = 1.15;
    private static final Set<String> ADJUSTABLE_REQUIREMENTS =
            Set.of("walltime", "cores", "nodes", "memory", "localDisk", "disk");

    /**
     * @param cost the sum of the fractions by which amounts were changed. A change of the layout alone costs nothing
     */
    private record Change(Map<String, Object> fields, double cost) {
        static final Change NONE = new Change(Map.of(), 0);

        Change and(Map<String, Object> more, double extraCost) {
            Map<String, Object> all = new LinkedHashMap<>(fields);
            all.putAll(more);
            return new Change(all, cost + extraCost);
        }
    }

    private final Planner planner;
    private final JobDescription job;

    public Suggestions(Planner planner, JobDescription job) {
        this.planner = planner;
        this.job = job;
    }

    /** Suggests how a job that was promoted to whole nodes could waste fewer cores. */
    public List<Suggestion> toImprove(Candidate chosen, List<Candidate> candidates) {
        Reservation current = chosen.reservation().orElseThrow();
        if (!current.promoted()) {
            return List.of();
        }
        List<Map<String, Object>> changes = new ArrayList<>();
        autoLayout(chosen.nodeType()).ifPresent(changes::add);
        long share = chosen.nodeType()
                .memory()
                .map(all -> all.mebibytesDown() / chosen.nodeType().cores().orElseThrow())
                .orElse(0L);
        for (AdjustableField memory : List.of(AdjustableField.MEMORY, AdjustableField.MEMORY_PER_CORE)) {
            memory.valueIn(job)
                    .filter(asked -> asked > share && asked <= share * MAX_MEMORY_EXCESS)
                    .ifPresent(asked -> changes.add(memory.setTo(share, job)));
        }
        Planner bestQueues = planner.restrictedTo(
                candidates.stream().filter(each -> each.keptBack().isEmpty()).limit(QUEUES_PLANNED));
        return changes.stream()
                .filter(this::keepsParameters)
                .flatMap(change -> bestQueues
                        .choose(job.with(change))
                        .filter(next -> next.reservation()
                                .filter(changed -> changed.leastCores() < current.leastCores() || !changed.promoted())
                                .isPresent())
                        .map(next -> suggestion(change, next))
                        .stream())
                .toList();
    }

    /**
     * Suggests how a job that fits nowhere could fit: by another layout, then by smaller amounts, then by another
     * choice of queue.
     */
    public List<Suggestion> toFit(List<Candidate> candidates) {
        Set<Set<String>> fieldsSeen = new HashSet<>();
        List<Candidate> nearest = closestCandidates(candidates);
        Stream<Map<String, Object>> fittingChanges = nearest.stream()
                .limit(QUEUES_TRIED)
                .filter(any -> job.parametersIn(JobDescription.SIZE_FIELDS).isEmpty())
                .flatMap(each -> changesToFit(each).stream())
                .sorted(Comparator.comparingDouble(Change::cost))
                .map(Change::fields)
                .filter(fields ->
                        fieldsSeen.stream().noneMatch(fields.keySet()::containsAll) && fieldsSeen.add(fields.keySet()))
                .limit(MAX_SUGGESTIONS);
        Stream<Map<String, Object>> namingQueue = candidates.stream()
                .filter(each ->
                        each.verdict() != Verdict.NO && each.reservation().isPresent())
                .limit(2)
                .map(each -> Map.<String, Object>of("queue", each.queue().id()));
        Stream<Map<String, Object>> anyQueue =
                job.routing().queue().stream().map(queue -> Map.<String, Object>of("queue", Optional.empty()));
        return Stream.concat(
                        Stream.concat(
                                verified(fittingChanges, planner.restrictedTo(nearest.stream())), inLegs(nearest)),
                        verified(
                                Stream.of(otherQos(nearest), otherAccount(candidates), namingQueue, anyQueue)
                                        .flatMap(changes -> changes),
                                planner))
                .toList();
    }

    /** A constant in the place of a parameter would make all runs the same. */
    private boolean keepsParameters(Map<String, Object> change) {
        return job.parametersIn(change.keySet()).isEmpty();
    }

    /** Suggests legs of the longest walltime that a queue allows, if the job fits there but for its walltime. */
    private Stream<Suggestion> inLegs(List<Candidate> nearest) {
        if (job.program().checkpoint().isPresent() || job.program().session().isPresent()) {
            return Stream.empty();
        }
        return nearest.stream()
                .filter(each -> each.unmetRequirements().equals(List.of("walltime")))
                .limit(QUEUES_TRIED)
                .flatMap(each -> each.walltimeLimit().flatMap(limit -> inLegs(limit, each)).stream())
                .limit(1);
    }

    private Optional<Suggestion> inLegs(Duration limit, Candidate candidate) {
        long asked = job.requirements().walltime().orElse(limit).toSeconds();
        // One more leg makes up for the work that each leg loses after its last checkpoint.
        long legs = Packing.divideRoundingUp(asked, Math.max(1, limit.toSeconds())) + 1;
        Map<String, Object> change = new LinkedHashMap<>(Map.of("walltime", Durations.format(limit)));
        change.put("checkpoint", Map.of("legs", legs));
        return legs <= 2 || legs > Checkpoint.MAX_LEGS || !keepsParameters(change)
                ? Optional.empty()
                : planner.restrictedTo(Stream.of(candidate))
                        .choose(job.with(change))
                        .map(next -> new Suggestion(
                                Message.of(
                                        "suggestion.legs",
                                        legs,
                                        limit,
                                        next.queue().id()),
                                change));
    }

    /** At sites that route by QOS, the user's default is often the one with the tightest limits. */
    private Stream<Map<String, Object>> otherQos(List<Candidate> nearest) {
        return nearest.stream()
                .limit(QUEUES_TRIED)
                .flatMap(each -> planner.situation().rights(each.queue()).qos().stream()
                        .filter(qos -> !QueuePolicy.isForTests(qos.name())
                                && (!qos.preemptible() || job.routing().restartable()))
                        .sorted(Comparator.comparingLong(Qos::costPercent))
                        .map(qos -> Map.<String, Object>of("qos", qos.name()))
                        .filter(change -> fits(Change.NONE.and(change, 0), each.queue()))
                        .limit(1))
                .distinct()
                .limit(2);
    }

    /** Some sites give each user a default account that can run nothing. */
    private Stream<Map<String, Object>> otherAccount(List<Candidate> candidates) {
        return candidates.stream()
                .filter(each -> job.routing().account().isEmpty()
                        && each.keptBack().isEmpty()
                        && each.unmetRequirements().equals(List.of("access")))
                .limit(QUEUES_TRIED)
                .flatMap(each -> planner.situation().rights(each.queue()).accounts().stream()
                        .limit(MAX_SUGGESTIONS)
                        .map(account -> Map.<String, Object>of("account", account))
                        .filter(change -> fits(Change.NONE.and(change, 0), each.queue())))
                .distinct()
                .limit(2);
    }

    private Stream<Suggestion> verified(Stream<Map<String, Object>> changes, Planner restricted) {
        return changes.flatMap(
                change -> restricted.choose(job.with(change)).map(next -> suggestion(change, next)).stream());
    }

    /**
     * Selects the queues that the job could fit with other amounts. Those with the fewest failed checks come first, and
     * then those with the longest walltime.
     */
    private static List<Candidate> closestCandidates(List<Candidate> candidates) {
        Comparator<Candidate> order = Comparator.comparingInt(
                        (Candidate each) -> each.unmetRequirements().size())
                .thenComparingLong(each -> -each.walltimeLimitSeconds());
        Map<Candidate, List<Candidate>> ties = new TreeMap<>(order);
        for (Candidate each : candidates) {
            if (each.verdict() == Verdict.NO
                    && each.keptBack().isEmpty()
                    && ADJUSTABLE_REQUIREMENTS.containsAll(each.unmetRequirements())) {
                ties.computeIfAbsent(each, any -> new ArrayList<>()).add(each);
            }
        }
        return ties.values().stream()
                .flatMap(List::stream)
                .filter(each -> each.failedChecks().stream().allMatch(check -> check.verdict() == Verdict.NO))
                .limit(QUEUES_PLANNED)
                .toList();
    }

    private List<Change> changesToFit(Candidate candidate) {
        Queue queue = candidate.queue();
        Change clamped = clampedToLimits(candidate);
        if (fits(clamped, queue)) {
            return List.of(clamped);
        }
        List<Change> starts = new ArrayList<>(List.of(clamped));
        autoLayout(candidate.nodeType()).ifPresent(topology -> starts.add(clamped.and(topology, 0)));
        List<Change> fittingChanges = new ArrayList<>();
        for (Change start : starts) {
            if (fits(start, queue)) {
                fittingChanges.add(start);
            } else {
                Stream.of(AdjustableField.values())
                        .forEach(field -> largestFitting(field, start, queue).ifPresent(fittingChanges::add));
            }
        }
        return fittingChanges;
    }

    /** Sets walltime and disk to the queue's limits. They need no search, since they depend on no other field. */
    private Change clampedToLimits(Candidate candidate) {
        Change change = Change.NONE;
        Queue queue = candidate.queue();
        for (Check check : candidate.failedChecks()) {
            if (check.requirement().equals("walltime")) {
                Duration asked = job.requirements().walltime().orElseThrow();
                Duration allowed = queue.limits()
                        .minWalltime()
                        .filter(min -> min.compareTo(asked) > 0)
                        .or(candidate::walltimeLimit)
                        .or(() -> candidate.limits().basic().walltimeFor(true))
                        .orElse(asked);
                change = change.and(
                        Map.of("walltime", Durations.format(allowed)), cost(asked.toSeconds(), allowed.toSeconds()));
            } else if (check.requirement().equals("disk")) {
                DataSize allowed = Queue.Limits.tighter(
                                queue.limits().maxDisk(), queue.cluster().freeDisk())
                        .orElseThrow();
                if (allowed.bytes() > 0) {
                    change = change.and(
                            Map.of("disk", allowed.inDescriptionSyntax()),
                            cost(job.requirements().disk().orElseThrow().bytes(), allowed.bytes()));
                }
            }
        }
        return change;
    }

    /** Returns the change to {@code ranksPerNode: auto} that keeps the job's ranks and threads. */
    private Optional<Map<String, Object>> autoLayout(NodeType node) {
        Layout layout = job.layout();
        if (!layout.type().usesMpi() || layout.topology() instanceof Layout.Auto) {
            return Optional.empty();
        }
        return Packing.of(job, node).threads().map(threads -> {
            Map<String, Object> change = new LinkedHashMap<>(Map.of("ranksPerNode", "auto"));
            if (job.fields().containsKey("nodes")) {
                change.put("nodes", Optional.empty());
                change.put("count", layout.ranks());
            }
            if (layout.threads().isEmpty()) {
                change.put("threads", threads);
            }
            return change;
        });
    }

    /** Finds the largest value of one field that fits, by binary search. */
    private Optional<Change> largestFitting(AdjustableField field, Change start, Queue queue) {
        JobDescription changed = job.with(start.fields());
        long asked = field.valueIn(changed).orElse(1L);
        LongFunction<Change> at = units -> start.and(field.setTo(units, changed), cost(asked, units));
        if (asked == 1 || !fits(at.apply(1), queue)) {
            return Optional.empty();
        }
        long fitting = 1;
        long failing = asked;
        while (failing - fitting > 1) {
            long middle = (fitting + failing) >>> 1;
            if (fits(at.apply(middle), queue)) {
                fitting = middle;
            } else {
                failing = middle;
            }
        }
        return Optional.of(at.apply(fitting));
    }

    private static double cost(long asked, long allowed) {
        return 1 - (double) Math.min(asked, allowed) / Math.max(asked, allowed);
    }

    private boolean fits(Change change, Queue queue) {
        return new QueueEvaluator(job.with(change.fields()), planner.situation())
                        .evaluate(queue)
                        .verdict()
                == Verdict.FITS;
    }

    private static Suggestion suggestion(Map<String, Object> change, Candidate outcome) {

        String code = outcome.verdict() == Verdict.FITS ? "suggestion.fits" : "suggestion.unknown";
        return new Suggestion(
                Message.of(
                        code,
                        Suggestion.stepsOf(change),
                        outcome.queue().id(),
                        outcome.reservation().orElseThrow().summary()),
                change);
    }
}
