package berth.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import berth.product.support.Browser;
import berth.product.support.Portal;
import berth.support.Postgres;
import berth.support.Requires;
import berth.support.Run;
import berth.support.TestBed;
import berth.text.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** A portal on the embedded database with one cluster that is dead: what users and admins see and do, and its backup. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OperationsIT {
    private static Portal portal;
    private static Browser browser;
    private static Path directory;

    @BeforeAll
    static void start(@TempDir Path temporary) throws IOException {
        TestBed.require();
        Requires.program(Browser.PROGRAM);
        directory = temporary;
        TestBed.run("stop", "beta-sshd").ok();
        portal = new Portal(directory.resolve("home"), TestBed.settings());
        browser = new Browser(portal, directory);
        browser.signIn("/");
    }

    @AfterAll
    static void stop() throws IOException {
        try (Browser closing = browser;
                Portal stopping = portal) {
            if (directory != null) {
                TestBed.run("start", "beta-sshd").ok();
            }
        }
    }

    private static String cutOff(String yaml) throws Exception {
        String id = portal.submit(yaml);
        assertThat(portal.awaitJob(id, job -> !job.isNull("waitingFor")).getString("waitingFor"))
                .isEqualTo("unreachable");
        return id;
    }

    @Test
    @Order(1)
    void plansAvoidADeadClusterAndItsJobsCanBePlannedAgain() throws Exception {
        await().atMost(Portal.PATIENCE).until(() -> portal.metrics().contains("berth_cluster_up{cluster=\"beta\"} 0"));
        assertThat(Portal.json(portal.post("/plans", "{script: x, walltime: 10h}"), 200)
                        .getString("chosen"))
                .isEqualTo("alpha/long");

        Files.writeString(directory.resolve("in.txt"), "carried along");
        Path description = Files.writeString(
                directory.resolve("job.yaml"),
                "{name: Relax, queue: beta, walltime: 5m, input: in.txt, script: cat in.txt}");
        String id = portal.cli("submit", description.toString()).ok().strip();
        browser.open("/job.xhtml?id=" + id);
        browser.awaitText(
                "#status", "Waiting for the cluster to answer (ssh to berthtest1@127.0.0.1:2202: Connection refused)");
        browser.awaitText("#remedy", "it could run on alpha/short. It has not been submitted yet");
        browser.screenshot("job-cut-off");
        browser.click("#remedy button");
        browser.awaitText("#logs", "carried along");
        portal.ended(id, "cancelled");
        String again = portal.cli("replan", id).ok().strip();
        assertThat(portal.ended(again, "succeeded").getString("queue")).isEqualTo("alpha/short");
        assertThat(portal.get("/jobs?q=relax").getJsonArray("jobs")).hasSize(2);
        Portal.json(portal.post("/jobs/" + again + "/replan", ""), 409);
    }

    @Test
    @Order(2)
    void adminSeesStuckJobsFirstAndCanGiveThemUp() throws Exception {
        String stuck = cutOff("{name: Only on beta, softenv: solver/2.0, script: 'true'}");
        Portal.json(portal.post("/jobs/" + stuck + "/replan", ""), 422);
        String healthy = portal.submit("{name: Newer, script: sleep 600}");
        Portal.json(portal.post("/jobs/" + healthy + "/give-up", ""), 409);
        portal.awaitJob(healthy, job -> job.getString("state").equals("running"));
        assertThat(portal.metrics())
                .contains(
                        "berth_jobs_stuck 1\n",
                        "berth_jobs{state=\"running\"} 1\n",
                        "berth_source_up{source=\"directory\"} 1\n",
                        "berth_dispatch_delay_seconds_count{cluster=\"alpha\"} 2\n")
                .containsPattern("berth_remote_calls_total\\{cluster=\"beta\",outcome=\"failed\"} [1-9]");
        assertThat(portal.metrics().lines())
                .isNotEmpty()
                .allMatch(line ->
                        line.matches("# (HELP|TYPE) berth_\\w+ .+|berth_\\w+(\\{(\\w+=\"[^\"]+\",?)+})? [\\d.E-]+"));
        browser.open("/all.xhtml");
        browser.awaitText("tbody tr", "Only on beta");
        browser.screenshot("all");
        browser.resize(375, 1100);
        browser.screenshot("phone-all");
        browser.resize(1280, 900);
        assertThat(browser.confirm("tbody button")).contains("Stop waiting");
        browser.awaitText("tbody tr", "Newer");
        assertThat(portal.job(stuck).getString("reason")).contains("An admin gave up");
        portal.post("/jobs/" + healthy + "/cancel", "");
        portal.ended(healthy, "cancelled");
    }

    @Test
    @Order(3)
    void missingOutputIsFetchedAgainFromThePage() throws Exception {
        String id = portal.submit("{script: 'true', output: late}");
        portal.ended(id, "failed");
        browser.open("/job.xhtml?id=" + id);
        browser.screenshot("job-partial");
        TestBed.run("ssh", "alpha", "echo here > berth/jobs/" + id + "/late").ok();
        browser.click("#files button");
        browser.awaitText("#files ul", "late");
        assertThat(portal.cli("fetch", id).ok()).contains("are complete");
        assertThat(portal.job(id).getString("state")).isEqualTo("failed");
    }

    @Test
    @Order(4)
    void everyAcknowledgedJobOutlivesAKillAndAMoveToPostgresAndRunsOnce() throws Exception {
        String marks = "marks-" + Secrets.random(8);
        List<String> ids = new ArrayList<>();
        Callable<Boolean> burst = () -> {
            for (int i = 0; i < 15; i++) {
                ids.add(portal.submit(
                        "{queue: alpha, script: 'echo $BERTH_JOB_ID | tee -a ~/" + marks + "; sleep 3'}"));
            }
            return true;
        };
        burst.call();
        portal.signal("KILL");
        portal.start();
        burst.call();
        // This job is surely under way in the backup, however long making that takes.
        Path go = ClusterContract.marks();
        ids.add(portal.submit("{queue: alpha, script: 'echo $BERTH_JOB_ID | tee -a ~/" + marks + "; until [ -s " + go
                + " ]; do sleep 0.5; done'}"));
        Path backup = directory.resolve("backup.zip");
        assertThat(portal.launch("backup", backup.toString()).ok()).contains("Wrote");
        Files.writeString(go, "go");
        assertThat(portal.launch("restore", backup.toString()).err()).contains("already running");
        for (String id : ids) {
            portal.ended(id, "succeeded");
        }
        portal.close();
        assertThat(Files.readString(portal.home.resolve("log/server.log")))
                .contains("Dispatch has stopped, with 0 steps cut short", "Job " + ids.get(20) + " is succeeded");

        try (Postgres postgres = new Postgres()) {
            Path home = Files.createDirectory(directory.resolve("moved"));
            String settings = TestBed.settings() + "database: {url: '" + postgres.url() + "'}\nretention: 1s\n";
            Files.writeString(home.resolve("berth.yaml"), settings);
            assertThat(Run.of(Portal.command(home, "restore", backup.toString()))
                            .ok())
                    .contains("PostgreSQL");
            assertThat(postgres.query("select 1 from job where outputs = 'PENDING'"))
                    .isNotEmpty();
            Portal moved = new Portal(home, settings);
            try {
                for (String id : ids) {
                    moved.ended(id, "succeeded");
                    assertThat(moved.file(id, "stdout.txt")).isEqualTo(id + "\n");
                }
                await().atMost(Portal.PATIENCE)
                        .until(() -> moved.job(ids.get(0)).getBoolean("workingDirectoryRemoved"));
                assertThat(TestBed.home("alpha").resolve("berth/jobs/" + ids.get(0)))
                        .doesNotExist();

                moved.password = portal.password;
                try (Browser other = new Browser(moved, directory)) {
                    other.signIn("/");
                    postgres.stop();
                    other.open("/job.xhtml?id=" + ids.get(0));
                    postgres.start();
                    other.awaitText("h1", "database does not answer");
                    other.screenshot("database-down");
                }
            } finally {
                moved.stop();
            }
        }
        assertThat(Files.readAllLines(TestBed.home("alpha").resolve(marks))).containsExactlyInAnyOrderElementsOf(ids);
    }
}
