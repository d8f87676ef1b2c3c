package berth.runtime;

import berth.application.Site;
import berth.catalogue.Catalogue;
import berth.dispatch.Dispatcher;
import berth.dispatch.JobFiles;
import berth.dispatch.JobStore;
import berth.ldap.EmbeddedDirectory;
import berth.ldap.LastGood;
import berth.ldap.Sources;
import berth.local.LocalMachine;
import berth.scheduler.Scheduler;
import berth.settings.Home;
import berth.settings.Settings;
import berth.shell.Shell;
import berth.shell.ShellScheduler;
import berth.shell.SshTransport;
import berth.slurm.Slurm;
import berth.text.Secrets;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadFactory;
import org.apache.commons.io.FileUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The sources, schedulers and workers that the settings ask for. */
@ApplicationScoped
public class RunningSite implements Site {
    private static final Logger LOG = LoggerFactory.getLogger(RunningSite.class);

    private record Parts(
            CatalogueFeed feed,
            Map<String, Scheduler> schedulers,
            Dispatcher dispatcher,
            Optional<EmbeddedDirectory> directory) {}

    private final Home home = Home.fromEnvironment();
    private volatile Optional<Parts> parts = Optional.empty();

    @Inject
    JobStore store;

    void start(ThreadFactory threads) throws IOException {
        Settings settings = Settings.load(home);
        // Forms do not outlive the portal, so nothing refers to these files any more.
        FileUtils.deleteDirectory(home.uploads().toFile());
        List<Settings.Source> sources = new ArrayList<>(settings.sources());
        List<Sources.Claim> claims = new ArrayList<>();
        Map<String, Scheduler> schedulers = new HashMap<>();
        for (Settings.Cluster cluster : settings.clusters()) {
            LOG.warn(
                    "Cluster {} has login: shared. All its users run as {}, and can read each other's files there",
                    cluster.name(),
                    cluster.ssh().user());
            Shell shell = new Shell(new SshTransport(cluster.ssh()));
            schedulers.put(
                    cluster.name(),
                    new ShellScheduler(shell, new Slurm(shell), cluster.ssh().user(), cluster.workDir()));
            claims.add(new Sources.Claim(cluster.name(), cluster.source(), cluster.service()));
        }
        Optional<EmbeddedDirectory> directory =
                settings.local() ? Optional.of(new EmbeddedDirectory()) : Optional.empty();
        if (directory.isPresent()) {
            LocalMachine machine = LocalMachine.inspect(home.local());
            directory.get().publish(List.of(machine.queue()));
            sources.add(new Settings.Directory(Settings.LOCAL, directory.get().url()));
            schedulers.put(Settings.LOCAL, machine.scheduler());
            claims.add(new Sources.Claim(Settings.LOCAL, Settings.LOCAL, LocalMachine.SERVICE));
        }
        Clock clock = Clock.systemUTC();
        Parts started = new Parts(
                new CatalogueFeed(sources, claims, new LastGood(home.sources()), clock),
                Map.copyOf(schedulers),
                new Dispatcher(schedulers, store, new JobFiles(home.jobs()), clock, nodeName(), threads),
                directory);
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
            running.schedulers().values().forEach(Scheduler::close);
            running.directory().ifPresent(EmbeddedDirectory::close);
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
        return parts.map(running -> running.feed().health()).orElse(List.of());
    }

    @Override
    public Map<String, Scheduler> schedulers() {
        return parts.map(Parts::schedulers).orElse(Map.of());
    }

    @Override
    public void wake(String cluster) {
        parts.ifPresent(running -> running.dispatcher().wake(cluster));
    }
}
