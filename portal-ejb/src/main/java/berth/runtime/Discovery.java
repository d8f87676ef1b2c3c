package berth.runtime;

import berth.catalogue.Cluster;
import berth.catalogue.Finding;
import berth.catalogue.Freshness;
import berth.catalogue.Origin;
import berth.catalogue.Overriding;
import berth.catalogue.Queue;
import berth.catalogue.Softenv;
import berth.ldap.EmbeddedDirectory;
import berth.ldap.Publisher;
import berth.ldap.Sources;
import berth.settings.Settings;
import berth.shell.Modules;
import berth.shell.Shell;
import berth.slurm.Inventory;
import berth.text.Causes;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Asks a cluster what it has, publishes the answer as GLUE 2.0, and reads that back as it would any directory. */
final class Discovery implements Supply.Reader {
    static final Duration PERIOD = Duration.ofMinutes(1);
    private static final Duration VALIDITY = Duration.ofMinutes(10);
    private static final Duration SOFTWARE_PERIOD = Duration.ofMinutes(15);

    private final Settings.Cluster settings;
    private final Shell shell;
    private final Modules modules;
    private final EmbeddedDirectory directory;
    private final Optional<Settings.Directory> copyTo;
    private List<Softenv> softenvs = List.of();
    private Instant softwareDue = Instant.MIN;

    Discovery(
            Settings.Cluster settings, Shell shell, EmbeddedDirectory directory, Optional<Settings.Directory> copyTo) {
        this.settings = settings;
        this.shell = shell;
        this.modules = new Modules(shell);
        this.directory = directory;
        this.copyTo = copyTo;
    }

    @Override
    public Sources.Reading read(Instant now, boolean thorough) throws IOException {
        Inventory inventory = Inventory.take(
                shell,
                settings.workDirOf(settings.ssh().user()),
                settings.login().isPersonal());
        List<Finding> findings = new ArrayList<>();
        try {
            listSoftware(now, thorough);
        } catch (IOException e) {
            findings.add(Finding.ofSource(Finding.Severity.ERROR, settings.source(), "finding.modules", Causes.of(e)));
        }
        Cluster cluster = new Cluster(
                settings.name(),
                settings.source(),
                settings.service(),
                Cluster.Schema.GLUE_2,
                Set.of(),
                inventory.freeDisk(),
                Origin.NONE);
        List<Queue> found = inventory.queues(cluster, softenvs, new Freshness(now, Optional.of(now.plus(VALIDITY))));
        settings.overrides().ifPresent(given -> findings.addAll(Overriding.unmatched(given, found)));
        List<Queue> queues = settings.overrides()
                .map(given -> Overriding.apply(given, found))
                .orElse(found);
        copyTo.ifPresent(target -> {
            try {
                Publisher.publish(target, cluster, queues);
            } catch (IOException e) {
                findings.add(Finding.ofSource(
                        Finding.Severity.WARNING,
                        settings.source(),
                        "finding.not-published",
                        target.name(),
                        Causes.of(e)));
            }
        });
        return Sources.read(new Settings.Directory(settings.source(), directory.publish(cluster, queues)), now)
                .with(findings);
    }

    private void listSoftware(Instant now, boolean thorough) throws IOException {
        if (thorough) {
            modules.forget();
        }
        if (thorough || now.isAfter(softwareDue)) {
            softenvs = modules.list();
            softwareDue = now.plus(SOFTWARE_PERIOD);
        }
    }
}
