package berth.ldap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import berth.catalogue.Catalogue;
import berth.settings.Home;
import berth.settings.Settings;
import berth.support.Example;
import berth.support.Requires;
import berth.support.Run;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Against an OpenLDAP of the test's own, which anonymous clients may not read, with a certificate for "localhost" or for another name. */
class OpenLdapTest {
    @TempDir
    Path home;

    private Process slapd;
    private int port;
    private int securePort;

    private void start(String certifiedHost, String limits) throws IOException {
        Requires.that(
                Files.exists(Path.of("/usr/sbin/slapd")) && Files.exists(Path.of("/etc/ldap/schema/GLUE20.schema")),
                "OpenLDAP and glue-schema");
        Run.of(new ProcessBuilder(
                                Requires.program("openssl").toString(),
                                "req",
                                "-x509",
                                "-newkey",
                                "rsa:2048",
                                "-nodes",
                                "-keyout",
                                "key.pem",
                                "-out",
                                "ca.pem",
                                "-days",
                                "2",
                                "-subj",
                                "/CN=" + certifiedHost,
                                "-addext",
                                "subjectAltName=DNS:" + certifiedHost)
                        .directory(home.toFile()))
                .ok();
        Files.createDirectory(home.resolve("db"));
        Path configuration = Files.writeString(
                home.resolve("slapd.conf"), """
                include /etc/ldap/schema/core.schema
                include /etc/ldap/schema/GLUE20.schema
                modulepath /usr/lib/ldap
                moduleload back_mdb
                TLSCertificateFile HOME/ca.pem
                TLSCertificateKeyFile HOME/key.pem
                sizelimit LIMITS
                database mdb
                suffix o=glue
                directory HOME/db
                access to * by users read by anonymous auth
                """.replace("LIMITS", limits).replace("HOME", home.toString()));
        Path entries = Files.writeString(
                home.resolve("all.ldif"),
                Files.readString(Example.FILE)
                        + "\ndn: cn=berth,o=glue\nobjectClass: person\ncn: berth\nsn: berth\nuserPassword: secret\n");
        Run.of("/usr/sbin/slapadd", "-f", configuration.toString(), "-l", entries.toString())
                .ok();
        Files.writeString(home.resolve("password"), "secret\n");
        port = Requires.freePort();
        securePort = Requires.freePort();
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

    @AfterEach
    void stop() throws InterruptedException {
        if (slapd != null) {
            slapd.destroyForcibly().waitFor();
        }
    }

    private Catalogue read(String keys) throws IOException {
        Files.writeString(
                home.resolve("berth.yaml"),
                "sources: [{name: site, bindDn: 'cn=berth,o=glue', passwordFile: password, "
                        + keys.replace("PLAIN", "'ldap://localhost:" + port + "/o=glue'")
                                .replace("SECURE", "'ldaps://localhost:" + securePort + "/o=glue'")
                        + "}]");
        return Sources.read(Settings.load(new Home(home)).sources().get(0), Example.NOW)
                .catalogue();
    }

    @Test
    void bindWorksOverLdapsAndStartTlsAndThroughAFailover() throws IOException {
        start("localhost", "unlimited");
        for (String keys : List.of(
                "url: SECURE, caFile: ca.pem",
                "url: PLAIN, startTls: true, caFile: ca.pem",
                "url: 'ldap://127.0.0.1:" + port + "/o=gone', failover: PLAIN")) {
            assertThat(read(keys).toJson())
                    .as(keys)
                    .isEqualTo(Example.catalogue().toJson());
        }
        Files.writeString(home.resolve("password"), "wrong");
        assertThatThrownBy(() -> read("url: PLAIN"))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("password was refused");
    }

    @Test
    void certificateOfAnUnknownAuthorityIsRefused() throws IOException {
        start("localhost", "unlimited");
        assertThatThrownBy(() -> read("url: SECURE"))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("certif");
        assertThatThrownBy(() -> read("url: PLAIN, startTls: true"))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("certif");
    }

    @Test
    void certificateForAnotherHostIsRefused() throws IOException {
        start("other.example.org", "unlimited");
        assertThatThrownBy(() -> read("url: SECURE, caFile: ca.pem"))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("localhost")
                .hasMessageContaining("certif");
    }

    @Test
    void answerCutOffByASizeLimitIsAFailure() throws IOException {
        start("localhost", "10");
        assertThatThrownBy(() -> read("url: PLAIN")).hasMessageContaining("sizeLimitExceeded");
    }
}
