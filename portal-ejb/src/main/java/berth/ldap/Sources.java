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
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Reads sources, and joins what they publish into one catalogue. */
public final class Sources {
    /** What one source published at one moment, and what had to be left out of it. */
    public record Reading(Catalogue catalogue, List<Message> complaints) {}

    /** The name that the settings give to one service of one source. */
    public record Claim(String name, String source, String serviceId) {}

    private Sources() {}

    public static Reading read(Settings.Source source, Instant now) throws IOException {
        if (source instanceof Settings.Directory directory) {
            return new Reading(
                    new Catalogue(new Glue2(LdapSearch.entries(directory.url())).queues(source.name(), now, true)),
                    List.of());
        }
        Path file = ((Settings.LdifFile) source).file();
        Ldif ldif = Ldif.read(file);
        List<Message> complaints = new ArrayList<>(ldif.complaints());
        if (ldif.entries().stream().anyMatch(entry -> entry.is("GlueCE") || entry.is("nordugrid-queue"))) {
            complaints.add(Message.of("ldif.other-schema"));
        }
        return new Reading(
                new Catalogue(new Glue2(ldif.entries())
                        .queues(source.name(), Files.getLastModifiedTime(file).toInstant(), false)),
                complaints);
    }

    /**
     * A claimed cluster takes its name from the settings, and its data from its own source alone. Any other keeps its published name, with a
     * number added if that is taken. A service that several sources publish appears once.
     */
    public static Catalogue join(List<Catalogue> parts, List<Claim> claims) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        Set<String> services = new HashSet<>();
        claims.forEach(claim -> {
            names.add(claim.name());
            services.add(claim.serviceId());
        });
        List<Queue> queues = new ArrayList<>();
        for (Catalogue part : parts) {
            Map<Cluster, List<Queue>> byCluster = new TreeMap<>(Comparator.comparing(Cluster::serviceId));
            part.queues()
                    .forEach(queue -> byCluster
                            .computeIfAbsent(queue.cluster(), any -> new ArrayList<>())
                            .add(queue));
            byCluster.forEach((cluster, own) -> {
                List<String> given = services.add(cluster.serviceId())
                        ? List.of(freeName(cluster.name(), names))
                        : claims.stream()
                                .filter(claim -> claim.source().equals(cluster.source())
                                        && claim.serviceId().equals(cluster.serviceId()))
                                .map(Claim::name)
                                .toList();
                given.stream()
                        .map(cluster::named)
                        .forEach(named -> own.forEach(queue -> queues.add(queue.with(named, queue.freshness()))));
            });
        }
        return new Catalogue(queues);
    }

    private static String freeName(String published, Set<String> taken) {
        String name = published;
        for (int number = 2; !taken.add(name); number++) {
            name = published + "-" + number;
        }
        return name;
    }
}
