package berth.placement;

import berth.catalogue.NodeType;
import berth.description.JobDescription;
import berth.placement.checks.Verdict;
import berth.text.Message;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Shares the runs of a {@code movable} sweep among the clusters that fit with the same software versions. */
public final class SweepSpread {
    private static final int MAX_CLUSTERS = 20;

    private SweepSpread() {}

    /** Returns the chosen queue, and then the best of each further cluster that would start runs no later. */
    public static List<Candidate> placesOf(Plan plan) {
        JobDescription job = plan.job();
        Candidate chosen = plan.chosen().orElseThrow();
        Portability portability =
                new Portability(job, chosen.reservation().orElseThrow().softenvs());
        List<Candidate> places = new ArrayList<>(List.of(chosen));
        // The times of a scaling study can be compared only on one kind of node.
        if (!job.isSweep() || !job.routing().movable() || job.sizes().size() > 1 || portability.isTiedToCluster()) {
            return places;
        }
        JobDescription pinned = portability.pinned();
        Set<String> clusters = new HashSet<>(Set.of(chosen.queue().cluster().name()));
        for (Candidate other : plan.candidates()) {
            if (places.size() < MAX_CLUSTERS
                    && !clusters.contains(other.queue().cluster().name())
                    && other.mayBeChosen()
                    && Ranking.differOnlyFromStartOn(job, chosen, other)
                    && (other.startsNow() || !chosen.startsNow())) {
                Candidate same = other.forJob(pinned);
                if (same.verdict() == Verdict.FITS && portability.isKeptBy(same)) {
                    clusters.add(same.queue().cluster().name());
                    places.add(same);
                }
            }
        }
        return places;
    }

    /** Returns the place of each run. The shares follow the cores of the node types. */
    public static List<Candidate> ofRuns(List<Candidate> places, int runs) {
        int[] given = new int[places.size()];
        List<Candidate> ofRuns = new ArrayList<>();
        while (ofRuns.size() < runs) {
            int next = IntStream.range(0, given.length)
                    .boxed()
                    .min(Comparator.comparingDouble(i -> given[i] / cores(places.get(i))))
                    .orElseThrow();
            given[next]++;
            ofRuns.add(places.get(next));
        }
        return ofRuns;
    }

    private static double cores(Candidate place) {
        NodeType type = place.nodeType();
        return Math.max(1.0, type.totalCores().or(type::cores).orElse(1L));
    }

    /** Returns the plan with a warning that names the queues, if there are several. */
    public static Plan explained(Plan plan) {
        List<Candidate> places =
                plan.chosen().isPresent() && plan.job().routing().movable() ? placesOf(plan) : List.of();
        return places.size() < 2
                ? plan
                : plan.with(
                        List.of(Message.of(
                                "warning.spread",
                                places.stream().map(place -> place.queue().id()).toList())),
                        List.of());
    }
}
