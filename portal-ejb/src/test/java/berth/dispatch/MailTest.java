package berth.dispatch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.application.jobs.Jobs;
import berth.application.users.CredentialEmails;
import berth.application.users.JobEndEmails;
import berth.application.users.Mailer;
import berth.cluster.LoginRefusedException;
import berth.identity.Preferences;
import berth.identity.keys.ClusterAccount;
import berth.identity.keys.CredentialOwner;
import berth.identity.keys.Vault;
import berth.job.Job;
import berth.job.JobId;
import berth.mail.SmtpMailer;
import berth.persistence.TestDatabase;
import berth.scheduler.ConnectionLoss;
import berth.settings.Home;
import berth.settings.Mail;
import berth.settings.Settings;
import berth.support.Requires;
import berth.text.InvalidInput;
import berth.text.Language;
import berth.text.Message;
import berth.text.format.FieldReader;
import berth.text.format.Yaml;
import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import jakarta.mail.MessagingException;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the mail about a job's end, up to its arrival at an SMTP server on loopback. */
class MailTest {
    private static final TestDatabase DATABASE = new TestDatabase();

    @TempDir
    Path directory;

    private int port;
    private GreenMail server;
    private TwoClusters twoClusters;

    @BeforeEach
    void open() throws IOException {
        port = Requires.freePort();
        startServer();
        twoClusters = new TwoClusters(DATABASE, directory);
        prefer("{email: anna@example.org, notify: all}");
    }

    private void startServer() {
        ServerSetup setup = new ServerSetup(port, "127.0.0.1", ServerSetup.PROTOCOL_SMTP);
        setup.setServerStartupTimeout(30_000);
        server = new GreenMail(setup);
        server.start();
    }

    @AfterEach
    void close() {
        DATABASE.history()
                .unannounced(Instant.EPOCH, 100)
                .forEach(job -> twoClusters.alpha.store.update(job.id(), Job::announced));
        DATABASE.accounts()
                .of(twoClusters.testUser.userId)
                .forEach(account -> DATABASE.accounts().remove(account.id()));
        server.stop();
        twoClusters.close();
    }

    private void prefer(String wishes) {
        FieldReader fields = FieldReader.of(Yaml.parse(wishes), Preferences.KEYS, Map.of());
        DATABASE.users()
                .update(
                        twoClusters.testUser.userId,
                        user -> user.prefer(user.preferences().with(fields)));
        fields.throwIfInvalid();
    }

    private Mail mail(String settings) throws IOException {
        Home home = new Home(directory);
        Files.writeString(
                home.settingsFile(),
                "mail: {host: 127.0.0.1, port: %d, from: berth@example.org, %s}".formatted(port, settings));
        return Settings.load(home).mail().orElseThrow();
    }

    private boolean announce(String settings) throws IOException {
        return announce(mail(settings), new SmtpMailer(mail(settings)));
    }

    private boolean announce(Mail mail, Mailer mailer) throws IOException {
        return new JobEndEmails(
                        DATABASE.history(),
                        DATABASE.jobs(),
                        DATABASE.sweeps(),
                        DATABASE.users(),
                        mail,
                        mailer,
                        URI.create("https://berth.example.org"),
                        twoClusters.alpha.clock)
                .step();
    }

    private String run(String fields) throws IOException {
        return twoClusters
                .finish(twoClusters.testUser.submit(twoClusters.alpha, fields))
                .id();
    }

    private List<String> subjects() throws MessagingException {
        List<String> subjects = new ArrayList<>();
        for (MimeMessage message : server.getReceivedMessages()) {
            subjects.add(message.getSubject());
        }
        return subjects;
    }

    @Test
    void sweepSendsOneMessageThatNamesItsFailedRuns() throws Exception {
        String id = run("name: melt, parameters: {T: 1..3}, script: '[ $T != 2 ]'");
        assertThat(List.of(announce(""), announce(""))).containsExactly(true, false);
        assertThat(subjects()).containsExactly("Berth: melt: failed");
        assertThat(server.getReceivedMessages()[0].getContent().toString())
                .contains("1 of 3 runs did not succeed", "Run 2 {T=2}", "https://berth.example.org/job.xhtml?id=" + id)
                .doesNotContain("Run 1");
    }

    @Test
    void ownerOfJobsThatWaitForACredentialGetsOneEmail() throws Exception {
        CredentialEmails reminder = credentialEmails();
        List<String> ids = List.of(
                twoClusters.testUser.submit(twoClusters.alpha, "script: 'true'"),
                twoClusters.testUser.submit(twoClusters.alpha, "script: 'true'"));
        remind(reminder);
        assertThat(subjects()).isEmpty();

        ids.forEach(id -> twoClusters.alpha.store.update(
                id,
                job -> job.waitFor(
                        Optional.of(ConnectionLoss.by(new LoginRefusedException("the proxy has expired"))))));
        remind(reminder);
        remind(reminder);

        assertThat(subjects()).containsExactly("Berth: your jobs on " + twoClusters.alpha.name + " are held");
        assertThat(server.getReceivedMessages()[0].getContent().toString())
                .contains(ids.get(0), "the proxy has expired", "/account.xhtml");

        twoClusters.alpha.clock.pass(Duration.ofDays(2));
        remind(reminder);
        assertThat(subjects()).hasSize(1);
        Optional<Message> cause = twoClusters.testUser.job(ids.get(0)).waitingFor();
        for (Optional<Message> next : List.of(Optional.<Message>empty(), cause)) {
            ids.forEach(id -> twoClusters.alpha.store.update(id, job -> job.waitFor(next)));
            remind(reminder);
        }
        assertThat(subjects()).as("a second loss is told too").hasSize(2);
        ids.forEach(id -> twoClusters.alpha.store.update(id, job -> job.waitFor(Optional.empty())));
    }

    private CredentialEmails credentialEmails() {
        return new CredentialEmails(DATABASE.history(), DATABASE.users(), DATABASE.accounts(), twoClusters.alpha.clock);
    }

    private void remind(CredentialEmails emails) throws IOException {
        emails.step(mail(""), new SmtpMailer(mail("")), URI.create("https://berth.example.org"));
    }

    @Test
    void ownerOfACertificateIsToldOnceBeforeItExpires(@TempDir Path home) throws Exception {
        Files.writeString(
                home.resolve("berth.yaml"),
                "clusters: {name: nersc, scheduler: slurm, login: credential, ssh: {host: h}}");
        Instant now = twoClusters.alpha.clock.instant();
        String owner = twoClusters
                .testUser
                .job(twoClusters.testUser.submit(twoClusters.alpha, "script: 'true'"))
                .ownerId();
        CredentialOwner certificate = new CredentialOwner(
                "anna", now.plus(Duration.ofHours(24)), Optional.of(now.plus(Duration.ofHours(18))));
        DATABASE.accounts()
                .put(ClusterAccount.holding(
                        owner, Settings.load(new Home(home)).clusters().get(0), certificate, "key", new Vault(home)));
        CredentialEmails reminder = credentialEmails();
        List<Integer> emails = new ArrayList<>();
        for (int hours : List.of(17, 2, 2)) {
            twoClusters.alpha.clock.pass(Duration.ofHours(hours));
            remind(reminder);
            emails.add(subjects().size());
        }
        assertThat(emails).containsExactly(0, 1, 1);
        assertThat(subjects()).containsExactly("Berth: your certificate for nersc expires soon");
    }

    @Test
    void messageIsInTheUsersLanguageAndZone() throws Exception {
        prefer("{language: ru, zone: Asia/Tokyo}");
        Job job = twoClusters.testUser.job(run("name: Кремний, script: 'true'"));
        announce("");
        assertThat(subjects()).singleElement().asString().matches("Berth: Кремний: [а-яё ]+");
        assertThat(server.getReceivedMessages()[0].getContent().toString())
                .contains(
                        Language.RU.callWith(job.reason()::text),
                        DateTimeFormatter.ofPattern("HH:mm")
                                        .format(job.endedAt().orElseThrow().atOffset(ZoneOffset.ofHours(9)))
                                + " Asia/Tokyo");
    }

    @Test
    void nameOrAddressCannotAddAHeaderOrARecipient() throws Exception {
        run("name: \"a\\r\\nBcc: eve@example.org\\r\\n\\r\\n.\\r\\nQUIT\", script: 'true'");
        announce("");
        assertThat(subjects()).containsExactly("Berth: a Bcc: eve@example.org . QUIT: succeeded");
        assertThat(server.getReceivedMessages()[0].getHeader("Bcc")).isNull();
        assertThat(List.of(
                        "a@example.org\\r\\nBcc: e@example.org", "a@example.org, e@example.org", "A <a@example.org>"))
                .allSatisfy(typed -> assertThatThrownBy(() -> prefer("email: \"" + typed + "\""))
                        .isInstanceOf(InvalidInput.class));
    }

    @Test
    void messageWaitsForAServerThatIsDownButNotBeyondADay() throws Exception {
        server.stop();
        run("name: kept, script: 'true'");
        assertThatThrownBy(() -> announce("")).isInstanceOf(IOException.class);
        startServer();
        announce("");
        run("name: stale, script: 'true'");
        twoClusters.alpha.clock.pass(Duration.ofHours(25));
        announce("");
        assertThat(subjects()).containsExactly("Berth: kept: succeeded");
    }

    @Test
    void onlyWhatTheUserWantsAndDidNotCauseIsSent() throws Exception {
        prefer("notify: failures");
        run("name: good, script: 'true'");
        run("name: bad, script: 'false'");
        twoClusters
                .testUser
                .get(Jobs.class)
                .cancel(new JobId(twoClusters.testUser.submit(twoClusters.alpha, "name: withdrawn, script: 'true'")));
        announce("");
        run("name: elsewhere, script: 'false'");
        announce("domains: [example.com]");
        assertThat(subjects()).containsExactly("Berth: bad: failed");
    }

    @Test
    void passwordIsUsedAndNothingGoesInTheClearWhenTlsIsAskedFor() throws Exception {
        server.setUser("berth@example.org", "berth", "right");
        String login = "user: berth, passwordFile: password";
        run("script: 'true'");
        Files.writeString(directory.resolve("password"), "wrong\n");
        assertThatThrownBy(() -> announce(login)).isInstanceOf(IOException.class);
        Files.writeString(directory.resolve("password"), "right\n");
        assertThatThrownBy(() -> announce(login + ", security: starttls")).hasMessageContaining("STARTTLS");
        assertThat(subjects()).isEmpty();
        announce(login);
        assertThat(subjects()).hasSize(1);
    }

    @Test
    void messageThatIsPutOffHoldsUpNoOther() throws Exception {
        run("name: first, script: 'true'");
        run("name: full, script: 'true'");
        Mailer real = new SmtpMailer(mail(""));
        assertThatThrownBy(() -> announce(mail(""), email -> {
                    if (email.subject().contains("full")) {
                        throw new Mailer.Deferred("mailbox full");
                    }
                    return real.send(email);
                }))
                .hasMessage("mailbox full");
        assertThat(subjects()).containsExactly("Berth: first: succeeded");
        announce("");
        assertThat(subjects()).hasSize(2);
    }
}
