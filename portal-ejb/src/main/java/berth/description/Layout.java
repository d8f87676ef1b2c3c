package berth.description;

import java.util.Optional;

/**
 * How many processes and threads a job has, and how they lie on nodes.
 *
 * @param threads of each rank; empty means as many as the node's cores allow
 */
public record Layout(JobType type, long ranks, Topology topology, Optional<Long> threads) {
    public sealed interface Topology {}

    public record Anywhere() implements Topology {}

    /** As many ranks on a node as it holds. */
    public record Auto() implements Topology {}

    public record Fixed(long nodes, long ranksPerNode) implements Topology {
        public static Fixed of(long ranks, long ranksPerNode) {
            long capped = Math.min(ranks, ranksPerNode);
            return new Fixed((ranks + capped - 1) / capped, capped);
        }
    }
}
