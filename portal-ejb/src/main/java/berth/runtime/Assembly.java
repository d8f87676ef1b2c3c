package berth.runtime;

import berth.catalogue.Queue;
import berth.ldap.EmbeddedDirectory;
import berth.ldap.Sources;
import berth.local.LocalMachine;
import berth.scheduler.Scheduler;
import berth.settings.Home;
import berth.settings.Settings;
import berth.shell.Shell;
import berth.shell.ShellScheduler;
import berth.shell.SshTransport;
import berth.slurm.Slurm;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The adapters that the settings ask for. Making them connects to nothing. */
final class Assembly implements AutoCloseable {
    final List<Supply> supplies = new ArrayList<>();
    final List<Sources.Claim> claims = new ArrayList<>();
    final Map<String, Shell> shells = new HashMap<>();
    final Map<String, Scheduler> schedulers = new HashMap<>();

    private final EmbeddedDirectory directory = new EmbeddedDirectory();

    /** @param publishing whether what is discovered is also written where {@code publishTo} says */
    Assembly(Home home, Settings settings, boolean publishing) throws IOException {
        settings.sources().forEach(source -> supplies.add(Supply.of(source)));
        settings.clusters().forEach(cluster -> add(cluster, publishing));
        if (settings.local()) {
            add(LocalMachine.inspect(home.local()));
        }
    }

    private void add(Settings.Cluster cluster, boolean publishing) {
        Shell shell = new Shell(new SshTransport(cluster.ssh()));
        shells.put(cluster.name(), shell);
        schedulers.put(
                cluster.name(),
                new ShellScheduler(shell, new Slurm(shell), cluster.ssh().user(), cluster.workDir()));
        // Discovery applies the overrides itself, so that they are part of what it publishes.
        claims.add(new Sources.Claim(
                cluster.name(),
                cluster.source(),
                cluster.service(),
                cluster.overrides().filter(any -> !cluster.isDiscovered())));
        if (cluster.isDiscovered()) {
            supplies.add(new Supply(
                    cluster.source(),
                    "ssh://%s@%s:%d"
                            .formatted(
                                    cluster.ssh().user(),
                                    cluster.ssh().host(),
                                    cluster.ssh().port()),
                    Discovery.PERIOD,
                    new Discovery(cluster, shell, directory, cluster.publishTo().filter(any -> publishing))));
        }
    }

    private void add(LocalMachine machine) {
        schedulers.put(Settings.LOCAL, machine.scheduler());
        claims.add(new Sources.Claim(Settings.LOCAL, Settings.LOCAL, LocalMachine.SERVICE, Optional.empty()));
        supplies.add(new Supply(Settings.LOCAL, machine.area().toString(), Supply.USUAL_PERIOD, (now, thorough) -> {
            Queue queue = machine.queue();
            return Sources.read(
                    new Settings.Directory(Settings.LOCAL, directory.publish(queue.cluster(), List.of(queue))), now);
        }));
    }

    @Override
    public void close() {
        schedulers.values().forEach(Scheduler::close);
        directory.close();
    }
}
