package berth.arc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import berth.arc.credentials.Credential;
import berth.arc.credentials.Delegations;
import berth.arc.rest.ComputeElement;
import berth.arc.rest.JobStage;
import berth.arc.rest.SessionAddresses;
import berth.arc.rest.SessionDirectory;
import berth.catalogue.Catalogue;
import berth.cluster.CallCounter;
import berth.cluster.ClusterSession;
import berth.cluster.LoginRefusedException;
import berth.ldap.glue.Glue2Xml;
import berth.scheduler.Launch;
import berth.scheduler.Observation;
import berth.scheduler.RemoteJob;
import berth.scheduler.Submission;
import berth.scheduler.SubmitResult;
import berth.settings.cluster.BatchSettings;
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

/** Runs against the test bed's compute element. ArcIT has the tests that take a job through its batch system. */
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
        return new ArcScheduler(
                new ArcSession(settings, "test", () -> credential, new CallCounter()), BatchSettings.PLAIN, HOUR);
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
                launch.remoteJob(),
                scheduler.script(launch),
                Map.of(),
                List.of(),
                Submission.Before.SUBMITTED,
                restoredFrom,
                (sent, total) -> {});
    }

    private static RemoteJob submit(ArcScheduler scheduler, Submission submission) {
        RemoteJob remoteJob = submission.remoteJob();
        SubmitResult.Taken taken = (SubmitResult.Taken)
                Objects.requireNonNull(scheduler.submit(List.of(submission)).get(remoteJob.token()));
        return new RemoteJob(
                remoteJob.jobId(),
                remoteJob.token(),
                remoteJob.area(),
                Optional.of(taken.schedulerId()),
                remoteJob.reservation(),
                false);
    }

    @Test
    void onlyTheCopyWhoseIdIsStoredPassesTheGateAndALaterAttemptFindsIt() throws IOException {
        ArcScheduler scheduler = scheduler("proxy", "other");
        Submission submission = submission(scheduler, Optional.empty());
        RemoteJob forgotten = submit(scheduler, submission);
        RemoteJob stored = submit(scheduler, submission);
        SessionDirectory session =
                scheduler.element().session(stored.schedulerId().orElseThrow());
        assertThat(stored).isNotEqualTo(forgotten);
        assertThat(session.has(SessionDirectory.GATE)).isFalse();
        assertThat(scheduler.seal(stored)).isTrue();

        scheduler.observe(List.of(stored));

        assertThat(session.has(SessionDirectory.GATE)).isTrue();
        assertThat(scheduler
                        .element()
                        .session(forgotten.schedulerId().orElseThrow())
                        .has(SessionDirectory.GATE))
                .isFalse();
        assertThat(submit(scheduler("proxy", "other"), submission)).isEqualTo(stored);

        await().atMost(Duration.ofMinutes(2))
                .until(() -> scheduler.element().stages().get(session.id()) == JobStage.FINISHED);
        assertThat(session.list(SessionDirectory.control(stored)))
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
        RemoteJob remoteJob = submit(scheduler, submission(scheduler, Optional.empty()));
        String old = remoteJob.schedulerId().orElseThrow();
        String input = SessionDirectory.work(remoteJob) + "/in/put";
        scheduler.element().session(old).write(input, "sent once");
        scheduler.cancel(List.of(remoteJob));
        await().atMost(Duration.ofMinutes(2))
                .until(() -> scheduler.element().stages().get(old) == JobStage.FAILED);
        Files.writeString(
                ArcCe.DIRECTORY.resolve("control/job." + old + ".failed"), "User file: /go - Timeout waiting\n");

        Observation.Waiting seen = (Observation.Waiting) Objects.requireNonNull(scheduler("token", "tester")
                .observe(List.of(remoteJob))
                .byToken()
                .get(remoteJob.token()));

        SessionDirectory successor = scheduler.element().session(seen.schedulerId());
        assertThat(successor.id()).isNotEqualTo(old);
        assertThat(List.of(
                        successor.text(input),
                        successor.text(SessionDirectory.SCRIPT),
                        successor.has(SessionDirectory.GATE)))
                .containsExactly("sent once", scheduler.element().session(old).text(SessionDirectory.SCRIPT), false);
        scheduler.cancel(List.of(remoteJob));
    }

    @Test
    void batchThatTakesLongLeavesTheRestForLater() throws IOException {
        ArcScheduler scheduler = scheduler("token", "other");
        ComputeElement element = scheduler.element();
        ArcSubmitter hurried = new ArcSubmitter(
                new SessionAddresses(element, ArcCe.URL + "/rest/1.0"),
                new JobCopies(element),
                new Delegations(element, false),
                HOUR,
                Duration.ZERO);
        List<Submission> both =
                List.of(submission(scheduler, Optional.empty()), submission(scheduler, Optional.empty()));

        Map<String, SubmitResult> admissions = hurried.submit(both);
        scheduler.cancel(List.of(both.get(0).remoteJob()));

        assertThat(admissions.get(both.get(0).remoteJob().token())).isInstanceOf(SubmitResult.Taken.class);
        assertThat(admissions.get(both.get(1).remoteJob().token())).isInstanceOf(SubmitResult.Later.class);
    }

    @Test
    void jobFromABackupOlderThanItsMemoryIsNotStartedAgain() throws IOException {
        ArcScheduler scheduler = scheduler("token", "other");

        assertThat(scheduler
                        .submit(List.of(
                                submission(scheduler, Optional.of(Instant.now().minus(HOUR.multipliedBy(2))))))
                        .values())
                .containsExactly(new SubmitResult.Untraceable());
    }

    @ParameterizedTest
    @ValueSource(strings = {"proxy", "token"})
    void strangerIsNotLetIn(String kind) {
        assertThatThrownBy(scheduler(kind, "stranger")::ping)
                .isInstanceOf(LoginRefusedException.class)
                .hasMessageContaining("does not let");
    }

    @Test
    void credentialGoesToNoServerThatTheAuthoritiesDoNotVouchFor() {
        assertThatThrownBy(scheduler(ArcCe.credential("token", "tester", HOUR), Optional.empty())::ping)
                .isNotInstanceOf(LoginRefusedException.class)
                .hasMessageContaining("certif");
    }

    private static ArcSession session(String proxy) {
        ArcSettings settings = new ArcSettings(
                URI.create(ArcCe.URL), Optional.empty(), Optional.empty(), Optional.of(ArcCe.AUTHORITIES), true);
        return new ArcSession(settings, "test", () -> proxy, new CallCounter());
    }

    @Test
    void sessionHasNoShellAndHoldsAConnectionOnlyUntilItIsClosed() throws IOException {
        ArcSession session = session(ArcCe.credential("proxy", "tester", HOUR).indent(2));
        assertThat(session.shell()).isEmpty();
        assertThat(session.state()).isEqualTo(ClusterSession.State.CLOSED);
        assertThat(new Delegations(session.element(), true).create()).isPresent();
        assertThat(session.state()).isEqualTo(ClusterSession.State.OPEN);
        session.close();
        assertThat(session.state()).isEqualTo(ClusterSession.State.CLOSED);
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
