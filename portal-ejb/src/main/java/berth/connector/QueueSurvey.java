package berth.connector;

import berth.batch.modules.Modules;
import berth.catalogue.Cluster;
import berth.catalogue.Freshness;
import berth.catalogue.Queue;
import berth.catalogue.Softenv;
import berth.catalogue.findings.Finding;
import berth.cluster.RemoteShell;
import berth.settings.Settings;
import berth.text.Causes;
import berth.text.DataSize;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Asks a scheduler for its queues and nodes each time, and the module system for its software every 15 minutes. */
public final class QueueSurvey implements SshConnector.ShellSurvey {
    /** The answer is valid for this many intervals of discovery. */
    private static final int VALID_INTERVALS = 10;

    private static final Duration SOFTWARE_PERIOD = Duration.ofMinutes(15);

    /** A scheduler's answer about its queues and nodes. */
    public interface Answer {
        Optional<DataSize> freeDisk();

        List<Queue> queues(Cluster cluster, List<Softenv> softenvs, boolean hasUnlistedSoftware, Freshness freshness);
    }

    public interface Source {
        /** @param includeRestricted whether to keep the queues that the asking account may not use, since other accounts run the jobs */
        Answer ask(RemoteShell shell, String area, boolean includeRestricted) throws IOException;
    }

    private final Source source;
    private final RemoteShell shell;
    private volatile Modules.Found software = Modules.Found.NOTHING;
    private Optional<String> preambleOfSoftware = Optional.empty();
    private Instant softwareDue = Instant.MIN;

    public QueueSurvey(RemoteShell shell, Source source) {
        this.source = source;
        this.shell = shell;
    }

    @Override
    public Survey.Found take(Survey.Request request, Optional<String> area, Consumer<Finding> findings)
            throws IOException {
        Settings.Cluster settings = request.settings();
        Instant now = request.now();
        Answer inventory = source.ask(shell, area.orElse("~"), settings.login().isPersonal());
        try {
            listSoftware(request);
        } catch (IOException e) {
            findings.accept(
                    Finding.ofSource(Finding.Severity.ERROR, settings.source(), "finding.modules", Causes.of(e)));
        }
        software.spiderFailure()
                .ifPresent(cause -> findings.accept(
                        Finding.ofSource(Finding.Severity.WARNING, settings.source(), "finding.spider", cause)));
        Cluster cluster = request.cluster(inventory.freeDisk().filter(any -> area.isPresent()));
        Freshness freshness = new Freshness(
                now, Optional.of(now.plus(settings.batch().discoveryInterval().multipliedBy(VALID_INTERVALS))));
        return new Survey.Found(
                cluster, inventory.queues(cluster, software.softenvs(), !software.isComplete(), freshness));
    }

    private void listSoftware(Survey.Request request) throws IOException {
        Optional<String> preamble = request.settings().batch().preamble();
        if (request.thorough() || request.now().isAfter(softwareDue) || !preamble.equals(preambleOfSoftware)) {
            software = new Modules(shell, preamble).list(request.thorough() ? Modules.Found.NOTHING : software);
            preambleOfSoftware = preamble;
            softwareDue = request.now().plus(SOFTWARE_PERIOD);
        }
    }

    @Override
    public Modules.Found software() {
        return software;
    }
}
