package berth.ldap;

import berth.catalogue.Catalogue;
import berth.catalogue.Cluster;
import berth.catalogue.OverrideApplier;
import berth.catalogue.Queue;
import berth.catalogue.findings.Finding;
import berth.ldap.glue.EntryChecks;
import berth.ldap.glue.Glue1;
import berth.ldap.glue.Glue2;
import berth.ldap.glue.LdapEntry;
import berth.ldap.glue.NorduGrid;
import berth.settings.Settings;
import berth.settings.cluster.Overrides;
import berth.text.Message;
import berth.text.Spelling;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Reads sources, and joins what they publish into one catalogue. */
public final class Sources {
    /** The result of reading one source: its entries, their queues, and the problems in them. */
    public record Reading(List<LdapEntry> entries, Catalogue catalogue, List<Finding> findings) {
        public Reading with(List<Finding> more) {
            return new Reading(
                    entries,
                    catalogue,
                    Stream.concat(findings.stream(), more.stream()).toList());
        }
    }

    /** A cluster of the settings: the name and the overrides that they give to one service of one source. */
    public record ConfiguredCluster(String name, String source, String serviceId, Optional<Overrides> overrides) {
        List<Queue> queuesIn(List<Catalogue> parts) {
            return parts.stream()
                    .flatMap(part -> part.queues().stream())
                    .filter(queue -> isOf(queue.cluster()))
                    .toList();
        }

        ConfiguredCluster withoutOverrides() {
            return new ConfiguredCluster(name, source, serviceId, Optional.empty());
        }

        boolean isOf(Cluster cluster) {
            return cluster.source().equals(source) && cluster.serviceId().equals(serviceId);
        }
    }

    private Sources() {}

    public static Reading read(Settings.Source source, Instant now) throws IOException {
        if (source instanceof Settings.Directory directory) {
            return of(source.name(), LdapSearch.entries(directory), now);
        }
        Path file = ((Settings.LdifFile) source).file();
        Ldif ldif = Ldif.read(file);
        return new Reading(
                        ldif.entries(),
                        catalogue(
                                ldif.entries(),
                                source.name(),
                                Files.getLastModifiedTime(file).toInstant(),
                                false),
                        ldif.errors().stream()
                                .map(error -> Finding.ofSource(
                                        Finding.Severity.ERROR, source.name(), "finding.left-out", error))
                                .toList())
                .with(EntryChecks.of(source.name(), ldif.entries()));
    }

    /** Reads the entries that a directory has just given, or that have just been written to one. */
    public static Reading of(String source, List<LdapEntry> entries, Instant now) {
        CompletableFuture<List<Finding>> findings =
                CompletableFuture.supplyAsync(() -> EntryChecks.of(source, entries));
        return new Reading(entries, catalogue(entries, source, now, true), findings.join());
    }

    private static Catalogue catalogue(List<LdapEntry> entries, String source, Instant readAt, boolean expires) {
        return new Catalogue(Stream.of(
                        new Glue2(entries).queues(source, readAt, expires),
                        NorduGrid.queues(entries, source, readAt, expires),
                        new Glue1(entries).queues(source, readAt))
                .flatMap(List::stream)
                .toList());
    }

    /**
     * Joins the sources' catalogues. A configured cluster takes its name from the settings, and its data only from its
     * own source. Any other cluster keeps its published name, with a number added if that is taken. A queue that is
     * published more than once is taken from the best schema, and then from the first source.
     */
    public static Catalogue join(List<Catalogue> parts, List<ConfiguredCluster> configuredClusters) {
        Map<Cluster, List<Queue>> published = new LinkedHashMap<>();
        parts.stream()
                .flatMap(part -> part.byCluster().entrySet().stream()
                        .sorted(Comparator.comparing(each -> each.getKey().serviceId())))
                .sorted(Comparator.comparing(each -> each.getKey().schema()))
                .forEach(each -> published.putIfAbsent(each.getKey(), each.getValue()));
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        Set<String> configuredServices = new HashSet<>();
        Set<List<String>> shown = new HashSet<>();
        Map<String, Cluster.Schema> schemaByHostKey = new HashMap<>();
        List<Queue> queues = new ArrayList<>();
        BiConsumer<String, List<Queue>> add = (name, own) -> own.forEach(queue -> {
            queues.add(queue.with(queue.cluster().named(name), queue.freshness()));
            hostKeys(queue)
                    .forEach(hostKey ->
                            schemaByHostKey.putIfAbsent(hostKey, queue.cluster().schema()));
        });
        for (ConfiguredCluster configured : configuredClusters) {
            names.add(configured.name());
            configuredServices.add(configured.serviceId());
            published.entrySet().stream()
                    .filter(each -> configured.isOf(each.getKey()))
                    .findFirst()
                    .ifPresent(each -> {
                        // A hidden queue must not come back through another schema.
                        each.getValue()
                                .forEach(queue -> hostKeys(queue)
                                        .forEach(hostKey -> schemaByHostKey.putIfAbsent(
                                                hostKey, queue.cluster().schema())));
                        add.accept(
                                configured.name(),
                                configured
                                        .overrides()
                                        .map(overrides -> OverrideApplier.apply(overrides, each.getValue()))
                                        .orElse(each.getValue()));
                    });
        }
        published.forEach((cluster, own) -> {
            if (configuredServices.contains(cluster.serviceId())) {
                return;
            }
            List<Queue> unseen = own.stream()
                    .filter(queue -> hostKeys(queue)
                            .allMatch(hostKey ->
                                    schemaByHostKey.getOrDefault(hostKey, cluster.schema()) == cluster.schema()))
                    .filter(queue -> shown.add(List.of(cluster.serviceId(), queue.name())))
                    .toList();
            if (!unseen.isEmpty()) {
                add.accept(freeName(cluster.name(), names), unseen);
            }
        });
        return new Catalogue(queues);
    }

    /** Reports where the sources disagree with the settings, or with each other about one queue. */
    public static List<Finding> conflicts(List<Catalogue> parts, List<ConfiguredCluster> configuredClusters) {
        List<Finding> findings = new ArrayList<>();
        for (ConfiguredCluster configured : configuredClusters) {
            List<Queue> own = configured.queuesIn(parts);
            if (own.isEmpty()) {
                findings.add(new Finding(
                        Finding.Severity.ERROR,
                        configured.source(),
                        configured.name(),
                        "",
                        Message.of("finding.no-service", configured.source(), configured.serviceId())));
            } else {
                configured
                        .overrides()
                        .ifPresent(overrides -> findings.addAll(OverrideApplier.unmatched(overrides, own)));
            }
        }
        findings.addAll(SourceClashes.of(parts, configuredClusters));
        Map<String, Queue> seen = new HashMap<>();
        parts.forEach(part -> part.queues().stream()
                .filter(queue -> queue.limits().maxWalltime().isPresent())
                .forEach(queue -> hostKeys(queue)
                        .flatMap(hostKey -> Stream.ofNullable(seen.putIfAbsent(hostKey, queue)))
                        .filter(other ->
                                other.cluster().schema() != queue.cluster().schema() && !sameMinutes(other, queue))
                        .findFirst()
                        .ifPresent(other -> findings.add(new Finding(
                                Finding.Severity.WARNING,
                                queue.cluster().source(),
                                queue.id(),
                                queue.origin().dn(),
                                Message.of(
                                        "finding.schemas-differ",
                                        queue.limits().maxWalltime().orElseThrow(),
                                        other.limits().maxWalltime().orElseThrow(),
                                        other.sourceId()))))));
        return findings;
    }

    private static boolean sameMinutes(Queue a, Queue b) {
        return a.limits()
                .maxWalltime()
                .map(Duration::toMinutes)
                .equals(b.limits().maxWalltime().map(Duration::toMinutes));
    }

    /** Returns the queue's {@code host/name} keys, which are the same in every schema. */
    private static Stream<String> hostKeys(Queue queue) {
        return queue.cluster().hosts().stream().map(host -> host + "/" + queue.name());
    }

    private static String freeName(String published, Set<String> taken) {
        return Spelling.numbered(published, name -> !taken.add(name));
    }
}
