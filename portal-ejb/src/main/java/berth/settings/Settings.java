package berth.settings;

import berth.text.Causes;
import berth.text.InvalidInput;
import berth.text.Yaml;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What {@code berth.yaml} says, with the defaults filled in.
 *
 * @param files the directory that holds the job files, which all nodes of a portal share
 * @param retention how long a working directory stays once its results are safe; empty for ever
 */
public record Settings(
        Listen listen,
        Optional<Database> database,
        List<Source> sources,
        List<Cluster> clusters,
        boolean local,
        Path files,
        Optional<Duration> retention) {
    /** The name of this machine as a cluster, and of the embedded directory that publishes it. */
    public static final String LOCAL = "local";

    /** Starts the name of the source that Berth keeps for a cluster that publishes nothing. No source in the file can have such a name. */
    public static final String DISCOVERY = "discovery:";

    public record Listen(String host, int port) {
        public boolean isLoopback() {
            return Settings.isLoopback(host);
        }

        /** Where a client on this machine finds the portal. */
        public URI address() {
            return URI.create(
                    "http://" + (host.equals("0.0.0.0") || host.equals("[::]") ? "127.0.0.1" : host) + ":" + port);
        }
    }

    static boolean isLoopback(String host) {
        return host.equals("localhost") || host.equals("[::1]") || host.matches("127(\\.\\d+){3}");
    }

    public record Database(String url, String user, Optional<Path> passwordFile) {}

    public sealed interface Source {
        String name();
    }

    /** An LDAP server, then those to try if it fails. */
    public record Directory(String name, List<URI> urls, boolean startTls, Optional<Path> caFile, Optional<Bind> bind)
            implements Source {
        public Directory(String name, URI url) {
            this(name, List.of(url), false, Optional.empty(), Optional.empty());
        }
    }

    public record Bind(String dn, Path passwordFile) {}

    public record LdifFile(String name, Path file) implements Source {}

    public record Ssh(String host, int port, String user, Path keyFile, Path knownHosts) {}

    /**
     * A Slurm cluster, and the service that describes it.
     *
     * @param publishTo a server that is to get a copy of what is discovered
     * @param vos those that the account on the cluster belongs to
     */
    public record Cluster(
            String name,
            Ssh ssh,
            String workDir,
            String source,
            String service,
            Optional<Directory> publishTo,
            Optional<Overrides> overrides,
            List<String> vos) {
        public boolean isDiscovered() {
            return source.startsWith(DISCOVERY);
        }
    }

    public Path jobs() {
        return files.resolve("jobs");
    }

    /** The keys, passwords, certificates and LDIF files that the settings name. */
    public List<Path> namedFiles() {
        List<Path> named = new ArrayList<>();
        database.flatMap(Database::passwordFile).ifPresent(named::add);
        for (Source source : sources) {
            if (source instanceof Directory server) {
                server.caFile().ifPresent(named::add);
                server.bind().map(Bind::passwordFile).ifPresent(named::add);
            } else {
                named.add(((LdifFile) source).file());
            }
        }
        clusters.forEach(cluster ->
                named.addAll(List.of(cluster.ssh().keyFile(), cluster.ssh().knownHosts())));
        return named;
    }

    /** @throws InvalidInput if the file is there and is wrong */
    public static Settings load(Home home) {
        try {
            String text = Files.exists(home.settingsFile()) ? Yaml.decode(Files.readAllBytes(home.settingsFile())) : "";
            return new SettingsReader(home).read(text);
        } catch (IOException e) {
            throw InvalidInput.of("", "file.unreadable", home.settingsFile(), Causes.of(e));
        }
    }
}
