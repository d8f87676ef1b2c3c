package berth.mail;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.application.Mailer;
import berth.settings.Mail;
import berth.support.WebServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
                Optional.of(Files.writeString(directory.resolve("password"), "secret\n")),
                Optional.of(directory.resolve("cert.pem")).filter(any -> trusted),
                List.of()));
    }

    private static Mailer.Letter letter(int reply) {
        return new Mailer.Letter("id", reply + "@example.org", "News", "It has ended.");
    }

    @ParameterizedTest
    @EnumSource(names = {"STARTTLS", "TLS"})
    void passwordAndLetterGoOnlyOverTls(Mail.Security security) throws Exception {
        try (SmtpServer server = server(security, "IP:127.0.0.1")) {
            assertThat(mailer(server, security, true).send(letter(250))).isTrue();
            assertThat(server.heardOverTls).contains("It has ended.").anyMatch(line -> line.startsWith("AUTH PLAIN"));
            assertThat(server.heardInClear).allMatch(line -> line.matches("EHLO .*|STARTTLS"));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "STARTTLS, DNS:other.example.org, true, subject alternative",
        "TLS, DNS:other.example.org, true, subject alternative",
        "STARTTLS, IP:127.0.0.1, false, certification path",
        "TLS, IP:127.0.0.1, false, certification path"
    })
    void serverWithAWrongCertificateHearsNothingAndTheErrorSaysWhy(
            Mail.Security security, String certified, boolean trusted, String cause) throws Exception {
        try (SmtpServer server = server(security, certified)) {
            assertThatThrownBy(() -> mailer(server, security, trusted).send(letter(250)))
                    .isInstanceOf(IOException.class)
                    .hasMessageContaining(cause);
            assertThat(server.heardOverTls).isEmpty();
            assertThat(server.heardInClear).allMatch(line -> line.matches("EHLO .*|STARTTLS"));
        }
    }

    @Test
    void unknownAddressIsGivenUpAndAFullMailboxIsPutOff() throws Exception {
        try (SmtpServer server = server(Mail.Security.STARTTLS, "IP:127.0.0.1")) {
            Mailer mailer = mailer(server, Mail.Security.STARTTLS, true);
            assertThat(mailer.send(letter(550))).isFalse();
            assertThatThrownBy(() -> mailer.send(letter(452)))
                    .isInstanceOf(Mailer.Deferred.class)
                    .hasMessageContaining("452");
            assertThat(server.heardOverTls).doesNotContain("DATA");
        }
    }
}
