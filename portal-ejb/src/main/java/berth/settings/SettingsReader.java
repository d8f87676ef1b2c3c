package berth.settings;

import berth.text.BadValue;
import berth.text.Fields;
import berth.text.Times;
import berth.text.Yaml;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads and checks {@code berth.yaml}. */
final class SettingsReader {
    private static final Pattern ADDRESS = Pattern.compile("(?:([A-Za-z0-9.-]+|\\[[0-9a-fA-F:]+]):)?(\\d+)");
    private static final List<String> SERVER_KEYS = List.of("failover", "startTls", "caFile", "bindDn", "passwordFile");
    private static final Duration RETENTION = Duration.ofDays(30);
    private static final int LAST_PORT = 65_535;

    private final Home home;

    SettingsReader(Home home) {
        this.home = home;
    }

    Settings read(String text) {
        Fields fields = Fields.of(
                Yaml.parse(text),
                List.of("listen", "database", "sources", "clusters", "files", "retention"),
                Map.of("port", "listen"));
        Settings.Listen listen =
                fields.text("listen", SettingsReader::listen).orElse(new Settings.Listen("127.0.0.1", 8080));
        Optional<Settings.Database> database = fields.value(
                "database", node -> database(fields.nested("database", node, List.of("url", "user", "passwordFile"))));
        Path files = fields.word("files").map(home::resolve).orElse(home.directory());
        Optional<Duration> retention = fields.text(
                        "retention",
                        time -> time.strip().equalsIgnoreCase("forever")
                                ? Optional.<Duration>empty()
                                : Optional.of(Times.parse(time)))
                .orElse(Optional.of(RETENTION));
        // Nodes that share a file area have no one machine.
        boolean local = !fields.has("clusters") && !fields.has("files") && listen.isLoopback();
        Set<String> sourceNames = new LinkedHashSet<>(local ? Set.of(Settings.LOCAL) : Set.of());
        List<Settings.Source> sources = fields.list(
                "sources",
                node -> source(
                        fields.nested(
                                "sources",
                                node,
                                Stream.concat(Stream.of("name", "url", "file"), SERVER_KEYS.stream())
                                        .toList()),
                        sourceNames));
        Set<String> clusterNames = new HashSet<>();
        List<String> clusterKeys = List.of(
                "name", "scheduler", "login", "ssh", "workDir", "source", "service", "publishTo", "overrides", "vo");
        List<Optional<Settings.Cluster>> clusters = fields.list(
                "clusters", node -> cluster(fields.nested("clusters", node, clusterKeys), clusterNames, sources));
        fields.throwIfInvalid();
        return new Settings(
                listen,
                database,
                sources,
                clusters.stream().map(Optional::orElseThrow).toList(),
                local,
                files,
                retention);
    }

    private static Settings.Listen listen(String text) {
        Matcher address = ADDRESS.matcher(text.strip());
        if (!address.matches()) {
            throw new BadValue("settings.listen", text);
        }
        return new Settings.Listen(
                Objects.requireNonNullElse(address.group(1), "127.0.0.1").toLowerCase(Locale.ROOT),
                Fields.wholeNumber(address.group(2), LAST_PORT));
    }

    private Settings.Database database(Fields fields) {
        Optional<String> url = fields.required("url", text -> {
            if (!text.startsWith("jdbc:postgresql:")) {
                throw new BadValue("settings.database-url");
            }
            return text;
        });
        return new Settings.Database(
                url.orElse(""),
                fields.word("user").orElse("berth"),
                fields.word("passwordFile").map(home::resolve));
    }

    private Settings.Source source(Fields fields, Set<String> taken) {
        String name = fields.required("name", text -> newName(text, taken)).orElse("");
        if (fields.has("url") == fields.has("file")) {
            fields.error("url", "settings.url-or-file");
        }
        if (fields.has("url")) {
            return directory(name, fields);
        }
        SERVER_KEYS.stream().filter(fields::has).forEach(key -> fields.error(key, "settings.only-url"));
        return new Settings.LdifFile(name, home.resolve(fields.word("file").orElse("")));
    }

    private Settings.Directory directory(String name, Fields fields) {
        List<URI> urls = Stream.concat(
                        fields.text("url", SettingsReader::ldapUrl).stream(),
                        fields.list("failover", node -> ldapUrl(node.text())).stream())
                .toList();
        boolean startTls = fields.text("startTls", Fields::flag).orElse(false);
        Optional<Settings.Bind> bind = fields.word("bindDn")
                .map(dn -> new Settings.Bind(
                        dn,
                        home.resolve(
                                fields.required("passwordFile", text -> text).orElse(""))));
        if (fields.has("passwordFile") && !fields.has("bindDn")) {
            fields.error("bindDn", "key.missing");
        }
        if (bind.isPresent()
                && !startTls
                && urls.stream()
                        .anyMatch(url ->
                                url.getScheme().equalsIgnoreCase("ldap") && !Settings.isLoopback(url.getHost()))) {
            fields.error("bindDn", "settings.clear-password");
        }
        return new Settings.Directory(
                name, urls, startTls, fields.word("caFile").map(home::resolve), bind);
    }

    private static URI ldapUrl(String text) {
        try {
            URI url = new URI(text.strip().replace(" ", "%20"));
            if (String.valueOf(url.getScheme()).matches("(?i)ldaps?")
                    && url.getHost() != null
                    && url.getPath().contains("=")) {
                return url;
            }
        } catch (URISyntaxException e) {
            throw new BadValue("settings.ldap-url", text);
        }
        throw new BadValue("settings.ldap-url", text);
    }

    private Optional<Settings.Cluster> cluster(Fields fields, Set<String> taken, List<Settings.Source> sources) {
        String name = fields.required("name", text -> newName(text, taken)).orElse("");
        if (name.equalsIgnoreCase(Settings.LOCAL)) {
            fields.error("name", "settings.name-taken", name);
        }
        fields.required("scheduler", text -> Fields.oneOf(text, List.of("slurm")));
        fields.required("login", text -> Fields.oneOf(text, List.of("shared")));
        if (fields.has("source") != fields.has("service")) {
            fields.error(fields.has("source") ? "service" : "source", "settings.source-and-service");
        }
        String source =
                fields.text("source", text -> named(text, sources).name()).orElse(Settings.DISCOVERY + name);
        String service = fields.word("service").orElse("urn:berth:" + name);
        Optional<Settings.Directory> publishTo = fields.text("publishTo", text -> {
            if (!fields.has("service")
                    && named(text, sources) instanceof Settings.Directory server
                    && server.bind().isPresent()) {
                return server;
            }
            throw new BadValue("settings.publish-to");
        });
        Optional<Overrides> overrides =
                fields.value("overrides", node -> Overrides.read(fields.nested("overrides", node, Overrides.KEYS)));
        List<String> vos = fields.list("vo", node -> Fields.oneLine(node.text()));
        String workDir = fields.text("workDir", SettingsReader::workDir).orElse("~/berth");
        if (!fields.has("ssh")) {
            fields.error("ssh", "key.missing");
        }
        return fields.value(
                        "ssh",
                        node -> ssh(
                                fields.nested("ssh", node, List.of("host", "port", "user", "keyFile", "knownHosts"))))
                .map(ssh -> new Settings.Cluster(name, ssh, workDir, source, service, publishTo, overrides, vos));
    }

    private static Settings.Source named(String name, List<Settings.Source> sources) {
        List<String> names = sources.stream().map(Settings.Source::name).toList();
        return sources.get(names.indexOf(Fields.oneOf(name.strip(), names)));
    }

    private Settings.Ssh ssh(Fields fields) {
        return new Settings.Ssh(
                fields.required("host", text -> text).orElse(""),
                fields.text("port", text -> Fields.wholeNumber(text, LAST_PORT)).orElse(22),
                fields.required("user", text -> text).orElse(""),
                home.resolve(fields.required("keyFile", text -> text).orElse("")),
                home.resolve(fields.word("knownHosts").orElse("known_hosts")));
    }

    private static String workDir(String typed) {
        String text = Fields.oneLine(typed);
        // Slurm reads both characters as part of a pattern in the name of an output file.
        if (text.contains("%") || text.contains("\\")) {
            throw new BadValue("settings.work-dir");
        }
        return text;
    }

    private static String newName(String name, Set<String> taken) {
        if (!name.matches("[A-Za-z0-9][A-Za-z0-9._-]{0,62}")) {
            throw new BadValue("settings.name", name);
        }
        if (taken.stream().anyMatch(name::equalsIgnoreCase)) {
            throw new BadValue("settings.name-taken", name);
        }
        taken.add(name);
        return name;
    }
}
