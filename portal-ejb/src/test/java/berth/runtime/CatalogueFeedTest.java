package berth.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import berth.ldap.Sources;
import berth.settings.Settings;
import berth.support.Example;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogueFeedTest {
    @Test
    void refreshSwapsInNewDataAndAFailureKeepsTheLastAsStale(@TempDir Path directory) throws IOException {
        Settings.LdifFile source = new Settings.LdifFile("site", directory.resolve("site.ldif"));
        CatalogueFeed feed = new CatalogueFeed(
                List.of(source),
                List.of(new Sources.Claim("gamma", "site", "urn:nothing")),
                Clock.fixed(Example.NOW, ZoneOffset.UTC));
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
    }
}
