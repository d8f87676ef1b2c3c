package berth.runtime;

import berth.catalogue.Cluster;
import berth.catalogue.Finding;
import berth.catalogue.Overriding;
import berth.catalogue.Queue;
import berth.connector.Survey;
import berth.ldap.EmbeddedDirectory;
import berth.ldap.Publisher;
import berth.ldap.Sources;
import berth.settings.Settings;
import berth.text.Causes;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Asks a cluster what it has, publishes the answer as GLUE 2.0, and reads that back as it would any directory. */
final class Discovery implements Supply.Reader {
    static final Duration PERIOD = Duration.ofMinutes(1);

    private final Settings.Cluster settings;
    private final Survey survey;
    private final EmbeddedDirectory directory;
    private final Optional<Settings.Directory> copyTo;

    Discovery(
            Settings.Cluster settings,
            Survey survey,
            EmbeddedDirectory directory,
            Optional<Settings.Directory> copyTo) {
        this.settings = settings;
        this.survey = survey;
        this.directory = directory;
        this.copyTo = copyTo;
    }

    @Override
    public Sources.Reading read(Instant now, boolean thorough) throws IOException {
        List<Finding> findings = new ArrayList<>();
        Survey.Found answer = survey.take(new Survey.Request(settings, now, thorough), findings::add);
        Cluster cluster = answer.cluster();
        List<Queue> found = answer.queues();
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
}
