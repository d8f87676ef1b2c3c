package berth.application.clusters;

import berth.application.Clusters;
import berth.application.connections.ConnectionView;
import berth.application.connections.Connections;
import berth.application.submit.Planning;
import berth.application.users.Logins;
import berth.catalogue.Queue;
import berth.catalogue.Softenv;
import berth.cluster.ClusterLogin;
import berth.identity.Caller;
import berth.identity.User;
import berth.placement.Situation;
import berth.scheduler.AccountReports;
import berth.scheduler.Scheduler;
import berth.settings.CurrentSettings;
import berth.text.Message;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Shows the caller their clusters, and what they have there besides Berth's jobs. */
@Stateless
@RolesAllowed(User.USER)
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class ClusterOverviews {
    @Inject
    Caller caller;

    @Inject
    ClusterAccess access;

    @Inject
    CachedReports reports;

    @Inject
    Logins logins;

    @Inject
    Connections connections;

    @Inject
    Clusters clusters;

    @Inject
    Planning planning;

    @Inject
    CurrentSettings settings;

    /** @param patience how long all clusters together may take to answer */
    public List<ClusterOverview> all(Duration patience) {
        Instant deadline = Instant.now().plus(patience);
        Map<String, Situation.Login> usable = logins.usableBy(caller.id());
        Map<String, String> pauses = planning.pauses();
        List<Supplier<ClusterOverview>> asked = access.visibleTo(caller).stream()
                .map(name -> Optional.ofNullable(usable.get(name))
                        .map(known -> ask(name, known, pauses, deadline))
                        .orElse(() -> withoutAccount(name, pauses)))
                .toList();
        return asked.stream().map(Supplier::get).toList();
    }

    private ClusterOverview withoutAccount(String name, Map<String, String> pauses) {
        return new ClusterOverview(
                name,
                Optional.empty(),
                ConnectionView.State.CLOSED,
                Optional.of(Message.of("refusal.no-account", name).text()),
                false,
                false,
                false,
                false,
                queuesOf(name, pauses, Optional.empty()),
                List.of());
    }

    /** Puts the questions, and returns what waits for their answers, so that all clusters are asked at once. */
    private Supplier<ClusterOverview> ask(
            String name, Situation.Login known, Map<String, String> pauses, Instant deadline) {
        ClusterLogin login = access.loginOf(caller, name);
        CachedReports.Question<List<AccountReports.Allocation>> ofAllocations = reports.allocations(login);
        CachedReports.Question<Optional<Map<String, Long>>> ofWaiting = reports.waitingJobs(login);
        return () -> {
            CachedReports.Answer<List<AccountReports.Allocation>> allocations = ofAllocations.await(deadline);
            CachedReports.Answer<Optional<Map<String, Long>>> waiting = ofWaiting.await(deadline);
            ConnectionView.State state = stateOf(login, known);
            return new ClusterOverview(
                    name,
                    clusters.scheduler(login).map(Scheduler::account),
                    state,
                    allocations.problem().or(known::outage),
                    allocations.isPending() || waiting.isPending(),
                    access.mayLookInto(caller, login),
                    access.mayBrowse(caller, login),
                    known.servesSessions(),
                    queuesOf(name, pauses, waiting.value().flatMap(counts -> counts)),
                    allocations.value().orElse(List.of()));
        };
    }

    /** A cluster that is not behind SSH has no connection to keep, and counts as connected while it answers. */
    private ConnectionView.State stateOf(ClusterLogin login, Situation.Login known) {
        boolean isSsh = settings.get()
                .cluster(login.cluster())
                .filter(cluster -> cluster.reach().isSsh())
                .isPresent();
        if (isSsh ? connections.isConnected(login) : known.outage().isEmpty()) {
            return ConnectionView.State.CONNECTED;
        }
        return clusters.stateOf(login).refusal().isPresent()
                ? ConnectionView.State.REFUSED
                : ConnectionView.State.CLOSED;
    }

    /** @param waiting the scheduler's own counts, which are newer than the published ones */
    private List<ClusterOverview.QueueLoad> queuesOf(
            String cluster, Map<String, String> pauses, Optional<Map<String, Long>> waiting) {
        return planning.catalogueOrEmpty().queues().stream()
                .filter(queue -> queue.cluster().name().equals(cluster))
                .map(queue -> new ClusterOverview.QueueLoad(
                        queue,
                        waiting.map(counts -> counts.getOrDefault(queue.name(), 0L))
                                .or(queue.load()::waitingJobs),
                        Optional.ofNullable(pauses.get(queue.id()))))
                .toList();
    }

    /** Returns the clusters on which the caller may browse files. It makes no remote call. */
    public List<String> browsable() {
        Set<String> usable = logins.usableBy(caller.id()).keySet();
        return access.visibleTo(caller).stream()
                .filter(name -> usable.contains(name) && access.mayBrowse(caller, access.loginOf(caller, name)))
                .toList();
    }

    /** Returns the clusters that the caller may run jobs on, whether or not they have an account yet. */
    public List<String> visible() {
        return access.visibleTo(caller);
    }

    /** Whether the caller has a login on any of their clusters. It waits for no cluster. */
    public boolean hasLogin() {
        return visible().stream().anyMatch(logins.usableBy(caller.id())::containsKey);
    }

    /** Returns the software of the caller's clusters, as their account sees it on each. It waits for no cluster. */
    public List<Softenv> software() {
        Map<String, Situation.Login> usable = logins.usableBy(caller.id());
        Map<String, List<Queue>> queues = planning.catalogueOrEmpty().queues().stream()
                .collect(Collectors.groupingBy(queue -> queue.cluster().name()));
        List<Softenv> all = new ArrayList<>();
        for (String cluster : visible()) {
            List<Softenv> published = Queue.softenvsIn(queues.getOrDefault(cluster, List.of()));
            all.addAll(Optional.ofNullable(usable.get(cluster))
                    .flatMap(login -> login.standing().software())
                    .map(own -> own.applyTo(published))
                    .orElse(published));
        }
        return all;
    }

    /** Returns the caller's jobs on the cluster that Berth did not send. */
    public CachedReports.Question<List<AccountReports.OtherJob>> otherJobs(String cluster) {
        return reports.otherJobs(access.requireOwnAccount(caller, cluster));
    }

    /** Returns the environments that the caller's jobs on the cluster can name. */
    public CachedReports.Question<AccountReports.Environments> environments(String cluster) {
        return reports.environments(access.loginOf(caller, cluster));
    }

    /** Returns those of all clusters that answer in time. */
    public List<AccountReports.FoundEnvironment> allEnvironments(Duration patience) {
        Instant deadline = Instant.now().plus(patience);
        Set<String> usable = logins.usableBy(caller.id()).keySet();
        List<CachedReports.Question<AccountReports.Environments>> asked = access.visibleTo(caller).stream()
                .filter(usable::contains)
                .map(this::environments)
                .toList();
        return asked.stream()
                .flatMap(question -> question.await(deadline).value().stream())
                .flatMap(answer -> answer.found().stream())
                .toList();
    }
}
