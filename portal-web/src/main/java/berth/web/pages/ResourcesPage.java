package berth.web.pages;

import berth.application.Planning;
import berth.application.Site;
import berth.catalogue.Cluster;
import berth.catalogue.NodeType;
import berth.catalogue.Queue;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

@Named
@RequestScoped
public class ResourcesPage {
    /** @param usable whether the settings give Berth a way in */
    public record Section(
            Cluster cluster,
            boolean usable,
            boolean stale,
            Duration age,
            List<Queue> queues,
            List<NodeType> nodeTypes) {}

    @Inject
    Planning planning;

    private List<Site.SourceHealth> sources;
    private List<Section> clusters;

    @PostConstruct
    void load() {
        sources = planning.sources();
        Set<String> usable = planning.usableClusters();
        Instant now = Instant.now();
        List<Queue> queues = planning.isReady() ? planning.catalogue().queues() : List.of();
        clusters = queues.stream()
                .collect(Collectors.groupingBy(Queue::cluster, LinkedHashMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(each -> new Section(
                        each.getKey(),
                        usable.contains(each.getKey().name()),
                        each.getValue().stream()
                                .anyMatch(queue -> queue.freshness().isStale(now)),
                        each.getValue().get(0).freshness().age(now),
                        each.getValue(),
                        each.getValue().stream()
                                .flatMap(queue -> queue.nodeTypes().stream())
                                .distinct()
                                .toList()))
                .toList();
    }

    public List<Site.SourceHealth> getSources() {
        return sources;
    }

    public List<Section> getClusters() {
        return clusters;
    }
}
