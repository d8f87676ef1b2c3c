package berth.ldap;

import berth.catalogue.Catalogue;
import berth.catalogue.Cluster;
import berth.catalogue.Finding;
import berth.catalogue.Overriding;
import berth.catalogue.Queue;
import berth.settings.Overrides;
import berth.settings.Settings;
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
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Reads sources, and joins what they publish into one catalogue. */
public final class Sources {
    /** What one source published at one moment, and what is wrong with its entries. */
    public record Reading(List<Entry> entries, Catalogue catalogue, List<Finding> findings) {
        public Reading with(List<Finding> more) {
            return new Reading(
                    entries,
                    catalogue,
                    Stream.concat(findings.stream(), more.stream()).toList());
        }
    }

    /** The name that the settings give to one service of one source, and what they override there. */
    public record Claim(String name, String source, String serviceId, Optional<Overrides> overrides) {
        List<Queue> queuesIn(List<Catalogue> parts) {
            return parts.stream()
                    .flatMap(part -> part.queues().stream())
                    .filter(queue -> isOf(queue.cluster()))
                    .toList();
        }

        boolean isOf(Cluster cluster) {
            return cluster.source().equals(source) && cluster.serviceId().equals(serviceId);
        }
    }

    private Sources() {}

    public static Reading read(Settings.Source source, Instant now) throws IOException {
        if (source instanceof Settings.Directory directory) {
            List<Entry> entries = LdapSearch.entries(directory);
            return new Reading(
                    entries, catalogue(entries, source.name(), now, true), EntryAudit.of(source.name(), entries));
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
                        ldif.complaints().stream()
                                .map(complaint -> Finding.ofSource(
                                        Finding.Severity.ERROR, source.name(), "finding.left-out", complaint))
                                .toList())
                .with(EntryAudit.of(source.name(), ldif.entries()));
    }

    private static Catalogue catalogue(List<Entry> entries, String source, Instant readAt, boolean expires) {
        return new Catalogue(Stream.of(
                        new Glue2(entries).queues(source, readAt, expires),
                        NorduGrid.queues(entries, source, readAt, expires),
                        new Glue1(entries).queues(source, readAt))
                .flatMap(List::stream)
                .toList());
    }

    /**
     * A claimed cluster takes its name from the settings, and its data from its own source alone. Any other keeps its published name, with a
     * number added if that is taken. A queue that is published more than once appears once, from the best schema and then the first source.
     */
    public static Catalogue join(List<Catalogue> parts, List<Claim> claims) {
        Map<Cluster, List<Queue>> published = new LinkedHashMap<>();
        parts.stream()
                .flatMap(part -> part.byCluster().entrySet().stream()
                        .sorted(Comparator.comparing(each -> each.getKey().serviceId())))
                .sorted(Comparator.comparing(each -> each.getKey().schema()))
                .forEach(each -> published.putIfAbsent(each.getKey(), each.getValue()));
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        Set<String> services = new HashSet<>();
        Map<String, Cluster.Schema> seenIn = new HashMap<>();
        List<Queue> queues = new ArrayList<>();
        BiConsumer<String, List<Queue>> add = (name, own) -> own.forEach(queue -> {
            queues.add(queue.with(queue.cluster().named(name), queue.freshness()));
            places(queue)
                    .forEach(place -> seenIn.putIfAbsent(place, queue.cluster().schema()));
        });
        for (Claim claim : claims) {
            names.add(claim.name());
            services.add(claim.serviceId());
            published.entrySet().stream()
                    .filter(each -> claim.isOf(each.getKey()))
                    .findFirst()
                    .ifPresent(each -> {
                        // A hidden queue must not come back through another schema.
                        each.getValue()
                                .forEach(queue -> places(queue)
                                        .forEach(place -> seenIn.putIfAbsent(
                                                place, queue.cluster().schema())));
                        add.accept(
                                claim.name(),
                                claim.overrides()
                                        .map(given -> Overriding.apply(given, each.getValue()))
                                        .orElse(each.getValue()));
                    });
        }
        published.forEach((cluster, own) -> {
            List<Queue> unseen = own.stream()
                    .filter(queue -> places(queue)
                            .allMatch(place -> seenIn.getOrDefault(place, cluster.schema()) == cluster.schema()))
                    .toList();
            if (!unseen.isEmpty() && services.add(cluster.serviceId())) {
                add.accept(freeName(cluster.name(), names), unseen);
            }
        });
        return new Catalogue(queues);
    }

    /** What is wrong between the sources and the settings, or between two accounts of one queue. */
    public static List<Finding> conflicts(List<Catalogue> parts, List<Claim> claims) {
        List<Finding> findings = new ArrayList<>();
        for (Claim claim : claims) {
            List<Queue> own = claim.queuesIn(parts);
            if (own.isEmpty()) {
                findings.add(new Finding(
                        Finding.Severity.ERROR,
                        claim.source(),
                        claim.name(),
                        "",
                        Message.of("finding.no-service", claim.source(), claim.serviceId())));
            } else {
                claim.overrides().ifPresent(given -> findings.addAll(Overriding.unmatched(given, own)));
            }
        }
        Map<String, Queue> seen = new HashMap<>();
        parts.forEach(part -> part.queues().stream()
                .filter(queue -> queue.limits().maxWalltime().isPresent())
                .forEach(queue -> places(queue)
                        .flatMap(place -> Stream.ofNullable(seen.putIfAbsent(place, queue)))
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

    /** What a queue is known by in every schema. */
    private static Stream<String> places(Queue queue) {
        return queue.cluster().hosts().stream().map(host -> host + "/" + queue.name());
    }

    private static String freeName(String published, Set<String> taken) {
        return Spelling.numbered(published, name -> !taken.add(name));
    }
}
