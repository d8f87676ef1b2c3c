package berth.placement;

import berth.catalogue.NodeType;
import berth.description.JobDescription;
import berth.description.JobType;
import berth.description.Layout;
import berth.text.DataSize;
import java.math.BigInteger;
import java.util.Optional;

/**
 * How a job's processes are packed onto nodes of one type, before any limit of a queue is checked.
 *
 * @param weight the number of cores whose share of memory and local disk one process needs
 * @param coresPerRank the cores that one process gets on a shared node, which may be more than it uses
 * @param promoted whether an MPI job gets whole nodes, because its weight is more than 1
 */
public record Packing(
        long ranks,
        Optional<Long> nodes,
        Optional<Long> ranksPerNode,
        Optional<Long> threads,
        Optional<DataSize> memory,
        long weight,
        long coresPerRank,
        boolean promoted,
        boolean wholeNodes,
        Optional<Long> cores) {

    public static Packing of(JobDescription job, NodeType node) {
        return of(job, node, node.memory(), Optional.empty());
    }

    /**
     * @param usableMemory the most that a job can have on one node
     * @param memoryPerCore the queue's limit, past which the scheduler adds cores
     */
    public static Packing of(
            JobDescription job, NodeType node, Optional<DataSize> usableMemory, Optional<DataSize> memoryPerCore) {
        Layout layout = job.layout();
        long ranks = layout.ranks();
        Optional<Layout.Fixed> fixed = fixedTopology(job, node, usableMemory, memoryPerCore);
        long perNode = fixed.map(Layout.Fixed::ranksPerNode).orElse(1L);
        Optional<Long> threads = layout.threads().or(() -> node.cores().map(cores -> Math.max(1, cores / perNode)));
        Optional<DataSize> memory = job.requirements().memoryFor(threads.orElse(1L));
        long weight = Math.max(
                weight(memory, node.memory(), node), weight(job.requirements().localDisk(), node.localDisk(), node));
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
                    threads.orElse(1L),
                    promoted,
                    true,
                    node.cores().map(cores -> cores * nodes));
        }
        long coresPerRank = Math.max(Math.max(threads.orElse(1L), weight), coresToCover(memory, memoryPerCore));
        Optional<Long> nodes = fixed.map(Layout.Fixed::nodes)
                .or(() -> node.cores()
                        .map(cores -> divideRoundingUp(
                                ranks,
                                Math.max(1, Math.min(cores / coresPerRank, processesThatFit(memory, usableMemory))))));
        return new Packing(
                ranks,
                nodes,
                fixed.map(Layout.Fixed::ranksPerNode),
                threads,
                memory,
                weight,
                coresPerRank,
                false,
                false,
                threads.map(any -> ranks * coresPerRank));
    }

    private static long coresToCover(Optional<DataSize> memory, Optional<DataSize> memoryPerCore) {
        return memory.flatMap(need -> memoryPerCore.map(each -> divideRoundingUp(need.bytes(), each.bytes())))
                .orElse(1L);
    }

    public static long divideRoundingUp(long total, long parts) {
        return (total + parts - 1) / parts;
    }

    /**
     * Adapts the packing to whole nodes: the ranks take the fewest nodes, and are spread evenly.
     */
    public Packing onWholeNodes(NodeType node) {
        if (wholeNodes || nodes.isEmpty()) {
            return this;
        }
        long count = nodes.get();
        return new Packing(
                ranks,
                nodes,
                ranksPerNode.or(() -> Optional.of(divideRoundingUp(ranks, count))),
                threads,
                memory,
                weight,
                threads.orElse(1L),
                false,
                true,
                node.cores().map(each -> each * count));
    }

    /** Leaves it to the scheduler where the ranks go. The number of nodes is then a minimum. */
    public Packing anywhere() {
        return new Packing(
                ranks,
                nodes,
                Optional.empty(),
                threads,
                memory,
                weight,
                coresPerRank,
                false,
                false,
                Optional.of(ranks * coresPerRank));
    }

    /** Adds the idle cores that the scheduler reserves when the ranks do not divide evenly among shared nodes. */
    public Packing reservedBy(SchedulerLimitations scheduler) {
        if (wholeNodes || ranksPerNode.isEmpty() || nodes.isEmpty() || ranks % nodes.get() == 0) {
            return this;
        }
        Optional<Long> reserved =
                Optional.of(scheduler.coresFor(new RankDistribution(ranks, nodes.get())) * coresPerRank);
        return new Packing(
                ranks, nodes, ranksPerNode, threads, memory, weight, coresPerRank, promoted, false, reserved);
    }

    private static Optional<Layout.Fixed> fixedTopology(
            JobDescription job, NodeType node, Optional<DataSize> usableMemory, Optional<DataSize> memoryPerCore) {
        Layout layout = job.layout();
        if (!(layout.topology() instanceof Layout.Auto)) {
            return layout.topology() instanceof Layout.Fixed fixed ? Optional.of(fixed) : Optional.empty();
        }
        long threads = layout.threads().orElseThrow();
        return node.cores().map(cores -> {
            Optional<DataSize> memory = job.requirements().memoryFor(threads);
            boolean sharesNodes = layout.type() == JobType.MPI && weight(memory, node.memory(), node) == 1;
            long byMemory = Math.min(
                    processesThatFit(memory, usableMemory),
                    sharesNodes ? cores / coresToCover(memory, memoryPerCore) : cores);
            long byDisk = processesThatFit(job.requirements().localDisk(), node.localDisk());
            return Layout.Fixed.of(layout.ranks(), Math.max(1, Math.min(cores / threads, Math.min(byMemory, byDisk))));
        });
    }

    private static long processesThatFit(Optional<DataSize> need, Optional<DataSize> capacity) {
        return need.flatMap(each -> capacity.map(all -> all.bytes() / each.bytes()))
                .orElse(Long.MAX_VALUE);
    }

    /**
     * Returns the number of cores whose share of a resource covers one process. It is capped at the cores of one node.
     */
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

    /** Returns the number of ranks that must share one node. */
    public long ranksOnOneNode() {
        return ranksPerNode.orElse(1L);
    }

    public long coresOnOneNode() {
        return ranksOnOneNode() * threads.orElse(1L);
    }

    /** Also counts the cores that are reserved only for their memory. */
    public long reservedOnOneNode() {
        return ranksOnOneNode() * coresPerRank;
    }

    public long leastCores() {
        return cores.orElse(ranks * threads.orElse(1L));
    }

    long idleCores() {
        return leastCores() - ranks * threads.orElse(1L);
    }
}
