package berth.placement.checks;

import berth.catalogue.NodeType;
import berth.catalogue.OwnSoftware;
import berth.catalogue.Queue;
import berth.catalogue.Softenv;
import berth.description.JobDescription;
import berth.description.Layout;
import berth.placement.AccountRights;
import berth.placement.Candidate;
import berth.placement.Packing;
import berth.placement.Ranking;
import berth.placement.Reservation;
import berth.placement.SchedulerLimitations;
import berth.placement.Situation;
import berth.text.DataSize;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Checks one job against any number of queues. It caches the choice of software and the packing of ranks, since the
 * queues of a cluster mostly share their software and node types.
 */
public final class QueueEvaluator {
    private static final Comparator<Candidate> HARDNESS = Comparator.comparing(Candidate::verdict)
            .thenComparingLong(
                    each -> each.reservation().map(Reservation::leastCores).orElse(Long.MAX_VALUE))
            .thenComparing(each -> each.job().requirements().walltime().orElse(Duration.ZERO))
            .thenComparingLong(each ->
                    each.job().requirements().memoryFor(1).map(DataSize::bytes).orElse(0L));

    /** @param cluster is empty text unless the user's own software there differs from the catalogue */
    private record SoftwareKey(String cluster, SoftwareSelection.Listing listing) {}

    private final JobDescription job;

    /** One for each size of run, if the job is a sweep whose runs differ in size. */
    private final List<QueueEvaluator> sizes;

    private final Situation situation;
    private final Comparator<Candidate> nodeTypeOrder;
    private final Map<SoftwareKey, IdentityHashMap<List<Softenv>, SoftwareSelection>> selections = new HashMap<>();
    private final IdentityHashMap<NodeType, Packing> packings = new IdentityHashMap<>();

    public QueueEvaluator(JobDescription job, Situation situation) {
        this.job = job;
        sizes = job.parametersIn(JobDescription.SIZE_FIELDS).isEmpty()
                ? List.of()
                : job.sizes().stream()
                        .map(run -> new QueueEvaluator(run, situation))
                        .toList();
        this.situation = situation;
        nodeTypeOrder = Comparator.comparing(Candidate::verdict)
                .thenComparing(candidate -> candidate.unmetRequirements().size())
                .thenComparing(Ranking.of(job));
    }

    public Candidate evaluate(Queue queue) {
        Candidate best = null;
        for (NodeType node : queue.nodeTypesOrUnknown()) {
            best = better(best, sizes.isEmpty() ? evaluate(queue, node) : hardestSize(queue, node));
        }
        return Objects.requireNonNull(best);
    }

    public Candidate evaluate(Queue queue, NodeType node) {
        AccountRights rights = situation.rights(queue);
        SoftwareSelection software = software(queue, node, rights.software());
        Candidate best = null;
        for (AppliedLimits limits : AppliedLimits.alternatives(job, queue, node, rights)) {
            best = better(
                    best,
                    new Candidate(
                            expressible(new CheckContext(
                                    job, queue, node, limits, packing(queue, node, limits), situation)),
                            software));
        }
        return Objects.requireNonNull(best);
    }

    /** {@code ranksPerNode: auto} asks for no certain layout. Where the scheduler cannot give the densest, the ranks may go anywhere. */
    private CheckContext expressible(CheckContext dense) {
        boolean mayGoAnywhere = job.layout().topology() instanceof Layout.Auto
                && !dense.packing().wholeNodes()
                && job.requirements().gpus().count() == 0;
        return mayGoAnywhere
                        && situation
                                .caveats(dense.queue())
                                .whyNotExpressible(dense)
                                .isPresent()
                ? new CheckContext(
                        job,
                        dense.queue(),
                        dense.node(),
                        dense.limits(),
                        dense.packing().anywhere(),
                        situation)
                : dense;
    }

    private Candidate better(@Nullable Candidate best, Candidate next) {
        return best == null || nodeTypeOrder.compare(next, best) < 0 ? next : best;
    }

    /**
     * All runs get one node type of one queue, so that their times can be compared. The sweep is judged by a run that
     * does not fit there, or else by the largest.
     */
    private Candidate hardestSize(Queue queue, NodeType node) {
        Candidate hardest = null;
        for (QueueEvaluator size : sizes) {
            Candidate next = size.evaluate(queue, node);
            if (next.verdict() == Verdict.NO) {
                return next;
            }
            hardest = hardest == null || HARDNESS.compare(next, hardest) > 0 ? next : hardest;
        }
        return Objects.requireNonNull(hardest);
    }

    private Packing packing(Queue queue, NodeType node, AppliedLimits limits) {
        Packing packing = limits.all().isEmpty()
                ? packings.computeIfAbsent(node, any -> Packing.of(job, node))
                : Packing.of(job, node, limits.memoryOn(node), limits.memoryPerCore());
        SchedulerLimitations scheduler = situation.caveats(queue);
        return queue.limits().wholeNodes() || job.requirements().wholeNodes() || scheduler.needsWholeNodes(job)
                ? packing.onWholeNodes(node)
                : packing.reservedBy(scheduler);
    }

    private SoftwareSelection software(Queue queue, NodeType node, Optional<OwnSoftware> own) {
        SoftwareSelection.Listing listing = queue.policy().hasUnlistedSoftware()
                ? SoftwareSelection.Listing.PARTIAL
                : job.routing().names(queue)
                                && queue.cluster().isDiscovered()
                                && situation.caveats(queue).listsSoftwareOnLoginNode()
                        ? SoftwareSelection.Listing.OF_LOGIN_NODE
                        : SoftwareSelection.Listing.COMPLETE;
        return selections
                .computeIfAbsent(
                        new SoftwareKey(own.isPresent() ? queue.cluster().name() : "", listing),
                        any -> new IdentityHashMap<>())
                .computeIfAbsent(
                        node.softenvs(),
                        offered -> SoftwareSelection.of(
                                job,
                                own.map(difference -> difference.applyTo(offered))
                                        .orElse(offered),
                                listing));
    }
}
