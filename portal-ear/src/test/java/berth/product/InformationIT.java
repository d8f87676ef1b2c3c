package berth.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import berth.product.support.Browser;
import berth.product.support.Portal;
import berth.support.Example;
import berth.support.Grid;
import berth.support.Requires;
import berth.support.Run;
import berth.support.TestBed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** The test bed through discovery alone, beside a faulty directory and a grid of 10,000 queues. */
class InformationIT {
    private static Portal portal;
    private static Browser browser;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        TestBed.require();
        Requires.program(Browser.PROGRAM);
        Files.writeString(home.resolve("grid.ldif"), Grid.ldif(10_000));
        Files.writeString(
                home.resolve("faulty.ldif"),
                Files.readString(Example.FILE)
                        .replace("Name: alpha", "Name: <i>odd<i>")
                        .replace("Name: beta", "Name: other")
                        .replace("MaxWallTime: 172800", "MaxWallTime: 2880")
                        .replace("FreeSlots: 32", "FreeSlots: 9")
                        .replace("ResourceID: urn:example:beta:nodes:gpu", "ResourceID: gone"));
        portal = new Portal(
                home,
                "sources: [{name: faulty, file: faulty.ldif}, {name: grid, file: grid.ldif}]\nclusters:\n"
                        + TestBed.discovered("alpha", "alpha", "berthtest1")
                        + "    overrides: {interconnect: infiniband, defaultSoftenv: base, defaultMpi: openmpi}\n"
                        + TestBed.discovered("beta", "beta", "berthtest3"));
        await().atMost(Portal.PATIENCE)
                .pollInterval(Duration.ofSeconds(1))
                .ignoreExceptions()
                .until(() -> Stream.of("site999", "alpha", "beta").allMatch(InformationIT::isKnown));
        browser = new Browser(portal, home);
        browser.signIn("/resources.xhtml");
    }

    private static boolean isKnown(String cluster) {
        return assertDoesNotThrow(() -> portal.post("/plans", "{script: x, queue: " + cluster + "}"))
                        .statusCode()
                == 200;
    }

    @AfterAll
    static void stop() throws IOException {
        try {
            if (browser != null) {
                browser.close();
            }
        } finally {
            if (portal != null) {
                portal.close();
            }
        }
    }

    @Test
    void discoveredClustersRunJobsWithEitherModuleSystemAndAnyLoginShell() throws Exception {
        String lmod = portal.submit(
                "{jobType: mix, count: 2, interconnect: ib, softenv: solver, script: 'echo $SOLVER_VERSION; $BERTH_LAUNCH probe-openmpi'}");
        String tcl = portal.submit(
                "{jobType: mpi, count: 3, memory: 7G, softenv: solver/2, script: 'echo $SOLVER_VERSION; $BERTH_LAUNCH probe-mpich > out', output: out}");
        assertThat(portal.ended(lmod, "succeeded").getString("queue")).isEqualTo("alpha/long");
        assertThat(portal.file(lmod, "stdout.txt")).contains("1.10\n", "rank=1 size=2 met=2 threads=8");
        assertThat(portal.ended(tcl, "succeeded").getString("queue")).isEqualTo("beta/big");
        assertThat(portal.file(tcl, "stdout.txt")).contains("2.0\n");
        assertThat(portal.file(tcl, "out")).contains("rank=2 size=3 met=3");
    }

    @Test
    void adminFollowsAFindingAndAValueToTheRawEntry() throws IOException {
        browser.open("/resources.xhtml");
        browser.awaitText("main", "<i>odd<i>");
        assertThat(browser.count("main section.card")).isEqualTo(20);
        browser.screenshot("resources");
        browser.click("h2 a[href$='name=alpha']");
        browser.awaitText("main", "ib 4 8 31.25 GiB 100 GiB x86_64 infiniband (berth.yaml) 0 ib");
        browser.awaitText("main", "loaded for every job (berth.yaml)");
        browser.screenshot("cluster");
        browser.click(".queues td:nth-child(4) a");
        browser.awaitText("#entry", "GLUE2ComputingShareMaxWallTime: 172800");
        browser.screenshot("directory");
        browser.open("/cluster.xhtml?name=alpha");
        browser.click(".queues td:nth-child(8) a");
        browser.awaitText("#entry", "They come from overrides in berth.yaml: interconnect");
        browser.screenshot("directory-overridden");

        browser.click(".tabs a[href^=findings]");
        browser.awaitText("main", "<i>odd<i>/long Its walltime limit is 48 min");
        browser.screenshot("findings");
        browser.type("input[name=q]", "walltime-unit" + Keys.ENTER);
        browser.click("main:not(:has(.error)) .findings td a");
        browser.awaitText("#entry", "GLUE2ComputingShareMaxWallTime: 2880");
        browser.type("input[name=q]", "appname MPICH" + Keys.ENTER);
        await().until(() -> browser.count("#tree li") == 3);
        browser.screenshot("directory-search");
        browser.resize(375, 1100);
        for (String page :
                List.of("cluster.xhtml?name=alpha", "findings.xhtml", "sources.xhtml", "directory.xhtml?dn=o=glue")) {
            browser.open("/" + page);
            browser.screenshot("phone-" + page.substring(0, page.indexOf('.')));
        }
        browser.resize(1280, 900);
    }

    @Test
    void refreshNowShowsAChangeAndAFailure() throws Exception {
        Path file = portal.home.resolve("faulty.ldif");
        TestBed.run("admin", "beta", "scontrol", "update", "partition=gpu", "MaxTime=7:00:00")
                .ok();
        Files.move(file, file.resolveSibling("away"));
        try {
            browser.open("/sources.xhtml");
            browser.click("button[aria-label$='discovery:beta']");
            browser.awaitText("main", "The source was read again");
            assertThat(portal.post("/plans", "{script: x, queue: beta/gpu, walltime: 7h}")
                            .body())
                    .contains("\"chosen\":\"beta/gpu\"");
            browser.click("button[aria-label$=faulty]");
            browser.awaitText("main", "no such file");
            browser.screenshot("sources");
            browser.open("/resources.xhtml?q=other");
            browser.awaitText("main", "other out of date");
        } finally {
            TestBed.run("admin", "beta", "scontrol", "update", "partition=gpu", "MaxTime=4:00:00")
                    .ok();
            Files.move(file.resolveSibling("away"), file);
        }
    }

    @Test
    void pausedQueueShowsItsMessageInPlansUntilItIsResumed() throws Exception {
        String job = "{script: 'true', queue: beta/big}";
        browser.open("/cluster.xhtml?name=beta");
        browser.click("#pause");
        browser.awaitText("#pauses", "message: must not be empty");
        browser.type("input[name=message]", "New <b>disks</b>" + Keys.ENTER);
        browser.awaitText("#pauses", "beta/big: New <b>disks</b>");
        browser.screenshot("cluster-paused");
        assertThat(Portal.json(portal.post("/jobs", job), 422).toString())
                .contains("paused by an admin: New <b>disks</b>");
        browser.open("/new.xhtml");
        browser.type("#walltime", "10h");
        browser.type("#softenv_input", "solver/2");
        browser.awaitText("#plan", "paused by an admin: New <b>disks</b>");
        browser.open("/cluster.xhtml?name=beta");
        browser.click(".resume");
        await().until(() -> browser.count(".resume") == 0);
        assertThat(Portal.json(portal.post("/plans", job), 200).getString("chosen"))
                .isEqualTo("beta/big");
    }

    @Test
    void formShowsTheBestFewAndCountsTheRest() throws IOException {
        browser.open("/new.xhtml?example=mpi");
        browser.awaitText("#rest", "no access");
        assertThat(browser.count(".candidates:not(#rest) li")).isEqualTo(7);
        assertThat(Pattern.compile("(?m)^(\\d+) ")
                        .matcher(browser.find("#rest").getText())
                        .results()
                        .mapToInt(count -> Integer.parseInt(count.group(1)))
                        .sum())
                .isEqualTo(10_000);
        browser.resize(1280, 1300);
        browser.screenshot("new-grid");
        browser.resize(1280, 900);
    }

    @Test
    void checkReportsTheSameFindingsAndTriesEachCluster() {
        Run check = portal.launch("check");
        assertThat(check.exitCode()).as(check.out() + check.err()).isEqualTo(1);
        assertThat(check.out())
                .contains(
                        "ok     alpha/long, trial: would start",
                        "ok     beta, login: berthtest3 on beta-login",
                        "error: broken-link",
                        "<i>odd<i>/long: Its walltime limit is 48 min")
                .doesNotContain("FAILED");
    }
}
