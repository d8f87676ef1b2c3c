package berth.dispatch;

import berth.batch.ShellScheduler;
import berth.job.Job;
import berth.local.LocalTransport;
import berth.persistence.TestDatabase;
import berth.shell.Shell;
import berth.support.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/** The cluster {@code alpha} in a temporary directory, with its own database. It runs one job at a time from its acceptance to its end. */
final class SingleCluster implements AutoCloseable {
    final TestDatabase database = new TestDatabase();
    final ManualBatchSystem batchSystem = new ManualBatchSystem();
    final TestCluster testCluster;
    private final String owner = database.newUser();
    private final Path directory;

    SingleCluster(Path directory) {
        this.directory = directory;
        testCluster = new TestCluster(
                database,
                directory.resolve("portal"),
                new ShellScheduler(
                        new Shell(new LocalTransport()),
                        batchSystem,
                        "account",
                        directory.resolve("cluster").toString()),
                "alpha");
    }

    /** In {@code fields}, {@code HERE} stands for the temporary directory. */
    String accept(String script, String fields) throws IOException {

        return testCluster.acceptFor(
                owner,
                "alpha",
                ("script: '" + script.replace("'", "''") + "', " + fields).replace("HERE", directory.toString()));
    }

    Job run(String script, String fields) throws IOException {
        return finish(accept(script, fields));
    }

    Job finish(String id) {
        testCluster.steps.submit();
        batchSystem.listed.keySet().stream().toList().forEach(batchSystem::run);
        testCluster.trackAndFetch();
        // The fetch waits up to 15 s for an output that is missing.
        testCluster.clock.pass(Duration.ofSeconds(20));
        return testCluster.trackAndFetch(id);
    }

    /** Runs the script in the temporary directory. */
    String bash(String script) {
        return Run.of(new ProcessBuilder("bash", "-ec", script).directory(directory.toFile()))
                .ok();
    }

    Path work(Job job) {
        return Path.of(job.remoteJob().workingDirectory());
    }

    Path results(Job job) {
        return testCluster.files.results(job.id());
    }

    String timeline(Job job) {
        return String.join("\n", testCluster.timeline(job.id()));
    }

    @Override
    public void close() {
        testCluster.close();
        database.close();
        // Java cannot delete a file whose name is not UTF-8 by its text.
        bash("rm -rf cluster");
    }
}
