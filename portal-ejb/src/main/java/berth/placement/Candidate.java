package berth.placement;

import berth.catalogue.NodeType;
import berth.catalogue.Queue;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** One queue's verdict on a job, from the node type that suits it best. {@code outage} is why its cluster does not answer, if it does not. */
public record Candidate(
        Queue queue,
        NodeType nodeType,
        Verdict verdict,
        List<Check> checks,
        Optional<Reservation> reservation,
        Loadout software,
        boolean stale,
        boolean startsNow,
        Optional<String> outage) {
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
