package berth.slurm.survey;

import berth.catalogue.Cluster;
import berth.catalogue.Freshness;
import berth.catalogue.NodeType;
import berth.catalogue.Origin;
import berth.catalogue.Queue;
import berth.catalogue.Softenv;
import berth.cluster.RemoteShell;
import berth.connector.LoginNode;
import berth.connector.QueueSurvey;
import berth.slurm.Slurm;
import berth.text.DataSize;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Slurm's raw answers about a cluster, and the queues that follow from them.
 *
 * @param nodes is empty text where the site keeps its nodes private
 * @param includeRestricted whether to list the partitions that only other groups may use, too
 */
public record Inventory(
        String partitions, String nodes, String qos, String config, LoginNode login, boolean includeRestricted)
        implements QueueSurvey.Answer {

    private static final String SCRIPT = """
            attempt scontrol --all --oneliner show partition
            config=$(timeout 20 scontrol show config 2>/dev/null)
            if grep -q '^PrivateData.*nodes' <<<"$config"; then say 0 "$(scontrol --all --oneliner show node 2>/dev/null)"; else attempt scontrol --all --oneliner show node; fi
            say "$(%s)" "$config"
            """.formatted(QosTable.COMMAND);

    public static Inventory take(RemoteShell shell, String area, boolean includeRestricted) throws IOException {
        return shell.runAfterLogin(
                Slurm.UNSET_DEFAULTS + SCRIPT + LoginNode.script(area),
                reply -> new Inventory(
                        reply.succeeded(),
                        reply.succeeded(),
                        reply.next(),
                        reply.next(),
                        LoginNode.read(reply),
                        includeRestricted));
    }

    @Override
    public Optional<DataSize> freeDisk() {
        return login.freeDisk();
    }

    /** A partition with no nodes can run nothing, and is left out. */
    @Override
    public List<Queue> queues(
            Cluster cluster, List<Softenv> softenvs, boolean hasUnlistedSoftware, Freshness freshness) {
        List<ScontrolRecord> records = ScontrolRecord.all(partitions, "PartitionName");
        List<SlurmNode> listed = SlurmNode.all(nodes, login.architecture());
        List<SlurmNode> all = listed.isEmpty()
                ? records.stream()
                        .flatMap(partition -> SlurmNode.averageOf(partition, login.architecture()))
                        .toList()
                : listed;
        NodeGroups groups = new NodeGroups(all);
        ScontrolRecord settings = ScontrolRecord.config(config);
        QosTable qosTable = QosTable.of(qos);
        List<Queue> queues = new ArrayList<>();
        for (ScontrolRecord record : records) {
            Partition partition = new Partition(record, settings, qosTable.limitsOf(record), all);
            List<NodeType> types = groups.in(partition.name(), record, softenvs);
            if (!types.isEmpty() && (includeRestricted || partition.access().admitsGroups(login.groups()))) {
                queues.add(new Queue(
                        cluster,
                        partition.name(),
                        cluster.serviceId() + ":" + partition.name(),
                        Optional.of(partition.stateFrom(login.host())),
                        partition.limits(),
                        partition.policy(records, hasUnlistedSoftware),
                        new Queue.Load(
                                Optional.of(partition.freeCores()).filter(any -> !listed.isEmpty()), Optional.empty()),
                        types,
                        softenvs,
                        partition.access(),
                        freshness,
                        Origin.NONE));
            }
        }
        return queues;
    }
}
