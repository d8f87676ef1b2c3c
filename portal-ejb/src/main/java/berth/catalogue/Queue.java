package berth.catalogue;

import berth.text.DataSize;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One queue of a cluster's scheduler. {@code softenvs} has the software of all its node types. */
public record Queue(
        Cluster cluster,
        String name,
        String sourceId,
        Optional<String> state,
        Limits limits,
        Load load,
        List<NodeType> nodeTypes,
        List<Softenv> softenvs,
        Freshness freshness) {

    /** A limit that is not published is no limit. */
    public record Limits(
            Optional<Duration> maxWalltime,
            Optional<Duration> maxParallelWalltime,
            Optional<Duration> minWalltime,
            Optional<Duration> defaultWalltime,
            Optional<Long> maxCores,
            Optional<Long> maxNodes,
            Optional<DataSize> maxMemory,
            Optional<DataSize> maxDisk) {

        public Optional<Duration> walltimeFor(boolean parallel) {
            return parallel ? maxParallelWalltime.or(this::maxWalltime) : maxWalltime;
        }
    }

    public record Load(Optional<Long> freeSlots, Optional<Duration> waitingTime) {}

    public static List<Softenv> softenvsOf(List<NodeType> nodeTypes) {
        return nodeTypes.stream()
                .flatMap(type -> type.softenvs().stream())
                .distinct()
                .toList();
    }

    public String id() {
        return cluster.name() + "/" + name;
    }

    /** A queue that is "queueing" takes jobs, though it starts none for now. */
    public boolean takesJobs() {
        return state.filter(Set.of("closed", "draining", "inactive", "paused")::contains)
                .isEmpty();
    }

    /** The node types to judge. A queue that publishes none still has nodes, of which nothing is known. */
    public List<NodeType> nodeTypesOrUnknown() {
        return nodeTypes.isEmpty() ? List.of(NodeType.unknown(softenvs)) : nodeTypes;
    }

    public Queue with(Cluster newCluster, Freshness newFreshness) {
        return new Queue(newCluster, name, sourceId, state, limits, load, nodeTypes, softenvs, newFreshness);
    }
}
