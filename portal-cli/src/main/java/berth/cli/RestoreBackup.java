package berth.cli;

import berth.persistence.Database;
import berth.runtime.Restore;
import berth.settings.Home;
import berth.text.Json;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine;

@CommandLine.Command(
        name = "restore",
        description =
                "Loads a backup into $BERTH_HOME, whose database must be empty. A berth.yaml that is there already is kept, so it can name another database.")
final class RestoreBackup extends Subcommand {
    @CommandLine.Parameters(paramLabel = "FILE")
    Path file;

    @Override
    int run() throws IOException {
        Home home = Home.fromEnvironment();
        try (HomeLock ignored = HomeLock.take(home)) {
            String database = new Database(home, Restore.into(home, file)).isEmbedded() ? "embedded" : "PostgreSQL";
            print(
                    Json.object("home", home.directory(), "database", database),
                    result ->
                            "Restored into %s, with the %s database. \"berth serve\" will look for each unfinished job on its cluster before it goes on with it."
                                    .formatted(home.directory(), database));
        }
        return 0;
    }
}
