package berth.product;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import berth.product.support.Browser;
import berth.product.support.Portal;
import berth.product.support.Routes;
import berth.product.support.Visitor;
import berth.text.format.Json;
import jakarta.json.JsonObject;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** Templates, the history, remedies, languages and expired logins in Chromium, with jobs on {@code local}. */
abstract class StudyPagesTests {
    private final Portal portal = LocalPagesIT.portal;
    private final Browser browser = LocalPagesIT.browser;
    private final Path downloads = LocalPagesIT.downloads;

    @TempDir
    Path directory;

    @BeforeEach
    void resetBrowser() {
        browser.reset();
    }

    /** Only admins may use {@code local}. */
    private Visitor admin(String name) throws Exception {
        Visitor user = Visitor.create(portal, name);
        promote(name);
        return user;
    }

    private void promote(String name) throws Exception {
        Portal.json(
                portal.send(portal.request("/users/" + name)
                        .method("PATCH", HttpRequest.BodyPublishers.ofString("admin: true"))),
                200);
    }

    private Visitor signIn(String name, String page) throws Exception {
        Visitor user = admin(name);
        browser.signIn(page, name, user.password);
        return user;
    }

    private String shownJob() {
        return browser.find("#whereabouts code").getText();
    }

    @Test
    void jobThatTimedOutIsContinuedInOneClickAndEditedWithItsFiles() throws Exception {
        signIn("restarts", "/new.xhtml");
        browser.click("label[for='kind:1']");
        browser.type(
                "#script", "cat seed; test -e checkpoint && exec cat checkpoint; echo halfway > checkpoint; sleep 600");
        browser.type("#walltime", "3s");
        browser.find("#attach")
                .sendKeys(Files.writeString(directory.resolve("seed"), "from the seed\n")
                        .toString());
        browser.awaitText("#attached", "seed");
        browser.click("#send");
        browser.awaitText("#state", "timed-out");
        browser.awaitText("#next", "Run it again with a walltime of 2 min");
        browser.screenshot("job-timed-out");
        String first = shownJob();

        browser.click("[data-advice=continue]");
        browser.awaitText("#state", "succeeded");
        browser.awaitText("#logs", "from the seed\nhalfway");

        browser.open("/job.xhtml?id=" + first);
        browser.click(".fix a[href$=more-time]");
        browser.awaitText("#attached", "seed");
        assertThat(browser.value("#walltime")).isEqualTo("2 min");
        browser.type("#script", "rev seed; no-such-program");
        browser.screenshot("new-again");
        browser.click("#send");
        browser.awaitText("#cause", "no-such-program: command not found");
        browser.awaitText("#logs", "dees eht morf");
    }

    @Test
    void sweepFromAnAttachedTableIsCancelledAndRetriedAsOne() throws Exception {
        Visitor user = signIn("sweeps", "/new.xhtml");
        Path go = directory.resolve("go");
        browser.click("label[for='kind:1']");
        browser.type("#script", "cat in.*; test $x = 0.5 -o -e " + go + " || sleep 600");
        browser.click("#study summary");
        browser.type("#parameters", "runs.csv");
        browser.awaitText("#parameters-error", "runs.csv");
        browser.type("#input", "in.{{case}}");
        browser.drop(
                Files.writeString(directory.resolve("runs.csv"), "\uFEFFcase;x\r\na;0,5\r\nb;1,5\r\n"),
                Files.writeString(directory.resolve("in.a"), "only a\n"),
                Files.writeString(directory.resolve("in.b"), "only b\n"));
        browser.awaitText("#sweep", "2. case=a x=0.5; case=b x=1.5.");
        browser.click("#send");
        browser.awaitText("#runs h2", "1 / 2");
        String first = shownJob();
        browser.click("#cancel");
        browser.screenshot("sweep-cancel");
        browser.click("#confirm");
        browser.awaitText("#state", "cancelled");

        Files.createFile(go);
        browser.click("[data-press=retry]");
        browser.awaitText("#state", "succeeded");
        assertThat(List.of(portal.file(shownJob(), "1/stdout.txt"), portal.file(shownJob(), "2/stdout.txt")))
                .containsExactly("only a\n", "only b\n");
        assertThat(Json.objects(Portal.json(user.api("GET", "/jobs", ""), 200), "jobs"))
                .hasSize(1);
        browser.click("[aria-label='View 2/stdout.txt']");
        browser.awaitText("#preview", "only b");
        browser.open("/job.xhtml?id=" + first);
        browser.click("#successor");
        browser.click("#runs tbody a");
        browser.awaitText("#whereabouts", "case\na");
        browser.screenshot("sweep-run");
    }

    @Test
    void cancelOfAnUnfinishedEarlierAttemptSaysThatItsRetryGoesOn() throws Exception {
        String first = portal.submit("{script: 'test $N = 2 && sleep 600', parameters: {N: 1..2}}");
        await().until(() -> portal.get("/jobs?state=failed&parent=" + first)
                        .getJsonArray("jobs")
                        .size()
                == 1);
        String retry = Portal.json(portal.post("/jobs/" + first + "/retry", "script: 'true'"), 201)
                .getString("id");

        assertThat(Json.objects(Portal.json(portal.post("/jobs/" + first + "/cancel", ""), 200), "warnings"))
                .anyMatch(warning -> warning.getString("code").equals("not-cancelled")
                        && warning.getString("text").contains(retry));
        assertThat(portal.cli("cancel", first))
                .matches(run -> run.exitCode() == 2 && run.err().contains(retry));
        assertThat(portal.get("/audit?action=job-cancel&q=" + first).getJsonArray("events"))
                .isEmpty();

        Portal.json(portal.post("/jobs/" + retry + "/cancel", ""), 200);
        portal.awaitJob(retry, any -> false);
    }

    @Test
    void folderThatIsSentAgainByTheCommandReplacesTheOldOne() throws Exception {
        Path folder = Files.createDirectory(directory.resolve("data"));
        Files.writeString(folder.resolve("kept"), "1");
        Path removed = Files.writeString(folder.resolve("removed"), "2");
        Path job = Files.writeString(directory.resolve("job.yaml"), "{input: data/, script: ls data}");
        String first = portal.cli("submit", job.toString(), "--wait").ok().strip();
        Files.delete(removed);

        String second = portal.cli("again", first, "--file", folder.toString(), "--wait")
                .ok()
                .strip();
        assertThat(portal.file(first, "stdout.txt")).isEqualTo("kept\nremoved\n");
        assertThat(portal.file(second, "stdout.txt")).isEqualTo("kept\n");
    }

    @Test
    void oldTabOfARetriedSweepChangesOnlyWhatItShows() throws Exception {
        Visitor user = signIn("retries", "/jobs.xhtml");
        String first = user.submit(
                "{name: 'grid {{N}}', script: 'echo $N > out; test $N != 2', output: out, parameters: {N: 1..3}}");
        portal.awaitJob(first, any -> false);
        browser.open("/new.xhtml?how=retry&job=" + first);
        browser.awaitText("#plan", "repeats 1 of the sweep’s 3 runs. Their numbers: 2.");
        browser.screenshot("new-retry");
        browser.open("/job.xhtml?id=" + first);
        browser.awaitText("h1", "grid 1…3");
        String second = Portal.json(user.api("POST", "/jobs/" + first + "/retry", "script: echo mended > out"), 201)
                .getString("id");
        assertThat(portal.awaitJob(second, any -> false).getString("state")).isEqualTo("succeeded");
        Portal.json(user.api("PATCH", "/jobs/" + second, "{labels: [paper], notes: from another tab}"), 200);

        browser.type("[name=labels]", "Cold");
        browser.type("[name=notes]", "from the old tab");
        browser.click("#remark");
        browser.awaitText("main", "They now read: from another tab");
        browser.click("#remark");
        browser.awaitText("main", "Saved.");
        assertThat(Json.strings(portal.job(second), "labels")).containsExactly("Cold", "paper");
        assertThat(portal.job(second).getString("notes")).isEqualTo("from the old tab");
        browser.screenshot("sweep-earlier-attempt");

        browser.open("/jobs.xhtml?label=cold&q=" + first);
        browser.awaitText("#history", "an earlier attempt");
        browser.screenshot("jobs-earlier-attempt");
        browser.click("#history td a");
        assertThat(browser.confirm("[data-press=delete]")).contains("The retry, and the runs that it keeps, are not");
        browser.awaitText("#history", second);

        browser.click("#history td a");
        browser.click("#runs tbody a");
        browser.confirm("[data-press=delete-files]");
        browser.awaitText("#files", "have been deleted");
        browser.awaitText("#run-of", "Run 1 of the sweep " + second);
        browser.click("#parent");
        browser.awaitText("#deleted-runs", "#1");
        assertThat(shownJob()).isEqualTo(second);
        assertThat(portal.file(second, "2/out") + portal.file(second, "3/out")).isEqualTo("mended\n3\n");
        browser.screenshot("sweep-deleted-run");
    }

    @Test
    void historyIsLabelledNotedExportedAndCleared() throws Exception {
        Visitor user = signIn("tidy", "/jobs.xhtml");
        String kept = user.submit("{name: kept, script: sleep 2}");
        String dropped = user.submit("{name: dropped, script: 'true'}");
        user.submit("{name: 'scan {{n}}', script: 'test $n -lt 3', parameters: {n: 1..3}}");
        portal.ended(kept, "succeeded");
        portal.ended(dropped, "succeeded");
        String busy = user.submit("{name: busy, script: sleep 600}");

        browser.open("/job.xhtml?id=" + kept);
        browser.type("[name=labels]", "paper, <b>");
        browser.type("[name=notes]", "=for figure 2");
        browser.click("#remark");
        browser.awaitText("main", "Saved.");
        assertThat(browser.value("[name=labels]")).isEqualTo("<b>, paper");

        browser.open("/jobs.xhtml");
        browser.click("[name=chosen][value=" + quoted(dropped) + "]");
        browser.click("[name=chosen][value=" + quoted(busy) + "]");
        browser.type("[name=new-label]", "old");
        browser.screenshot("jobs-chosen");
        browser.click("[data-deed=label]");
        browser.awaitText("main", "Done: 2 / 2");
        browser.click("a.label[href$=old]");
        await().until(() -> browser.count("[name=chosen]") == 2);
        browser.click("#choose-all");
        browser.confirm("[data-deed=delete]");
        browser.awaitText("main", "Done: 1 / 2\n" + busy);
        assertThat(browser.find("#history").getText()).contains("busy").doesNotContain("dropped", "kept");
        browser.click("#choose-all");
        browser.confirm("[data-deed=cancel]");
        browser.awaitText("#history", "cancelled");
        browser.open("/job.xhtml?id=" + busy);
        browser.confirm("[data-press=delete]");
        browser.awaitText("h1", "My jobs");

        browser.click("#export");
        await().until(() -> Files.exists(downloads.resolve("jobs.csv")));
        assertThat(Files.readAllLines(downloads.resolve("jobs.csv")))
                .hasSize(5)
                .last()
                .asString()
                .contains(kept, "\"<b>, paper\",\"'=for figure 2\"");
        browser.click("#usage");
        browser.awaitText("#hours", "local");
        browser.screenshot("usage");
        browser.click("#export");
        await().until(() -> Files.exists(downloads.resolve("usage.csv")));
        assertThat(downloads.resolve("usage.csv"))
                .content(UTF_8)
                .contains(YearMonth.now(ZoneId.systemDefault()) + "\",\"local\"");
    }

    @Test
    void orderAndPageOfAListSurviveBackADoubleClickAPollAndAnOldTab() throws Exception {
        Visitor user = signIn("sorter", "/jobs.xhtml");
        String id = user.submit("{script: sleep 600, maxRunning: 1, parameters: {n: 5..106}}");
        String firstRow = "#runs tbody tr";
        browser.open("/job.xhtml?id=" + id);
        browser.click("#sort-value-n.unsorted");
        browser.click("#sort-value-n.ascending");
        browser.awaitText(firstRow, "#102 106");
        browser.click("#runs [rel=next]");
        browser.awaitText("#runs .paging", "101–102 of 102");
        browser.awaitText(firstRow, "#2 6");
        String oldTab = browser.address();

        Portal.json(user.api("POST", "/jobs/" + id + "/cancel", ""), 200);
        browser.awaitText("#runs h2", "102 / 102");
        browser.awaitText(firstRow, "#2 6 cancelled");
        browser.back();
        browser.awaitText(firstRow, "#102 106");

        // The second click may land on the old page or on the new one, so either order is right.
        browser.doubleClick("#sort-run");
        await().ignoreExceptions()
                .untilAsserted(() -> assertThat(browser.find("#sort-run").getDomAttribute("class") + " "
                                + browser.find(firstRow + " a").getText())
                        .isIn("sort ascending #1", "sort descending #102"));

        browser.expire();
        browser.visit(oldTab);
        browser.type("#user", user.name + Keys.TAB + user.password + Keys.ENTER);
        browser.awaitText(firstRow, "#2 6");
        browser.open("/job.xhtml?sort=-run&from=900&id=" + id);
        browser.awaitText(firstRow, "#2 6");
        browser.click("#runs .paging .first");
        browser.awaitText(firstRow, "#102 106");

        browser.open("/audit.xhtml?user=sorter&from=2020-01-01");
        browser.awaitText("tbody tr", "sign-in");
        browser.click("#sort-time.descending");
        browser.awaitText("tbody tr", "user-create");
        assertThat(browser.value("[name=from]")).isEqualTo("2020-01-01");
        browser.type("[name=q]", "sorter" + Keys.ENTER);
        await().until(() -> browser.address().matches(".*q=sorter.*sort=time.*"));
    }

    private static String quoted(String text) {
        return "'" + text + "'";
    }

    @Test
    void templateIsSavedSharedByAnAdminAndFilledByAUser() throws Exception {
        browser.signIn("/new.xhtml?example=single");
        browser.click("#as-template");
        browser.click("#plan a[href^=template]");
        browser.type("[name=source]", "title: Greeting\nfields: [{name: who, label: Whom}]\njob: {executable: echo}");
        browser.click("[name=shared]");
        browser.click("#save");
        browser.awaitText(".notice.bad[role=alert]:not([hidden])", "\"who\" is used nowhere");
        browser.type("[name=source]", browser.value("[name=source]").replace("echo}", "echo, arguments: ['{{who}}']}"));
        browser.click("#save");
        browser.awaitText(".heading", "Greeting\nshared");

        browser.forget();
        browser.signIn("/templates.xhtml", "filler", Visitor.create(portal, "filler").password);
        browser.screenshot("templates");
        assertThat(browser.find(".tiles").getText()).contains("LAMMPS", "GROMACS", "Quantum ESPRESSO");
        browser.click(".tiles a");
        browser.click("#use");
        browser.awaitText("main", "who: is required");
        assertThat(browser.count("#delete, [name=shared]")).isZero();
        browser.type("[name='f.who']", "мир & $(id)");
        browser.screenshot("template");
        promote("filler");
        browser.click("#use");
        browser.awaitText("#verdict", "Runs on");
        browser.click("#send");
        browser.awaitText("#logs", "мир & $(id)");

        browser.click("#as-template");
        browser.click("#save");
        browser.awaitText(".heading", "private");
        browser.confirm("#delete");
        browser.awaitText("h1", "Templates");
        assertThat(browser.find(".tiles").getText()).doesNotContain("private");
    }

    @Test
    void expiredLoginLosesNeitherTextNorFiles() throws Exception {
        Visitor user = signIn("slow", "/new.xhtml");
        browser.click("label[for='jobType:1']");
        browser.type("#count", "1");
        browser.click("label[for='kind:1']");
        browser.type("#script", "cat data\necho \"$OMP_NUM_THREADS\" поток");
        browser.find("#attach")
                .sendKeys(Files.writeString(directory.resolve("data"), "attached before\n")
                        .toString());
        browser.awaitText("#attached", "data");
        browser.expire();
        browser.click("#send");
        browser.awaitText("#kept", "What you typed is kept");
        browser.screenshot("login-expired");
        browser.type("#user", user.name + Keys.TAB + user.password + Keys.ENTER);
        browser.awaitText("#restored", "is back");
        await().ignoreExceptions().until(() -> browser.value("#count").equals("1"));
        assertThat(Json.objects(Portal.json(user.api("GET", "/jobs", ""), 200), "jobs"))
                .isEmpty();

        // The user has signed in anew in another tab, so this one has a login but no view.
        browser.type("#name", "typed later");
        browser.awaitText("#verdict", "Runs on");
        browser.takeSessionOf(user);
        browser.click("#preview");
        await().ignoreExceptions()
                .until(() -> browser.value("#name").equals("typed later")
                        && browser.count("#attached li") == 1
                        && !browser.find("#script-text").isDisplayed());
        browser.click("#send");
        browser.awaitText("#logs", "attached before\n1 поток");
        browser.awaitText("h1", "typed later");

        browser.awaitText("#state", "succeeded");
        browser.type("[name=notes]", "a long thought");
        browser.expire();
        browser.click("#remark");
        browser.type("#user", user.name + Keys.TAB + user.password + Keys.ENTER);
        browser.awaitText("#restored", "is back");
        assertThat(browser.value("[name=notes]")).isEqualTo("a long thought");

        // Whoever signs in next at this browser does not get it.
        browser.open("/template.xhtml");
        browser.type("[name=source]", "a private thought");
        browser.expire();
        browser.click("#save");
        browser.type("#user", "admin" + Keys.TAB + portal.password + Keys.ENTER);
        browser.awaitText("h1", "New template");
        assertThat(browser.value("[name=source]")).startsWith("title:");
    }

    @Test
    void everyPageIsInRussianInTheUsersZoneAndThemeAndPassesAxe() throws Exception {
        browser.speak("ru-RU,en");
        browser.open("/");
        browser.type("#user", "nobody" + Keys.TAB + "wrong" + Keys.ENTER);
        browser.awaitText("#login [role=alert]", "пароль");
        browser.speak("en");

        Visitor user = admin("owner");
        String id = user.submit("{script: 'echo сбой >&2; exit $n', parameters: {n: [0, 1]}}");
        JsonObject sweep = portal.awaitJob(id, any -> false);
        browser.signIn("/account.xhtml", user.name, user.password);
        browser.find("[name=language]").sendKeys("Рус");
        browser.find("[name=theme]").sendKeys("dark");
        browser.type("[name=zone]", "Asia/Nowhere");
        browser.click("#save-preferences");
        browser.awaitText("main", "is not a time zone");
        browser.type("[name=zone]", "Asia/Kathmandu");
        browser.click("#save-preferences");
        browser.awaitText("h1", "учётная запись");
        assertThat(browser.find("body").getCssValue("background-color")).isEqualTo("rgba(17, 24, 28, 1)");
        assertThat(browser.find("[name=theme]").getCssValue("background-color")).isEqualTo("rgba(26, 36, 42, 1)");

        browser.open("/job.xhtml?id=" + id);
        browser.awaitText("#status", "ошибка\nНеуспешных запусков: 1 из 2.");
        browser.awaitText(
                "#timeline time",
                DateTimeFormatter.ofPattern("HH:mm:ss")
                        .format(Instant.parse(sweep.getString("acceptedAt")).atZone(ZoneId.of("Asia/Kathmandu"))));
        browser.open("/new.xhtml?example=single");
        browser.type("#walltime", "90");
        browser.awaitText("#walltime-error", "90 мин или 90 с");
        browser.type("#walltime", "1 ч 30 мин");
        browser.type("#memory", "900TiB");
        browser.awaitText(".candidates", "у очереди");
        browser.screenshot("ru-plan");

        browser.open("/connect.xhtml?cluster=nowhere");
        browser.awaitText(".dialogue .notice", "nowhere");
        assertThat(browser.count("#begin")).isZero();

        String run = Json.objects(Portal.json(user.api("GET", "/jobs?parent=" + id, ""), 200), "jobs")
                .get(0)
                .getString("id");
        Map<String, String> queries = Map.of(
                "/job.xhtml",
                "?id=" + id,
                "/results.xhtml",
                "?id=" + id,
                "/pick.xhtml",
                "?id=" + run,
                "/cluster.xhtml",
                "?name=local",
                "/user.xhtml",
                "?name=owner",
                "/template.xhtml",
                "?id=lammps");
        List<String> pages = Stream.concat(
                        Routes.all().stream()
                                .filter(route -> route.matches("GET /\\w+\\.xhtml"))
                                .map(route -> route.substring(4))
                                .map(page -> page + queries.getOrDefault(page, "")),
                        Stream.of("/job.xhtml?id=" + run))
                .toList();
        for (int width : List.of(1280, 390)) {
            browser.resize(width, width > 400 ? 1000 : 1700);
            for (String page : pages) {
                browser.open(page);
                assertThat(browser.find("html").getDomAttribute("lang"))
                        .as(page)
                        .isEqualTo("ru");
                browser.screenshot(
                        "ru-" + width + "-" + page.replaceAll("^/|\\..*", "") + (page.endsWith(run) ? "-run" : ""));
            }
        }
    }
}
