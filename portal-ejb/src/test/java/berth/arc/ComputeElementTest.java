package berth.arc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import berth.catalogue.Catalogue;
import berth.ldap.Glue2Xml;
import berth.scheduler.Admission;
import berth.scheduler.Calls;
import berth.scheduler.Launch;
import berth.scheduler.NoLogin;
import berth.scheduler.Observation;
import berth.scheduler.Submission;
import berth.scheduler.Ticket;
import berth.settings.Batch;
import berth.support.ArcCe;
import berth.support.Example;
import berth.text.BadValue;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Against the real compute element. What takes a job through its batch system is in ArcIT. */
@Execution(ExecutionMode.CONCURRENT)
class ComputeElementTest {
    private static final Duration HOUR = Duration.ofHours(1);

    @BeforeEach
    void require() {
        ArcCe.require();
    }

    private static ArcScheduler scheduler(String credential, Optional<Path> authorities) {
        ArcSettings settings =
                new ArcSettings(URI.create(ArcCe.URL), Optional.empty(), Optional.empty(), authorities, false);
        return new ArcScheduler(settings, Batch.PLAIN, "test", () -> credential, new Calls(), HOUR);
    }

    private static ArcScheduler scheduler(String kind, String user) {
        return scheduler(ArcCe.credential(kind, user, HOUR), Optional.of(ArcCe.AUTHORITIES));
    }

    private static Submission submission(ArcScheduler scheduler, Optional<Instant> restoredFrom) throws IOException {
        Launch launch = Example.launch(
                Example.plan(
                        new Catalogue(Glue2Xml.queues(scheduler.element().information(), Instant.now())),
                        "{script: 'true', walltime: 1m}"),
                scheduler.area());
        return new Submission(
                launch.ticket(),
                scheduler.script(launch),
                Map.of(),
                List.of(),
                Submission.Before.SUBMITTED,
                restoredFrom);
    }

    private static Ticket submit(ArcScheduler scheduler, Submission submission) {
        Ticket ticket = submission.ticket();
        Admission.Taken taken = (Admission.Taken)
                Objects.requireNonNull(scheduler.submit(List.of(submission)).get(ticket.token()));
        return new Ticket(
                ticket.jobId(),
                ticket.token(),
                ticket.area(),
                Optional.of(taken.schedulerId()),
                ticket.reservation(),
                false);
    }

    @Test
    void onlyTheCopyWhoseIdIsStoredPassesTheGateAndALaterAttemptFindsIt() throws IOException {
        ArcScheduler scheduler = scheduler("proxy", "other");
        Submission submission = submission(scheduler, Optional.empty());
        Ticket forgotten = submit(scheduler, submission);
        Ticket stored = submit(scheduler, submission);
        Session session = scheduler.element().session(stored.schedulerId().orElseThrow());
        assertThat(stored).isNotEqualTo(forgotten);
        assertThat(session.has(Session.GATE)).isFalse();
        assertThat(scheduler.seal(stored)).isTrue();

        scheduler.observe(List.of(stored));

        assertThat(session.has(Session.GATE)).isTrue();
        assertThat(scheduler
                        .element()
                        .session(forgotten.schedulerId().orElseThrow())
                        .has(Session.GATE))
                .isFalse();
        assertThat(submit(scheduler("proxy", "other"), submission)).isEqualTo(stored);

        await().atMost(Duration.ofMinutes(2))
                .until(() -> scheduler.element().stages().get(session.id()) == Stage.FINISHED);
        assertThat(session.list(Session.control(stored)))
                .as("what the sealed job has left")
                .isEmpty();
        scheduler.remove(stored);
        await().atMost(Duration.ofMinutes(2))
                .until(() -> !scheduler.element().stages().containsKey(session.id()));
        assertThat(ArcCe.DIRECTORY.resolve("session/" + session.id())).doesNotExist();
    }

    /** The real wait is ten minutes. So the copy is killed, and given the reason that the compute element then writes. */
    @Test
    void copyThatStoodAtTheGateTooLongGetsASuccessorWithItsFiles() throws IOException {
        ArcScheduler scheduler = scheduler("token", "tester");
        Ticket ticket = submit(scheduler, submission(scheduler, Optional.empty()));
        String old = ticket.schedulerId().orElseThrow();
        String input = Session.work(ticket) + "/in/put";
        scheduler.element().session(old).write(input, "sent once");
        scheduler.cancel(List.of(ticket));
        await().atMost(Duration.ofMinutes(2))
                .until(() -> scheduler.element().stages().get(old) == Stage.FAILED);
        Files.writeString(
                ArcCe.DIRECTORY.resolve("control/job." + old + ".failed"), "User file: /go - Timeout waiting\n");

        Observation.Waiting seen = (Observation.Waiting) Objects.requireNonNull(
                scheduler("token", "tester").observe(List.of(ticket)).byToken().get(ticket.token()));

        Session successor = scheduler.element().session(seen.schedulerId());
        assertThat(successor.id()).isNotEqualTo(old);
        assertThat(List.of(successor.text(input), successor.text(Session.SCRIPT), successor.has(Session.GATE)))
                .containsExactly("sent once", scheduler.element().session(old).text(Session.SCRIPT), false);
        scheduler.cancel(List.of(ticket));
    }

    @Test
    void batchThatTakesLongLeavesTheRestForLater() throws IOException {
        ArcScheduler scheduler = scheduler("token", "other");
        ComputeElement element = scheduler.element();
        Handover hurried = new Handover(
                new Sessions(element, ArcCe.URL + "/rest/1.0"),
                new Copies(element),
                new Delegations(element, false),
                HOUR,
                Duration.ZERO);
        List<Submission> both =
                List.of(submission(scheduler, Optional.empty()), submission(scheduler, Optional.empty()));

        Map<String, Admission> admissions = hurried.submit(both);
        scheduler.cancel(List.of(both.get(0).ticket()));

        assertThat(admissions.get(both.get(0).ticket().token())).isInstanceOf(Admission.Taken.class);
        assertThat(admissions.get(both.get(1).ticket().token())).isInstanceOf(Admission.Later.class);
    }

    @Test
    void jobFromABackupOlderThanItsMemoryIsNotStartedAgain() throws IOException {
        ArcScheduler scheduler = scheduler("token", "other");

        assertThat(scheduler
                        .submit(List.of(
                                submission(scheduler, Optional.of(Instant.now().minus(HOUR.multipliedBy(2))))))
                        .values())
                .containsExactly(new Admission.Untraceable());
    }

    @ParameterizedTest
    @ValueSource(strings = {"proxy", "token"})
    void strangerIsNotLetIn(String kind) {
        assertThatThrownBy(scheduler(kind, "stranger")::ping)
                .isInstanceOf(NoLogin.class)
                .hasMessageContaining("does not let");
    }

    @Test
    void credentialGoesToNoServerThatTheAuthoritiesDoNotVouchFor() {
        assertThatThrownBy(scheduler(ArcCe.credential("token", "tester", HOUR), Optional.empty())::ping)
                .isNotInstanceOf(NoLogin.class)
                .hasMessageContaining("certif");
    }

    @Test
    void whatIsNoWholeProxyOrTokenIsRefused() throws IOException {
        String proxy = ArcCe.credential("proxy", "tester", HOUR);
        String key = "(?s)-----BEGIN RSA PRIVATE.*END RSA PRIVATE KEY-----";
        String otherKey = Pattern.compile(key)
                .matcher(ArcCe.credential("proxy", "other", HOUR))
                .results()
                .findFirst()
                .orElseThrow()
                .group();
        Map<String, String> codes = Map.of(
                proxy.replaceFirst(key, ""),
                "arc.not-proxy",
                Files.readString(ArcCe.DIRECTORY.resolve("client-tester-cert.pem"))
                        + Files.readString(ArcCe.DIRECTORY.resolve("client-tester-key.pem")),
                "arc.not-proxy",
                proxy.replaceFirst(key, otherKey),
                "arc.damaged-proxy",
                proxy.replaceFirst("\nMII.", "\n"),
                "arc.damaged-proxy",
                "",
                "arc.not-credential",
                "a.b.c",
                "arc.not-credential",
                "e30." + Base64.getUrlEncoder().encodeToString("[".repeat(3000).getBytes(UTF_8)) + ".e30",
                "arc.not-credential",
                "e30.e30.e30",
                "arc.no-claim",
                ArcCe.credential("token", "tester", HOUR).strip() + "\r\nHost: x",
                "arc.not-credential");

        assertThat(Credential.parse(proxy).identity()).startsWith("CN=tester,");
        codes.forEach((text, code) -> assertThatThrownBy(() -> Credential.parse(text))
                .isInstanceOfSatisfying(
                        BadValue.class, bad -> assertThat(bad.message().code()).isEqualTo(code)));
    }
}
