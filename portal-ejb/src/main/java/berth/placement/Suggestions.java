package berth.placement;

import berth.catalogue.NodeType;
import berth.catalogue.Queue;
import berth.description.JobDescription;
import berth.description.Layout;
import berth.text.DataSize;
import berth.text.Message;
import berth.text.Times;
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

/** Finds small changes that make a job fit, or pack better. Each is planned before it is offered. */
final class Suggestions {
    private static final int QUEUES_TRIED = 12;
    private static final int MOST_OFFERED = 5;

    /** A change is planned on the likeliest queues alone, so that a large catalogue is not gone through again for each. */
    private static final int QUEUES_PLANNED = 100;

    private static final double NEAR_MISS = 1.15;
    private static final Set<String> MENDABLE = Set.of("walltime", "cores", "nodes", "memory", "localDisk", "disk");

    /** {@code cost} adds up the fractions by which amounts were changed, so a change of topology alone costs nothing. */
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

    Suggestions(Planner planner, JobDescription job) {
        this.planner = planner;
        this.job = job;
    }

    /** Ways around a promotion. */
    List<Suggestion> toImprove(Candidate chosen, List<Candidate> candidates) {
        Reservation now = chosen.reservation().orElseThrow();
        if (!now.promoted()) {
            return List.of();
        }
        List<Map<String, Object>> changes = new ArrayList<>();
        packed(chosen.nodeType()).ifPresent(changes::add);
        long share = chosen.nodeType()
                .memory()
                .map(all -> all.mebibytesDown() / chosen.nodeType().cores().orElseThrow())
                .orElse(0L);
        for (Amount memory : List.of(Amount.MEMORY, Amount.MEMORY_PER_CORE)) {
            memory.in(job)
                    .filter(asked -> asked > share && asked <= share * NEAR_MISS)
                    .ifPresent(asked -> changes.add(memory.setTo(share, job)));
        }
        Planner likeliest = planner.among(candidates.stream().limit(QUEUES_PLANNED));
        return changes.stream()
                .flatMap(change -> likeliest
                        .choose(job.with(change))
                        .filter(next -> next.reservation()
                                .filter(then -> then.leastCores() < now.leastCores() || !then.promoted())
                                .isPresent())
                        .map(next -> suggestion(change, next))
                        .stream())
                .toList();
    }

    /** Topology first, then amounts, then another choice of queue. */
    List<Suggestion> toFit(List<Candidate> candidates) {
        Set<Set<String>> fieldsSeen = new HashSet<>();
        List<Candidate> nearest = nearest(candidates);
        Stream<Map<String, Object>> mended = nearest.stream()
                .limit(QUEUES_TRIED)
                .flatMap(each -> mend(each).stream())
                .sorted(Comparator.comparingDouble(Change::cost))
                .map(Change::fields)
                .filter(fields ->
                        fieldsSeen.stream().noneMatch(fields.keySet()::containsAll) && fieldsSeen.add(fields.keySet()))
                .limit(MOST_OFFERED);
        Stream<Map<String, Object>> namingUnknown = candidates.stream()
                .filter(each ->
                        each.verdict() == Verdict.UNKNOWN && each.reservation().isPresent())
                .limit(2)
                .map(each -> Map.<String, Object>of("queue", each.queue().id()));
        Stream<Map<String, Object>> anyQueue =
                job.routing().queue().stream().map(queue -> Map.<String, Object>of("queue", Optional.empty()));
        return Stream.concat(
                        planned(mended, planner.among(nearest.stream())),
                        planned(Stream.concat(namingUnknown, anyQueue), planner))
                .toList();
    }

    private Stream<Suggestion> planned(Stream<Map<String, Object>> changes, Planner on) {
        return changes.flatMap(change -> on.choose(job.with(change)).map(next -> suggestion(change, next)).stream());
    }

    /** Of the queues that other amounts could mend, those with the fewest obstacles and then the most time. */
    private static List<Candidate> nearest(List<Candidate> candidates) {
        Comparator<Candidate> order = Comparator.comparingInt(
                        (Candidate each) -> each.unmet().size())
                .thenComparingLong(each -> -each.limitSeconds());
        Map<Candidate, List<Candidate>> ties = new TreeMap<>(order);
        for (Candidate each : candidates) {
            if (each.verdict() == Verdict.NO && MENDABLE.containsAll(each.unmet())) {
                ties.computeIfAbsent(each, any -> new ArrayList<>()).add(each);
            }
        }
        return ties.values().stream()
                .flatMap(List::stream)
                .filter(each -> each.obstacles().stream().allMatch(check -> check.verdict() == Verdict.NO))
                .limit(QUEUES_PLANNED)
                .toList();
    }

    private List<Change> mend(Candidate candidate) {
        Queue queue = candidate.queue();
        Change clamped = clampedToLimits(candidate);
        if (fits(clamped, queue)) {
            return List.of(clamped);
        }
        List<Change> starts = new ArrayList<>(List.of(clamped));
        packed(candidate.nodeType()).ifPresent(topology -> starts.add(clamped.and(topology, 0)));
        List<Change> mended = new ArrayList<>();
        for (Change start : starts) {
            if (fits(start, queue)) {
                mended.add(start);
            } else {
                Stream.of(Amount.values())
                        .forEach(amount -> lowered(amount, start, queue).ifPresent(mended::add));
            }
        }
        return mended;
    }

    /** Walltime and disk depend on nothing else, so they go straight to the queue's limits. */
    private Change clampedToLimits(Candidate candidate) {
        Change change = Change.NONE;
        Queue queue = candidate.queue();
        for (Check check : candidate.obstacles()) {
            if (check.requirement().equals("walltime")) {
                Duration asked = job.needs().walltime().orElseThrow();
                Duration allowed = queue.limits()
                        .minWalltime()
                        .filter(least -> least.compareTo(asked) > 0)
                        .or(candidate::walltimeLimit)
                        .or(() -> queue.limits().walltimeFor(true))
                        .orElse(asked);
                change = change.and(
                        Map.of("walltime", Times.format(allowed)), cost(asked.toSeconds(), allowed.toSeconds()));
            } else if (check.requirement().equals("disk")) {
                DataSize allowed = Queue.Limits.tighter(
                                queue.limits().maxDisk(), queue.cluster().freeDisk())
                        .orElseThrow();
                if (allowed.bytes() > 0) {
                    change = change.and(
                            Map.of("disk", allowed.spelled()),
                            cost(job.needs().disk().orElseThrow().bytes(), allowed.bytes()));
                }
            }
        }
        return change;
    }

    /** The change to {@code ranksPerNode: auto} that keeps the job's ranks and threads. */
    private Optional<Map<String, Object>> packed(NodeType node) {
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

    /** The largest value of one amount that fits, found by halving. */
    private Optional<Change> lowered(Amount amount, Change start, Queue queue) {
        JobDescription changed = job.with(start.fields());
        long asked = amount.in(changed).orElse(1L);
        LongFunction<Change> at = units -> start.and(amount.setTo(units, changed), cost(asked, units));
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
        return new Judge(job.with(change.fields()), planner.situation())
                        .on(queue)
                        .verdict()
                == Verdict.FITS;
    }

    private static Suggestion suggestion(Map<String, Object> change, Candidate outcome) {
        List<Message> steps = change.entrySet().stream()
                .map(entry -> entry.getValue() instanceof Optional
                        ? Message.of("suggestion.remove", entry.getKey())
                        : Message.of(
                                "suggestion.set",
                                entry.getKey(),
                                entry.getValue().toString()))
                .toList();
        String code = outcome.verdict() == Verdict.FITS ? "suggestion.fits" : "suggestion.unknown";
        return new Suggestion(
                Message.of(
                        code,
                        steps,
                        outcome.queue().id(),
                        outcome.reservation().orElseThrow().summary()),
                change);
    }
}
