package berth.mail;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.application.users.Mailer;
import berth.settings.Mail;
import berth.support.WebServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SmtpMailerTest {
    @TempDir
    Path directory;

    private SmtpServer server(Mail.Security security, String certified) throws Exception {
        return new SmtpServer(
                WebServer.serving(WebServer.selfSigned(directory, certified)), security == Mail.Security.TLS);
    }

    private Mailer mailer(SmtpServer server, Mail.Security security, boolean trusted) throws IOException {
        return new SmtpMailer(new Mail(
                "127.0.0.1",
                server.port(),
                security,
                "berth@example.org",
                Optional.of("berth"),
                Optional.of(Files.writeString(directory.resolve("password"), "\uFEFFsecret\r\n")),
                Optional.of(directory.resolve("cert.pem")).filter(any -> trusted),
                List.of()));
    }

    private static void assertOnlyTheGreetingWasInClear(SmtpServer server, Mail.Security security) {
        assertThat(server.receivedInClear)
                .map(line -> line.replaceFirst("^EHLO .*", "EHLO"))
                .isEqualTo(security == Mail.Security.TLS ? List.of() : List.of("EHLO", "STARTTLS"));
    }

    private static Mailer.Email email(int reply) {
        return new Mailer.Email("id", reply + "@example.org", "News", "It has ended.");
    }

    @ParameterizedTest
    @EnumSource(names = {"STARTTLS", "TLS"})
    void passwordAndMessageAreSentOnlyOverTls(Mail.Security security) throws Exception {
        try (SmtpServer server = server(security, "IP:127.0.0.1")) {
            assertThat(mailer(server, security, true).send(email(250))).isTrue();
            assertThat(server.receivedOverTls)
                    .contains(
                            "It has ended.",
                            "AUTH PLAIN " + Base64.getEncoder().encodeToString("berth\0berth\0secret".getBytes(UTF_8)));
            assertOnlyTheGreetingWasInClear(server, security);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "STARTTLS, DNS:other.example.org, true, subject alternative",
        "TLS, DNS:other.example.org, true, subject alternative",
        "STARTTLS, IP:127.0.0.1, false, certification path",
        "TLS, IP:127.0.0.1, false, certification path"
    })
    void serverWithAWrongCertificateGetsNoMailAndTheErrorSaysWhy(
            Mail.Security security, String certified, boolean trusted, String cause) throws Exception {
        try (SmtpServer server = server(security, certified)) {
            assertThatThrownBy(() -> mailer(server, security, trusted).send(email(250)))
                    .isInstanceOf(IOException.class)
                    .hasMessageContaining(cause);
            assertThat(server.receivedOverTls).isEmpty();
            assertOnlyTheGreetingWasInClear(server, security);
        }
    }

    @Test
    void unknownAddressFailsForGoodAndAFullMailboxIsDeferred() throws Exception {
        try (SmtpServer server = server(Mail.Security.STARTTLS, "IP:127.0.0.1")) {
            Mailer mailer = mailer(server, Mail.Security.STARTTLS, true);
            assertThat(mailer.send(email(550))).isFalse();
            assertThatThrownBy(() -> mailer.send(email(452)))
                    .isInstanceOf(Mailer.Deferred.class)
                    .hasMessageContaining("452");
            assertThat(server.receivedOverTls).doesNotContain("DATA");
        }
    }
}
