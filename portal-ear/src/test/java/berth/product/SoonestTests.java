package berth.product;

import static org.assertj.core.api.Assertions.assertThat;

import berth.product.support.Browser;
import berth.product.support.Portal;
import berth.product.support.Terminal;
import berth.product.support.Visitor;
import berth.support.TestBed;
import berth.text.format.Json;
import jakarta.json.JsonObject;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Forecasts and moves, while a job from outside Berth holds all of alpha for 55 minutes. */
abstract class SoonestTests {
    private static final String SMALL = "walltime: 5m\nmemory: 100M\nscript: echo $SLURM_CLUSTER_NAME\n";

    private final Portal portal = TestBedPortalIT.portal;

    @TempDir
    Path directory;

    private String blocker;

    @BeforeEach
    void fillAlpha() {
        blocker = TestBed.run(
                        "ssh",
                        "alpha",
                        "sbatch --parsable -p short -N 4 --exclusive -t 55 -o /dev/null --wrap 'sleep 3000'")
                .ok()
                .strip();
        Portal.polling()
                .until(
                        () -> TestBed.run("admin", "alpha", "squeue", "-h", "-o", "%T", "-j", blocker)
                                .ok()
                                .strip(),
                        "RUNNING"::equals);
    }

    @AfterEach
    void freeAlpha() {
        TestBed.run("admin", "alpha", "scancel", blocker).ok();
    }

    private Terminal terminalOf(String name) throws Exception {
        return Terminal.of(portal, Visitor.create(portal, name), directory);
    }

    private static JsonObject candidate(JsonObject plan, String queue) {
        return Json.objects(plan, "candidates").stream()
                .filter(each -> each.getString("queue").equals(queue))
                .findFirst()
                .orElseThrow();
    }

    /** A busy machine may not answer within one request. */
    private static JsonObject askedPlan(Visitor user, String job, String answered) {
        return Portal.polling()
                .pollInterval(Duration.ofSeconds(2))
                .until(
                        () -> Portal.json(user.api("POST", "/plans?ask=true", job), 200),
                        plan -> plan.toString().matches("(?s).*" + answered + ".*"));
    }

    private void awaitQueued(String id) {
        portal.awaitJob(id, job -> job.getString("state").equals("queued"));
    }

    private static String waitingOnAlpha() {
        return TestBed.run("admin", "alpha", "squeue", "-h", "-t", "PD").ok();
    }

    @Test
    void planSaysWhenAndTheChoiceFollows() throws Exception {
        Terminal terminal = terminalOf("asker");
        assertThat(Portal.json(terminal.user().api("POST", "/plans", SMALL), 200)
                        .getString("chosen"))
                .isEqualTo("alpha/short");

        JsonObject plan = askedPlan(terminal.user(), SMALL, "\"chosen\":\"beta/big\",.*about 5\\d min");

        assertThat(Instant.parse(candidate(plan, "alpha/short").getString("expectedStart")))
                .isBetween(
                        Instant.now().plus(Duration.ofMinutes(45)),
                        Instant.now().plus(Duration.ofMinutes(56)));
        assertThat(portal.ended(terminal.user().submit(SMALL), "succeeded").getString("queue"))
                .isEqualTo("beta/big");
        JsonObject refused = askedPlan(
                terminal.user(),
                SMALL + "queue: beta/big\nschedulerOptions: [--reservation=none]",
                "reservation is invalid");
        assertThat(refused.isNull("chosen")).isTrue();
        assertThat(Json.objects(candidate(refused, "beta/big"), "checks"))
                .last()
                .extracting(check -> check.getString("requirement") + " " + check.getString("verdict"))
                .isEqualTo("scheduler no");
        terminal.write("job.yaml", SMALL + "queue: alpha");
        assertThat(terminal.ok("plan", "--ask", "job.yaml")).contains("expects to start it in about");
    }

    @Test
    void spentAllocationShowsInThePlan() throws Exception {
        TestBed.run("admin", "alpha", "sacctmgr", "-i", "modify", "account", "research", "set", "GrpTRESMins=cpu=0")
                .ok();
        try {
            assertThat(askedPlan(
                                    terminalOf("spender").user(),
                                    SMALL + "queue: alpha/short",
                                    "no core-hours left in the account research")
                            .isNull("chosen"))
                    .isTrue();
        } finally {
            TestBed.run(
                            "admin",
                            "alpha",
                            "sacctmgr",
                            "-i",
                            "modify",
                            "account",
                            "research",
                            "set",
                            "GrpTRESMins=cpu=-1")
                    .ok();
        }
        // The portal remembers what is left for some seconds, also for the next test.
        askedPlan(Visitor.create(portal, "refilled"), SMALL + "queue: alpha/short", "\"chosen\":\"alpha/short");
    }

    @Test
    void formShowsTheStartAndOneButtonMovesAJobThatWaits() throws Exception {
        Visitor user = Visitor.create(portal, "mover");
        try (Browser browser = new Browser(portal, directory)) {
            browser.signIn("/new.xhtml", user.name, user.password);
            browser.type("#executable", "hostname");
            browser.type("#walltime", "5m");
            browser.awaitText("#verdict", "beta/big");
            browser.awaitText("#expected-start", "at once");
            browser.awaitText(".candidates", "expects a wait of about");
            browser.screenshot("new-expected-start");
            browser.click("[data-command=useQueue][data-id='alpha/short']");
            browser.awaitText("#expected-start", "estimates");
            browser.click("#send");
            browser.awaitText("#other-queue", "beta/big");
            browser.awaitText("#other-queue", "at once");
            browser.screenshot("job-could-move");
            String address = browser.address();
            browser.doubleClick("[data-press=move]");
            browser.awaitText("#status", "succeeded");
            assertThat(browser.address()).isEqualTo(address);
            browser.awaitText("#attempts", "alpha/short");
            browser.screenshot("job-moved");
        }
        assertThat(waitingOnAlpha()).isEmpty();
    }

    @Test
    void waitingRunsOfASweepMoveTogetherAsAnArray() throws Exception {
        Terminal terminal = terminalOf("sweeper");
        String sweep = terminal.user().submit(SMALL + "queue: alpha/short\nparameters: {n: 1..5}");
        portal.awaitJob(
                sweep, job -> job.getJsonObject("runs").getJsonObject("states").getInt("queued", 0) == 5);
        assertThat(terminal.user()
                        .api("POST", "/jobs/" + sweep + "/move", "queue: nowhere")
                        .statusCode())
                .isEqualTo(400);

        assertThat(terminal.ok("move", sweep, "beta")).startsWith("beta/big");

        portal.ended(sweep, "succeeded");
        assertThat(Json.objects(Portal.json(terminal.user().api("GET", "/jobs?parent=" + sweep, ""), 200), "jobs"))
                .hasSize(5)
                .allSatisfy(run -> {
                    assertThat(portal.file(run.getString("id"), "stdout.txt")).isEqualTo("beta\n");
                    assertThat(run.getString("schedulerId")).contains("_");
                });
        assertThat(waitingOnAlpha()).isEmpty();
        assertThat(terminal.user().api("POST", "/jobs/" + sweep + "/move", "").statusCode())
                .isEqualTo(409);
    }

    @Test
    void movableJobMovesByItselfUnlessItIsTiedAndAMovableSweepSpreads() throws Exception {
        Visitor user = Visitor.create(portal, "patient");
        // A job that waits for another is planned from what is published, and so goes to the full cluster.
        String after = "after: "
                + portal.ended(user.submit(SMALL + "queue: beta"), "succeeded").getString("id") + "\n";
        List<String> staying = List.of(
                user.submit(SMALL + after),
                user.submit(SMALL + after + "movable: true\nqueue: alpha"),
                user.submit(SMALL + after + "movable: true\naccount: research"));
        String movable = user.submit(SMALL + after + "movable: true");
        String sweep = user.submit(SMALL + after + "movable: true\nparameters: {n: 1..6}");
        assertThat(portal.job(sweep).get("warnings").toString()).contains("shared among alpha/short, beta/big");
        staying.forEach(this::awaitQueued);

        assertThat(Json.objects(portal.ended(movable, "succeeded"), "attempts"))
                .extracting(attempt -> attempt.getString("queue"))
                .containsExactly("alpha/short", "beta/big");
        portal.ended(sweep, "succeeded");

        assertThat(Json.objects(Portal.json(user.api("GET", "/jobs?parent=" + sweep, ""), 200), "jobs"))
                .extracting(run ->
                        portal.job(run.getString("id")).getJsonArray("attempts").size())
                .containsExactlyInAnyOrder(1, 1, 1, 2, 2, 2);
        for (String id : staying) {
            assertThat(Portal.json(portal.post("/jobs/" + id + "/cancel", ""), 200)
                            .getString("queue"))
                    .isEqualTo("alpha/short");
            portal.ended(id, "cancelled");
        }
    }

    @Test
    void movableJobLeavesIdleGpuNodesAlone() throws Exception {
        String onBeta = TestBed.run(
                        "ssh",
                        "beta",
                        "sbatch --parsable -p big -N 2 --exclusive -t 55 -o /dev/null --wrap 'sleep 3000'")
                .ok()
                .strip()
                .replaceFirst("(?s).*\n", "");
        try {
            Portal.polling()
                    .until(() -> TestBed.run("admin", "beta", "squeue", "-h", "-o", "%T", "-j", onBeta)
                            .ok()
                            .contains("RUNNING"));
            String id = Visitor.create(portal, "modest").submit(SMALL + "movable: true\nqueue: beta");
            portal.awaitJob(id, job -> !job.isNull("expectedStart"));
            // Berth looks at movable jobs every five seconds.
            Portal.polling()
                    .during(Duration.ofSeconds(15))
                    .until(() -> portal.job(id).getString("queue"), "beta/big"::equals);
            portal.post("/jobs/" + id + "/cancel", "");
        } finally {
            TestBed.run("admin", "beta", "scancel", onBeta).ok();
        }
    }
}
