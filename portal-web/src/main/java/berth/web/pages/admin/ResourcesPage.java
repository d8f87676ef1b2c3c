package berth.web.pages.admin;

import berth.application.admin.CatalogueAdmin;
import berth.application.admin.Pause;
import berth.application.submit.Planning;
import berth.catalogue.Cluster;
import berth.catalogue.Queue;
import berth.web.pages.CatalogueSorting;
import berth.web.pages.Query;
import berth.web.pages.Slice;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Lists the clusters with their first queues. Those that Berth can log in to come first. */
@Named
@RequestScoped
public class ResourcesPage {
    private static final int PAGE_SIZE = 20;
    private static final int MAX_QUEUES = 6;

    /**
     * One cluster of the list.
     *
     * @param usable whether the settings configure a login to the cluster
     */
    public record Section(Cluster cluster, boolean usable, boolean stale, List<Queue> queues, int moreQueues) {}

    @Inject
    Planning planning;

    @Inject
    CatalogueAdmin catalogueAdmin;

    @Inject
    ExternalContext external;

    @Inject
    Clock clock;

    private Slice<Section> clusters;
    private Map<String, Pause> pauses;
    private List<Pause> unpublishedPauses;

    @PostConstruct
    void load() {
        Query query = new Query(external);
        Predicate<String> wanted = query.search();
        Set<String> usable = catalogueAdmin.configuredClusters();
        Instant now = clock.instant();
        pauses = catalogueAdmin.pauses();
        Set<String> published =
                planning.catalogueOrEmpty().queues().stream().map(Queue::id).collect(Collectors.toSet());
        unpublishedPauses = pauses.values().stream()
                .filter(pause -> !published.contains(pause.queueId()))
                .sorted(Comparator.comparing(Pause::queueId))
                .toList();
        List<Section> sections = new ArrayList<>();
        planning.catalogueOrEmpty().byCluster().forEach((cluster, all) -> {
            List<Queue> queues = query.sorted(
                    all.stream().filter(queue -> wanted.test(queue.id())).toList(), CatalogueSorting.QUEUES);
            if (!queues.isEmpty()) {
                boolean stale =
                        queues.stream().anyMatch(queue -> queue.freshness().isStale(now));
                int shown = Math.min(MAX_QUEUES, queues.size());
                sections.add(new Section(
                        cluster,
                        usable.contains(cluster.name()),
                        stale,
                        queues.subList(0, shown),
                        queues.size() - shown));
            }
        });
        sections.sort(Comparator.comparing(section -> !section.usable()));
        clusters = query.slice(sections, PAGE_SIZE);
    }

    public Slice<Section> getClusters() {
        return clusters;
    }

    public List<Pause> getUnpublishedPauses() {
        return unpublishedPauses;
    }

    public Map<String, Pause> getPauses() {
        return pauses;
    }
}
