package berth.placement;

import berth.catalogue.NodeType;
import berth.catalogue.Queue;
import berth.catalogue.Softenv;
import berth.description.JobDescription;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Judges one job on any number of queues. Queues that share a list of software share the work of choosing from it. */
final class Judge {
    /** Each gives its verdict, or nothing if the job does not have the requirement. */
    private static final List<Function<Trial, Optional<Check>>> REQUIREMENTS = List.of(
            QueueChecks::state,
            QueueChecks::access,
            QueueChecks::files,
            QueueChecks::walltime,
            SizeChecks::cores,
            SizeChecks::nodes,
            SizeChecks::memory,
            SizeChecks::localDisk,
            SizeChecks::disk,
            HardwareChecks::architecture,
            HardwareChecks::interconnect);

    private final JobDescription job;
    private final Situation situation;
    private final Comparator<Candidate> amongNodeTypes;
    private final Map<List<Softenv>, Loadout> loadouts = new IdentityHashMap<>();
    private final Map<NodeType, Packing> packings = new IdentityHashMap<>();

    Judge(JobDescription job, Situation situation) {
        this.job = job;
        this.situation = situation;
        amongNodeTypes = Comparator.comparing(Candidate::verdict)
                .thenComparing(candidate -> candidate.obstacles().size())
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
        Trial trial =
                new Trial(job, queue, node, packings.computeIfAbsent(node, any -> Packing.of(job, node)), situation);
        Loadout software = loadouts.computeIfAbsent(node.softenvs(), offered -> Loadout.of(job, offered));
        List<Check> checks = new ArrayList<>();
        for (Function<Trial, Optional<Check>> requirement : REQUIREMENTS) {
            requirement.apply(trial).ifPresent(checks::add);
        }
        checks.addAll(software.checks());
        Verdict worst = Verdict.FITS;
        for (Check check : checks) {
            worst = check.verdict().compareTo(worst) > 0 ? check.verdict() : worst;
        }
        boolean startsNow = !queue.state().equals(Optional.of("queueing"))
                && situation
                        .freeSlots(queue)
                        .filter(free -> free >= trial.packing().leastCores())
                        .isPresent();
        return new Candidate(
                queue,
                node,
                worst,
                Collections.unmodifiableList(checks),
                trial.reservation(software),
                software,
                queue.freshness().isStale(situation.now()),
                startsNow,
                situation.login(queue).flatMap(Situation.Login::outage));
    }
}
