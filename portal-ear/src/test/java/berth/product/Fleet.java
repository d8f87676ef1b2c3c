package berth.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import berth.support.Postgres;
import berth.support.Run;
import berth.support.TestBed;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** Two portal nodes on one PostgreSQL and one file area, in front of the test bed, and the jobs that were given to them. */
final class Fleet implements AutoCloseable {
    private static final String USER = "berthtest2";
    private static final List<String> CLUSTERS = List.of("alpha", "beta");

    /** What a job does after it has left its mark, and what must come of that. */
    enum Kind {
        SUCCEEDS("sleep 1", "succeeded"),
        SLOW("sleep 20", "succeeded"),
        FAILS("exit 3", "failed"),
        DELETES_ALL("rm -rf ./*; echo $BERTH_JOB_ID > out", "succeeded"),
        CANCELLED("sleep 900", "cancelled");

        final String script;
        final String state;

        Kind(String script, String state) {
            this.script = script;
            this.state = state;
        }
    }

    final Postgres postgres = new Postgres();
    final List<Portal> nodes = new ArrayList<>();
    final Set<Portal> awake = new LinkedHashSet<>();
    final Map<String, Kind> jobs = new LinkedHashMap<>();
    final Random random = new Random(1);

    Fleet(Path directory) throws IOException {
        for (String cluster : CLUSTERS) {
            FileUtils.deleteQuietly(orders(cluster).toFile());
            Files.createDirectories(orders(cluster).resolve("bin"));
            Files.copy(Path.of("src/test/resources/sbatch.sh"), orders(cluster).resolve("bin/sbatch"))
                    .toFile()
                    .setExecutable(true, false);
            Files.writeString(orders(cluster).resolveSibling(".bash_profile"), "PATH=~/chaos/bin:$PATH\n");
            Run.of("chown", "-R", USER, orders(cluster).toString()).ok();
        }
        String settings = TestBed.settings().replace("berthtest1", USER)
                + "database: {url: '%s'}\nfiles: %s\n".formatted(postgres.url(), directory.resolve("files"));
        // Both at once, on an empty database.
        ExecutorService threads = Executors.newCachedThreadPool();
        List<Future<Portal>> starts = Stream.of("a", "b")
                .map(name -> threads.submit(() -> new Portal(directory.resolve(name), settings)))
                .toList();
        threads.shutdown();
        List<Throwable> failures = new ArrayList<>();
        starts.forEach(start -> failures.add(catchThrowable(() -> nodes.add(start.get()))));
        if (nodes.size() < starts.size()) {
            close();
        }
        assertThat(failures).containsOnlyNulls();
        awake.addAll(nodes);
    }

    /** Where the stand-in for sbatch takes its orders, and the jobs leave their marks. */
    static Path orders(String cluster) {
        return TestBed.DIRECTORY.resolve(cluster + "/home/" + USER + "/chaos");
    }

    Portal anyNode() {
        return List.copyOf(awake).get(random.nextInt(awake.size()));
    }

    void feed(int count) {
        for (int i = 0; i < count; i++) {
            feed(
                    CLUSTERS.get(random.nextInt(2)),
                    random.nextBoolean()
                            ? Kind.SUCCEEDS
                            : List.of(Kind.values()).get(random.nextInt(Kind.values().length)));
        }
    }

    String feed(String cluster, Kind kind) {
        String key = "job-" + jobs.size();
        String id = post(
                        201,
                        "/jobs",
                        "{queue: %s, walltime: 20m, memory: 200M, output: out, script: 'echo $BERTH_JOB_ID | tee -a ~/chaos/marks > out; %s'}"
                                .formatted(cluster, kind.script),
                        key)
                .getString("id");
        jobs.put(id, kind);
        return id;
    }

    /** Cancels the jobs that are meant for it, wherever each has got to. */
    void cancel() {
        jobs.forEach((id, kind) -> {
            if (kind == Kind.CANCELLED) {
                post(200, "/jobs/" + id + "/cancel", "", "none");
            }
        });
    }

    /** As a client should: again, with the same key, until some node answers. */
    private JsonObject post(int status, String route, String body, String key) {
        return Portal.json(
                await().atMost(Portal.PATIENCE)
                        .pollDelay(Duration.ZERO)
                        .pollInterval(Duration.ofMillis(500))
                        .ignoreExceptions()
                        .until(
                                () -> anyNode().post(route, body, "Idempotency-Key", key),
                                response -> response.statusCode() != 503),
                status);
    }

    String column(String name, String id) throws SQLException {
        return postgres.query("select " + name + " from job where public_id = '" + id + "'")
                .get(0);
    }

    Portal holderOf(String id) throws Exception {
        return column("lease", id)
                        .startsWith(Files.readString(nodes.get(0).home.resolve("node.id"))
                                .strip())
                ? nodes.get(0)
                : nodes.get(1);
    }

    /** What is wrong with any job, once all are done and the clusters are empty. */
    List<String> audit() throws Exception {
        await().atMost(Duration.ofMinutes(6))
                .pollInterval(Duration.ofSeconds(2))
                .until(
                        () -> postgres.query("select public_id || state from job where outputs = 'PENDING'"),
                        List::isEmpty);
        List<String> marks = new ArrayList<>();
        for (String cluster : CLUSTERS) {
            await().atMost(Portal.PATIENCE)
                    .pollInterval(Duration.ofSeconds(1))
                    .until(
                            () -> TestBed.run("admin", cluster, "squeue", "-h", "-u", USER)
                                    .ok(),
                            String::isEmpty);
            marks.addAll(Files.readAllLines(orders(cluster).resolve("marks")));
        }
        assertThat(postgres.query("select public_id from job")).containsExactlyInAnyOrderElementsOf(jobs.keySet());
        List<String> wrong = new ArrayList<>();
        for (Map.Entry<String, Kind> each : jobs.entrySet()) {
            JsonObject job = anyNode().job(each.getKey());
            int runs = Collections.frequency(marks, each.getKey());
            boolean right = job.getString("state").equals(each.getValue().state)
                    && (each.getValue() == Kind.CANCELLED
                            ? runs <= (job.isNull("startedAt") ? 0 : 1)
                            : runs == 1
                                    && anyNode()
                                            .file(each.getKey(), "out")
                                            .strip()
                                            .equals(each.getKey()));
            if (!right) {
                wrong.add("%s (%s) left %d marks, and is %s: %s"
                        .formatted(
                                each.getKey(), each.getValue(), runs, job.getString("state"), job.getString("reason")));
            }
        }
        return wrong;
    }

    @Override
    public void close() throws IOException {
        try (postgres) {
            for (Portal node : nodes) {
                node.signal("CONT");
                node.stop();
            }
            for (String cluster : CLUSTERS) {
                Files.delete(orders(cluster).resolveSibling(".bash_profile"));
            }
        }
    }
}
