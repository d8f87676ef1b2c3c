package berth.slurm.survey;

import berth.catalogue.AccessRules;
import berth.catalogue.JobLimits;
import berth.catalogue.JobLimits.Kind;
import berth.catalogue.Queue;
import berth.catalogue.QueuePolicy;
import berth.text.DataSize;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The state, limits and rules of one partition. */
final class Partition {
    private static final Map<String, String> RULES = Map.of(
            "AllowGroups",
            "group:",
            "AllowAccounts",
            "account:",
            "DenyAccounts",
            "deny:account:",
            "AllowQos",
            "qos:",
            "DenyQos",
            "deny:qos:");

    private final ScontrolRecord record;
    private final ScontrolRecord config;
    private final JobLimits ofQos;
    private final List<SlurmNode> nodes;

    /** @param ofQos the limits of its own QOS */
    Partition(ScontrolRecord record, ScontrolRecord config, JobLimits ofQos, List<SlurmNode> allNodes) {
        this.record = record;
        this.config = config;
        this.ofQos = ofQos;
        nodes = allNodes.stream()
                .filter(node -> node.partitions().contains(nameOf(record)))
                .toList();
    }

    static String nameOf(ScontrolRecord partition) {
        return partition.values().getOrDefault("PartitionName", "");
    }

    String name() {
        return nameOf(record);
    }

    long freeCores() {
        return nodes.stream()
                .mapToLong(node -> Math.min(node.freeCores(), node.coresWithin(record)))
                .sum();
    }

    /** A partition may take jobs only from certain hosts. */
    String stateFrom(String loginNode) {
        if (record.has("RootOnly", "YES")
                || record.has("ReqResv", "YES")
                || record.text("AllocNodes")
                        .filter(hosts -> !HostList.contains(hosts, loginNode))
                        .isPresent()) {
            return "closed";
        }
        return switch (record.text("State").orElse("UP")) {
            case "UP" -> "production";
            case "DOWN" -> "queueing";
            case "DRAIN" -> "draining";
            default -> "closed";
        };
    }

    /** Returns the tighter of the partition's own limits and those of its QOS. */
    Queue.Limits limits() {
        long cpusPerCore =
                nodes.stream().mapToLong(node -> node.kind().threads()).min().orElse(1);
        return new Queue.Limits(
                Queue.Limits.tighter(
                        record.time("MaxTime"), ofQos.get(Kind.MAX_SECONDS).map(Duration::ofSeconds)),
                Optional.empty(),
                Optional.empty(),
                record.time("DefaultTime"),
                ofQos.lowest(Kind.MAX_CPUS, Kind.TOTAL_CPUS).map(cpus -> Math.max(1, cpus / cpusPerCore)),
                Queue.Limits.tighter(record.amount("MaxNodes"), ofQos.lowest(Kind.MAX_NODES, Kind.TOTAL_NODES)),
                memoryLimit("MaxMemPerNode").map(DataSize::mebibytes),
                Optional.empty(),
                givesWholeNodes(),
                false);
    }

    /** The cluster's limit holds for a partition that has none of its own, in either form. */
    private Optional<Long> memoryLimit(String key) {
        return (record.amount("MaxMemPerNode")
                                .or(() -> record.amount("MaxMemPerCPU"))
                                .isPresent()
                        ? record
                        : config)
                .amount(key);
    }

    private boolean givesWholeNodes() {
        return config.has("SelectType", "select/linear")
                || record.has("OverSubscribe", "EXCLUSIVE")
                || record.has("ExclusiveTopo", "YES")
                // Slurm has this key from 26.05 on.
                || record.text("Exclusive")
                        .filter(kind -> kind.matches("NODE|TOPO"))
                        .isPresent();
    }

    /** A job asks for one CPU of each core, so the limit on a CPU's memory is that of a core. */
    QueuePolicy policy(List<ScontrolRecord> allPartitions, boolean hasUnlistedSoftware) {
        JobLimits own = JobLimits.of(Kind.MIN_NODES, record.amount("MinNodes").filter(least -> least > 1))
                .and(JobLimits.of(Kind.MAX_MEMORY_MIB_PER_CORE, memoryLimit("MaxMemPerCPU")))
                .and(JobLimits.of(Kind.MAX_MEMORY_MIB_PER_NODE, memoryLimit("MaxMemPerNode")));
        return new QueuePolicy(
                own,
                ofQos,
                isPreemptible(allPartitions),
                record.has("Hidden", "YES") || QueuePolicy.isForTests(name()),
                record.has("Default", "YES"),
                hasUnlistedSoftware,
                List.of());
    }

    /** Every partition shows the cluster's PreemptMode, also where no higher one has its nodes. */
    private boolean isPreemptible(List<ScontrolRecord> allPartitions) {
        Set<String> neighbours =
                nodes.stream().flatMap(node -> node.partitions().stream()).collect(Collectors.toSet());
        return config.has("PreemptType", "preempt/partition_prio")
                && record.list("PreemptMode").stream().anyMatch(mode -> !mode.matches("OFF|GANG"))
                && allPartitions.stream()
                        .anyMatch(other -> neighbours.contains(nameOf(other))
                                && !other.has("State", "INACTIVE")
                                && tierOf(other) > tierOf(record));
    }

    private static long tierOf(ScontrolRecord partition) {
        return partition.amount("PriorityTier").orElse(0L);
    }

    AccessRules access() {
        return AccessRules.of(RULES.entrySet().stream()
                .flatMap(kind -> record.list(kind.getKey()).stream().map(name -> kind.getValue() + name))
                .toList());
    }
}
