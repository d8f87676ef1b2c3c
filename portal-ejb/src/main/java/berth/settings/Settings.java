package berth.settings;

import berth.text.Causes;
import berth.text.InvalidInput;
import berth.text.Message;
import berth.text.Yaml;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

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
        Optional<Duration> retention,
        Web web,
        SignIn signIn,
        Limits limits,
        Transfers transfers,
        Optional<Mail> mail) {
    /** The name of this machine as a cluster, and of the embedded directory that publishes it. */
    public static final String LOCAL = "local";

    /** Starts the name of the source that Berth keeps for a cluster that publishes nothing. No source in the file can have such a name. */
    public static final String DISCOVERY = "discovery:";

    public record Listen(String host, int port) {
        public boolean isLoopback() {
            return Settings.isLoopback(host);
        }
    }

    /** Where a client on this machine finds the portal. */
    public URI address() {
        String host = listen.host().equals("0.0.0.0") || listen.host().equals("[::]") ? "127.0.0.1" : listen.host();
        return URI.create((web.https().isPresent() ? "https://" : "http://") + host + ":" + listen.port());
    }

    /** Where users find it. */
    public URI publicAddress() {
        return web.url().orElseGet(this::address);
    }

    /** What an admin should know of these settings at each start. */
    public List<Message> warnings() {
        List<Message> warnings = new ArrayList<>();
        clusters.stream()
                .filter(cluster -> !cluster.login().isPersonal())
                .forEach(cluster -> warnings.add(Message.of(
                        "settings.shared", cluster.name(), cluster.reach().user())));
        if (!listen.isLoopback() && !web.isSecure()) {
            warnings.add(Message.of("settings.plain-http"));
        }
        return warnings;
    }

    public Optional<Cluster> cluster(String name) {
        return clusters.stream().filter(cluster -> cluster.name().equals(name)).findFirst();
    }

    /** Whether a password may be sent there: it is encrypted, or stays on this machine. */
    public static boolean isSafe(URI url) {
        return String.valueOf(url.getScheme()).matches("(?i)https|ldaps") || isLoopback(String.valueOf(url.getHost()));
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

        List<Path> namedFiles() {
            return Stream.concat(caFile.stream(), bind.map(Bind::passwordFile).stream())
                    .toList();
        }
    }

    public record Bind(String dn, Path passwordFile) {}

    public record LdifFile(String name, Path file) implements Source {}

    /**
     * A cluster, and the service that describes it.
     *
     * @param publishTo a server that is to get a copy of what is discovered
     * @param vos those that accounts on the cluster belong to, unless an admin has given a user others
     * @param accountAttribute where the directory has the account of a user who signs in through it
     */
    public record Cluster(
            String name,
            String scheduler,
            LoginMethod login,
            Reach reach,
            String workDir,
            String source,
            String service,
            Optional<Directory> publishTo,
            Optional<Overrides> overrides,
            List<String> vos,
            Optional<String> accountAttribute,
            Batch batch) {
        static final String USER = "{user}";

        /** Only of a cluster that is reached so. */
        public Ssh ssh() {
            return (Ssh) reach;
        }

        public String workDirOf(String account) {
            return login.isPersonal() ? workDir.replace(USER, account) : workDir;
        }

        public boolean isDiscovered() {
            return source.startsWith(DISCOVERY);
        }
    }

    public Path jobs() {
        return files.resolve("jobs");
    }

    /** Holds the secret that users' keys are encrypted with. */
    public Path keys() {
        return files.resolve("keys");
    }

    /** The keys, passwords, certificates and LDIF files that the settings name. */
    public List<Path> namedFiles() {
        List<Path> named = new ArrayList<>();
        database.flatMap(Database::passwordFile).ifPresent(named::add);
        for (Source source : sources) {
            if (source instanceof Directory server) {
                named.addAll(server.namedFiles());
            } else {
                named.add(((LdifFile) source).file());
            }
        }
        clusters.forEach(cluster -> named.addAll(cluster.reach().namedFiles()));
        named.addAll(signIn.namedFiles());
        named.addAll(transfers.namedFiles());
        mail.ifPresent(server -> named.addAll(server.namedFiles()));
        web.https().ifPresent(https -> named.addAll(List.of(https.certificateFile(), https.keyFile())));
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
