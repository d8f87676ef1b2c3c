package berth.cli;

import berth.persistence.Database;
import berth.runtime.Restore;
import berth.settings.Home;
import berth.text.Json;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine;

@CommandLine.Command(name = "restore")
final class RestoreBackup extends Subcommand {
    @CommandLine.Parameters(paramLabel = "FILE", descriptionKey = "zip")
    Path file;

    @Override
    int run() throws IOException {
        Home home = Home.fromEnvironment();
        try (HomeLock ignored = HomeLock.take(home)) {
            String database = new Database(home, Restore.into(home, file)).isEmbedded() ? "embedded" : "PostgreSQL";
            print(
                    Json.object("home", home.directory(), "database", database),
                    result -> Texts.of("home.restored", home.directory(), Texts.word(database)));
        }
        return 0;
    }
}
