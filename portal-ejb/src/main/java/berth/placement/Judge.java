package berth.placement;

import berth.catalogue.NodeType;
import berth.catalogue.Queue;
import berth.catalogue.Softenv;
import berth.description.JobDescription;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;

/** Judges one job on any number of queues. Queues that share a list of software share the work of choosing from it. */
final class Judge {

    private final JobDescription job;
    private final Situation situation;
    private final Comparator<Candidate> amongNodeTypes;
    private final IdentityHashMap<List<Softenv>, Loadout> loadouts = new IdentityHashMap<>();
    private final IdentityHashMap<NodeType, Packing> packings = new IdentityHashMap<>();

    Judge(JobDescription job, Situation situation) {
        this.job = job;
        this.situation = situation;
        amongNodeTypes = Comparator.comparing(Candidate::verdict)
                .thenComparing(candidate -> candidate.unmet().size())
                .thenComparing(Ranking.of(job));
    }

    Candidate on(Queue queue) {
        List<NodeType> types = queue.nodeTypesOrUnknown();
        Candidate best = on(queue, types.get(0));
        for (int i = 1; i < types.size(); i++) {
            Candidate next = on(queue, types.get(i));
            best = amongNodeTypes.compare(next, best) < 0 ? next : best;
        }
        return best;
    }

    private Candidate on(Queue queue, NodeType node) {
        Packing packing = packings.computeIfAbsent(node, any -> Packing.of(job, node));
        Trial trial = new Trial(
                job, queue, node, queue.limits().wholeNodes() ? packing.onWholeNodes(node) : packing, situation);
        Loadout software = loadouts.computeIfAbsent(node.softenvs(), offered -> Loadout.of(job, offered));
        return new Candidate(trial, software);
    }
}
