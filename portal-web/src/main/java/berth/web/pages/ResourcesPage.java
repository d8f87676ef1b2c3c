package berth.web.pages;

import berth.application.Oversight;
import berth.application.Pause;
import berth.application.Planning;
import berth.catalogue.Cluster;
import berth.catalogue.Queue;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

@Named
@RequestScoped
public class ResourcesPage {
    private static final int PAGE = 20;
    private static final int MOST_QUEUES = 6;

    /** @param usable whether the settings give Berth a way in */
    public record Section(Cluster cluster, boolean usable, boolean stale, List<Queue> queues, int moreQueues) {}

    @Inject
    Planning planning;

    @Inject
    Oversight oversight;

    @Inject
    ExternalContext external;

    private Slice<Section> clusters;
    private Map<String, Pause> pauses;

    @PostConstruct
    void load() {
        Query query = new Query(external);
        Predicate<String> wanted = query.search();
        Set<String> usable = planning.usableClusters();
        Instant now = Instant.now();
        pauses = oversight.pauses();
        clusters = query.slice(
                planning.catalogueSoFar().byCluster().entrySet().stream()
                        .flatMap(each -> {
                            List<Queue> queues = each.getValue().stream()
                                    .filter(queue -> wanted.test(queue.id()))
                                    .toList();
                            int shown = Math.min(MOST_QUEUES, queues.size());
                            return queues.stream()
                                    .limit(1)
                                    .map(first -> new Section(
                                            each.getKey(),
                                            usable.contains(each.getKey().name()),
                                            queues.stream()
                                                    .anyMatch(queue ->
                                                            queue.freshness().isStale(now)),
                                            queues.subList(0, shown),
                                            queues.size() - shown));
                        })
                        .sorted(Comparator.comparing(section -> !section.usable()))
                        .toList(),
                PAGE);
    }

    public Slice<Section> getClusters() {
        return clusters;
    }

    public Map<String, Pause> getPauses() {
        return pauses;
    }
}
