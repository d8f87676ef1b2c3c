package berth.persistence;

import berth.text.Causes;
import berth.text.Log;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;

/**
 * A copy of the rows of each job that the embedded database has accepted since the last start. After a kill, H2 now and then comes back
 * without its last commits, and these put the jobs back.
 */
public record Receipts(Path directory) {
    private static final Log LOG = new Log(Receipts.class);

    /** What H2 has kept through a start and for this long, it is taken to keep for good. */
    private static final Duration KEPT = Duration.ofDays(1);

    public void write(Connection database, String jobId) throws IOException, SQLException {
        Path partial = Files.createDirectories(directory).resolve("." + jobId);
        try (Writer out = Files.newBufferedWriter(partial)) {
            Dump.writeJob(database, jobId, out);
        }
        Files.move(partial, directory.resolve(jobId), StandardCopyOption.ATOMIC_MOVE);
    }

    /** To be called before any job is accepted. A job that is put back may have run since, and is looked for on its cluster first. */
    public void redeem(Connection database) throws IOException, SQLException {
        try (Stream<Path> receipts = Files.list(Files.createDirectories(directory));
                PreparedStatement known = database.prepareStatement("select 1 from job where public_id = ?")) {
            for (Path receipt : receipts.toList()) {
                String id = receipt.toFile().getName();
                known.setString(1, id);
                try (ResultSet found = known.executeQuery()) {
                    if (!id.startsWith(".") && !found.next()) {
                        putBack(database, id, receipt);
                    } else if (Files.getLastModifiedTime(receipt)
                            .toInstant()
                            .plus(KEPT)
                            .isBefore(Instant.now())) {
                        Files.delete(receipt);
                    }
                }
            }
        }
    }

    private static void putBack(Connection database, String id, Path receipt) {
        try (BufferedReader in = Files.newBufferedReader(receipt)) {
            Dump.loadJob(in, database, id);
            LOG.warn("Job {} was missing from the database, and has been put back", id);
        } catch (IOException | SQLException e) {
            LOG.error(
                    "Job {} is missing from the database, and {} could not put it back: {}", id, receipt, Causes.of(e));
        }
    }
}
