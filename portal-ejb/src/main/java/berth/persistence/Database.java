package berth.persistence;

import berth.settings.Home;
import berth.settings.Settings;
import berth.text.Causes;
import berth.text.InvalidInput;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.internal.jdbc.DriverDataSource;

/** The database of a home, for use outside the container. */
public record Database(Home home, Settings settings) {
    /** Without these, a server that hangs would hold every worker for good. */
    private static final List<String> DEADLINES = List.of("connectTimeout=10", "loginTimeout=15", "socketTimeout=60");

    public boolean isEmbedded() {
        return settings.database().isEmpty();
    }

    public String driver() {
        return isEmbedded() ? "h2" : "postgresql";
    }

    public String url() {
        if (isEmbedded()) {
            // With its default write delay, H2 loses acknowledged commits when it is killed.
            return "jdbc:h2:file:" + directory().resolve("berth")
                    + ";WRITE_DELAY=0;DB_CLOSE_ON_EXIT=FALSE;LOCK_TIMEOUT=20000";
        }
        String given = settings.database().orElseThrow().url();
        return DEADLINES.stream()
                .filter(deadline -> !given.contains(deadline.replaceFirst("\\d+", "")))
                .reduce(given, (url, deadline) -> url + (url.contains("?") ? "&" : "?") + deadline);
    }

    /** Run on each new connection. A node that freezes in a transaction must not keep its rows locked from the others. */
    public String setUp() {
        return isEmbedded() ? "select 1" : "set idle_in_transaction_session_timeout = 20000";
    }

    public String user() {
        return settings.database().map(Settings.Database::user).orElse("berth");
    }

    public String password() throws IOException {
        Optional<Path> file = settings.database().flatMap(Settings.Database::passwordFile);
        return file.isPresent() ? Files.readString(file.get()).strip() : isEmbedded() ? "berth" : "none";
    }

    private Path directory() {
        return home.directory().resolve("database");
    }

    DataSource source() throws IOException {
        return new DriverDataSource(Database.class.getClassLoader(), null, url(), user(), password());
    }

    Connection connect() throws IOException, SQLException {
        return source().getConnection();
    }

    /** Writes its rows as they are, so that a backup can come before an upgrade. The embedded one must not be in use. */
    public void dump(OutputStream out) throws IOException {
        if (isEmbedded() && !Files.isDirectory(directory())) {
            throw InvalidInput.of("", "backup.no-portal", home.directory());
        }
        try (Connection connection = connect()) {
            new Schema(source()).check();
            if (isEmbedded()) {
                new Receipts(home.receipts()).redeem(connection);
            }
            Dump.write(connection, out);
        } catch (SQLException | FlywayException e) {
            throw new IOException(Causes.of(e), e);
        }
    }

    /** @throws IOException if it cannot be used */
    public String describe() throws IOException {
        // A running portal holds the embedded one's file.
        if (isEmbedded()) {
            Path existing = Stream.iterate(directory(), Objects::nonNull, Path::getParent)
                    .filter(Files::exists)
                    .findFirst()
                    .orElseThrow();
            if (!Files.isWritable(existing)) {
                throw new AccessDeniedException(existing.toString());
            }
            return "embedded, in " + directory();
        }
        try (Connection connection = connect()) {
            new Schema(source()).check();
            return connection.getMetaData().getDatabaseProductName() + " "
                    + connection.getMetaData().getDatabaseProductVersion();
        } catch (SQLException | FlywayException e) {
            throw new IOException(Causes.of(e), e);
        }
    }
}
