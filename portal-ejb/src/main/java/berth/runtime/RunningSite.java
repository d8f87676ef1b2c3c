package berth.runtime;

import berth.application.Refusal;
import berth.application.Site;
import berth.catalogue.Catalogue;
import berth.catalogue.Finding;
import berth.connector.Keyring;
import berth.connector.Link;
import berth.dispatch.Crew;
import berth.dispatch.Dispatcher;
import berth.dispatch.Duties;
import berth.dispatch.DutyStore;
import berth.dispatch.JobFiles;
import berth.dispatch.JobStore;
import berth.identity.Bearer;
import berth.identity.ClusterAccount;
import berth.identity.ClusterAccountStore;
import berth.identity.PeopleDirectory;
import berth.identity.Provider;
import berth.identity.UserStore;
import berth.identity.Vault;
import berth.ldap.Entry;
import berth.persistence.Dump;
import berth.persistence.Receipts;
import berth.placement.Caveats;
import berth.placement.Situation;
import berth.placement.Standing;
import berth.remote.Servers;
import berth.scheduler.Lane;
import berth.scheduler.Scheduler;
import berth.settings.Home;
import berth.settings.Settings;
import berth.shell.SshKeys;
import berth.text.Causes;
import berth.text.Log;
import jakarta.annotation.Resource;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ThreadFactory;
import java.util.stream.Collectors;
import javax.sql.DataSource;

/** The sources, schedulers and workers that the settings ask for. */
@ApplicationScoped
public class RunningSite implements Site {
    private static final Log LOG = new Log(RunningSite.class);

    private record Parts(
            PortalNode node,
            Duties duties,
            Assembly assembly,
            CatalogueFeed feed,
            Dispatcher dispatcher,
            Optional<Receipts> receipts) {}

    private volatile Optional<Parts> parts = Optional.empty();

    @Inject
    Settings settings;

    @Inject
    UserStore users;

    @Inject
    ClusterAccountStore accounts;

    @Inject
    JobStore store;

    @Inject
    DutyStore dutyStore;

    @Inject
    Errands errands;

    @Resource(lookup = "java:/BerthDS")
    DataSource database;

    void start(Home home, PortalNode node, ThreadFactory threads) throws IOException {
        settings.warnings().forEach(warning -> LOG.warn("{}", warning));
        Optional<Receipts> receipts = Optional.of(new Receipts(home.receipts()))
                .filter(any -> settings.database().isEmpty());
        if (receipts.isPresent()) {
            try (Connection connection = database.getConnection()) {
                receipts.get().redeem(connection);
            } catch (SQLException e) {
                throw new IOException(e);
            }
        }
        Clock clock = Clock.systemUTC();
        Duties duties = new Duties(dutyStore, clock, node.name());
        node.join(settings, duties);
        Keyring keyring = new Keyring(accounts, users, new Vault(settings.keys()));
        Assembly assembly = new Assembly(home, settings, true, Optional.of(keyring));
        Parts started = new Parts(
                node,
                duties,
                assembly,
                new CatalogueFeed(assembly.supplies, assembly.claims, home.sources(), clock),
                new Dispatcher(
                        assembly.gateways,
                        new Crew.Base(
                                store,
                                new JobFiles(settings.jobs()),
                                duties,
                                clock,
                                node.name(),
                                settings.retention(),
                                settings.limits(),
                                new Servers(settings.transfers(), keyring::forTransfers)),
                        threads),
                receipts);
        started.dispatcher().start();
        started.feed().start(threads);
        errands.start(duties, started.dispatcher()::wake, threads);
        parts = Optional.of(started);
    }

    void stop() {
        Optional<Parts> stopping = parts;
        parts = Optional.empty();
        stopping.ifPresent(running -> {
            errands.stop();
            running.feed().close();
            running.dispatcher().close();
            running.assembly().close();
        });
    }

    private Parts running() {
        return parts.orElseThrow(() -> new Refusal(Refusal.Kind.UNAVAILABLE, "refusal.not-running"));
    }

    @Override
    public JobFiles files() {
        return new JobFiles(settings.jobs());
    }

    @Override
    public Path uploads() {
        return running().node().uploads(settings);
    }

    @Override
    public Map<String, Crew> crews() {
        return running().dispatcher().crews();
    }

    @Override
    public int nodes() {
        return running().duties().nodes().size();
    }

    @Override
    public void secure(String jobId) {
        running().receipts().ifPresent(receipts -> {
            try (Connection connection = database.getConnection()) {
                receipts.write(connection, jobId);
            } catch (IOException | SQLException e) {
                LOG.warn("Job {} is stored, but has no receipt: {}", jobId, Causes.of(e));
            }
        });
    }

    @Override
    public void dump(OutputStream out) throws IOException {
        try (Connection connection = database.getConnection()) {
            Dump.write(connection, out);
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }

    @Override
    public Optional<Catalogue> catalogue() {
        return parts.flatMap(running -> running.feed().catalogue());
    }

    @Override
    public List<SourceHealth> sources() {
        return parts.map(running -> running.feed().states().stream()
                        .map(SourceState::health)
                        .toList())
                .orElse(List.of());
    }

    @Override
    public boolean refresh(String source, Duration patience) {
        return parts.filter(running -> running.feed().refreshNow(source, patience))
                .isPresent();
    }

    @Override
    public List<Entry> entries(String source) {
        return parts.map(running -> running.feed().state(source).entries()).orElse(List.of());
    }

    @Override
    public List<Finding> findings() {
        return parts.map(running -> running.feed().findings()).orElse(List.of());
    }

    @Override
    public Map<String, Situation.Login> logins() {
        Map<String, List<String>> vos =
                settings.clusters().stream().collect(Collectors.toMap(Settings.Cluster::name, Settings.Cluster::vos));
        Map<String, String> outages = running().duties().outages();
        return schedulers().keySet().stream()
                .collect(Collectors.toMap(
                        name -> name,
                        name -> new Situation.Login(
                                vos.getOrDefault(name, List.of()),
                                Optional.ofNullable(outages.get(name)),
                                Standing.UNKNOWN,
                                Optional.ofNullable(running().assembly().links.get(name))
                                        .map(Link::caveats)
                                        .orElse(Caveats.NONE))));
    }

    @Override
    public Map<String, Scheduler> schedulers() {
        Map<String, Scheduler> own = new HashMap<>();
        parts.ifPresent(
                running -> running.assembly().gateways.forEach((name, gateway) -> own.put(name, gateway.own())));
        return own;
    }

    @Override
    public Optional<Scheduler> scheduler(Lane lane) {
        return parts.map(running -> running.assembly().gateways.get(lane.cluster()))
                .map(gateway -> lane.person().map(gateway::as).orElseGet(gateway::own));
    }

    @Override
    public Standing examine(Lane lane) throws IOException {
        return Objects.requireNonNull(running().assembly().gateways.get(lane.cluster()))
                .examine(lane.person().orElseThrow());
    }

    @Override
    public void giveKey(ClusterAccount account) throws IOException {
        SshKeys.Pair pair = SshKeys.generate();
        account.holdKey(pair.publicKey(), pair.privateKey(), new Vault(settings.keys()));
    }

    @Override
    public ClusterAccount holding(String userId, Settings.Cluster cluster, String credential) throws IOException {
        Bearer bearer = Objects.requireNonNull(running().assembly().links.get(cluster.name()))
                .bearerOf(credential);
        return ClusterAccount.holding(userId, cluster, bearer, credential, new Vault(settings.keys()));
    }

    @Override
    public Optional<PeopleDirectory> directory() {
        return running().assembly().people.map(each -> each);
    }

    @Override
    public Optional<Provider> provider() {
        return running().assembly().provider.map(each -> each);
    }

    @Override
    public void wake(Lane lane) {
        parts.ifPresent(running -> running.dispatcher().wake(lane));
    }

    @Override
    public void wakeStudies() {
        errands.wake();
    }
}
