package berth.cli.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.cli.Failure;
import berth.cli.Texts;
import berth.persistence.schema.Database;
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

/** Runs WildFly as a child process. Everything that WildFly writes stays under the home directory. */
final class WildFlyProcess {
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(30);

    private static final int NON_FILE_PARTS = 200;
    private static final int MIN_THREADS = 100;
    /** There are enough threads for this many users to use all their parallel requests before another user must wait. */
    private static final int BUSY_USERS = 4;

    private final Process process;
    private final Path base;
    private final Path logs;
    private volatile boolean stopping;

    private WildFlyProcess(Process process, Path base, Path logs) {
        this.process = process;
        this.base = base;
        this.logs = logs;
    }

    static WildFlyProcess start(Home home, Settings settings, boolean newAdminPassword) throws IOException {
        Path built = Path.of(System.getProperty("berth.built"));
        Path wildfly = built.resolve("server");
        Path base = home.server();
        Path logs = home.logs();
        FileUtils.cleanDirectory(base.toFile());
        FileUtils.copyDirectory(
                wildfly.resolve("standalone/configuration").toFile(),
                base.resolve("configuration").toFile());
        Files.copy(
                built.resolve("berth.ear"),
                Files.createDirectories(base.resolve("deployments")).resolve("berth.ear"));
        Files.writeString(home.servedAddress(), settings.address().toString());
        Path changes = base.resolve("changes.yml");
        Map<String, String> secrets = WildFlyConfiguration.write(changes, home, settings);
        ProcessBuilder builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "@" + copyResource("java.options", base),
                // For most of the server's code, the C2 compiler at first costs more time than it saves.
                "-XX:CompilerDirectivesFile=" + copyResource("compiler.json", base),
                "-Dfile.encoding=UTF-8",
                "-Djava.awt.headless=true",
                "-Djava.net.preferIPv4Stack=" + !settings.listen().host().startsWith("["),
                "-D" + HomeLock.SQLITE_LIBRARY_DIRECTORY + "=" + base,
                "-Dberth.launched=true",
                "-Dberth.largestRequest=" + settings.limits().largestRequest(),
                "-Dberth.mostParts=" + (settings.limits().files() + NON_FILE_PARTS),
                "-Dberth.threads="
                        + Math.max(MIN_THREADS, BUSY_USERS * settings.limits().parallelRequests()),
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
        builder.environment().putAll(databaseVariables(home, settings));
        WildFlyProcess server = new WildFlyProcess(
                builder.directory(base.toFile())
                        .redirectErrorStream(true)
                        .redirectOutput(logs.resolve("console.log").toFile())
                        .start(),
                base,
                logs);
        Runtime.getRuntime().addShutdownHook(new Thread(server::stop));
        return server;
    }

    private static Path copyResource(String resource, Path directory) throws IOException {
        return Files.writeString(directory.resolve(resource), Bash.resource(WildFlyProcess.class, resource));
    }

    /** These go into the environment, since other users of the machine can read a command line. */
    private static Map<String, String> databaseVariables(Home home, Settings settings) throws IOException {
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

    /** Watches WildFly's log, since its process stays up after a failed deployment. */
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
        // Ctrl-C reaches both processes, and the server may exit before this one has set the flag.
        if (stopping || status == 130 || status == 143) {
            return 0;
        }
        throw new Failure(Failure.UNREACHABLE, Texts.of("serve.stopped", status, logs.resolve("console.log")));
    }

    private void stop() {
        stopping = true;
        // Process.destroy would also close the server's standard input, which halts it before it has stopped cleanly.
        process.toHandle().destroy();
        try {
            if (!process.waitFor(STOP_TIMEOUT.toSeconds(), TimeUnit.SECONDS)) {
                process.destroyForcibly();
            }
        } catch (InterruptedException e) {
            process.destroyForcibly();
        }
    }
}
