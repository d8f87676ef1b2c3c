package berth.ldap;

import berth.catalogue.Cluster;
import berth.catalogue.Freshness;
import berth.catalogue.NodeType;
import berth.catalogue.Queue;
import berth.catalogue.Softenv;
import berth.catalogue.Synonyms;
import berth.text.DataSize;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Joins GLUE 2.0 entries into queues. They link by foreign keys, since publishers differ in how they nest them. */
final class Glue2 {
    static final List<String> CLASSES = Stream.of(
                    "ComputingService",
                    "ComputingEndpoint",
                    "ComputingManager",
                    "ComputingShare",
                    "ExecutionEnvironment",
                    "ApplicationEnvironment",
                    "ApplicationHandle")
            .map(name -> "GLUE2" + name)
            .toList();

    private static final Pattern HOST = Pattern.compile("[a-z0-9-]++(\\.[a-z0-9-]++)++");
    private static final String SHARE = "GLUE2ComputingShare";
    private static final String NODES = "GLUE2ExecutionEnvironment";
    private static final String APPLICATION = "GLUE2ApplicationEnvironment";
    private static final String MANAGER = "GLUE2ComputingManager";
    private static final Pattern FEATURE = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_.&|:-]*");

    private final List<Entry> entries;
    private final Map<String, List<Entry>> services;
    private final Map<String, List<Entry>> endpointsByService;
    private final Map<String, List<Entry>> managersByService;
    private final Map<String, List<Entry>> nodesById;
    private final Map<String, List<Entry>> nodesByManager;
    private final Map<String, List<Entry>> softwareByManager;
    private final Map<String, List<Entry>> softwareByNodes;
    private final Map<String, List<Entry>> handlesBySoftware;

    Glue2(List<Entry> entries) {
        this.entries = entries;
        services = index("GLUE2ComputingService", "GLUE2ServiceID");
        managersByService = index(MANAGER, MANAGER + "ComputingServiceForeignKey", "GLUE2ManagerServiceForeignKey");
        endpointsByService = index(
                "GLUE2ComputingEndpoint",
                "GLUE2ComputingEndpointComputingServiceForeignKey",
                "GLUE2EndpointServiceForeignKey");
        nodesById = index(NODES, "GLUE2ResourceID");
        nodesByManager = index(NODES, NODES + "ComputingManagerForeignKey", "GLUE2ResourceManagerForeignKey");
        softwareByManager = index(APPLICATION, APPLICATION + "ComputingManagerForeignKey");
        softwareByNodes = index(APPLICATION, APPLICATION + "ExecutionEnvironmentForeignKey");
        handlesBySoftware = index("GLUE2ApplicationHandle", "GLUE2ApplicationHandleApplicationEnvironmentForeignKey");
        adoptUnlinkedSoftware();
    }

    /** Software with no key at all belongs to the node type or manager that it is nested under. */
    private void adoptUnlinkedSoftware() {
        List<Entry> unlinked = entries.stream()
                .filter(entry -> entry.is(APPLICATION)
                        && entry.all(
                                        APPLICATION + "ComputingManagerForeignKey",
                                        APPLICATION + "ExecutionEnvironmentForeignKey")
                                .isEmpty())
                .toList();
        if (unlinked.isEmpty()) {
            return;
        }
        Map<String, Entry> byDn = entries.stream()
                .collect(Collectors.toMap(Entry::comparableDn, entry -> entry, (first, second) -> first));
        for (Entry software : unlinked) {
            Entry parent = byDn.get(software.parentDn());
            if (parent != null) {
                parent.text("GLUE2ResourceID", "GLUE2ManagerID")
                        .ifPresent(id -> (parent.is(NODES) ? softwareByNodes : softwareByManager)
                                .computeIfAbsent(id, any -> new ArrayList<>())
                                .add(software));
            }
        }
    }

    private Map<String, List<Entry>> index(String objectClass, String... keys) {
        Map<String, List<Entry>> index = new LinkedHashMap<>();
        entries.stream()
                .filter(entry -> entry.is(objectClass))
                .forEach(entry -> entry.all(keys)
                        .forEach(key -> index.computeIfAbsent(key, any -> new ArrayList<>())
                                .add(entry)));
        return index;
    }

    private static List<Entry> lookUp(Map<String, List<Entry>> index, List<String> keys) {
        return keys.stream()
                .flatMap(key -> index.getOrDefault(key, List.of()).stream())
                .distinct()
                .toList();
    }

    /** @param expires whether published validity applies, which it does not to a file */
    List<Queue> queues(String source, Instant readAt, boolean expires) {
        List<Queue> queues = new ArrayList<>();
        index(SHARE, SHARE + "ComputingServiceForeignKey", "GLUE2ShareServiceForeignKey")
                .forEach((serviceId, shares) -> {
                    Service service = new Service(source, serviceId);
                    // One queue is often published once for each VO. The shortest id is the share for everyone, where
                    // there is one.
                    Map<String, Entry> byQueue = new LinkedHashMap<>();
                    shares.stream()
                            .sorted(Comparator.comparingInt(
                                    share -> shareId(share).length()))
                            .forEach(share -> byQueue.putIfAbsent(
                                    share.text(SHARE + "MappingQueue", "GLUE2EntityName")
                                            .orElse(shareId(share)),
                                    share));
                    byQueue.forEach(
                            (name, share) -> queues.add(service.queue(name, share, freshness(share, readAt, expires))));
                });
        return queues;
    }

    /** What the queues of one computing service have in common. */
    private final class Service {
        private final List<Entry> managers;
        private final List<String> managerIds;
        private final Cluster cluster;
        private final List<Softenv> everywhere;
        private final Map<Entry, NodeType> nodeTypes = new HashMap<>();

        Service(String source, String id) {
            managers = lookUp(managersByService, List.of(id));
            managerIds = managers.stream()
                    .flatMap(manager -> manager.all("GLUE2ManagerID").stream())
                    .toList();
            String name = lookUp(services, List.of(id)).stream()
                    .flatMap(service -> service.text("GLUE2EntityName").stream())
                    .findFirst()
                    .orElse(id);
            Set<String> hosts = Stream.concat(
                            Stream.of(id),
                            lookUp(endpointsByService, List.of(id)).stream()
                                    .flatMap(endpoint -> endpoint.text("GLUE2EndpointURL").stream()))
                    .flatMap(text -> HOST.matcher(text.toLowerCase(Locale.ROOT))
                            .results()
                            .limit(1))
                    .map(found -> found.group())
                    .collect(Collectors.toSet());
            cluster = new Cluster(
                    name.replace('/', '-'),
                    source,
                    id,
                    Cluster.Schema.GLUE_2,
                    hosts,
                    managers.stream()
                            .flatMap(manager -> manager.figure(MANAGER + "WorkingAreaFree").stream())
                            .findFirst()
                            .map(DataSize::gibibytes));
            everywhere = softenvs(lookUp(softwareByManager, managerIds).stream()
                    .filter(software -> lookUp(nodesById, software.all(APPLICATION + "ExecutionEnvironmentForeignKey"))
                            .isEmpty()));
        }

        Queue queue(String name, Entry share, Freshness freshness) {
            List<String> linked = share.all(SHARE + "ExecutionEnvironmentForeignKey", "GLUE2ShareResourceForeignKey");
            List<NodeType> types = (linked.isEmpty() ? lookUp(nodesByManager, managerIds) : lookUp(nodesById, linked))
                    .stream()
                            .map(nodes -> nodeTypes.computeIfAbsent(nodes, this::nodeType))
                            .toList();
            List<Softenv> softenvs = types.isEmpty() ? everywhere : Queue.softenvsOf(types);
            Queue.Load load = new Queue.Load(
                    share.figure(SHARE + "FreeSlots"),
                    share.figure(SHARE + "EstimatedAverageWaitingTime").map(Duration::ofSeconds));
            return new Queue(
                    cluster,
                    name,
                    shareId(share),
                    share.text(SHARE + "ServingState").map(state -> state.toLowerCase(Locale.ROOT)),
                    limits(share),
                    load,
                    types,
                    softenvs,
                    freshness);
        }

        private NodeType nodeType(Entry nodes) {
            List<String> networks = nodes.all(NODES + "NetworkInfo");
            Stream<String> interconnects = networks.isEmpty()
                    ? managers.stream().flatMap(manager -> manager.all(MANAGER + "NetworkInfo").stream())
                    : networks.stream();
            List<Softenv> own = softenvs(lookUp(softwareByNodes, nodes.all("GLUE2ResourceID")).stream());
            return new NodeType(
                    nodes.text("GLUE2EntityName", "GLUE2ResourceID"),
                    nodes.count(NODES + "TotalInstances"),
                    // CREAM gives the total of all nodes as LogicalCPUs, and the figure for one node as SmpSize.
                    nodes.infoAmount("SmpSize")
                            .or(() -> nodes.amount(NODES + "LogicalCPUs"))
                            .filter(cores -> cores <= Integer.MAX_VALUE),
                    nodes.amount(NODES + "MainMemorySize").map(DataSize::mebibytes),
                    nodes.infoAmount("berth.localDiskGB").map(DataSize::gibibytes),
                    nodes.text(NODES + "Platform").map(Synonyms::canonical),
                    interconnects.map(Synonyms::canonical).distinct().toList(),
                    nodes.infoAmount("berth.gpus").orElse(0L),
                    nodes.info("berth.constraint").filter(FEATURE.asMatchPredicate()),
                    own.isEmpty()
                            ? everywhere
                            : Stream.concat(everywhere.stream(), own.stream())
                                    .distinct()
                                    .toList());
        }
    }

    private List<Softenv> softenvs(Stream<Entry> software) {
        return software.flatMap(entry ->
                        Glue2Software.softenv(entry, lookUp(handlesBySoftware, entry.all(APPLICATION + "ID"))).stream())
                .distinct()
                // A directory returns entries in no fixed order, and the default environment must load the same way
                // each time.
                .sorted(Softenv.BY_NAME)
                .toList();
    }

    private static String shareId(Entry share) {
        return share.text("GLUE2ShareID").orElse(share.dn());
    }

    private static Queue.Limits limits(Entry share) {
        return new Queue.Limits(
                share.amount(SHARE + "MaxWallTime").map(Duration::ofSeconds),
                share.amount(SHARE + "MaxMultiSlotWallTime").map(Duration::ofSeconds),
                share.amount(SHARE + "MinWallTime").map(Duration::ofSeconds),
                share.amount(SHARE + "DefaultWallTime").map(Duration::ofSeconds),
                share.amount(SHARE + "MaxSlotsPerJob"),
                share.infoAmount("berth.maxNodes"),
                share.amount(SHARE + "MaxMainMemory").map(DataSize::mebibytes),
                share.amount(SHARE + "MaxDiskSpace").map(DataSize::gibibytes));
    }

    private static Freshness freshness(Entry share, Instant readAt, boolean expires) {
        Optional<Instant> created = share.time("GLUE2EntityCreationTime", DateTimeFormatter.ISO_OFFSET_DATE_TIME);
        return new Freshness(
                created.orElse(readAt),
                created.filter(time -> expires)
                        .flatMap(time -> share.amount("GLUE2EntityValidity").map(time::plusSeconds)));
    }
}
