package berth.arc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import berth.arc.rest.AttributesFile;
import berth.arc.rest.SessionDirectory;
import berth.catalogue.Catalogue;
import berth.cluster.CallCounter;
import berth.cluster.RemoteFile;
import berth.description.FileLocation;
import berth.description.Input;
import berth.description.JobDescription;
import berth.job.files.JobFiles;
import berth.ldap.glue.Glue2Xml;
import berth.scheduler.FetchResult;
import berth.scheduler.Launch;
import berth.scheduler.Overwrite;
import berth.scheduler.RemoteJob;
import berth.scheduler.StoredCopy;
import berth.scheduler.Submission;
import berth.scheduler.SubmitResult;
import berth.scheduler.TransferLimit;
import berth.scheduler.WorkFile;
import berth.settings.cluster.BatchSettings;
import berth.support.ArcCe;
import berth.support.Example;
import berth.text.Message;
import berth.text.Secrets;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Links, modes, times and odd names on the real compute element, which transfers none of them by itself. */
class ArcFilesTest {
    @TempDir
    Path directory;

    private ArcScheduler scheduler;

    @BeforeEach
    void connect() {
        ArcCe.require();
        Duration hour = Duration.ofHours(1);
        String proxy = ArcCe.credential("proxy", "other", hour);
        ArcSettings settings = new ArcSettings(
                URI.create(ArcCe.URL), Optional.empty(), Optional.empty(), Optional.of(ArcCe.AUTHORITIES), false);
        scheduler = new ArcScheduler(
                new ArcSession(settings, "test", () -> proxy, new CallCounter()), BatchSettings.PLAIN, hour);
    }

    private RemoteJob run(String script, Map<String, Path> files, List<Input> inputs) throws IOException {
        Launch launch = Example.launch(
                Example.plan(
                        new Catalogue(Glue2Xml.queues(scheduler.element().information(), Instant.now())),
                        "walltime: 1m\nscript: |\n" + script.indent(2)),
                scheduler.area());
        RemoteJob asked = launch.remoteJob();
        SubmitResult admission = scheduler
                .submit(List.of(new Submission(
                        asked,
                        scheduler.script(launch),
                        files,
                        inputs,
                        Submission.Before.NOTHING,
                        Optional.empty(),
                        (sent, total) -> {})))
                .get(asked.token());
        assertThat(admission).isInstanceOf(SubmitResult.Taken.class);
        String id = ((SubmitResult.Taken) admission).schedulerId();
        RemoteJob remoteJob =
                new RemoteJob(asked.jobId(), asked.token(), asked.area(), Optional.of(id), asked.reservation(), false);
        await().atMost(Duration.ofMinutes(2))
                .until(() -> !scheduler.observe(List.of(remoteJob)).byToken().isEmpty());
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(500))
                .until(() -> scheduler.element().session(id).has(SessionDirectory.control(remoteJob) + "/exit"));
        return remoteJob;
    }

    private FetchResult fetch(RemoteJob remoteJob, String output) throws IOException {
        return scheduler.fetch(
                remoteJob,
                JobDescription.parse("{script: x, output: " + output + "}").outputs(),
                directory.resolve(remoteJob.jobId()),
                new TransferLimit(1 << 20, 100),
                new Overwrite(Overwrite.Rule.NONE, "id"),
                false);
    }

    @Test
    void filesKeepTheirLinksModesAndTimesAndOnlyCopiesAreRemoved() throws IOException {
        FileTime time = FileTime.fromMillis(1_000_000_000_250L);
        Path plain = Files.setLastModifiedTime(Files.writeString(directory.resolve("plain"), "echo 1\n"), time);
        plain.toFile().setExecutable(true);
        RemoteJob first = run("""
                ./plain > run.chk; ln -s $PWD/run.chk current.chk
                mkdir o d; echo 2 > d/a; ln -s ../d o/link; echo 3 > o/caf$'\\xe9'; echo 4 > .hidden.dat
                mkfifo o/pipe; ln -s none o/dead; ln -s .. o/up; ln -s /bin/sh o/out
                """, Map.of("plain", plain), List.of());
        assertThat(scheduler.files(first, Optional.empty()))
                .map(RemoteFile::path)
                .startsWith("stdout.txt", "stderr.txt")
                .contains("run.chk", "d/a");
        assertThat(scheduler.files(first, Optional.of("d/a")))
                .map(RemoteFile::size)
                .containsExactly(2L);
        assertThat(scheduler.read(first, "plain", 5, 1)).asString().isEqualTo("1");
        Path results = directory.resolve(first.jobId());

        FetchResult delivery = fetch(first, "[o/, plain, '*.dat']");

        assertThat(delivery.problems())
                .map(Message::code)
                .containsExactlyInAnyOrder("output.special", "output.dead-link", "output.link-loop", "output.outside");
        assertThat(delivery.notes()).map(Message::code).containsExactly("output.escaped");
        assertThat(JobFiles.namesIn(results))
                .containsExactly(".hidden.dat", "o/caf%E9", "o/link/a", "plain", "stderr.txt", "stdout.txt");
        assertThat(results.resolve("plain")).isExecutable();
        assertThat(Files.getLastModifiedTime(results.resolve("plain"))).isEqualTo(time);

        RemoteJob second = run(
                "echo 2 >> current.chk; ./plain >> current.chk",
                Map.of(),
                List.of(new Input(new FileLocation.OnCluster("arc", first.workingDirectory() + "/."), ".")));
        fetch(second, "run.chk");
        assertThat(directory.resolve(second.jobId() + "/run.chk")).hasContent("1\n2\n1");

        int left = scheduler.removeCopies(
                first,
                List.of(
                        new StoredCopy("plain", 7, Secrets.sha256(plain)),
                        new StoredCopy("run.chk", 2, Secrets.sha256("9\n"))));
        assertThat(scheduler.inventory(first, 100))
                .hasSize(left)
                .map(WorkFile::path)
                .contains("run.chk")
                .doesNotContain("plain");
        String list = SessionDirectory.control(second) + "/" + AttributesFile.FILE;
        Files.delete(ArcCe.DIRECTORY.resolve("session/" + second.schedulerId().orElseThrow() + "/" + list));
        assertThat(fetch(second, "run.chk").notes()).map(Message::code).containsExactly("arc.no-attributes");
        scheduler.remove(first);
        scheduler.remove(second);
    }
}
