package berth.settings;

import berth.text.BadValue;
import berth.text.Fields;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the settings of one cluster. */
record ClusterReader(Home home, List<Settings.Source> sources, SignIn signIn) {
    static final List<String> KEYS = Stream.concat(
                    Stream.of(
                            "name",
                            "scheduler",
                            "login",
                            "ssh",
                            "workDir",
                            "source",
                            "service",
                            "publishTo",
                            "overrides",
                            "vo",
                            "accountAttribute"),
                    Batch.KEYS.stream())
            .toList();
    private static final List<String> HOST_KEYS = List.of("host", "port", "user", "keyFile");

    Optional<Settings.Cluster> read(Fields fields, Set<String> taken) {
        String name = fields.required("name", text -> SettingsReader.newName(text, taken))
                .orElse("");
        if (name.equalsIgnoreCase(Settings.LOCAL)) {
            fields.error("name", "settings.name-taken", name);
        }
        fields.required("scheduler", text -> Fields.oneOf(text, List.of("slurm")));
        Optional<LoginMethod> login = fields.required("login", ClusterReader::login);
        if (fields.has("source") != fields.has("service")) {
            fields.error(fields.has("source") ? "service" : "source", "settings.source-and-service");
        }
        String source = fields.text("source", text -> named(text).name()).orElse(Settings.DISCOVERY + name);
        String service = fields.word("service").orElse("urn:berth:" + name);
        Optional<Settings.Directory> publishTo = fields.text("publishTo", text -> {
            if (!fields.has("service")
                    && named(text) instanceof Settings.Directory server
                    && server.bind().isPresent()) {
                return server;
            }
            throw new BadValue("settings.publish-to");
        });
        Optional<Overrides> overrides =
                fields.value("overrides", node -> Overrides.read(fields.nested("overrides", node, Overrides.KEYS)));
        List<String> vos = fields.list("vo", node -> Fields.vo(node.text()));
        String workDir = fields.text(
                        "workDir",
                        text -> workDir(
                                text, login.filter(LoginMethod::isPersonal).isPresent()))
                .orElse("~/berth");
        Optional<String> accountAttribute = fields.text("accountAttribute", DirectoryReader::attribute);
        if (accountAttribute.isPresent()
                && (!login.equals(Optional.of(LoginMethod.CERTIFICATE))
                        || signIn.ldap().isEmpty())) {
            fields.error("accountAttribute", "settings.account-attribute");
        }
        Batch batch = Batch.read(fields);
        fields.require("ssh");
        List<String> sshKeys = Stream.concat(HOST_KEYS.stream(), Stream.of("knownHosts", "jump", "caKeyFile"))
                .toList();
        return fields.value("ssh", node -> ssh(fields.nested("ssh", node, sshKeys), login, !fields.has("source")))
                .map(ssh -> new Settings.Cluster(
                        name,
                        login.orElse(LoginMethod.SHARED),
                        ssh,
                        workDir,
                        source,
                        service,
                        publishTo,
                        overrides,
                        vos,
                        accountAttribute,
                        batch));
    }

    private static LoginMethod login(String text) {
        return LoginMethod.valueOf(Fields.oneOf(
                        text,
                        Stream.of(LoginMethod.values())
                                .map(LoginMethod::toString)
                                .toList())
                .toUpperCase(Locale.ROOT));
    }

    private Settings.Source named(String name) {
        List<String> names = sources.stream().map(Settings.Source::name).toList();
        return sources.get(names.indexOf(Fields.oneOf(name.strip(), names)));
    }

    private Ssh ssh(Fields fields, Optional<LoginMethod> login, boolean discovered) {
        boolean shared = login.equals(Optional.of(LoginMethod.SHARED));
        if (discovered && !shared && !fields.has("user") && !fields.has("keyFile")) {
            fields.error("user", "settings.own-account");
        }
        if (login.equals(Optional.of(LoginMethod.CERTIFICATE))) {
            fields.require("caKeyFile");
        } else if (login.isPresent() && fields.has("caKeyFile")) {
            fields.error("caKeyFile", "settings.only-certificate");
        }
        return new Ssh(
                host(fields, shared),
                fields.list("jump", node -> host(fields.nested("jump", node, HOST_KEYS), false)),
                fields.text("knownHosts", home::resolve).orElse(home.resolve("known_hosts")),
                fields.text("caKeyFile", home::resolve));
    }

    private Ssh.Host host(Fields fields, boolean needsAccount) {
        return new Ssh.Host(
                fields.required("host", text -> text).orElse(""),
                fields.text("port", text -> Fields.wholeNumber(text, SettingsReader.LAST_PORT))
                        .orElse(22),
                needsAccount || fields.has("user") || fields.has("keyFile")
                        ? Optional.of(new Ssh.Account(
                                fields.required("user", text -> text).orElse(""),
                                fields.required("keyFile", home::resolve).orElse(home.directory())))
                        : Optional.empty());
    }

    private static String workDir(String typed, boolean personal) {
        String text = Fields.oneLine(typed);
        // Slurm reads both characters as part of a pattern in the name of an output file.
        if (text.contains("%") || text.contains("\\")) {
            throw new BadValue("settings.work-dir");
        }
        if (personal && text.startsWith("/") && !text.contains(Settings.Cluster.USER)) {
            throw new BadValue("settings.work-dir-of-all", Settings.Cluster.USER);
        }
        return text;
    }
}
