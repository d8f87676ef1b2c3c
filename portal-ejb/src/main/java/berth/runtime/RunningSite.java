package berth.runtime;

import berth.application.Site;
import berth.catalogue.Catalogue;
import berth.catalogue.Finding;
import berth.dispatch.Dispatcher;
import berth.dispatch.JobFiles;
import berth.dispatch.JobStore;
import berth.ldap.Entry;
import berth.placement.Situation;
import berth.scheduler.Scheduler;
import berth.settings.Home;
import berth.settings.Settings;
import berth.text.Secrets;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadFactory;
import java.util.stream.Collectors;
import org.apache.commons.io.FileUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The sources, schedulers and workers that the settings ask for. */
@ApplicationScoped
public class RunningSite implements Site {
    private static final Logger LOG = LoggerFactory.getLogger(RunningSite.class);

    private record Parts(Settings settings, Assembly assembly, CatalogueFeed feed, Dispatcher dispatcher) {}

    private final Home home = Home.fromEnvironment();
    private volatile Optional<Parts> parts = Optional.empty();

    @Inject
    JobStore store;

    void start(ThreadFactory threads) throws IOException {
        Settings settings = Settings.load(home);
        // Forms do not outlive the portal, so nothing refers to these files any more.
        FileUtils.deleteDirectory(home.uploads().toFile());
        settings.clusters()
                .forEach(cluster -> LOG.warn(
                        "Cluster {} has login: shared. All its users run as {}, and can read each other's files there",
                        cluster.name(),
                        cluster.ssh().user()));
        Assembly assembly = new Assembly(home, settings, true);
        Clock clock = Clock.systemUTC();
        Parts started = new Parts(
                settings,
                assembly,
                new CatalogueFeed(assembly.supplies, assembly.claims, home.sources(), clock),
                new Dispatcher(assembly.schedulers, store, new JobFiles(home.jobs()), clock, nodeName(), threads));
        started.dispatcher().start();
        started.feed().start(threads);
        parts = Optional.of(started);
    }

    /** Kept in the home, whose lock lets only one portal use it at a time. */
    private String nodeName() throws IOException {
        Path file = home.directory().resolve("node.id");
        if (!Files.exists(file)) {
            Home.writeSecret(file, Secrets.random(12));
        }
        return Files.readString(file).strip();
    }

    void stop() {
        parts.ifPresent(running -> {
            running.feed().close();
            running.dispatcher().close();
            running.assembly().close();
        });
        parts = Optional.empty();
    }

    @Override
    public Home home() {
        return home;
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
        Map<String, List<String>> vos = parts.stream()
                .flatMap(running -> running.settings().clusters().stream())
                .collect(Collectors.toMap(Settings.Cluster::name, Settings.Cluster::vos));
        return schedulers().keySet().stream()
                .collect(Collectors.toMap(
                        name -> name,
                        name -> new Situation.Login(vos.getOrDefault(name, List.of()), Optional.empty())));
    }

    @Override
    public Map<String, Scheduler> schedulers() {
        return parts.map(running -> running.assembly().schedulers).orElse(Map.of());
    }

    @Override
    public void wake(String cluster) {
        parts.ifPresent(running -> running.dispatcher().wake(cluster));
    }
}
