package berth.ldap;

import berth.catalogue.Cluster;
import berth.catalogue.NodeType;
import berth.catalogue.Queue;
import berth.catalogue.Softenv;
import berth.text.DataSize;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Describes one cluster in GLUE 2.0: the hardware, software and free slots that Berth can find out about a machine. */
final class Glue2Writer {
    private static final String INFO = "GLUE2EntityOtherInfo";

    /** An entry named {@code key=id}. */
    record Draft(String key, String id, Map<String, List<String>> attributes) {
        static Draft of(String key, String id, String... objectClasses) {
            return new Draft(key, id, new LinkedHashMap<>(Map.of("objectClass", List.of(objectClasses)))).with(key, id);
        }

        Draft with(String name, Object value) {
            if (value instanceof Optional<?> optional) {
                return optional.map(present -> with(name, present)).orElse(this);
            }
            attributes.computeIfAbsent(name, any -> new ArrayList<>()).add(value.toString());
            return this;
        }
    }

    private Glue2Writer() {}

    static List<Draft> records(List<Queue> queues) {
        Cluster cluster = queues.get(0).cluster();
        String service = cluster.serviceId();
        String manager = service + ":manager";
        List<Draft> records = new ArrayList<>();
        records.add(Draft.of("GLUE2ServiceID", service, "GLUE2Service", "GLUE2ComputingService")
                .with("GLUE2EntityName", cluster.name()));
        records.add(Draft.of("GLUE2ManagerID", manager, "GLUE2Manager", "GLUE2ComputingManager")
                .with("GLUE2ComputingManagerComputingServiceForeignKey", service)
                .with(
                        "GLUE2ComputingManagerWorkingAreaFree",
                        cluster.freeDisk().map(free -> free.mebibytesDown() / 1024)));
        queues.stream()
                .flatMap(queue -> queue.nodeTypes().stream())
                .distinct()
                .forEach(type -> records.add(nodes(service, manager, type)));
        queues.stream()
                .flatMap(queue -> queue.softenvs().stream())
                .distinct()
                .forEach(softenv -> records.add(software(service, manager, softenv)));
        queues.forEach(queue -> records.add(share(service, queue)));
        return records;
    }

    private static String nodesId(String service, NodeType type) {
        return service + ":nodes:" + type.name().orElse("");
    }

    private static Draft nodes(String service, String manager, NodeType type) {
        String prefix = "GLUE2ExecutionEnvironment";
        return Draft.of("GLUE2ResourceID", nodesId(service, type), "GLUE2Resource", prefix)
                .with("GLUE2EntityName", type.name())
                .with(prefix + "ComputingManagerForeignKey", manager)
                .with(prefix + "Platform", type.architecture())
                .with(prefix + "TotalInstances", type.count())
                .with(prefix + "LogicalCPUs", type.cores())
                .with(prefix + "MainMemorySize", type.memory().map(DataSize::mebibytesDown))
                .with(INFO, type.localDisk().map(disk -> "berth.localDiskGB=" + disk.mebibytesDown() / 1024));
    }

    private static Draft software(String service, String manager, Softenv softenv) {
        String prefix = "GLUE2ApplicationEnvironment";
        return Draft.of(prefix + "ID", service + ":softenv:" + softenv.label(), prefix)
                .with(prefix + "ComputingManagerForeignKey", manager)
                .with(prefix + "AppName", softenv.name())
                .with(prefix + "AppVersion", softenv.version())
                .with(prefix + "Description", softenv.description())
                .with(INFO, softenv.mpi().map(mpi -> "berth.mpi=" + mpi.type()))
                .with(INFO, softenv.mpi().filter(Softenv.Mpi::byDefault).map(mpi -> "berth.defaultMpi=true"));
    }

    private static Draft share(String service, Queue queue) {
        String prefix = "GLUE2ComputingShare";
        Draft share = Draft.of("GLUE2ShareID", queue.sourceId(), "GLUE2Share", prefix)
                .with("GLUE2EntityCreationTime", queue.freshness().takenAt().truncatedTo(ChronoUnit.SECONDS))
                .with(prefix + "ComputingServiceForeignKey", service)
                .with(prefix + "MappingQueue", queue.name())
                .with(prefix + "ServingState", queue.state())
                .with(prefix + "FreeSlots", queue.load().freeSlots());
        queue.nodeTypes()
                .forEach(type -> share.with(prefix + "ExecutionEnvironmentForeignKey", nodesId(service, type)));
        return share;
    }
}
