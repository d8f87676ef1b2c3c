package berth.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import berth.ldap.LastGood;
import berth.ldap.Sources;
import berth.settings.Settings;
import berth.support.Example;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogueFeedTest {
    @Test
    void refreshSwapsInNewDataAndAFailureKeepsTheLastAsStale(@TempDir Path directory) throws IOException {
        Settings.LdifFile source = new Settings.LdifFile("site", directory.resolve("site.ldif"));
        Supplier<CatalogueFeed> start = () -> new CatalogueFeed(
                List.of(source),
                List.of(new Sources.Claim("gamma", "site", "urn:nothing")),
                new LastGood(directory.resolve("kept")),
                Clock.fixed(Example.NOW, ZoneOffset.UTC));
        CatalogueFeed feed = start.get();
        feed.refresh(source);
        assertThat(feed.catalogue()).isEmpty();

        Files.copy(Example.FILE, source.file());
        feed.refresh(source);
        assertThat(feed.catalogue().orElseThrow().queues())
                .hasSize(4)
                .noneMatch(queue -> queue.freshness().isStale(Example.NOW));
        assertThat(feed.health().get(0).complaints()).singleElement().asString().contains("gamma has no queues");

        Files.delete(source.file());
        feed.refresh(source);
        assertThat(feed.catalogue().orElseThrow().queues())
                .hasSize(4)
                .allMatch(queue -> queue.freshness().isStale(Example.NOW));
        assertThat(feed.health().get(0).failure()).get().asString().contains("no such file");

        CatalogueFeed restarted = start.get();
        restarted.refresh(source);
        assertThat(restarted.catalogue().orElseThrow().toJson())
                .isEqualTo(Example.catalogue().toJson());
        assertThat(restarted.catalogue().orElseThrow().queues())
                .allMatch(queue -> queue.freshness().isStale(Example.NOW));
    }
}
