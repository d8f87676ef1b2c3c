package berth.ldap;

import berth.catalogue.Access;
import berth.catalogue.Cluster;
import berth.catalogue.Freshness;
import berth.catalogue.Gpus;
import berth.catalogue.NodeType;
import berth.catalogue.Origin;
import berth.catalogue.Queue;
import berth.catalogue.Synonyms;
import berth.text.DataSize;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Joins GLUE 1.3 entries into queues. A CE is a queue, the CEs of one host are a cluster, and times are minutes. */
final class Glue1 {
    static final List<String> CLASSES = List.of("GlueCE", "GlueCluster", "GlueSubCluster");

    private static final String CE = "GlueCEUniqueID";
    private static final String CLUSTER = "GlueClusterUniqueID";
    /** For example {@code host:8443/cream-pbs-long}. */
    private static final Pattern CE_ID = Pattern.compile("([^:/]*)[^/]*(?:/(?:[^-]+-[^-]+-)?(.+))?");

    private static final Pattern CORES_OF_SOCKET = Pattern.compile("(?i)\\bCores=([1-9]\\d{0,3})\\b");

    private final List<Entry> entries;
    private final Map<String, List<NodeType>> nodeTypesByCluster = new HashMap<>();
    private final Map<String, String> clusterByCe = new HashMap<>();

    Glue1(List<Entry> entries) {
        this.entries = entries;
        for (Entry nodes : Entry.fullest(
                entries.stream().filter(entry -> entry.isOrIsNamedBy("GlueSubCluster", "GlueSubClusterUniqueID")),
                Entry::comparableDn)) {
            keys(nodes, "GlueChunkKey", CLUSTER)
                    .findFirst()
                    .or(() -> nodes.inDn(CLUSTER).map(Glue1::lower))
                    .ifPresent(cluster -> nodeTypesByCluster
                            .computeIfAbsent(cluster, any -> new ArrayList<>())
                            .add(nodeType(nodes)));
        }
        for (Entry cluster : entries.stream()
                .filter(entry -> entry.isOrIsNamedBy("GlueCluster", CLUSTER))
                .toList()) {
            cluster.named(CLUSTER)
                    .ifPresent(id -> keys(cluster, "GlueForeignKey", CE).forEach(ce -> clusterByCe.put(ce, lower(id))));
        }
    }

    List<Queue> queues(String source, Instant readAt) {
        return entries.stream()
                .filter(entry ->
                        entry.isOrIsNamedBy("GlueCE", CE) && entry.named(CE).isPresent())
                .collect(
                        Collectors.groupingBy(ce -> host(ce) + "/" + name(ce), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(alike -> queue(source, alike, readAt))
                .toList();
    }

    /** @param alike the entries of one queue, which may be published once for each VO */
    private Queue queue(String source, List<Entry> alike, Instant readAt) {
        Entry ce = Entry.fullest(alike.stream(), any -> "").iterator().next();
        String id = ce.named(CE).orElseThrow();
        List<NodeType> types = keys(ce, "GlueForeignKey", CLUSTER)
                .findFirst()
                .or(() -> Optional.ofNullable(clusterByCe.get(lower(id))))
                .map(nodeTypesByCluster::get)
                .map(List::copyOf)
                .orElse(List.of());
        // CREAM gives the default limit as the maximum, and the true one as "obtainable".
        Optional<Duration> usual = ce.amount("GlueCEPolicyMaxWallClockTime").map(Duration::ofMinutes);
        Optional<Duration> obtainable =
                ce.amount("GlueCEPolicyMaxObtainableWallClockTime").map(Duration::ofMinutes);
        Queue.Limits limits = new Queue.Limits(
                obtainable.or(() -> usual),
                Optional.empty(),
                Optional.empty(),
                obtainable.flatMap(any -> usual),
                ce.amount("GlueCEPolicyMaxSlotsPerJob").filter(Glue1::isReal),
                Optional.empty(),
                Optional.empty(),
                Optional.empty());
        Queue.Load load = new Queue.Load(
                ce.figure("GlueCEStateFreeJobSlots")
                        .or(() -> ce.figure("GlueCEStateFreeCPUs"))
                        .filter(Glue1::isReal),
                ce.figure("GlueCEStateEstimatedResponseTime").map(Duration::ofSeconds));
        return new Queue(
                new Cluster(
                        host(ce),
                        source,
                        host(ce),
                        Cluster.Schema.GLUE_1,
                        Set.of(host(ce)),
                        Optional.empty(),
                        Origin.NONE),
                name(ce),
                id,
                ce.text("GlueCEStateStatus").map(Glue1::lower),
                limits,
                load,
                types,
                Queue.softenvsOf(types),
                Access.of(alike.stream()
                        .flatMap(each -> each.all("GlueCEAccessControlBaseRule").stream())
                        .toList()),
                new Freshness(readAt, Optional.empty()),
                ce.origin());
    }

    /** OSG writes these for "no limit". */
    private static boolean isReal(long slots) {
        return slots != 99_999 && slots != 999_999;
    }

    private static String host(Entry ce) {
        return lower(idPart(ce, 1));
    }

    private static String name(Entry ce) {
        return ce.text("GlueCEName").orElseGet(() -> idPart(ce, 2));
    }

    private static String idPart(Entry ce, int group) {
        String id = ce.named(CE).orElseThrow();
        return Optional.of(CE_ID.matcher(id))
                .filter(Matcher::matches)
                .map(parts -> parts.group(group))
                .filter(part -> !part.isEmpty())
                .orElse(id.replace('/', '-'));
    }

    private static NodeType nodeType(Entry nodes) {
        List<String> tags = nodes.all("GlueHostApplicationSoftwareRunTimeEnvironment");
        Optional<Long> total = nodes.count("GlueSubClusterLogicalCPUs");
        long ofSocket = nodes.text("GlueHostProcessorOtherDescription")
                .map(CORES_OF_SOCKET::matcher)
                .filter(Matcher::find)
                .map(cores -> Long.parseLong(cores.group(1)))
                .or(() -> total.flatMap(
                        all -> nodes.count("GlueSubClusterPhysicalCPUs").map(sockets -> all / sockets)))
                .orElse(1L);
        // SMPSize counts cores for some publishers and sockets for others. Only a figure below the cores of one socket
        // is sure to be sockets.
        Optional<Long> cores = nodes.count("GlueHostArchitectureSMPSize")
                .map(size -> size < ofSocket ? size * ofSocket : size)
                .filter(size -> size <= Integer.MAX_VALUE);
        return new NodeType(
                nodes.named("GlueSubClusterUniqueID"),
                total.flatMap(all -> cores.map(each -> all / each)).filter(count -> count > 0),
                cores,
                nodes.amount("GlueHostMainMemoryRAMSize").map(DataSize::mebibytes),
                Optional.empty(),
                nodes.text("GlueHostArchitecturePlatformType").map(Synonyms::canonical),
                SoftwareNames.interconnects(tags),
                Gpus.NONE,
                Optional.empty(),
                SoftwareNames.softenvs(tags, nodes.origin()),
                nodes.origin());
    }

    /** The values of keys written {@code Attribute=value}, which ignore case. */
    private static Stream<String> keys(Entry entry, String keyAttribute, String target) {
        return entry.keyed(keyAttribute, target).map(Glue1::lower);
    }

    private static String lower(String text) {
        return text.toLowerCase(Locale.ROOT);
    }
}
