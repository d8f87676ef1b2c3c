package berth.support;

import static org.awaitility.Awaitility.await;

import berth.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** An OpenLDAP of the test's own, with schema checks on. Its root is {@code cn=admin,o=glue}, with the password in the file "password". */
public final class OpenLdap implements AutoCloseable {
    public static final Path DEBIAN_SCHEMA = Path.of("/etc/ldap/schema/GLUE20.schema");
    public static final Path OWN_SCHEMA = Example.FILE.resolveSibling("berth.schema");
    public static final String EMPTY = "dn: o=glue\nobjectClass: organization\no: glue\n";

    public final int port = Requires.freePort();
    public final int securePort = Requires.freePort();
    private final Path home;
    private final Process slapd;

    public OpenLdap(Path home, Path schema, String settings, String ldif) throws IOException {
        Requires.that(
                Files.exists(Path.of("/usr/sbin/slapd")) && Files.exists(DEBIAN_SCHEMA), "OpenLDAP and glue-schema");
        this.home = home;
        Path configuration = Files.writeString(
                home.resolve("slapd.conf"), """
                include /etc/ldap/schema/core.schema
                include %s
                modulepath /usr/lib/ldap
                moduleload back_mdb
                %s
                database mdb
                suffix o=glue
                directory %s
                maxsize 2000000000
                dbnosync
                rootdn cn=admin,o=glue
                rootpw secret
                """.formatted(schema, settings, Files.createDirectory(home.resolve("db"))));
        Files.writeString(home.resolve("password"), "secret\n");
        Run.of(
                        "/usr/sbin/slapadd",
                        "-f",
                        configuration.toString(),
                        "-l",
                        Files.writeString(home.resolve("all.ldif"), ldif).toString())
                .ok();
        slapd = new ProcessBuilder(
                        "/usr/sbin/slapd",
                        "-d",
                        "0",
                        "-f",
                        configuration.toString(),
                        "-h",
                        "ldap://127.0.0.1:%d ldaps://127.0.0.1:%d".formatted(port, securePort))
                .start();
        await().ignoreExceptions()
                .untilAsserted(() -> new Socket(InetAddress.getLoopbackAddress(), securePort).close());
    }

    public Settings.Directory source() {
        return new Settings.Directory("site", URI.create("ldap://127.0.0.1:" + port + "/o=glue"));
    }

    public Settings.Directory asRoot() {
        return new Settings.Directory(
                "site",
                source().urls(),
                false,
                Optional.empty(),
                Optional.of(new Settings.Bind("cn=admin,o=glue", home.resolve("password"))));
    }

    public void signal(String name) {
        Run.signal(name, slapd.toHandle());
    }

    @Override
    public void close() {
        slapd.destroyForcibly().onExit().join();
    }
}
