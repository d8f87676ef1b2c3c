package berth.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import berth.application.LiveFiles;
import berth.description.JobDescription;
import berth.description.Output;
import berth.local.LocalTransport;
import berth.persistence.TestDatabase;
import berth.scheduler.Room;
import berth.scheduler.Ticket;
import berth.shell.Shell;
import berth.shell.ShellScheduler;
import berth.support.Run;
import berth.text.Message;
import berth.text.Secrets;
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

/** Files between the portal and a cluster, through the real scripts. */
class FileTransferTest {
    private final HandCrankedCluster cluster = new HandCrankedCluster();
    private final CuttableTransport line = new CuttableTransport(new LocalTransport());
    private final TestDatabase database = new TestDatabase("jdbc:h2:mem:" + Secrets.random(8) + ";DB_CLOSE_DELAY=-1");
    private Rig rig;

    @BeforeEach
    void connect(@TempDir Path directory) {
        rig = new Rig(
                database,
                directory.resolve("portal"),
                new ShellScheduler(
                        new Shell(line),
                        cluster,
                        "account",
                        directory.resolve("cluster").toString()));
    }

    @AfterEach
    void disconnect() {
        rig.close();
        database.close();
    }

    @Test
    void outputsBeyondTheRoomStayOnTheClusterAndAreNamed() throws IOException {
        String id = rig.accept("script: 'for f in a b c; do head -c 1000 /dev/zero > $f; done', output: [a, b, c]");
        rig.crew.submit();
        cluster.run(0);
        Path results = rig.files.results(id);
        List<Output> outputs =
                JobDescription.parse(rig.store.record(id).description()).outputs();
        assertThat(rig.scheduler
                        .fetch(rig.job(id).ticket(), outputs, results, new Room(1500, 2), false)
                        .problems())
                .map(Message::code)
                .containsExactly("output.too-many", "output.no-room");
        assertThat(JobFiles.namesIn(results)).containsExactly("a", "stderr.txt", "stdout.txt");
    }

    @Test
    void largeFileGoesOnWhereItBrokeEachWayAndDamageIsCaught() throws IOException {
        String id = rig.accept("script: id, output: large");
        byte[] bytes = new byte[40 << 20];
        new Random(1).nextBytes(bytes);
        Path sent = Files.write(rig.files.sent(id).resolve("large"), bytes);
        Path part = Path.of(rig.job(id).ticket().controlDirectory(), "parts", Secrets.sha256(sent), "000000");
        for (int megabytes : List.of(36, 12, 36, 12)) {
            assertThat(cluster.copies).isEmpty();
            line.budget = (long) megabytes << 20;
            rig.crew.submit();
            rig.clock.pass(Duration.ofMinutes(2));
            if (megabytes == 36 && rig.job(id).attempts() == 1) {
                Files.writeString(part, "damage", StandardOpenOption.WRITE);
            }
        }
        line.budget = Long.MAX_VALUE;
        assertThat(Files.mismatch(sent, Path.of(cluster.copies.get(0).workingDirectory(), "large")))
                .isEqualTo(-1);
        assertThat(part.getParent()).doesNotExist();
        cluster.run(0);
        Path stale = Files.writeString(rig.files.root().resolve(id).resolve("resume-older"), "x");
        line.receiveAtMost = 25 << 20;
        assertThat(rig.trackAndFetch(id).waitingFor().orElseThrow().code()).isEqualTo("waiting.fetch");
        assertThat(stale).doesNotExist();
        rig.clock.pass(Duration.ofMinutes(2));
        assertThat(rig.trackAndFetch(id).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(Files.mismatch(sent, rig.files.results(id).resolve("large"))).isEqualTo(-1);
        assertThat(JobFiles.namesIn(rig.files.root().resolve(id)))
                .containsExactly("input/large", "output/large", "output/stderr.txt", "output/stdout.txt");
    }

    @Test
    void twentyWatchersCostNoMoreCallsThanOne() throws IOException {
        String id = rig.accept("script: id");
        rig.crew.submit();
        Ticket ticket = rig.job(id).ticket();
        Files.writeString(
                Path.of(ticket.controlDirectory(), "stdout.txt"),
                Run.of("seq", "100000").ok());
        AtomicLong nanos = new AtomicLong();
        List<Long> calls = new ArrayList<>();
        for (int watchers : List.of(1, 20)) {
            LiveFiles live = new LiveFiles(nanos::get);
            long before = rig.scheduler.calls().answered();
            for (int look = 0; look < 3 * watchers; look++) {
                assertThat(live.find(rig.scheduler, ticket, "stdout.txt")
                                .orElseThrow()
                                .tail(100_000))
                        .hasSize(100_000)
                        .contains("\n99999\n100000\n");
                nanos.addAndGet(Duration.ofSeconds(2).toNanos() / watchers);
            }
            calls.add(rig.scheduler.calls().answered() - before);
        }
        assertThat(calls).containsExactly(5L, 5L);
    }
}
