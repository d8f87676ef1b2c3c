package berth.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import berth.product.support.Browser;
import berth.product.support.Portal;
import berth.support.Site;
import berth.support.TestBed;
import berth.text.DataSize;
import berth.text.format.Json;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The test bed's cluster "odd", which is reached through alpha's login node, so that each reply of sbatch reads "id;odd". */
class OtherSlurmsIT {
    private static Portal portal;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        TestBed.require();
        TestBed.run("odd").ok();
        Site.start();
        portal = new Portal(
                home,
                "clusters:\n" + cluster("odd", """
                        options: [--clusters=odd]
                        overrides: {defaultSoftenv: base, defaultMpi: mpich, softenvs: [{name: mpich, launcher: pmi2}]}
                        """) + cluster("fitted", """
                        options: [--clusters=odd, '--comment="from the portal"']
                        requestMemory: false
                        launcher: srun --label --ntasks={ranks}
                        preamble: |
                          SITE="it's prepared, before [$LOADEDMODULES]"
                          export SITE
                          set -eu
                        overrides: {defaultSoftenv: base, defaultMpi: mpich, queues: [{name: strict, needsAccount: true}]}
                        """) + cluster("broken", """
                        options: [--clusters=odd, --account=odd-grant]
                        preamble: . /no/such/profile
                        """)
                        + TestBed.discovered("site", "site", "berthtest1")
                                .replace("login: shared", "login: certificate")
                                .replace("knownHosts:", "caKeyFile: " + TestBed.DIRECTORY + "/keys/ca, knownHosts:"));
    }

    private static String cluster(String name, String settings) {
        return TestBed.discovered(name, "alpha", "berthtest1") + settings.indent(4);
    }

    @AfterAll
    static void stop() throws IOException {
        if (portal != null) {
            portal.close();
        }
    }

    private static JsonObject plan(String fields) throws Exception {
        return Portal.json(portal.post("/plans", "{walltime: 5m, script: 'true', " + fields + "}"), 200);
    }

    private static JsonObject best(JsonObject plan) {
        return Json.objects(plan, "candidates").get(0);
    }

    private static String record(JsonObject job) {
        return TestBed.run(
                        "admin",
                        "odd",
                        "scontrol",
                        "show",
                        "job",
                        "--details",
                        "--oneliner",
                        job.getString("schedulerId"))
                .ok();
    }

    private static long cpus(String record) {
        return Long.parseLong(record.replaceFirst("(?s).* NumCPUs=(\\d+) .*", "$1"));
    }

    private static long memory(String record) {
        return DataSize.parse(record.replaceFirst("(?s).* (?:Alloc)?TRES=cpu=\\d+,mem=([^,]+),.*", "$1"))
                .mebibytesUp();
    }

    @Test
    void hyperThreadedAndWholeNodesGiveWhatThePlanShowed() throws Exception {
        // The cores and the MiB of the whole job.
        Map<String, List<Integer>> expected = Map.of(
                "queue: odd/threads, executable: probe, memory: 1G", List.of(1, 1024),
                "queue: odd/threads, executable: probe, jobType: omp, count: 3", List.of(3, 12_000),
                "queue: odd/threads, executable: probe-mpich, jobType: mpi, count: 6, memory: 3G", List.of(6, 6 * 3072),
                "queue: odd/threads, executable: probe-mpich, jobType: mpi, count: 5, ranksPerNode: 3",
                        List.of(5, 20_000),
                "queue: odd/threads, executable: probe-mpich, jobType: mix, nodes: 2, ranksPerNode: 2",
                        List.of(8, 32_000),
                "queue: odd/whole, executable: probe, memory: 1G", List.of(4, 16_000),
                "queue: odd/whole, executable: probe-mpich, jobType: mpi, count: 5", List.of(8, 32_000));
        Map<String, String> ids = new HashMap<>();
        for (String fields : expected.keySet()) {
            ids.put(fields, portal.submit("{walltime: 5m, " + fields + "}"));
        }

        for (Map.Entry<String, String> each : ids.entrySet()) {
            JsonObject job = portal.ended(each.getValue(), "succeeded");
            JsonObject reservation = job.getJsonObject("reservation");
            List<Integer> figures = expected.get(each.getKey());
            String record = record(job);
            assertThat(reservation.getInt("cores")).as(each.getKey()).isEqualTo(figures.get(0));
            assertThat(cpus(record)).as(record).isEqualTo(2L * figures.get(0));
            assertThat(memory(record)).as(record).isEqualTo((long) figures.get(1));
            assertThat(portal.file(each.getValue(), "stdout.txt").lines())
                    .hasSize(reservation.getInt("ranks"))
                    .allMatch(line -> line.contains("met=%d threads=%d "
                            .formatted(reservation.getInt("ranks"), reservation.getInt("threads"))));
        }
        assertThat(plan("queue: odd/whole").get("warnings").toString()).contains("whole-nodes", "3 of the 4 cores");
        assertThat(best(plan("queue: odd/threads, jobType: omp, count: 5")).getString("verdict"))
                .isEqualTo("no");
    }

    @Test
    void jobLandsOnTheNodesOfAMixedQueueThatItWasJudgedOn() throws Exception {
        String heavy = portal.submit("{queue: odd/mixed, memory: 15G, script: hostname}");

        assertThat(portal.ended(heavy, "succeeded").getJsonObject("reservation").getInt("cores"))
                .isEqualTo(1);
        assertThat(portal.file(heavy, "stdout.txt")).isEqualTo("odd-f1\n");
    }

    @Test
    void userRunsTheirOwnModuleOnTopOfTheSitesHierarchyAndTheFormCompletesIt(@TempDir Path downloads) throws Exception {
        Path home = Site.ROOT.resolve("home/berthtest2");
        String usual = Files.readString(home.resolve(".bash_profile"));
        Files.writeString(
                Files.createDirectories(home.resolve("own/forecast")).resolve("3.0"), "#%Module\nprereq climate\n");
        Files.writeString(home.resolve(".bash_profile"), "module use ~/own\n");
        try {
            await().atMost(Portal.PATIENCE)
                    .untilAsserted(() -> assertThat(Json.objects(portal.get("/queues"), "queues"))
                            .extracting(queue -> queue.getString("id"))
                            .contains("site/main"));
            Portal.json(
                    portal.send(portal.request("/users/admin/accounts/site")
                            .PUT(HttpRequest.BodyPublishers.ofString("{\"account\": \"berthtest2\"}"))),
                    200);

            String id = portal.submit(
                    "{queue: site, walltime: 5m, jobType: mpi, nodes: 3, ranksPerNode: 1, softenv: forecast, executable: climate}");

            JsonObject job = portal.ended(id, "succeeded");
            assertThat(Json.strings(job.getJsonObject("reservation"), "softenvs"))
                    .containsExactly("gcc/13.1", "openmpi5/5.0", "climate/2.0", "forecast/3.0");
            assertThat(portal.file(id, "stdout.txt")).contains("met=3", "host=site-a", "host=site-b");
            assertThat(portal.get("/queues").toString()).doesNotContain("forecast");
            try (Browser browser = new Browser(portal, downloads)) {
                browser.signIn("/new.xhtml");
                browser.paste("#softenv_input", "forec");
                browser.awaitText("#softenv_panel", "forecast/3.0");
            }
        } finally {
            Files.writeString(home.resolve(".bash_profile"), usual);
        }
    }

    @Test
    void queueGetsTheOnlyQosThatItTakes() throws Exception {
        assertThat(record(portal.ended(portal.submit("{queue: odd/debug, script: 'true'}"), "succeeded")))
                .contains(" QOS=odd-debug ");
        assertThat(best(plan("queue: odd/debug, qos: normal")).toString())
                .contains("\"no\"", "the QOS normal", "qos:odd-debug");
    }

    @Test
    void siteThatNeedsAnAccountAndForbidsMemoryRefusesUntilTheAdminSaysSo() throws Exception {
        String job = "{memory: 1G, script: 'true', queue: %s}";
        String unnamed = portal.submit(job.formatted("odd/strict"));
        String asking = portal.submit(job.formatted("odd/strict, account: odd-grant"));
        String fitted = portal.submit(job.formatted("fitted/strict, account: odd-grant"));

        assertThat(portal.ended(unnamed, "failed").getString("reason")).contains("name an account");
        assertThat(portal.ended(asking, "failed").getString("reason")).contains("do not ask for memory");
        assertThat(record(portal.ended(fitted, "succeeded")))
                .contains(" Account=odd-grant ", "Comment=from the portal");
        assertThat(portal.post("/jobs", job.formatted("fitted/strict")).body())
                .contains("no account named", "odd-grant");
    }

    @Test
    void preambleRunsBeforeTheSoftwareAndTheLauncherStartsTheRanks() throws Exception {
        String id = portal.submit(
                "{queue: fitted/threads, jobType: mpi, count: 2, executable: printenv, arguments: [SITE]}");
        String failing = portal.submit("{queue: fitted/threads, script: exit 3}");
        String stopped = portal.submit("{queue: broken/threads, script: echo started}");
        String named = portal.submit("{queue: broken/threads, account: research, script: echo started}");

        portal.ended(id, "succeeded");
        assertThat(portal.file(id, "stdout.txt").lines())
                .containsExactlyInAnyOrder("0: it's prepared, before []", "1: it's prepared, before []");
        assertThat(portal.ended(failing, "failed").getInt("exitCode")).isEqualTo(3);
        JsonObject job = portal.ended(stopped, "failed");
        assertThat(job.getString("reasonCode")).isEqualTo("preamble-failed");
        assertThat(portal.file(stopped, "stderr.txt")).contains("/no/such/profile");
        assertThat(portal.file(stopped, "stdout.txt")).isEmpty();
        assertThat(record(job)).contains(" Account=odd-grant ");
        assertThat(record(portal.ended(named, "failed"))).contains(" Account=research ");
    }

    @Test
    void sweepOnTheOtherClusterIsTrackedCancelledAndAccounted() throws Exception {
        String sweep = portal.submit("{queue: odd/threads, parameters: {n: [3, 600]}, script: 'echo up; sleep $n'}");
        String first = Json.objects(portal.get("/jobs?parent=" + sweep), "jobs").stream()
                .filter(run -> run.getJsonObject("parameters").getString("n").equals("3"))
                .findFirst()
                .orElseThrow()
                .getString("id");

        assertThat(portal.ended(first, "succeeded").getString("schedulerId")).matches("\\d+_\\d+");
        portal.post("/jobs/" + sweep + "/cancel", "");

        assertThat(portal.awaitJob(sweep, any -> false).getString("state")).isEqualTo("cancelled");
        await().atMost(Portal.PATIENCE)
                .until(() -> TestBed.run("admin", "odd", "squeue", "-h").ok().isEmpty());
        await().atMost(Portal.PATIENCE)
                .untilAsserted(() -> assertThat(
                                portal.get("/jobs/" + first + "/report").toString())
                        .containsPattern("\"peakMemoryMiB\":\\d"));
    }
}
