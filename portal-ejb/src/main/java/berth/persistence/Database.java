package berth.persistence;

import berth.settings.Home;
import berth.settings.Settings;
import berth.text.Causes;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The database of a home, for use outside the container. */
public record Database(Home home, Settings settings) {
    public boolean isEmbedded() {
        return settings.database().isEmpty();
    }

    public String driver() {
        return isEmbedded() ? "h2" : "postgresql";
    }

    public String url() {
        // With its default write delay, H2 loses acknowledged commits when it is killed.
        return settings.database()
                .map(Settings.Database::url)
                .orElse("jdbc:h2:file:" + home.directory().resolve("database/berth")
                        + ";WRITE_DELAY=0;DB_CLOSE_ON_EXIT=FALSE;LOCK_TIMEOUT=20000");
    }

    public String user() {
        return settings.database().map(Settings.Database::user).orElse("berth");
    }

    public String password() throws IOException {
        Optional<Path> file = settings.database().flatMap(Settings.Database::passwordFile);
        return file.isPresent() ? Files.readString(file.get()).strip() : isEmbedded() ? "berth" : "none";
    }

    Connection connect() throws IOException, SQLException {
        return DriverManager.getConnection(url(), user(), password());
    }

    /** @throws IOException if it cannot be used */
    public String describe() throws IOException {
        // A running portal holds the embedded one's file.
        if (isEmbedded()) {
            Path existing = Stream.iterate(home.directory().resolve("database"), Objects::nonNull, Path::getParent)
                    .filter(Files::exists)
                    .findFirst()
                    .orElseThrow();
            if (!Files.isWritable(existing)) {
                throw new AccessDeniedException(existing.toString());
            }
            return "embedded, in " + home.directory().resolve("database");
        }
        try (Connection connection = connect()) {
            return connection.getMetaData().getDatabaseProductName() + " "
                    + connection.getMetaData().getDatabaseProductVersion();
        } catch (SQLException e) {
            throw new IOException(Causes.of(e), e);
        }
    }
}
