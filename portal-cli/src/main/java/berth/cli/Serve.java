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

@CommandLine.Command(name = "serve")
final class Serve extends Subcommand {
    @CommandLine.Option(names = "--new-admin-password")
    boolean newAdminPassword;

    @Override
    int run() throws IOException, InterruptedException {
        Home home = Home.fromEnvironment();
        try (HomeLock ignored = HomeLock.take(home)) {
            Settings settings = settings(home);
            checkFree(settings.listen(), home);
            progress(Texts.of("serve.starting", home.directory()));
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
                    Texts.of("serve.port", listen.host(), listen.port(), Causes.of(e), home.settingsFile()));
        }
    }

    private void announce(Home home, Settings settings) throws IOException {
        settings.warnings().forEach(warning -> progress(Texts.of("said.warning", warning)));
        Optional<String> password = Files.exists(home.newAdminPassword())
                ? Optional.of(Files.readString(home.newAdminPassword()).strip())
                : Optional.empty();
        print(
                Json.object("url", settings.publicAddress(), "user", "admin", "password", password),
                ready -> Texts.of("serve.ready", settings.publicAddress()) + "\n"
                        + password.map(text -> Texts.of("serve.password", text)).orElse(Texts.of("serve.sign-in")));
        Files.deleteIfExists(home.newAdminPassword());
        progress(Texts.of("serve.stop"));
    }
}
