package berth.ldap;

import berth.catalogue.Access;
import berth.catalogue.Cluster;
import berth.catalogue.Freshness;
import berth.catalogue.Gpus;
import berth.catalogue.NodeType;
import berth.catalogue.Queue;
import berth.catalogue.Softenv;
import berth.catalogue.Synonyms;
import berth.text.DataSize;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the NorduGrid schema, in which a queue lies under its cluster and overrides its values. Times are minutes. */
final class NorduGrid {
    /** Not the job and user entries, which hold people's names. */
    static final List<String> CLASSES = List.of("nordugrid-cluster", "nordugrid-queue");

    private static final String CLUSTER = "nordugrid-cluster-";
    private static final String QUEUE = "nordugrid-queue-";
    private static final Pattern NODES = Pattern.compile("(?i)\\b([1-9]\\d{0,5})cpu:([1-9]\\d{0,6})\\b");
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuuMMddHHmmssX");

    private NorduGrid() {}

    static List<Queue> queues(List<Entry> entries, String source, Instant readAt, boolean expires) {
        Map<String, Entry> clusters = Entry.fullest(
                        entries.stream().filter(entry -> entry.isOrIsNamedBy("nordugrid-cluster", CLUSTER + "name")),
                        Entry::comparableDn)
                .stream()
                .collect(Collectors.toMap(Entry::comparableDn, entry -> entry));
        Stream<Entry> queues = entries.stream()
                .filter(entry -> entry.isOrIsNamedBy("nordugrid-queue", QUEUE + "name")
                        && entry.named(QUEUE + "name").isPresent()
                        && entry.inDn(CLUSTER + "name").isPresent());
        return Entry.fullest(
                        queues,
                        queue -> host(queue) + "/" + queue.named(QUEUE + "name").orElseThrow())
                .stream()
                .map(queue -> queue(
                        source,
                        clusters.getOrDefault(queue.parentDn(), new Entry("", Map.of())),
                        queue,
                        new Freshness(
                                time(queue, "Mds-validfrom").orElse(readAt),
                                time(queue, "Mds-validto").filter(end -> expires))))
                .toList();
    }

    private static String host(Entry queue) {
        return queue.inDn(CLUSTER + "name")
                .orElseThrow()
                .toLowerCase(Locale.ROOT)
                .replace('/', '-');
    }

    private static Queue queue(String source, Entry cluster, Entry queue, Freshness freshness) {
        String host = host(queue);
        List<Softenv> softenvs = SoftwareNames.softenvs(cluster.all(CLUSTER + "runtimeenvironment"), cluster.origin());
        Function<String, Optional<Duration>> minutes =
                name -> queue.amount(QUEUE + name).map(Duration::ofMinutes);
        Queue.Limits limits = new Queue.Limits(
                minutes.apply("maxwalltime"),
                Optional.empty(),
                minutes.apply("minwalltime"),
                minutes.apply("defaultwalltime"),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty());
        Optional<Long> free = cluster.amount(CLUSTER + "totalcpus")
                .flatMap(all -> cluster.figure(CLUSTER + "usedcpus").map(used -> Math.max(0, all - used)));
        // Any status but "active" may be followed by a reason.
        Optional<String> state = queue.text(QUEUE + "status")
                .map(status -> status.toLowerCase(Locale.ROOT).matches("active\\b.*") ? "production" : "inactive");
        List<String> rules = queue.all(QUEUE + "acl");
        return new Queue(
                new Cluster(
                        host,
                        source,
                        host,
                        Cluster.Schema.NORDUGRID,
                        Set.of(host),
                        cluster.figure(CLUSTER + "sessiondir-free").map(DataSize::mebibytes),
                        cluster.origin()),
                queue.named(QUEUE + "name").orElseThrow(),
                queue.dn().replaceAll("(?<!\\\\),\\s+", ","),
                state,
                limits,
                new Queue.Load(free, Optional.empty()),
                nodeTypes(cluster, queue, softenvs),
                softenvs,
                Access.of(rules.isEmpty() ? cluster.all(CLUSTER + "acl") : rules),
                freshness,
                queue.origin()
                        .with("freeSlots", cluster.dn())
                        .with("access", (rules.isEmpty() ? cluster : queue).dn()));
    }

    /** One for each size of node that the cluster has. */
    private static List<NodeType> nodeTypes(Entry cluster, Entry queue, List<Softenv> softenvs) {
        Optional<DataSize> memory = queue.amount(QUEUE + "nodememory")
                .or(() -> cluster.amount(CLUSTER + "nodememory"))
                .map(DataSize::mebibytes);
        Optional<String> architecture = queue.text(QUEUE + "architecture")
                .or(() -> cluster.text(CLUSTER + "architecture"))
                .map(Synonyms::canonical);
        BiFunction<Optional<Long>, Optional<Long>, NodeType> type = (cores, count) -> new NodeType(
                cores.map(each -> each + "cpu"),
                count,
                cores,
                memory,
                Optional.empty(),
                architecture,
                List.of(),
                Gpus.NONE,
                Optional.empty(),
                softenvs,
                cluster.origin()
                        .with("memory", (queue.amount(QUEUE + "nodememory").isPresent() ? queue : cluster).dn())
                        .with(
                                "architecture",
                                (queue.text(QUEUE + "architecture").isPresent() ? queue : cluster).dn()));
        List<NodeType> types = NODES.matcher(String.join(" ", cluster.all(CLUSTER + "cpudistribution")))
                .results()
                .map(size -> type.apply(
                        Optional.of(Long.parseLong(size.group(1))), Optional.of(Long.parseLong(size.group(2)))))
                .toList();
        return types.isEmpty() && (memory.isPresent() || architecture.isPresent())
                ? List.of(type.apply(Optional.empty(), Optional.empty()))
                : types;
    }

    private static Optional<Instant> time(Entry entry, String name) {
        return entry.time(name, TIME);
    }
}
