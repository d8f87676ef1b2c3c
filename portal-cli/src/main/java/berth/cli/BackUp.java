package berth.cli;

import berth.persistence.Database;
import berth.runtime.Backup;
import berth.settings.Home;
import berth.settings.Settings;
import berth.text.DataSize;
import berth.text.Json;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine;

@CommandLine.Command(name = "backup")
final class BackUp extends Subcommand {
    @CommandLine.Parameters(paramLabel = "FILE", descriptionKey = "zip")
    Path file;

    @Override
    int run() throws IOException {
        if (Files.exists(file)) {
            throw new Failure(Failure.BAD_INPUT, Texts.of("home.file-exists", file));
        }
        Home home = Home.fromEnvironment();
        Settings settings = settings(home);
        Backup.Summary summary = new Backup(home, settings).write(file, out -> rows(home, settings, out));
        summary.leftOut().forEach(path -> progress(Texts.of("home.left-out", path)));
        print(
                Json.object(
                        "file",
                        file,
                        "jobFiles",
                        summary.files(),
                        "bytes",
                        summary.bytes(),
                        "leftOut",
                        summary.leftOut()),
                result -> Texts.of("home.saved", file, summary.files(), new DataSize(summary.bytes())));
        return 0;
    }

    /** A running portal has the embedded database to itself, and so is asked for the rows. */
    private static void rows(Home home, Settings settings, OutputStream out) throws IOException {
        Database database = new Database(home, settings);
        Optional<HomeLock> lock = HomeLock.tryTake(home);
        try {
            if (lock.isPresent() || !database.isEmbedded()) {
                database.dump(out);
            } else {
                new Api(home).download("/database", 0, out);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        } finally {
            if (lock.isPresent()) {
                lock.get().close();
            }
        }
    }
}
