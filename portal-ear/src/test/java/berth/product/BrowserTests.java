package berth.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import berth.description.JobDescription;
import berth.product.support.Browser;
import berth.product.support.Portal;
import berth.text.format.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** The pages in Chromium, in front of the test bed. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
abstract class BrowserTests {
    private static final String MARKUP = "Кремний <b>&</b>";
    private static final String INPUT = "мой \"ввод\" $(id) 100%25.txt";
    private static Portal portal;
    private static Browser browser;

    @TempDir
    static Path downloads;

    @TempDir
    Path directory;

    @BeforeAll
    static void openBrowser() {
        portal = TestBedPortalIT.portal;
        browser = new Browser(portal, downloads);
    }

    @AfterAll
    static void closeBrowser() throws IOException {
        if (browser != null) {
            browser.close();
        }
    }

    @BeforeEach
    void resetBrowser() {
        browser.reset();
    }

    @Test
    @Order(1)
    void fromLoginToADownloadedResultThatSurvivesARestart() throws Exception {
        browser.open("/");
        browser.type("#user", "admin" + Keys.TAB + "wrong" + Keys.ENTER);
        browser.awaitText("main", "is wrong");
        browser.screenshot("login");
        browser.signIn("/");
        browser.awaitText("main", "No jobs yet");
        browser.screenshot("jobs-empty");

        browser.click("nav a[href$='new.xhtml']");
        browser.screenshot("new-empty");
        assertThat(browser.count("#count")).isZero();
        browser.click("label[for='jobType:2']");
        browser.type("#count", "4");
        browser.type("#walltime", "90");
        browser.awaitText("#walltime-error", "90 minutes or 90 seconds");
        browser.type("#walltime", "20m");
        browser.type("#mpiType", "openmpi");
        browser.type("#memory", "6GiB");
        browser.awaitText("#plan", "4 whole nodes");
        browser.awaitText("#plan", "mpiType asked openmpi; offered mpich/4.0.2");
        assertThat(List.of(browser.count(".node"), browser.count(".node .rank"), browser.count(".node .idle")))
                .containsExactly(4, 4, 28);
        browser.type("#executable", "probe-openmpi");
        browser.screenshot("new-promoted");
        browser.type("#executable", "");
        browser.click(".suggestion button");
        browser.awaitText("#plan", "1 whole node");
        assertThat(browser.value("#ranksPerNode")).isEqualTo("auto");

        browser.click("#send");
        browser.awaitText("#executable-error", "is required");
        browser.click("label[for='kind:1']");
        browser.type(
                "#script",
                "$BERTH_LAUNCH probe-openmpi | sort > ranks.txt\ncat \"$1\" >> ranks.txt\necho '<script>alert(1)</script>'");
        browser.type("#arguments", "'" + INPUT + "'");
        browser.type("#name", MARKUP);
        browser.type("#output", "ranks.txt");
        Path input = Files.writeString(directory.resolve(INPUT), "from the input\n");
        browser.find("#attach").sendKeys(input.toString());
        browser.awaitText("#attached", INPUT);
        browser.find("#attach")
                .sendKeys(Files.writeString(directory.resolve("mistake"), "").toString());
        browser.click("#attached [data-command][data-id=mistake]");
        await().until(() -> browser.count("#attached li") == 1);
        browser.click("#preview");
        browser.awaitText("#script-text", "#SBATCH --exclusive");
        browser.screenshot("new-script");
        browser.find("body").sendKeys(Keys.ESCAPE);
        browser.click("#send");

        browser.awaitText("#state", "succeeded");
        browser.awaitText("h1", MARKUP);
        browser.awaitText("#logs", "<script>alert(1)</script>");
        browser.screenshot("job");

        browser.forget();
        portal.close();
        portal.start();
        browser.signIn("/jobs.xhtml");
        browser.awaitText("#history", MARKUP);
        browser.click("#history td a");
        browser.click("#files a[href$='ranks.txt']");
        await().until(() -> Files.exists(downloads.resolve("ranks.txt")));
        assertThat(Files.readAllLines(downloads.resolve("ranks.txt")))
                .hasSize(5)
                .endsWith("from the input")
                .first()
                .asString()
                .startsWith("probe rank=0 size=4 met=4");
    }

    @Test
    void pastedDescriptionFillsTheFormAndDownloadsAsTheSameJob() throws Exception {
        String yaml =
                "{job_type: hybrid, count: 2, executable: probe, arguments: ['a b', '', 1.10], environment: {A: \"x\\ny\"}, walltime: 100h, queue: alpha, "
                        + "restartable: yes, output: [{to: b, from: a}]}";
        browser.signIn("/new.xhtml");
        browser.click("#open-paste");
        browser.type("#paste\\:text", "time: 1h");
        browser.click("#paste\\:load");
        browser.awaitText("#paste\\:errors", "line 1: time: unknown key. Did you mean \"walltime\"?");
        browser.type("#paste\\:text", yaml);
        browser.click("#paste\\:load");
        browser.awaitText("#verdict", "No queue can run this job");
        browser.awaitText("#plan", "walltime asked 4 d 4 h; offered at most 48 h");
        browser.screenshot("new-nothing-fits");

        browser.click("#download");
        await().until(() -> Files.exists(downloads.resolve("job.yaml")));
        assertThat(JobDescription.parse(Files.readString(downloads.resolve("job.yaml"))))
                .usingRecursiveComparison()
                .ignoringFields("written")
                .isEqualTo(JobDescription.parse(yaml));

        browser.click(".suggestion button");
        browser.awaitText("#verdict", "Runs on alpha/long");
        browser.type("#walltime", "10m");
        browser.awaitText("#verdict", "Runs on alpha/short");
        browser.click(".candidates button");
        browser.awaitText("#verdict", "Runs on alpha/long");
    }

    @Test
    void runningJobShowsItsLogLiveAndCanBeCancelled() throws Exception {
        String id = portal.submit("{name: Long one, script: 'for i in $(seq 600); do echo step $i; sleep 1; done'}");
        browser.signIn("/job.xhtml?id=" + id);
        browser.awaitText("#state", "running");
        browser.awaitText("#logs", "step 5");
        browser.screenshot("job-running");
        browser.click("#cancel");
        browser.click("#confirm");
        browser.awaitText("#state", "cancelled");
        assertThat(browser.count("#cancel")).isZero();
    }

    @Test
    void listsAreSearchedPagedAndFitAPhone() throws Exception {
        String id = "";
        for (int i = 1; i <= 26; i++) {
            id = portal.submit("{name: Batch item " + i + ", script: exit " + (i == 24 ? 1 : 0) + "}");
        }
        await().atMost(Portal.PATIENCE)
                .pollInterval(Duration.ofSeconds(1))
                .untilAsserted(() -> assertThat(Json.objects(portal.get("/jobs"), "jobs"))
                        .isNotEmpty()
                        .allMatch(job -> job.getBoolean("done")));
        browser.signIn("/jobs.xhtml");
        browser.screenshot("jobs");
        browser.type("input[name=q]", "batch" + Keys.ENTER);
        browser.click("a[rel=next][href*=batch]");
        browser.awaitText(".paging", "Newest");
        assertThat(browser.find("#history tbody").getText())
                .startsWith("Batch item 1 ")
                .doesNotContain("Batch item 2");
        browser.click("#sort-submitted");
        browser.awaitText("#history tbody tr", "Batch item 1 ");
        browser.click("a[rel=next][href*='sort=submitted']");
        browser.awaitText(".paging", "Oldest");
        assertThat(browser.find("#history tbody").getText())
                .startsWith("Batch item 26 ")
                .doesNotContain("Batch item 25");
        browser.find("select[name=state]").sendKeys("failed");
        browser.click(".filters button");
        browser.awaitText("#history tbody", "Batch item 24");
        assertThat(browser.count("#history tbody tr")).isEqualTo(1);

        browser.open("/account.xhtml");
        assertThat(browser.count("#preferences option[value='']"))
                .as("the choices that leave it to the browser")
                .isEqualTo(2);
        browser.open("/software.xhtml");
        browser.awaitText("main", "solver/1.10 A solver alpha/long, alpha/short");
        browser.screenshot("software");
        browser.open("/resources.xhtml");
        browser.awaitText("main", "32 / 32 free");
        browser.open("/job.xhtml?id=nothing");
        browser.awaitText("h1", "no such job");
        browser.open("/nothing.xhtml");
        browser.awaitText("h1", "nothing at this address");

        for (String page : List.of(
                "new.xhtml?example=mix", "jobs.xhtml", "job.xhtml?id=" + id, "software.xhtml", "resources.xhtml")) {
            browser.resize(375, page.startsWith("new") ? 2300 : 1100);
            browser.open("/" + page);
            browser.screenshot("phone-" + page.substring(0, page.indexOf('.')));
        }
        browser.click(".account input[type=submit]");
        browser.awaitText("h1", "Sign in");
        browser.open("/jobs.xhtml");
        browser.awaitText("h1", "Sign in");
    }

    @Test
    void jobPageDrawsTheLayoutTheSpikeAndTheNan() throws Exception {
        String id = portal.submit("""
                queue: alpha/short
                jobType: mpi
                count: 6
                nodes: 4
                walltime: 5m
                script: |
                  seq 20000 | awk '{ print "E(RHF) =", $1 == 7777 ? 50 : -6 + 1000 / (100 + $1) }'
                  echo 'E(RHF) = NaN'
                """);
        assertThat(portal.ended(id, "succeeded").getJsonObject("reservation").getInt("cores"))
                .isEqualTo(8);

        browser.signIn("/job.xhtml?id=" + id);
        browser.type("#watch input[name=pattern]", "E(RHF)");
        browser.click("#watch form button");
        browser.awaitText("#plot-caption", "Latest: nan");
        browser.awaitText("#not-finite", "nan, x = 20001");
        browser.screenshot("plot-with-nan");
        assertThat(browser.find(".nodes").getDomProperty("textContent").strip().split("\\s+"))
                .containsExactly("01", "23", "4", "5");

        assertThat(portal.cli("series", id, "--pattern", "E(RHF)").ok().lines())
                .contains("7777 50")
                .endsWith("20001 nan");
    }
}
