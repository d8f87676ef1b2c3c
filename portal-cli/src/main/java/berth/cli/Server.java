package berth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.persistence.Database;
import berth.settings.Home;
import berth.settings.Settings;
import berth.shell.Bash;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.FileUtils;

/** WildFly as a child process, with all that it writes under the home. */
final class Server {
    private static final Duration LONGEST_STOP = Duration.ofSeconds(30);

    private static final int OTHER_PARAMETERS = 200;
    private static final int LEAST_THREADS = 100;
    /** So many can have all their requests under way before another's must wait. */
    private static final int BUSY_USERS = 4;

    private final Process process;
    private final Path base;
    private final Path logs;
    private volatile boolean stopping;

    private Server(Process process, Path base, Path logs) {
        this.process = process;
        this.base = base;
        this.logs = logs;
    }

    static Server start(Home home, Settings settings, boolean newAdminPassword) throws IOException {
        Path built = Path.of(System.getProperty("berth.built"));
        Path wildfly = built.resolve("server");
        Path base = home.directory().resolve("server");
        Path logs = Files.createDirectories(home.directory().resolve("log"));
        FileUtils.deleteDirectory(base.toFile());
        FileUtils.copyDirectory(
                wildfly.resolve("standalone/configuration").toFile(),
                base.resolve("configuration").toFile());
        Files.copy(
                built.resolve("berth.ear"),
                Files.createDirectories(base.resolve("deployments")).resolve("berth.ear"));
        Path changes = base.resolve("changes.yml");
        Map<String, String> secrets = ServerChanges.write(changes, home, settings);
        ProcessBuilder builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "@" + unpacked("java.options", base),
                // On most of the server, the optimising compiler takes more time than it saves, for many minutes.
                "-XX:CompilerDirectivesFile=" + unpacked("compiler.json", base),
                "-Dfile.encoding=UTF-8",
                "-Djava.awt.headless=true",
                "-Djava.net.preferIPv4Stack=" + !settings.listen().host().startsWith("["),
                "-Dberth.launched=true",
                "-Dberth.largestRequest=" + settings.limits().largestRequest(),
                "-Dberth.mostParts=" + (settings.limits().files() + OTHER_PARAMETERS),
                "-Dberth.threads="
                        + Math.max(LEAST_THREADS, BUSY_USERS * settings.limits().parallelRequests()),
                "-Dberth.newAdminPassword=" + newAdminPassword,
                "-Dlogging.configuration="
                        + base.resolve("configuration/logging.properties").toUri(),
                "-Dorg.jboss.boot.log.file=" + logs.resolve("server.log"),
                "-jar",
                wildfly.resolve("jboss-modules.jar").toString(),
                "-mp",
                wildfly.resolve("modules").toString(),
                "org.jboss.as.standalone",
                "-Djboss.home.dir=" + wildfly,
                "-Djboss.server.base.dir=" + base,
                "-Djboss.server.log.dir=" + logs,
                "-Djboss.bind.address=" + settings.listen().host(),
                "-Djboss.http.port=" + settings.listen().port(),
                "--yaml=" + changes);
        builder.environment().put("BERTH_HOME", home.directory().toString());
        builder.environment().putAll(secrets);
        builder.environment().putAll(database(home, settings));
        Server server = new Server(
                builder.directory(base.toFile())
                        .redirectErrorStream(true)
                        .redirectOutput(logs.resolve("console.log").toFile())
                        .start(),
                base,
                logs);
        Runtime.getRuntime().addShutdownHook(new Thread(server::stop));
        return server;
    }

    private static Path unpacked(String resource, Path directory) throws IOException {
        return Files.writeString(directory.resolve(resource), Bash.resource(Server.class, resource));
    }

    /** In the environment, which other users cannot read as they can a command line. */
    private static Map<String, String> database(Home home, Settings settings) throws IOException {
        Database database = new Database(home, settings);
        return Map.of(
                "BERTH_DB_DRIVER",
                database.driver(),
                "BERTH_DB_URL",
                database.url(),
                "BERTH_DB_SETUP",
                database.setUp(),
                "BERTH_DB_USER",
                database.user(),
                "BERTH_DB_PASSWORD",
                database.password());
    }

    /** WildFly stays up after a failed deployment, so its log is what tells. */
    void awaitReady() throws IOException, InterruptedException {
        while (true) {
            boolean ended = process.waitFor(100, TimeUnit.MILLISECONDS);
            String console = new String(Files.readAllBytes(logs.resolve("console.log")), UTF_8)
                    .replaceAll("\u001B\\[[0-9;]*m", "");
            if (console.contains("WFLYSRV0025")) {
                return;
            }
            if (ended
                    || console.contains("WFLYSRV0026")
                    || Files.exists(base.resolve("deployments/berth.ear.failed"))) {
                String cause = console.lines()
                        .map(String::strip)
                        .filter(line -> line.startsWith("Caused by: ") && !line.contains("\""))
                        .reduce((first, last) -> last)
                        .map(line -> line.replaceFirst("Caused by: [\\w.$]+", ""))
                        .orElse("");
                throw new Failure(Failure.UNREACHABLE, Texts.of("serve.no-start", cause, logs.resolve("console.log")));
            }
        }
    }

    int awaitExit() throws InterruptedException {
        int status = process.waitFor();
        // Ctrl-C reaches both processes, and the server may be first.
        if (stopping || status == 130 || status == 143) {
            return 0;
        }
        throw new Failure(Failure.UNREACHABLE, Texts.of("serve.stopped", status, logs.resolve("console.log")));
    }

    private void stop() {
        stopping = true;
        // Not Process.destroy, which would close the server's standard input, and so halt it before it has stopped
        // cleanly.
        process.toHandle().destroy();
        try {
            if (!process.waitFor(LONGEST_STOP.toSeconds(), TimeUnit.SECONDS)) {
                process.destroyForcibly();
            }
        } catch (InterruptedException e) {
            process.destroyForcibly();
        }
    }
}
