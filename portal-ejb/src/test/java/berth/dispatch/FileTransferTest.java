package berth.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import berth.application.files.LiveFiles;
import berth.application.jobs.JobFacts;
import berth.batch.ShellScheduler;
import berth.description.JobDescription;
import berth.description.Output;
import berth.job.Job;
import berth.job.JobState;
import berth.job.files.JobFiles;
import berth.local.LocalTransport;
import berth.persistence.TestDatabase;
import berth.scheduler.RemoteJob;
import berth.scheduler.TransferLimit;
import berth.shell.Shell;
import berth.support.Run;
import berth.text.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the transfer of files between the portal and a cluster, through the real scripts. */
class FileTransferTest {
    private final ManualBatchSystem batchSystem = new ManualBatchSystem();
    private final BreakableTransport line = new BreakableTransport(new LocalTransport());
    private final TestDatabase database = new TestDatabase();
    private TestCluster testCluster;

    @BeforeEach
    void connect(@TempDir Path directory) {
        testCluster = new TestCluster(
                database,
                directory.resolve("portal"),
                new ShellScheduler(
                        new Shell(line),
                        batchSystem,
                        "account",
                        directory.resolve("cluster").toString()));
    }

    @AfterEach
    void disconnect() {
        testCluster.close();
        database.close();
    }

    @Test
    void outputsBeyondTheRoomStayOnTheClusterAndAreNamed() throws IOException {
        String id =
                testCluster.accept("script: 'for f in a b c; do head -c 1000 /dev/zero > $f; done', output: [a, b, c]");
        testCluster.steps.submit();
        batchSystem.run(0);
        Path results = testCluster.files.results(id);
        List<Output> outputs =
                JobDescription.parse(testCluster.store.record(id).description()).outputs();
        assertThat(testCluster
                        .scheduler
                        .fetch(
                                testCluster.job(id).remoteJob(),
                                outputs,
                                results,
                                new TransferLimit(1500, 2),
                                testCluster.job(id).overwrite(),
                                false)
                        .problems())
                .map(Message::code)
                .containsExactly("output.too-many", "output.no-room");
        assertThat(JobFiles.namesIn(results)).containsExactly("a", "stderr.txt", "stdout.txt");
    }

    @Test
    void largeFileGoesOnWhereItBrokeEachWayAndDamageIsCaught() throws IOException {
        String id = testCluster.accept("script: id, output: large");
        Path sent = largeInput(id, 40);
        Path parts = partsOf(id);
        // No connection lasts for the whole file. The second try completes it and finds the damage, so it takes two
        // more.
        for (int megabytes : List.of(30, 12, 30, 12)) {
            assertThat(batchSystem.copies).isEmpty();
            line.budget = (long) megabytes << 20;
            testCluster.steps.submit();
            testCluster.clock.pass(Duration.ofMinutes(2));
            if (testCluster.job(id).attempt().sends() == 1) {
                Files.writeString(parts.resolve(JobFiles.namesIn(parts).get(0)), "damage", StandardOpenOption.WRITE);
            }
        }
        line.budget = Long.MAX_VALUE;
        assertThat(Files.mismatch(sent, Path.of(batchSystem.copies.get(0).workingDirectory(), "large")))
                .isEqualTo(-1);
        assertThat(parts).doesNotExist();
        batchSystem.run(0);
        Path stale = Files.writeString(testCluster.files.root().resolve(id).resolve("resume-older"), "x");
        line.receiveAtMost = 25 << 20;
        assertThat(testCluster.trackAndFetch(id).waitingFor().orElseThrow().code())
                .isEqualTo("waiting.fetch");
        assertThat(stale).doesNotExist();
        testCluster.clock.pass(Duration.ofMinutes(2));
        assertThat(testCluster.trackAndFetch(id).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(Files.mismatch(sent, testCluster.files.results(id).resolve("large")))
                .isEqualTo(-1);
        assertThat(JobFiles.namesIn(testCluster.files.root().resolve(id)))
                .containsExactly("input/large", "output/large", "output/stderr.txt", "output/stdout.txt");
    }

    @Test
    void hungTransferCannotWriteIntoALargeInputAndTwoNamesGetTwoFiles(@TempDir Path directory) throws IOException {
        String id = testCluster.accept("script: id");
        Path sent = largeInput(id, 33);
        Files.createLink(sent.resolveSibling("twin"), sent);
        Path parts = partsOf(id);
        line.budget = 20 << 20;
        testCluster.steps.submit();
        testCluster.clock.pass(Duration.ofMinutes(2));
        // Without its suffix, the file looks like that of a transfer that has not noticed the break.
        Path stopped = parts.resolve(JobFiles.namesIn(parts).get(0));
        Path heldOpen =
                Files.createLink(directory.resolve("held"), Files.move(stopped, stopped.resolveSibling("hung")));

        line.budget = 14 << 20;
        testCluster.steps.submit();
        Files.writeString(heldOpen, "late", StandardOpenOption.APPEND);

        Path work = Path.of(batchSystem.copies.get(0).workingDirectory());
        assertThat(Files.mismatch(sent, work.resolve("large"))).isEqualTo(-1);
        assertThat(Files.mismatch(sent, work.resolve("twin"))).isEqualTo(-1);
        assertThat(Files.isSameFile(work.resolve("large"), work.resolve("twin")))
                .isFalse();
    }

    @Test
    void resumedLargeInputBecomesTheJobsFileWithoutACopyAndItsProgressShows() throws IOException {
        String id = testCluster.accept("script: id");
        largeInput(id, 40);
        Path parts = partsOf(id);
        line.budget = 20 << 20;
        testCluster.steps.submit();
        testCluster.clock.pass(Duration.ofMinutes(2));
        Object inode = Files.getAttribute(parts.resolve(JobFiles.namesIn(parts).get(0)), "unix:ino");

        List<Job> shown = new ArrayList<>();
        line.budget = Long.MAX_VALUE;
        line.onWrite = () -> {
            testCluster.clock.pass(Duration.ofMillis(100));
            shown.add(testCluster.job(id));
        };
        testCluster.steps.submit();

        assertThat(Files.getAttribute(Path.of(batchSystem.copies.get(0).workingDirectory(), "large"), "unix:ino"))
                .isEqualTo(inode);
        shown.removeIf(job -> job.stagingPercent().isEmpty());
        assertThat(shown).allSatisfy(job -> {
            assertThat(job.reason().text())
                    .contains(" of 40 MiB (" + job.stagingPercent().orElseThrow() + "%)");
            assertThat(JobFacts.code(job.reason())).isEqualTo("staging-in");
        });
        assertThat(shown.stream()
                        .map(job -> job.stagingPercent().orElseThrow())
                        .distinct()
                        .toList())
                .hasSizeBetween(2, 5)
                .isSorted()
                .allMatch(percent -> percent >= 49);
        assertThat(testCluster.job(id).stagingPercent()).isEmpty();
    }

    @Test
    void largeInputGoesInSeveralCallsSoThatOtherCallsCanRunBetweenThem() throws IOException {
        String id = testCluster.accept("script: id");
        Path sent = largeInput(id, 40);
        line.sendAtMost = 33 << 20;

        testCluster.steps.submit();

        assertThat(Files.mismatch(sent, Path.of(batchSystem.copies.get(0).workingDirectory(), "large")))
                .isEqualTo(-1);
    }

    @Test
    void twentyWatchersCostNoMoreCallsThanOne() throws IOException {
        String id = testCluster.accept("script: id");
        testCluster.steps.submit();
        RemoteJob remoteJob = testCluster.job(id).remoteJob();
        Files.writeString(
                Path.of(remoteJob.controlDirectory(), "stdout.txt"),
                Run.of("seq", "100000").ok());
        AtomicLong nanos = new AtomicLong();
        List<Long> calls = new ArrayList<>();
        for (int watchers : List.of(1, 20)) {
            LiveFiles live = new LiveFiles(nanos::get);
            long before = testCluster.scheduler.calls().answered();
            for (int look = 0; look < 3 * watchers; look++) {
                assertThat(live.find(testCluster.scheduler, remoteJob, "stdout.txt")
                                .orElseThrow()
                                .tail(100_000))
                        .hasSize(100_000)
                        .contains("\n99999\n100000\n");
                nanos.addAndGet(Duration.ofSeconds(2).toNanos() / watchers);
            }
            calls.add(testCluster.scheduler.calls().answered() - before);
        }
        assertThat(calls).containsExactly(5L, 5L);
    }

    private Path largeInput(String id, int mebibytes) throws IOException {
        byte[] bytes = new byte[mebibytes << 20];
        new Random(1).nextBytes(bytes);
        return Files.write(testCluster.files.sent(id).resolve("large"), bytes);
    }

    private Path partsOf(String id) {
        return Path.of(testCluster.job(id).remoteJob().controlDirectory(), "parts");
    }
}
