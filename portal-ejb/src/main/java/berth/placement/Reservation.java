package berth.placement;

import berth.catalogue.Gpus;
import berth.description.JobType;
import berth.text.DataSize;
import berth.text.Message;
import berth.text.format.Json;
import jakarta.json.JsonObject;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The resources that Berth requests from the scheduler for a job. A value is empty if it is left to the scheduler, or
 * is unlimited.
 *
 * @param promoted whether an MPI job gets whole nodes, because a rank needs more than one core's share of memory or
 *     local disk
 * @param nodes the number of nodes, which is only a minimum if {@code ranksPerNode} is empty
 */
public record Reservation(
        JobType jobType,
        boolean promoted,
        boolean wholeNodes,
        Optional<String> nodeType,
        Optional<Long> coresPerNode,
        Optional<Long> nodes,
        Optional<Long> cores,
        long ranks,
        Optional<Long> ranksPerNode,
        long threads,
        Optional<DataSize> memoryPerRank,
        Optional<Duration> walltime,
        List<String> softenvs,
        Gpus gpus) {

    /** Returns the reserved cores. If the size of a whole node is unknown, it returns the cores in use. */
    public long leastCores() {
        return cores.orElse(ranks * threads);
    }

    public long idleCores() {
        return leastCores() - ranks * threads;
    }

    /** Whether the scheduler may spread the ranks over more nodes than the plan shows. */
    public boolean leavesLayoutToScheduler() {
        return ranksPerNode.isEmpty() && ranks > 1;
    }

    /** Returns the ranks on each node, if the job has MPI ranks on a fixed number of nodes. */
    public Optional<RankDistribution> spread() {
        return nodes.filter(any -> jobType.usesMpi() && ranksPerNode.isPresent())
                .map(count -> new RankDistribution(ranks, count));
    }

    public JsonObject toJson() {
        return Json.object(
                "jobType",
                jobType,
                "promoted",
                promoted,
                "wholeNodes",
                wholeNodes,
                "nodeType",
                nodeType,
                "coresPerNode",
                coresPerNode,
                "nodes",
                nodes,
                "cores",
                cores,
                "ranks",
                ranks,
                "ranksPerNode",
                ranksPerNode,
                "threads",
                threads,
                "memoryPerRankMiB",
                memoryPerRank.map(DataSize::mebibytesUp),
                "walltimeSeconds",
                walltime,
                "softenvs",
                softenvs,
                "gpusPerNode",
                gpus.count(),
                "gpuModel",
                gpus.model());
    }

    public static Reservation fromJson(JsonObject json) {
        return new Reservation(
                JobType.parse(json.getString("jobType")),
                json.getBoolean("promoted"),
                json.getBoolean("wholeNodes"),
                Json.string(json, "nodeType"),
                Json.number(json, "coresPerNode"),
                Json.number(json, "nodes"),
                Json.number(json, "cores"),
                json.getInt("ranks"),
                Json.number(json, "ranksPerNode"),
                json.getInt("threads"),
                Json.number(json, "memoryPerRankMiB").map(DataSize::mebibytes),
                Json.number(json, "walltimeSeconds").map(Duration::ofSeconds),
                Json.strings(json, "softenvs"),
                new Gpus(Json.number(json, "gpusPerNode").orElse(0L), Json.string(json, "gpuModel")));
    }

    /** Describes the reservation, such as "4 whole nodes (32 cores): 4 ranks × 1 thread". */
    public Message summary() {
        return gpus.count() == 0
                ? coresInWords()
                : Message.of(
                        "reservation.gpus",
                        coresInWords(),
                        gpus.count(),
                        gpus.model().map(model -> " (" + model + ")").orElse(""));
    }

    private Message coresInWords() {
        Message processes = jobType.usesMpi()
                ? Message.of("reservation.ranks", ranks, threads)
                : Message.of("reservation.threads", threads);
        if (wholeNodes) {
            return Message.of("reservation.whole-nodes", nodes.orElseThrow(), leastCores(), processes);
        }
        return Message.of(
                leavesLayoutToScheduler() ? "reservation.anywhere" : "reservation.cores",
                leastCores(),
                nodes.orElse(1L),
                processes);
    }
}
