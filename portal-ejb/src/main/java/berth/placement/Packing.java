package berth.placement;

import berth.catalogue.NodeType;
import berth.description.JobDescription;
import berth.description.JobType;
import berth.description.Layout;
import berth.text.DataSize;
import java.math.BigInteger;
import java.util.Optional;

/** How a job's processes lie on nodes of one type: the rules of a reservation, before any limit is applied. */
record Packing(
        long ranks,
        Optional<Long> nodes,
        Optional<Long> ranksPerNode,
        Optional<Long> threads,
        Optional<DataSize> memory,
        long weight,
        boolean promoted,
        boolean wholeNodes,
        Optional<Long> cores) {

    static Packing of(JobDescription job, NodeType node) {
        Layout layout = job.layout();
        long ranks = layout.ranks();
        Optional<Layout.Fixed> fixed = fixedTopology(job, node);
        long perNode = fixed.map(Layout.Fixed::ranksPerNode).orElse(1L);
        Optional<Long> threads = layout.threads().or(() -> node.cores().map(cores -> Math.max(1, cores / perNode)));
        Optional<DataSize> memory = job.needs().memoryFor(threads.orElse(1L));
        long weight =
                Math.max(weight(memory, node.memory(), node), weight(job.needs().localDisk(), node.localDisk(), node));
        boolean promoted = layout.type() == JobType.MPI && weight > 1;
        if (promoted || layout.type() == JobType.MIX) {
            long nodes = fixed.map(Layout.Fixed::nodes).orElse(ranks);
            return new Packing(
                    ranks,
                    Optional.of(nodes),
                    Optional.of(perNode),
                    threads,
                    memory,
                    weight,
                    promoted,
                    true,
                    node.cores().map(cores -> cores * nodes));
        }
        Optional<Long> nodes =
                fixed.map(Layout.Fixed::nodes).or(() -> node.cores().map(cores -> (ranks + cores - 1) / cores));
        Optional<Long> cores = threads.map(each -> ranks * Math.max(each, weight));
        return new Packing(
                ranks, nodes, fixed.map(Layout.Fixed::ranksPerNode), threads, memory, weight, false, false, cores);
    }

    /** The same processes where no node is shared: on the fewest nodes, and spread evenly over them. */
    Packing onWholeNodes(NodeType node) {
        if (wholeNodes || nodes.isEmpty()) {
            return this;
        }
        long count = nodes.get();
        return new Packing(
                ranks,
                nodes,
                ranksPerNode.or(() -> Optional.of((ranks + count - 1) / count)),
                threads,
                memory,
                weight,
                false,
                true,
                node.cores().map(each -> each * count));
    }

    private static Optional<Layout.Fixed> fixedTopology(JobDescription job, NodeType node) {
        Layout layout = job.layout();
        if (!(layout.topology() instanceof Layout.Auto)) {
            return layout.topology() instanceof Layout.Fixed fixed ? Optional.of(fixed) : Optional.empty();
        }
        long threads = layout.threads().orElseThrow();
        return node.cores().map(cores -> {
            long byMemory = held(job.needs().memoryFor(threads), node.memory());
            long byDisk = held(job.needs().localDisk(), node.localDisk());
            return Layout.Fixed.of(layout.ranks(), Math.max(1, Math.min(cores / threads, Math.min(byMemory, byDisk))));
        });
    }

    private static long held(Optional<DataSize> need, Optional<DataSize> capacity) {
        return need.flatMap(each -> capacity.map(all -> all.bytes() / each.bytes()))
                .orElse(Long.MAX_VALUE);
    }

    /** The cores whose share of a resource one process takes. A need that no node holds weighs one node. */
    static long weight(Optional<DataSize> need, Optional<DataSize> capacity, NodeType node) {
        if (need.isEmpty() || capacity.isEmpty() || node.cores().isEmpty()) {
            return 1;
        }
        BigInteger all = BigInteger.valueOf(capacity.get().bytes());
        BigInteger cores = BigInteger.valueOf(node.cores().get());
        return BigInteger.valueOf(need.get().bytes())
                .multiply(cores)
                .add(all)
                .subtract(BigInteger.ONE)
                .divide(all)
                .min(cores)
                .longValue();
    }

    /** The most processes that the job insists on having on one node. */
    long together() {
        return ranksPerNode.orElse(1L);
    }

    long coresTogether() {
        return together() * threads.orElse(1L);
    }

    long leastCores() {
        return cores.orElse(ranks * threads.orElse(1L));
    }

    long idleCores() {
        return leastCores() - ranks * threads.orElse(1L);
    }
}
