package berth.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import berth.local.LocalTransport;
import berth.persistence.TestDatabase;
import berth.shell.Shell;
import berth.shell.ShellScheduler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A user's desk in front of two clusters that run a job only when the test says so. */
final class Bench implements AutoCloseable {
    final HandCrankedCluster onAlpha = new HandCrankedCluster();
    final HandCrankedCluster onBeta = new HandCrankedCluster();
    final Rig alpha;
    final Rig beta;
    final Desk desk;
    private final Path marks;

    Bench(TestDatabase database, Path directory) {
        marks = directory.resolve("marks");
        alpha = rig(database, directory, "alpha", onAlpha);
        beta = rig(database, directory, "beta", onBeta);
        desk = new Desk(database, directory, Map.of("alpha", alpha, "beta", beta));
    }

    private static Rig rig(TestDatabase database, Path directory, String name, HandCrankedCluster cluster) {
        return new Rig(
                database,
                directory.resolve("portal"),
                new ShellScheduler(
                        new Shell(new LocalTransport()),
                        cluster,
                        "account",
                        directory.resolve(name).toString()));
    }

    /** The field of a script that first leaves its job's id among the {@link #marks}. */
    String script(String text) {
        return "script: 'echo $BERTH_JOB_ID >> %s; %s'".formatted(marks, text);
    }

    List<String> marks() throws IOException {
        return Files.exists(marks) ? Files.readAllLines(marks) : List.of();
    }

    void pass(Duration time) {
        alpha.clock.pass(time);
        beta.clock.pass(time);
    }

    /** Runs whatever is queued, until this job is done. */
    Job finish(String id) {
        for (int turn = 0; turn < 20 && !desk.job(id).state().isDone(); turn++) {
            desk.turn();
            Stream.of(onAlpha, onBeta)
                    .forEach(cluster -> List.copyOf(cluster.listed.keySet()).forEach(cluster::run));
        }
        assertThat(desk.job(id).state().isDone()).as("%s", alpha.timeline(id)).isTrue();
        return desk.job(id);
    }

    @Override
    public void close() {
        alpha.close();
        beta.close();
    }
}
