package berth.runtime;

import berth.dispatch.Duties;
import berth.settings.Home;
import berth.settings.Settings;
import berth.text.InvalidInput;
import berth.text.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;

/**
 * This portal among those on one database.
 *
 * @param name kept in the home, whose lock lets only one portal use it at a time
 * @param isNew whether this is the home's first start
 */
record PortalNode(String name, boolean isNew) {
    static PortalNode of(Home home) throws IOException {
        Path file = home.directory().resolve("node.id");
        boolean isNew = !Files.exists(file);
        if (isNew) {
            Home.writeSecret(file, Secrets.random(12));
        }
        return new PortalNode(Files.readString(file).strip(), isNew);
    }

    Path uploads(Settings settings) {
        return settings.files().resolve("uploads").resolve(name);
    }

    /** A node that saw other job files than the rest would fail their jobs for want of inputs, so it may not start. */
    void join(Settings settings, Duties duties) throws IOException {
        Files.createDirectories(settings.jobs());
        // Forms do not outlive the portal, so nothing refers to these files any more.
        FileUtils.deleteDirectory(uploads(settings).toFile());
        String area = Home.agreedOn(settings.files().resolve("area.id"), () -> Secrets.random(12));
        duties.release();
        if (duties.nodes().values().stream().anyMatch(other -> !other.equals(area))) {
            throw InvalidInput.of("files", "settings.other-files", settings.files());
        }
        duties.announce(area);
    }
}
