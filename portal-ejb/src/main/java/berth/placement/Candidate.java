package berth.placement;

import berth.catalogue.NodeType;
import berth.catalogue.Queue;
import berth.description.JobDescription;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** One queue's verdict on a job, from the node type that suits it best. */
public record Candidate(
        Queue queue,
        NodeType nodeType,
        Verdict verdict,
        List<Check> checks,
        Optional<Reservation> reservation,
        Loadout software,
        boolean stale,
        boolean startsNow) {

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

    static Candidate judge(JobDescription job, Queue queue, Situation situation) {
        return queue.nodeTypesOrUnknown().stream()
                .map(node -> judge(new Trial(job, queue, node, Packing.of(job, node), situation)))
                .min(Comparator.comparing(Candidate::verdict)
                        .thenComparing(candidate -> candidate.obstacles().size())
                        .thenComparing(Ranking.of(job)))
                .orElseThrow();
    }

    private static Candidate judge(Trial trial) {
        Loadout software = Loadout.of(trial.job(), trial.node().softenvs());
        List<Check> checks = new ArrayList<>();
        REQUIREMENTS.forEach(requirement -> requirement.apply(trial).ifPresent(checks::add));
        checks.addAll(software.checks());
        Verdict worst = checks.stream()
                .map(Check::verdict)
                .max(Comparator.naturalOrder())
                .orElseThrow();
        Situation situation = trial.situation();
        boolean startsNow = !trial.queue().state().equals(Optional.of("queueing"))
                && situation
                        .freeSlots(trial.queue())
                        .filter(free -> free >= trial.packing().leastCores())
                        .isPresent();
        return new Candidate(
                trial.queue(),
                trial.node(),
                worst,
                List.copyOf(checks),
                trial.reservation(software),
                software,
                trial.queue().freshness().isStale(situation.now()),
                startsNow);
    }

    /** The checks that do not fit. */
    public List<Check> obstacles() {
        return checks.stream().filter(check -> check.verdict() != Verdict.FITS).toList();
    }

    /** Whether the scheduler could put the job on other nodes than those it was judged on. */
    public boolean mayLandElsewhere() {
        return queue.nodeTypes().size() > 1 && nodeType.constraint().isEmpty();
    }

    Optional<Duration> walltimeLimit() {
        return queue.limits()
                .walltimeFor(reservation.filter(each -> each.leastCores() > 1).isPresent());
    }
}
