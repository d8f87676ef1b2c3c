package berth.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import berth.persistence.schema.Database;
import berth.product.support.Portal;
import berth.settings.Home;
import berth.settings.Settings;
import berth.support.Postgres;
import berth.support.Run;
import berth.support.Sql;
import berth.support.TestBed;
import berth.text.format.Json;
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
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** The portal nodes on one database and one file area, in front of the test bed, and the jobs that were given to them. */
final class ChaosPortals implements AutoCloseable {
    private static final String USER = "berthtest2";

    /** The signal comes after ten seconds, by when the last leg has ended. The fourth leg must never start. */
    private static final String LEGS = "{signal: USR1, before: 1190s, legs: 4}";

    static final List<String> CLUSTERS = List.of("alpha", "beta", "delta");

    /** What a job does after it has appended its id to the file "marks", and the state in which it must end. */
    enum Kind {
        SUCCEEDS("sleep 1", "succeeded"),
        SLOW("sleep 20", "succeeded"),
        FAILS("exit 3", "failed"),
        DELETES_ALL("rm -rf ./*; echo $BERTH_JOB_ID > out", "succeeded"),
        CANCELLED("sleep 900", "cancelled"),
        MOVED("sleep 1", "succeeded"),
        LEGS("trap exit USR1; [ $BERTH_LEG = 3 ] || { sleep 900 & wait; }", "succeeded");

        final String script;
        final String state;

        Kind(String script, String state) {
            this.script = script;
            this.state = state;
        }
    }

    final List<Portal> nodes = new ArrayList<>();
    final Set<Portal> awake = new LinkedHashSet<>();
    final Map<String, Kind> jobs = new LinkedHashMap<>();
    final Random random = new Random(1);
    private final @Nullable Postgres postgres;
    private final String databaseUrl;

    static ChaosPortals twoNodesOnPostgres(Path directory) throws IOException {
        return new ChaosPortals(directory, List.of("a", "b"), new Postgres());
    }

    static ChaosPortals oneNodeOnSqlite(Path directory) throws IOException {
        return new ChaosPortals(directory, List.of("a"), null);
    }

    private ChaosPortals(Path directory, List<String> homes, @Nullable Postgres postgres) throws IOException {
        this.postgres = postgres;
        for (String cluster : CLUSTERS) {
            FileUtils.deleteQuietly(orders(cluster).toFile());
            Files.createDirectories(orders(cluster).resolve("bin"));
            String command = cluster.equals("delta") ? "qsub" : "sbatch";
            Files.copy(
                            Path.of("src/test/resources/" + command + ".sh"),
                            orders(cluster).resolve("bin/" + command))
                    .toFile()
                    .setExecutable(true, false);
            Files.writeString(orders(cluster).resolveSibling(".bash_profile"), "PATH=~/chaos/bin:$PATH\n");
            Run.of("chown", "-R", USER, orders(cluster).toString()).ok();
        }
        String settings = (TestBed.settings() + TestBed.discovered("delta", "delta", USER)).replace("berthtest1", USER)
                + (postgres == null
                        ? ""
                        : "database: {url: '%s'}\nfiles: %s\n".formatted(postgres.url(), directory.resolve("files")));
        // The nodes start together, so that they race to migrate the empty database.
        ExecutorService threads = Executors.newCachedThreadPool();
        List<Future<Portal>> starts = homes.stream()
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
        nodes.forEach(node -> Portal.polling()
                .ignoreExceptions()
                .until(() -> node.get("/queues").toString().contains("delta/")));
        Home home = new Home(nodes.get(0).home);
        databaseUrl = new Database(home, Settings.load(home)).url();
    }

    Postgres postgres() {
        return Objects.requireNonNull(postgres, "this fleet has the embedded database");
    }

    String databaseName() {
        return postgres == null ? "SQLite" : "PostgreSQL";
    }

    List<String> query(String sql) throws SQLException {
        return Sql.firstColumn(databaseUrl, sql);
    }

    /** The id of each job that has started on the cluster, once for each start. */
    static List<String> marks(String cluster) throws IOException {
        return Files.readAllLines(orders(cluster).resolve("marks"));
    }

    /** The directory in which sbatch.sh finds the faults to inject, and the jobs record their starts. */
    static Path orders(String cluster) {
        return TestBed.DIRECTORY.resolve(cluster + "/home/" + USER + "/chaos");
    }

    String anyCluster() {
        return CLUSTERS.get(random.nextInt(CLUSTERS.size()));
    }

    Portal anyNode() {
        return List.copyOf(awake).get(random.nextInt(awake.size()));
    }

    void feed(int count) {
        for (int i = 0; i < count; i++) {
            feed(
                    anyCluster(),
                    random.nextBoolean()
                            ? List.of(Kind.SUCCEEDS, Kind.MOVED).get(random.nextInt(2))
                            : List.of(Kind.values()).get(random.nextInt(Kind.values().length)));
        }
    }

    String feed(String cluster, Kind kind) {
        String key = "job-" + jobs.size();
        String id = post(
                        201,
                        "/jobs",
                        "{queue: %s, walltime: 20m, memory: 200M, output: out, checkpoint: %s, script: 'echo $BERTH_JOB_ID | tee -a ~/chaos/marks > out; %s'}"
                                .formatted(cluster, kind == Kind.LEGS ? LEGS : "null", kind.script),
                        key)
                .getString("id");
        jobs.put(id, kind);
        if (kind == Kind.MOVED) {
            requestMove(id, CLUSTERS.get((CLUSTERS.indexOf(cluster) + 1) % CLUSTERS.size()));
        }
        return id;
    }

    /** The move races the submission and the start, and goes on during the next fault. So any answer is right, and so is none. */
    private void requestMove(String id, String cluster) {
        Portal node = anyNode();
        CompletableFuture<Throwable> unused = CompletableFuture.supplyAsync(
                () -> catchThrowable(() -> node.post("/jobs/" + id + "/move", "queue: " + cluster)),
                CompletableFuture.delayedExecutor(
                        random.nextInt(1500), TimeUnit.MILLISECONDS, task -> new Thread(task).start()));
    }

    /** Cancels the jobs that are meant for it, wherever each has got to. */
    void cancel() {
        jobs.forEach((id, kind) -> {
            if (kind == Kind.CANCELLED) {
                post(200, "/jobs/" + id + "/cancel", "", "none");
            }
        });
    }

    /** Repeats the request with the same idempotency key until some node answers, as a client should. */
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
        return query("select " + name + " from job where public_id = '" + id + "'")
                .get(0);
    }

    Portal holderOf(String id) throws Exception {
        return column("lease", id)
                        .startsWith(Files.readString(nodes.get(0).home.resolve("node.id"))
                                .strip())
                ? nodes.get(0)
                : nodes.get(1);
    }

    /** Waits until all jobs are done and the clusters are empty, and returns a line for each job that went wrong. */
    List<String> audit() throws Exception {
        await().atMost(Duration.ofMinutes(6))
                .pollInterval(Duration.ofSeconds(2))
                .until(() -> query("select public_id || state from job where outputs = 'PENDING'"), List::isEmpty);
        List<String> marks = new ArrayList<>();
        for (String cluster : CLUSTERS) {
            await().atMost(Portal.PATIENCE)
                    .pollInterval(Duration.ofSeconds(1))
                    .until(
                            () -> (cluster.equals("delta")
                                            ? TestBed.gridEngine("admin", "qstat", "-u", USER)
                                            : TestBed.run("admin", cluster, "squeue", "-h", "-u", USER))
                                    .ok(),
                            String::isEmpty);
            marks.addAll(marks(cluster));
        }
        assertThat(query("select public_id from job")).containsExactlyInAnyOrderElementsOf(jobs.keySet());
        List<String> wrong = new ArrayList<>();
        for (Map.Entry<String, Kind> each : jobs.entrySet()) {
            JsonObject job = anyNode().job(each.getKey());
            int runs = Collections.frequency(marks, each.getKey());
            boolean right = job.getString("state").equals(each.getValue().state)
                    && (each.getValue() == Kind.CANCELLED
                            ? runs <= (job.isNull("startedAt") ? 0 : 1)
                            : runs == (each.getValue() == Kind.LEGS ? 3 : 1)
                                    && Json.objects(job, "attempts").stream()
                                                    .filter(attempt -> !attempt.isNull("startedAt"))
                                                    .count()
                                            == runs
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
