package berth.ldap;

import berth.catalogue.Catalogue;
import berth.catalogue.Cluster;
import berth.catalogue.Queue;
import berth.settings.Settings;
import berth.text.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Reads sources, and joins what they publish into one catalogue. */
public final class Sources {
    /** What one source published at one moment, and what had to be left out of it. */
    public record Reading(List<Entry> entries, Catalogue catalogue, List<Message> complaints) {}

    /** The name that the settings give to one service of one source. */
    public record Claim(String name, String source, String serviceId) {}

    private Sources() {}

    public static Reading read(Settings.Source source, Instant now) throws IOException {
        if (source instanceof Settings.Directory directory) {
            List<Entry> entries = LdapSearch.entries(directory);
            return new Reading(entries, catalogue(entries, source.name(), now, true), List.of());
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
                ldif.complaints());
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
                .distinct()
                .flatMap(part -> part.queues().stream()
                        .sorted(Comparator.comparing(queue -> queue.cluster().serviceId())))
                .sorted(Comparator.comparing(queue -> queue.cluster().schema()))
                .forEach(queue -> published
                        .computeIfAbsent(queue.cluster(), any -> new ArrayList<>())
                        .add(queue));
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
                    .filter(each -> each.getKey().source().equals(claim.source())
                            && each.getKey().serviceId().equals(claim.serviceId()))
                    .findFirst()
                    .ifPresent(each -> add.accept(claim.name(), each.getValue()));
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

    /** What a queue is known by in every schema. */
    private static Stream<String> places(Queue queue) {
        return queue.cluster().hosts().stream().map(host -> host + "/" + queue.name());
    }

    private static String freeName(String published, Set<String> taken) {
        String name = published;
        for (int number = 2; !taken.add(name); number++) {
            name = published + "-" + number;
        }
        return name;
    }
}
