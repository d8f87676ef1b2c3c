package berth.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import berth.product.support.Browser;
import berth.product.support.Portal;
import berth.product.support.Visitor;
import berth.text.format.Json;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** What is typed or attached in Chromium is not lost, and a double click acts once. Jobs run on {@code local}. */
abstract class FormsTests {
    private final Portal portal = LocalPagesIT.portal;
    private final Browser browser = LocalPagesIT.browser;

    @TempDir
    Path directory;

    @BeforeEach
    void signIn() {
        browser.reset();
        browser.resize(1280, 1700);
        browser.signIn("/new.xhtml");
    }

    private void typeScript(String script) {
        browser.click("label[for='kind:1']");
        browser.type("#script", script);
    }

    private void attach(String name, String content) throws IOException {
        browser.find("#attach")
                .sendKeys(Files.writeString(directory.resolve(name), content).toString());
        browser.awaitText("#attached", name + " " + content.length());
    }

    /** Returns the job's id, once it has succeeded. */
    private String submit() {
        browser.awaitText("#verdict", "Runs on");
        browser.click("#send");
        browser.awaitText("#state", "succeeded");
        return browser.find("#whereabouts code").getText();
    }

    private void awaitValue(String selector, String value) {
        await().ignoreExceptions()
                .untilAsserted(() -> assertThat(browser.value(selector)).isEqualTo(value));
    }

    @Test
    void wholeNodesFeaturesAndSchedulerOptionsArePlannedAndComeBack() throws Exception {
        typeScript("true");
        browser.click("#more summary");
        browser.type("#schedulerOptions", "--time=5");
        browser.awaitText("#schedulerOptions-error", "Use the field walltime");
        browser.type("#schedulerOptions", "--reservation=course\n--nice");
        browser.type("#features", "rome|milan nvme");
        browser.awaitText("#plan", "rome|milan, nvme");
        browser.awaitText("#plan", "another scheduler");
        browser.screenshot("new-scheduler-options");
        browser.click("nav a[href$='software.xhtml']");
        browser.awaitText("h1", "Software");
        browser.back();
        awaitValue("#schedulerOptions", "--reservation=course\n--nice");

        browser.type("#schedulerOptions", " ");
        browser.type("#features", " ");
        browser.find("#wholeNodes").sendKeys(Keys.ARROW_DOWN);
        browser.awaitText("#plan", "1 whole node");
        assertThat(portal.job(submit()).getJsonObject("reservation").getBoolean("wholeNodes"))
                .isTrue();
    }

    @Test
    void attachedFilesComeBackAfterARestart() throws Exception {
        typeScript("cat data");
        attach("data", "from before");

        portal.close();
        portal.start();
        browser.reload();
        browser.type("#user", "admin" + Keys.TAB + portal.password + Keys.ENTER);

        awaitValue("#script", "cat data");
        browser.awaitText("#attached", "data 11");
        assertThat(portal.file(submit(), "stdout.txt")).isEqualTo("from before");
    }

    @Test
    void fileThatThePortalNoLongerHasStopsSubmitUntilItIsAttachedAgain() throws Exception {
        typeScript("cat data");
        attach("data", "first");
        String upload = browser.address().replaceFirst(".*upload=", "");
        assertThat(portal.send(portal.request("/uploads/" + upload).DELETE()).statusCode())
                .isEqualTo(204);

        browser.reload();
        browser.awaitText("#attached", "attach it again");
        browser.click("#send");
        browser.awaitText("#plan", "no longer has \"data\"");
        browser.screenshot("new-lost-file");
        attach("data", "second try");

        assertThat(portal.file(submit(), "stdout.txt")).isEqualTo("second try");
    }

    @Test
    void editorAsksBeforeItLosesTextAndANewNameRenames() throws Exception {
        typeScript("grep . *.in");
        attach("a.in", "attached");
        browser.click("#write");
        browser.type("#editor [name=name]", "a.in");
        browser.type("#editor textarea", "written");
        browser.reload();
        browser.find("#editor[aria-hidden=false]");
        assertThat(browser.value("#editor textarea")).isEqualTo("written");

        browser.click("#save-text");
        assertThat(browser.answer(false)).contains("a.in", "Replace it?");
        for (int i = 0; i < 2; i++) {
            browser.find("#editor textarea").sendKeys(Keys.ESCAPE);
            assertThat(browser.answer(false)).contains("Discard");
        }
        browser.type("#editor [name=name]", "b.in");
        browser.click("#save-text");
        browser.click("[data-edit='b.in']");
        browser.type("#editor [name=name]", "c.in");
        browser.click("#save-text");
        browser.awaitText("#attached", "c.in");

        assertThat(portal.file(submit(), "stdout.txt")).isEqualTo("a.in:attached\nc.in:written\n");
    }

    @Test
    void typedFormComesBackAfterAnotherPageAndAnExampleAsksFirst() throws Exception {
        browser.click("label[for='jobType:2']");
        browser.type("#count", "2");
        browser.type("#name", "my own");
        browser.type("#softenv_input", "mine/1 half-ty");
        browser.click("nav a[href$='software.xhtml']");
        browser.awaitText("h1", "Software");

        browser.back();
        awaitValue("#count", "2");
        assertThat(browser.value("#softenv_input")).isEqualTo("mine/1 half-ty");
        assertThat(browser.find("[name=jobType]:checked").getDomProperty("value"))
                .isEqualTo("mpi");
        browser.find(".examples a").click();
        assertThat(browser.answer(false)).contains("Replace what you have entered");
        assertThat(browser.value("#name")).isEqualTo("my own");

        browser.open("/jobs.xhtml");
        browser.open("/new.xhtml");
        browser.screenshot("new-unsent");
        browser.click("#unsent a");
        awaitValue("#name", "my own");
    }

    @Test
    void doubleClickCreatesOneUserOrTokenAndShowsItsSecret() throws Exception {
        browser.open("/users.xhtml");
        browser.type("[name=new-name]", "twice");
        browser.doubleClick("#create");
        await().until(() -> browser.count("#secret") == 1);
        new Visitor(portal, "twice", browser.find("#secret").getText()).enter();

        browser.open("/account.xhtml");
        int tokens = browser.count("[data-token]");
        browser.type("[name=token-name]", "pressed twice" + Keys.ENTER + Keys.ENTER);
        await().until(() -> browser.count("#secret") == 1);
        browser.open("/account.xhtml");
        assertThat(browser.count("[data-token]")).isEqualTo(tokens + 1);
    }

    @Test
    void doubleClickRemovesOneFileAndSavesOneTemplate() throws Exception {
        browser.type("#executable", "true");
        browser.type("#name", "saved once");
        attach("a", "1");
        attach("b", "2");

        browser.doubleClick("[aria-label='Remove a']");
        browser.doubleClick("#as-template");

        browser.awaitText("#plan", "Saved as a template");
        assertThat(browser.find("#attached").getText()).startsWith("b 1");
        assertThat(Json.objects(portal.get("/templates"), "templates"))
                .filteredOn(template -> template.getString("title").equals("saved once"))
                .hasSize(1);
    }

    @Test
    void folderThatIsAttachedAgainReplacesTheOldOneAndListsItsFiles() throws Exception {
        Path folder = Files.createDirectory(directory.resolve("case"));
        Files.createFile(folder.resolve("kept"));
        Path removed = Files.createFile(folder.resolve("removed"));
        typeScript("ls case");
        browser.drop(folder);
        browser.awaitText("#attached", "2 files");

        Files.delete(removed);
        browser.drop(folder);

        browser.awaitText("#attached", "1 file");
        browser.click("#attached summary");
        browser.awaitText("#attached", "case/kept");
        browser.screenshot("new-folder");
        assertThat(portal.file(submit(), "stdout.txt")).isEqualTo("kept\n");
        browser.open("/new.xhtml");
        assertThat(browser.find("#unsent").isDisplayed())
                .as("a submitted form is offered again")
                .isFalse();
    }

    @Test
    void repeatedSweepRunsTheRowsOfItsReplacedTable() throws Exception {
        typeScript("echo $T");
        browser.click("#study summary");
        browser.type("#parameters", "runs.csv");
        attach("runs.csv", "T\n280\n");
        browser.open("/new.xhtml?how=again&job=" + submit());

        attach("runs.csv", "T,p\n300,1\n");

        assertThat(portal.file(submit(), "1/stdout.txt")).isEqualTo("300\n");
    }

    @Test
    void repeatedSweepWhoseTableWasNotSentTakesTheAttachedOne() throws Exception {
        String id = portal.submit(Json.value(Map.of("script", "echo $T", "parameters", "T\n280\n"))
                .toString());
        browser.open("/new.xhtml?how=again&job=" + id);

        attach("mended.csv", "T\n300\n");

        awaitValue("#parameters", "mended.csv");
        assertThat(portal.file(submit(), "1/stdout.txt")).isEqualTo("300\n");
    }

    @Test
    void parameterValueInAnOutputStandsForItself() throws Exception {
        String id = portal.submit("""
                script: mkdir "$face" Cu1 && echo right | tee "$face/e.dat" > "$face.log" && echo wrong > Cu1/e.dat
                parameters: {face: ["Cu[111]"]}
                output: [{from: "{{face}}/*.dat", to: found/}, {from: "{{face}}.log", to: renamed.log}]
                """);
        assertThat(portal.awaitJob(id, any -> false).getString("state")).isEqualTo("succeeded");

        assertThat(List.of(portal.file(id, "1/found/e.dat"), portal.file(id, "1/renamed.log")))
                .containsExactly("right\n", "right\n");
    }

    @Test
    void guideLeadsToAFirstJobAndThenToAFirstCluster() throws Exception {
        Visitor newcomer = Visitor.create(portal, "newcomer");
        browser.forget();
        browser.signIn("/", newcomer.name, newcomer.password);
        browser.awaitText("#first-steps", "Ask the portal’s admin");
        assertThat(browser.count("#first-steps .button")).isZero();

        Portal.json(
                portal.send(portal.request("/users/newcomer")
                        .method("PATCH", HttpRequest.BodyPublishers.ofString("{\"admin\": true}"))),
                200);
        browser.reload();
        browser.screenshot("first-steps");
        browser.click("#first-steps [data-step=job] a");
        submit();

        assertThat(browser.count("#first-steps [data-step=job]")).isZero();
        browser.click("#first-steps [data-step=cluster] a");
        browser.awaitText("h1", "Add a cluster");

        for (int i = 0; i < 2; i++) {
            Portal.json(newcomer.api("POST", "/jobs", "executable: 'true'"), 201);
        }
        browser.open("/jobs.xhtml");
        assertThat(browser.count("#first-steps")).isZero();
        browser.open("/clusters.xhtml");
        assertThat(browser.count("#first-steps [data-step=cluster]")).isOne();
    }

    @Test
    void addressOfAFileThatLacksItsClusterOrPathLeadsToTheFileBrowser() {
        browser.open("/file.xhtml");
        assertThat(browser.address()).contains("/files.xhtml");
        browser.open("/file.xhtml?cluster=local");
        assertThat(browser.address()).contains("/files.xhtml?cluster=local");
    }

    @Test
    void manualOpensAtThePagesTopicAndShowsPicturesWithoutALogin() throws Exception {
        browser.open("/templates.xhtml");
        browser.click("#manual-link");
        assertThat(browser.find("#manual-contents [aria-current=page]").getDomAttribute("href"))
                .endsWith("docs/templates.md");
        browser.resize(390, 800);
        browser.screenshot("manual-phone");

        browser.forget();
        browser.open("/manual.xhtml");
        browser.click("article a[href$='docs/tutorial.md']");
        await().until(() ->
                !browser.find("article img").getDomProperty("naturalWidth").equals("0"));
    }

    @Test
    void addressesOfScriptsAndStyleSheetsHaveTheirOwnHashes() {
        List<String> hashes = Stream.of("script[src*='drafts.js']", "script[src*='live.js']", "link[href*='base.css']")
                .map(selector ->
                        Visitor.find("hash=(\\w+)", browser.find(selector).getDomProperty("outerHTML")))
                .toList();
        assertThat(hashes).doesNotHaveDuplicates();
    }

    @Test
    void submitSaysThatNoQueueFits() {
        browser.type("#executable", "true");
        browser.type("#memory", "900TiB");
        browser.awaitText("#verdict", "No queue");

        browser.click("#send");

        browser.awaitText("#plan", "not submitted, because no queue can run it");
    }

    @Test
    void userOffersATemplateAndAnAdminSharesIt() throws Exception {
        Visitor author = Visitor.create(portal, "author");
        Visitor other = Visitor.create(portal, "other");
        browser.forget();
        browser.signIn("/template.xhtml", author.name, author.password);
        browser.click("#save");
        browser.awaitText("#saved", "The template is saved");
        String id = browser.value("[name=id]");
        String route = "/templates/" + id;
        Portal.json(portal.send(portal.request(route)), 404);

        browser.type("[name='f.count']", "7");
        browser.type("[name=source]", browser.value("[name=source]").replace("title: template", "title: Edited"));
        browser.click("#use");
        browser.awaitText("main", "Save it first");
        browser.click("[name=offered]");
        browser.click("#save");
        browser.awaitText(".heading", "Edited\noffered");
        assertThat(browser.value("[name='f.count']")).isEqualTo("7");
        Portal.json(other.api("GET", route, ""), 404);
        Portal.json(portal.send(portal.request(route).DELETE()), 403);

        browser.forget();
        browser.signIn("/template.xhtml?id=" + id);
        browser.awaitText(".heading", "offered for sharing: author");
        browser.screenshot("template-offered");
        browser.click("[name=shared]");
        browser.click("#save");
        browser.awaitText(".heading", "Edited\nshared");

        assertThat(Portal.json(other.api("GET", route, ""), 200).getString("title"))
                .isEqualTo("Edited");
    }
}
