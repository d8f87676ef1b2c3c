package berth.web.pages.clusters;

import berth.application.clusters.CachedReports;
import berth.application.clusters.ClusterOverview;
import berth.application.clusters.ClusterOverviews;
import berth.application.connections.ConnectionView;
import berth.scheduler.AccountReports;
import berth.web.pages.CatalogueSorting;
import berth.web.pages.Query;
import berth.web.pages.Sorting;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Shows a user their clusters. It waits briefly for them, and the page polls for the answers that are late. */
@Named
@RequestScoped
public class ClustersPage {
    private static final Duration PATIENCE = Duration.ofSeconds(2);
    private static final Sorting<ClusterOverview.QueueLoad> QUEUES = CatalogueSorting.queues(
                    ClusterOverview.QueueLoad::queue)
            .byOptional("waiting", ClusterOverview.QueueLoad::waitingJobs);
    private static final Sorting<AccountReports.OtherJob> JOBS = new Sorting<AccountReports.OtherJob>()
            .byText("job-id", AccountReports.OtherJob::schedulerId)
            .byText("job-name", AccountReports.OtherJob::name)
            .byText("job-state", AccountReports.OtherJob::state)
            .byText("job-queue", AccountReports.OtherJob::queue);

    public record Card(ClusterOverview cluster, CachedReports.Answer<List<AccountReports.OtherJob>> otherJobs) {
        public boolean pending() {
            return cluster.pending() || otherJobs.isPending();
        }

        /** Whether the button to connect is of use. Only admins open the portal's own connection. */
        public boolean mayConnect() {
            return cluster.ownAccount() && cluster.connection() != ConnectionView.State.CONNECTED && !cluster.pending();
        }
    }

    @Inject
    ClusterOverviews overviews;

    @Inject
    ExternalContext external;

    private List<Card> cards;

    @PostConstruct
    void load() {
        List<ClusterOverview> clusters = overviews.all(PATIENCE);
        Instant deadline = Instant.now().plus(PATIENCE);
        Map<String, CachedReports.Question<List<AccountReports.OtherJob>>> asked = clusters.stream()
                .filter(cluster -> cluster.ownAccount() && cluster.connection() == ConnectionView.State.CONNECTED)
                .collect(Collectors.toMap(ClusterOverview::name, cluster -> overviews.otherJobs(cluster.name())));
        cards = clusters.stream()
                .map(cluster -> new Card(
                        cluster,
                        Optional.ofNullable(asked.get(cluster.name()))
                                .map(question -> question.await(deadline))
                                .orElse(new CachedReports.Answer<>(Optional.of(List.of()), Optional.empty()))))
                .toList();
    }

    public List<Card> getCards() {
        return cards;
    }

    public List<ClusterOverview.QueueLoad> queuesOf(Card card) {
        return new Query(external).sorted(card.cluster().queues(), QUEUES);
    }

    public List<AccountReports.OtherJob> jobsOf(Card card) {
        return new Query(external).sorted(card.otherJobs().value().orElse(List.of()), JOBS);
    }

    public boolean isPending() {
        return cards.stream().anyMatch(Card::pending);
    }
}
