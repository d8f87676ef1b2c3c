package berth.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import berth.description.JobDescription;
import berth.description.JobType;
import berth.product.support.ApiDocument;
import berth.product.support.Browser;
import berth.product.support.Portal;
import berth.product.support.Routes;
import berth.support.Requires;
import berth.support.Run;
import berth.text.format.Json;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The portal as a newcomer has it: no settings but a port, the embedded database, and this machine as the cluster. */
class LocalIT extends ClusterContract {
    private static Portal portal;

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        portal = new Portal(directory.resolve("a home"), "");
    }

    @AfterAll
    static void stop() throws IOException {
        portal.close();
    }

    @Override
    Portal portal() {
        return portal;
    }

    /** This class runs every command through the launcher script, as users do. */
    @Override
    Run cli(String... arguments) {
        return portal.launch(arguments);
    }

    @Override
    String cluster() {
        return "local";
    }

    /** The queue stores a job and then reads all its entries, which fails while one of them is a directory. */
    @Override
    String submitLosingTheReply(String yaml) throws Exception {
        Path obstacle = Files.createDirectories(portal.home.resolve("local/queue/obstacle.job"));
        try {
            String id = submit(yaml);
            JsonObject job = portal.awaitJob(id, each -> !each.isNull("waitingFor"));
            assertThat(job.getString("state")).isEqualTo("staging-in");
            assertThat(Run.of(
                                    "grep",
                                    "-rl",
                                    "--include=*.job",
                                    "/control/",
                                    obstacle.resolveSibling("").toString())
                            .out())
                    .isNotEmpty();
            return id;
        } finally {
            Files.delete(obstacle);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "single, pi is about 3.14159",
        "omp, sorted 2000000 numbers with 2 threads",
        "mpi, from 2 ranks",
        "mix, 'rank 1 of 2, thread 0'"
    })
    void exampleRuns(String type, String expected) {
        if (type.startsWith("m")) {
            Requires.program("mpicc");
        }
        String id = cli(
                        "submit",
                        Requires.CHECKOUT.resolve("examples/" + type + ".yaml").toString())
                .ok()
                .strip();
        assertThat(cli("logs", id, "-f").ok()).contains(expected);
        assertThat(cli("status", id).ok()).contains("succeeded");
    }

    @Test
    void jobsWaitForCoresAndGoOnThroughAStopOfThePortal(@TempDir Path directory) throws Exception {
        Path marks = directory.resolve("marks");
        Path go = directory.resolve("go");
        String first =
                portal.submit("{jobType: omp, script: 'echo up; until [ -e %s ]; do sleep 0.1; done; echo first >> %s'}"
                        .formatted(go, marks));
        portal.awaitOutput(first, "up");
        String second = portal.submit("script: echo second >> " + marks);
        JsonObject waiting = portal.awaitJob(second, job -> !job.isNull("waitingFor"));
        assertThat(List.of(waiting.getString("state"), waiting.getString("waitingFor")))
                .containsExactly("queued", "resources");

        portal.close();
        assertThat(cli("status").exitCode()).isEqualTo(3);
        Files.createFile(go);
        await().until(() -> Files.exists(marks));
        assertThat(portal.start()).doesNotContain("with the password");

        portal.ended(first, "succeeded");
        assertThat(Json.objects(portal.ended(second, "succeeded"), "events"))
                .extracting(event -> event.getString("state"))
                .containsExactly("accepted", "staging-in", "queued", "running", "staging-out", "succeeded");
        assertThat(Files.readAllLines(marks)).containsExactly("first", "second");
    }

    @Test
    void busyPortAndSecondStartEachGetOneLine(@TempDir Path otherHome) throws IOException {
        Run again = cli("serve");
        assertThat(again.exitCode()).isEqualTo(2);
        assertThat(again.err()).hasLineCount(1).contains("already running");

        Files.copy(portal.home.resolve("berth.yaml"), otherHome.resolve("berth.yaml"));
        Run samePort = Run.of(Portal.command(otherHome, "serve"));
        assertThat(samePort.exitCode()).isEqualTo(2);
        assertThat(samePort.err()).hasLineCount(1).contains("cannot listen on 127.0.0.1");
    }

    @Test
    void onlyHealthAndTheLoginPageAreOpen() throws Exception {
        assertThat(portal.send(portal.anonymous("/health/ready")).statusCode()).isEqualTo(200);
        assertThat(portal.send(portal.anonymous("/login.xhtml")).statusCode()).isEqualTo(200);
        assertThat(portal.send(portal.anonymous("/health/live")).statusCode()).isEqualTo(200);
        for (String path : List.of("/api/v1/queues", "/api/v1/database", "/metrics")) {
            Portal.json(portal.send(portal.anonymous(path)), 401);
        }
        Portal.json(portal.send(portal.anonymous("/api/v1/jobs").header("Authorization", "Bearer wrong")), 401);
        for (String page : List.of(
                "/",
                "/new.xhtml",
                "/jobs.xhtml",
                "/job.xhtml?id=x",
                "/software.xhtml",
                "/resources.xhtml",
                "/cluster.xhtml",
                "/findings.xhtml",
                "/sources.xhtml",
                "/directory.xhtml",
                "/all.xhtml",
                "/download?job=x&path=y")) {
            assertThat(portal.send(portal.anonymous(page))
                            .headers()
                            .firstValue("Location")
                            .orElse(""))
                    .as(page)
                    .contains("/login.xhtml");
        }
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(portal.home.resolve("admin.token"))))
                .isEqualTo("rw-------");
    }

    @Test
    void badRequestsGetTheirStatusAndCause() throws Exception {
        HttpResponse<String> invalid = portal.post("/jobs", "executable: x\nwalltime: 90\nntasks: 4");
        assertThat(invalid.headers().firstValue("Content-Type")).hasValue("application/problem+json");
        assertThat(Json.objects(Portal.json(invalid, 400), "errors"))
                .extracting(error -> error.getString("field") + "@" + error.getInt("line"))
                .containsExactly("walltime@2", "ntasks@3");
        assertThat(Portal.json(portal.post("/jobs", "{executable: x, input: [never-sent]}"), 400)
                        .getString("detail"))
                .contains("never-sent");
        assertThat(Portal.json(portal.post("/jobs", "{executable: x, memory: 900T}"), 422)
                        .getJsonArray("suggestions"))
                .isNotEmpty();
        Portal.json(portal.post("/jobs", "script: " + "x".repeat(1 << 20)), 413);
        Portal.json(portal.send(portal.request("/jobs/nothing")), 404);
        Portal.json(portal.send(portal.request("/nothing")), 404);
        assertThat(Portal.json(portal.send(portal.request("/jobs?state=asleep")), 400)
                        .getString("detail"))
                .contains("state", "asleep", "active", "timed-out");
        Portal.json(portal.send(portal.request("/jobs?state=Active")), 200);
        Portal.json(portal.send(portal.request("/jobs?limit=0")), 400);
    }

    @Test
    void multipartAsCurlSendsIt() throws Exception {
        String body = """
                --cut\r
                Content-Disposition: form-data; name="job"\r
                \r
                {name: Тест, executable: run.sh, input: [dir]}\r
                --cut\r
                Content-Disposition: form-data; name="file"; filename="run.sh"\r
                \r
                ls dir\r
                --cut\r
                Content-Disposition: form-data; name="file"; filename="dir/я %22a%22.txt"\r
                \r
                sent\r
                --cut--\r
                """;
        Function<String, HttpRequest.BodyPublisher> publisher = HttpRequest.BodyPublishers::ofString;
        HttpRequest.Builder request =
                portal.request("/jobs").header("Content-Type", "multipart/form-data; boundary=cut");
        String id = Portal.json(portal.send(request.POST(publisher.apply(body))), 201)
                .getString("id");
        assertThat(portal.ended(id, "succeeded").getString("name")).isEqualTo("Тест");
        assertThat(portal.file(id, "stdout.txt")).isEqualTo("я \"a\".txt\n");
        assertThat(Portal.json(
                                portal.send(request.POST(publisher.apply(body.replace("\"run.sh\"", "\"../run.sh\"")))),
                                400)
                        .getString("detail"))
                .contains("../run.sh");
    }

    @Test
    void severalFilesAreSubmittedInOrderUpToTheFirstThatIsRefused(@TempDir Path directory) throws Exception {
        List<String> files = new ArrayList<>();
        for (String name : List.of("a", "b", "c", "d")) {
            Path folder = Files.createDirectory(directory.resolve(name));
            Files.writeString(folder.resolve("data"), name);
            files.add(Files.writeString(
                            folder.resolve("job.yaml"), "name: several-" + name + "\nscript: cat data\ninput: data\n")
                    .toString());
        }
        Supplier<Run> submitAll =
                () -> cli(Stream.concat(Stream.of("submit"), files.stream()).toArray(String[]::new));
        Path third = Path.of(files.get(2));

        Files.writeString(third, "script: id\nwaltime: 5m");
        Run mistyped = submitAll.get();
        assertThat(mistyped.exitCode()).isEqualTo(2);
        assertThat(mistyped.err()).contains(third + ": line 2", "waltime", "No job was submitted.");
        assertThat(Json.objects(portal.get("/jobs?q=several-"), "jobs")).isEmpty();

        Files.writeString(third, "script: id\nmemory: 900G");
        Run refused = submitAll.get();
        assertThat(refused.exitCode()).as("%s", refused).isEqualTo(1);
        assertThat(refused.err()).contains("2 of 4 jobs were submitted. " + third);
        assertThat(Json.objects(portal.get("/jobs?q=several-"), "jobs"))
                .map(job -> job.getString("id"))
                .containsExactlyInAnyOrderElementsOf(refused.out().lines().toList())
                .hasSize(2);

        JsonObject rest = Json.parse(cli("submit", files.get(3), files.get(0), "--wait", "--json")
                        .ok())
                .asJsonObject();
        List<String> outputs = new ArrayList<>();
        for (JsonObject job : Json.objects(rest, "jobs")) {
            outputs.add(portal.file(job.getString("id"), "stdout.txt"));
        }
        assertThat(outputs).containsExactly("d", "a");
    }

    @Test
    void repeatedBatchGivesTheSameJobsOrAConflict() throws Exception {
        List<String> first = batch("batch-1", 201, "script: echo 1", "script: echo 2", "script: [", "script: echo 4");
        assertThat(first).hasSize(2).doesNotHaveDuplicates();
        assertThat(batch("batch-1", 201, "script: echo 1", "script: echo 2", "script: [", "script: echo 4"))
                .isEqualTo(first);
        batch("batch-1", 409, "script: echo 1", "script: echo 3");
        batch("batch-2", 400, "script: [", "script: echo 4");
        batch("batch-3", 400, Collections.nCopies(101, "script: id").toArray(String[]::new));
    }

    private static List<String> batch(String key, int status, String... jobs) throws Exception {
        String body = Stream.of(jobs)
                .map(job -> "--cut\r\nContent-Disposition: form-data; name=\"job\"\r\n\r\n" + job + "\r\n")
                .collect(Collectors.joining("", "", "--cut--\r\n"));
        JsonObject answer = Portal.json(
                portal.send(portal.request("/jobs/batch")
                        .header("Idempotency-Key", key)
                        .header("Content-Type", "multipart/form-data; boundary=cut")
                        .POST(HttpRequest.BodyPublishers.ofString(body))),
                status);
        return Json.objects(answer, "accepted").stream()
                .map(each -> each.getJsonObject("job").getString("id"))
                .toList();
    }

    @Test
    void repeatedKeyGivesTheSameJobOrAConflict() throws Exception {
        String id = Portal.json(portal.post("/jobs", "executable: 'true'", "Idempotency-Key", "k1"), 201)
                .getString("id");
        assertThat(Portal.json(portal.post("/jobs", "executable: 'true'", "Idempotency-Key", "k1"), 201)
                        .getString("id"))
                .isEqualTo(id);
        Portal.json(portal.post("/jobs", "executable: 'false'", "Idempotency-Key", "k1"), 409);
    }

    @Test
    void historyIsSearchedAndPagedNewestFirst() throws Exception {
        List<String> ids = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            ids.add(portal.submit("{name: 'Paged 100% " + i + "', script: exit " + i + "}"));
        }
        portal.submit("{name: 'Paged 100 others', script: exit}");
        JsonObject first = portal.get("/jobs?q=paged+100%25&limit=2");
        JsonObject second = portal.get("/jobs?q=paged+100%25&limit=2&cursor=" + first.getString("next"));
        assertThat(Json.objects(first, "jobs"))
                .extracting(job -> job.getString("id"))
                .containsExactly(ids.get(2), ids.get(1));
        assertThat(Json.objects(second, "jobs"))
                .extracting(job -> job.getString("id"))
                .containsExactly(ids.get(0));
        assertThat(second.isNull("next")).isTrue();
        ids.forEach(id -> portal.awaitJob(id, any -> false));
        assertThat(portal.get("/jobs?q=paged+100%25&state=failed").getJsonArray("jobs"))
                .hasSize(2);
    }

    @Test
    void filesAreServedInRangesWhileTheJobRunsAndAfter() throws Exception {
        String id = portal.submit("script: printf 0123456789; sleep 600");
        portal.awaitOutput(id, "9");
        for (int pass = 0; pass < 2; pass++) {
            String route = "/jobs/" + id + "/files/stdout.txt";
            HttpResponse<String> part = portal.send(portal.request(route).header("Range", "bytes=2-4"));
            assertThat(List.of(
                            part.statusCode(),
                            part.body(),
                            part.headers().firstValue("Content-Range").orElseThrow()))
                    .containsExactly(206, "234", "bytes 2-4/10");
            assertThat(portal.send(portal.request(route).header("Range", "bytes=-3"))
                            .body())
                    .isEqualTo("789");
            assertThat(portal.send(portal.request(route).header("Range", "bytes=10-"))
                            .statusCode())
                    .isEqualTo(416);
            portal.post("/jobs/" + id + "/cancel", "");
            portal.ended(id, "cancelled");
        }
        assertThat(portal.send(portal.request("/jobs/" + id + "/files/..%2F..%2F..%2Fadmin.token"))
                        .statusCode())
                .isIn(400, 404);
    }

    @Test
    void newcomerRunsAnExampleFromTheForm(@TempDir Path downloads) throws IOException {
        try (Browser browser = new Browser(portal, downloads)) {
            browser.signIn("/new.xhtml?example=single");
            browser.awaitText("#verdict", "Runs on local/default");
            browser.click("#send");
            browser.awaitText("#state", "succeeded");
            browser.awaitText("#logs", "pi is about 3.14159");
        }
    }

    @Test
    void openApiDocumentHasEveryRouteAndNoOther() throws Exception {
        assertThat(portal.document().routes())
                .containsExactlyInAnyOrderElementsOf(Routes.all().stream()
                        .filter(route -> route.contains(" /api/"))
                        .toList());
    }

    @Test
    void answerThatStraysFromTheDocumentIsNoticed() {
        URI files = URI.create("/api/v1/jobs/a/files");
        String right = "{\"files\": [{\"path\": \"a\", \"size\": 1}]}";
        ApiDocument document = portal.document();

        assertThat(document.faults("GET", files, 200, "application/json", right))
                .isEmpty();
        assertThat(List.of(right.replace("1", "null"), right.replace("1", "1, \"more\": 2"), "{}"))
                .allSatisfy(wrong -> assertThat(document.faults("GET", files, 200, "application/json", wrong))
                        .hasSize(1));
        assertThat(document.faults("GET", files, 201, "application/json", right))
                .hasSize(1);
        assertThat(document.faults("GET", files, 404, "text/html", "")).hasSize(1);
        assertThat(document.faults("GET", URI.create(files + "?more=2"), 200, "application/json", right))
                .hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
true  | {"executable": "x", "jobType": "mpi", "count": 8, "ranksPerNode": "auto", "walltime": "1h 30min", "memory": "1,5G"}
true  | {"script": "x", "walltime": "01:30:00", "arguments": [1, true], "input": [{"from": "a", "to": "b"}], "output": "c"}
true  | {"script": "x", "walltime": "2-12:00:00", "parameters": {"T": "1..3", "P": [1, 2]}, "restartable": true}
true  | {"script": "x", "walltime": "PT2H", "parameters": [{"T": 1}], "environment": {"A": 1}, "after": ["abc"]}
false | {"executable": "x", "script": "x"}
false | {"name": "x"}
false | {"script": "x", "waltime": "1h"}
false | {"script": "x", "walltime": "10:00"}
false | {"script": "x", "memory": 4000}
false | {"script": "x", "jobType": "omp", "count": 0}
false | {"script": "x", "jobType": "gpu"}
false | {"script": "x", "environment": {"SLURM_X": 1}}
false | {"script": "x", "input": [{"to": "b"}]}
""")
    void jobSchemaJudgesAsThePortalDoes(boolean valid, String job) throws Exception {
        assertThat(portal.document().faults(jobSchema(), job).isEmpty()).isEqualTo(valid);
        assertThat(catchThrowable(() -> JobDescription.parse(job)) == null).isEqualTo(valid);
    }

    @Test
    void jobSchemaHasEveryFieldAndTakesTheExamples() throws Exception {
        assertThat(jobSchema().getJsonObject("properties").keySet()).containsExactlyElementsOf(JobDescription.FIELDS);
        for (JobType type : JobType.values()) {
            JobDescription example =
                    JobDescription.parse(Files.readString(Requires.CHECKOUT.resolve("examples/" + type + ".yaml")));
            assertThat(portal.document()
                            .faults(jobSchema(), Json.value(example.fields()).toString()))
                    .isEmpty();
        }
    }

    private static JsonObject jobSchema() throws Exception {
        return Portal.json(portal.send(portal.anonymous("/api/v1/job.schema.json")), 200);
    }

    @Test
    void jobGoesOnInASecondLegAfterItsSignalOrItsTimeLimit() throws Exception {
        String id = submit(
                "walltime: 20s\ncheckpoint: {signal: USR1, before: 17s, legs: 3}\nscript: trap exit USR1; echo leg $BERTH_LEG; [ $BERTH_LEG = 2 ] || { sleep 200 & wait; }");
        String killed = submit(
                "walltime: 15s\ncheckpoint: {legs: 3}\nscript: echo leg $BERTH_LEG; [ $BERTH_LEG = 2 ] || sleep 200");
        for (String each : List.of(id, killed)) {
            portal().ended(each, "succeeded");
            assertThat(portal().file(each, "stdout.txt")).isEqualTo("leg 1\nleg 2\n");
        }
    }
}
