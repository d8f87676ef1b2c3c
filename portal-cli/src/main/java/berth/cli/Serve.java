package berth.cli;

import berth.settings.Home;
import berth.settings.Settings;
import berth.text.Causes;
import berth.text.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.util.Optional;
import picocli.CommandLine;

@CommandLine.Command(
        name = "serve",
        description = "Runs the portal in the foreground, with its state in $BERTH_HOME (by default ~/.berth).")
final class Serve extends Subcommand {
    @CommandLine.Option(
            names = "--new-admin-password",
            description = "Give the user admin a new password, and print it.")
    boolean newAdminPassword;

    @Override
    int run() throws IOException, InterruptedException {
        Home home = Home.fromEnvironment();
        try (HomeLock ignored = HomeLock.take(home)) {
            Settings settings = settings(home);
            checkFree(settings.listen(), home);
            progress("Starting Berth in " + home.directory() + " …");
            Server server = Server.start(home, settings, newAdminPassword);
            server.awaitReady();
            announce(home, settings);
            return server.awaitExit();
        }
    }

    private static void checkFree(Settings.Listen listen, Home home) {
        try (ServerSocket probe = new ServerSocket()) {
            probe.bind(new InetSocketAddress(InetAddress.getByName(listen.host()), listen.port()));
        } catch (IOException e) {
            throw new Failure(
                    Failure.BAD_INPUT,
                    "cannot listen on %s:%d (%s). Set another port with \"listen\" in %s"
                            .formatted(listen.host(), listen.port(), Causes.of(e), home.settingsFile()));
        }
    }

    private void announce(Home home, Settings settings) throws IOException {
        settings.warnings().forEach(warning -> progress("Warning: " + warning));
        Optional<String> password = Files.exists(home.newAdminPassword())
                ? Optional.of(Files.readString(home.newAdminPassword()).strip())
                : Optional.empty();
        print(
                Json.object("url", settings.publicAddress(), "user", "admin", "password", password),
                ready -> "Berth is ready at " + settings.publicAddress() + "\n"
                        + password.map(text -> "Sign in as admin with the password " + text)
                                .orElse("Sign in as admin. If the password is lost, start with --new-admin-password."));
        Files.deleteIfExists(home.newAdminPassword());
        progress("Ctrl-C stops the portal. Running jobs go on, and the next start picks them up.");
    }
}
