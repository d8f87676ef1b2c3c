package berth.placement;

import berth.catalogue.NodeType;
import berth.catalogue.Queue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** One queue's verdict on a job, from the node type that suits it best. */
public final class Candidate {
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
            HardwareChecks::gpus,
            HardwareChecks::gpuModel,
            HardwareChecks::architecture,
            HardwareChecks::interconnect);

    private final Trial trial;
    private final Loadout software;
    private final boolean possible;
    private final List<String> unmet;
    private final Verdict verdict;
    private final String deciding;
    private final long limitSeconds;

    /** A plan has a candidate for every queue and shows few, so its checks and its reservation are worked out when they are wanted. */
    Candidate(Trial trial, Loadout software) {
        this.trial = trial;
        this.software = software;
        possible = trial.isPossible();
        unmet = new ArrayList<>(0);
        Verdict worst = Verdict.FITS;
        String first = "";
        for (Check check : checks()) {
            if (check.verdict() != Verdict.FITS) {
                unmet.add(check.requirement());
            }
            if (check.verdict().compareTo(worst) > 0) {
                worst = check.verdict();
                first = check.requirement();
            }
        }
        verdict = worst;
        deciding = first;
        limitSeconds = walltimeLimit().map(Duration::toSeconds).orElse(Long.MAX_VALUE);
    }

    public Queue queue() {
        return trial.queue();
    }

    public NodeType nodeType() {
        return trial.node();
    }

    public Verdict verdict() {
        return verdict;
    }

    public Optional<Reservation> reservation() {
        return trial.reservation(software);
    }

    boolean wastesGpus() {
        return nodeType().gpus().count() > 0 && trial.job().needs().gpus().count() == 0;
    }

    boolean promoted() {
        return possible && trial.packing().promoted();
    }

    Optional<Duration> walltime() {
        return possible ? trial.walltime() : Optional.empty();
    }

    long idleCores() {
        return possible ? trial.packing().idleCores() : Long.MAX_VALUE;
    }

    public Loadout software() {
        return software;
    }

    public List<Check> checks() {
        List<Check> checks = new ArrayList<>(REQUIREMENTS.size() + 2);
        for (Function<Trial, Optional<Check>> requirement : REQUIREMENTS) {
            requirement.apply(trial).ifPresent(checks::add);
        }
        checks.addAll(software.checks());
        return checks;
    }

    /** The checks that do not fit. */
    public List<Check> obstacles() {
        return checks().stream()
                .filter(check -> check.verdict() != Verdict.FITS)
                .toList();
    }

    /** The requirements of those checks. */
    List<String> unmet() {
        return unmet;
    }

    /** The first requirement with the queue's verdict; empty text if the job fits. */
    String deciding() {
        return deciding;
    }

    public boolean stale() {
        return queue().freshness().isStale(trial.situation().now());
    }

    boolean startsNow() {
        return !queue().state().equals(Optional.of("queueing"))
                && trial.situation()
                        .freeSlots(queue())
                        .filter(free -> free >= trial.packing().leastCores())
                        .isPresent();
    }

    /** Why its cluster does not answer, if it does not. */
    Optional<String> outage() {
        return trial.situation().login(queue()).flatMap(Situation.Login::outage);
    }

    Caveats caveats() {
        return trial.situation().caveats(queue());
    }

    /** Whether the scheduler could put the job on other nodes than those it was judged on. */
    public boolean mayLandElsewhere() {
        return queue().nodeTypes().size() > 1 && nodeType().constraint().isEmpty();
    }

    Optional<Duration> walltimeLimit() {
        return queue().limits().walltimeFor(possible && trial.packing().leastCores() > 1);
    }

    /** The same, to sort by. */
    long limitSeconds() {
        return limitSeconds;
    }
}
