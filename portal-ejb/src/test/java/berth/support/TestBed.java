package berth.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import berth.cluster.TcpConnection;
import berth.settings.cluster.SshSettings;
import berth.shell.Transport;
import berth.ssh.Credentials;
import berth.ssh.LoginMemory;
import berth.ssh.SshRoute;
import berth.ssh.SshTransport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** The clusters that {@code testbed/testbed up} starts. */
public final class TestBed {
    public static final Path DIRECTORY = Path.of("/var/tmp/berth-testbed");

    private TestBed() {}

    public static void require() {
        Requires.that(
                Files.isReadable(DIRECTORY.resolve("keys/berthtest1"))
                        && run("ssh", "alpha", "true").exitCode() == 0,
                "the test bed (as root: testbed/testbed up)");
    }

    /** Adds the cluster "delta", unless it is there. */
    public static synchronized void requireGridEngine() {
        require();
        Requires.that(
                Files.exists(Path.of("/usr/sbin/sge_qmaster")), "Grid Engine (as root: testbed/gridengine install)");
        if (gridEngine("ssh", "true").exitCode() != 0) {
            gridEngine("up").ok();
        }
    }

    public static Run gridEngine(String... arguments) {
        return Run.of(Stream.concat(
                        Stream.of(
                                Requires.CHECKOUT.resolve("testbed/gridengine").toString()),
                        Stream.of(arguments))
                .toArray(String[]::new));
    }

    public static Run run(String... arguments) {
        return Run.of(Stream.concat(
                        Stream.of(Requires.CHECKOUT.resolve("testbed/testbed").toString()), Stream.of(arguments))
                .toArray(String[]::new));
    }

    /** Alpha's accounting learns of a job some seconds late, often after the portal has its results. */
    public static void awaitAccounting(String job, String field, List<String> rows) {
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofSeconds(1))
                .untilAsserted(() -> assertThat(run("admin", "alpha", "sacct", "-nXP", "-o", field, "-j", job)
                                .ok()
                                .lines())
                        .containsExactlyInAnyOrderElementsOf(rows));
    }

    /** Returns the test bed's sources and clusters, as the text of a berth.yaml without "listen". */
    public static String settings() throws IOException {
        return Files.readString(DIRECTORY.resolve("berth.yaml")).replaceFirst("listen:.*\n", "");
    }

    public static Transport transport(String cluster, String user) {
        return transport(new SshSettings(
                "127.0.0.1",
                port(cluster),
                user,
                DIRECTORY.resolve("keys/" + user),
                DIRECTORY.resolve("keys/known_hosts")));
    }

    /** Logs in as the portal's own account, which the settings must have. */
    public static Transport transport(SshSettings settings) {
        SshRoute route = new SshRoute(settings);
        Transport ssh = transport(route, settings.login().account().orElseThrow());
        return new Transport() {
            @Override
            public Channel open(boolean login) throws IOException {
                return ssh.open(login);
            }

            @Override
            public Channel openLasting() throws IOException {
                return ssh.openLasting();
            }

            @Override
            public Optional<TcpConnection> forward(String host, int port) throws IOException {
                return ssh.forward(host, port);
            }

            @Override
            public void disconnect() {
                ssh.disconnect();
            }

            @Override
            public void close() {
                ssh.close();
                route.close();
            }
        };
    }

    public static Transport transport(SshRoute route, SshSettings.Account account) {
        return new SshTransport(route.loginWith(Credentials.of(account)), new LoginMemory() {
            private Optional<Boolean> needsAnswers = Optional.empty();
            private Optional<String> refusal = Optional.empty();

            @Override
            public Optional<Boolean> needsAnswers() {
                return needsAnswers;
            }

            @Override
            public void rememberNeedsAnswers(boolean needed) {
                needsAnswers = Optional.of(needed);
            }

            @Override
            public Optional<String> refusal() {
                return refusal;
            }

            @Override
            public void rememberRefusal(String cause) {
                refusal = Optional.of(cause);
            }

            @Override
            public void forgetRefusal() {
                refusal = Optional.empty();
            }
        });
    }

    private static int port(String cluster) {
        return Map.of("alpha", 2201, "beta", 2202, "site", 2207, "delta", 2208).get(cluster);
    }

    public static Path home(String cluster) {
        return DIRECTORY.resolve(cluster + "/home/berthtest1");
    }

    /** A cluster with no source, which Berth must ask for itself. */
    public static String discovered(String name, String cluster, String user) {
        return """
   - name: %s
     scheduler: %s
     login: shared
     ssh: {host: 127.0.0.1, port: %d, user: %s, keyFile: %s, knownHosts: %s}
   """.formatted(
                        name,
                        cluster.equals("delta") ? "gridengine" : "slurm",
                        port(cluster),
                        user,
                        DIRECTORY.resolve("keys/" + user),
                        DIRECTORY.resolve("keys/known_hosts"))
                .indent(2);
    }

    /** An empty file system of 4 MiB. */
    public static Path smallDisk() throws IOException {
        require();
        FileUtils.cleanDirectory(DIRECTORY.resolve("small").toFile());
        return DIRECTORY.resolve("small");
    }

    /** Adds a line to an account's {@code authorized_keys}, as its user would. */
    public static void authorize(String cluster, String user, String line) throws IOException {
        Files.writeString(
                DIRECTORY.resolve(cluster + "/home/" + user + "/.ssh/authorized_keys"),
                line + "\n",
                StandardOpenOption.APPEND);
    }
}
