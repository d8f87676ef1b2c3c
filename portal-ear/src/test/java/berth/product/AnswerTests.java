package berth.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import berth.product.support.Browser;
import berth.product.support.Portal;
import berth.product.support.Terminal;
import berth.product.support.Visitor;
import berth.support.Requires;
import berth.support.TestBed;
import berth.text.format.Json;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;

/** Real LAMMPS from an input file to an answer: a study in Chromium, and a long run in legs. */
abstract class AnswerTests {
    private final Portal portal = TestBedPortalIT.portal;

    @TempDir
    Path directory;

    private static void awaitPoints(Browser browser, int points) {
        Portal.polling()
                .ignoreExceptions()
                .until(() -> browser.find("#plot").getDomAttribute("data-points"), Integer.toString(points)::equals);
    }

    @Test
    void studyGoesFromOneInputToAPlotGainsAPointAndIsOpenedByAColleague() throws Exception {
        Requires.program("lmp");
        Visitor scientist = Visitor.create(portal, "scientist");
        Visitor colleague = Visitor.create(portal, "reader");
        try (Browser browser = new Browser(portal, directory)) {
            browser.signIn("/projects.xhtml", scientist.name, scientist.password);
            browser.type("[name=name]", "crystals");
            browser.doubleClick("#create");
            browser.type("#new-member [name=member]", "nobody");
            browser.click("#add-member");
            browser.awaitText(".notice.bad:not([hidden])", "There is no user");
            browser.type("#new-member [name=member]", colleague.name);
            browser.click("#add-member");
            browser.awaitText("[data-project=crystals]", colleague.name);
            browser.screenshot("projects");

            browser.open("/template.xhtml?id=lammps");
            browser.type("[name='f.script']", "in.lattice");
            browser.type("[name='f.ranks']", "1");
            browser.type("[name='f.software']", "openmpi");
            browser.click("#use");
            browser.find("#attach")
                    .sendKeys(Requires.CHECKOUT
                            .resolve("examples/lammps/in.lattice")
                            .toString());
            browser.awaitText("#attached", "in.lattice");
            browser.type("#parameters", "rho: 0.9, 1.0, 1.2");
            browser.awaitText(".suggestion", "Fill in the parameters in in.lattice");
            browser.screenshot("results-fill");
            browser.click(".suggestion button");
            await().until(() ->
                    browser.value("#input").equals("in.lattice fill=true") && browser.count(".suggestion") == 0);
            browser.click("#send");
            browser.click("#results");
            browser.awaitText("#status", "3 / 3");

            browser.click("#pick");
            browser.click("#numbers a:nth-of-type(1)");
            browser.back();
            String energy = Visitor.find(
                    "(?m)^ +0 +(-\\d\\.\\d+) ", browser.find("#numbers").getText());
            browser.find("#numbers").findElement(By.linkText(energy)).click();
            browser.awaitText("#value", energy);
            assertThat(browser.value("[name=name]")).isEqualTo("PotEng");
            browser.screenshot("results-pick");
            browser.doubleClick("#add");
            awaitPoints(browser, 3);
            String oldTab = browser.address();

            browser.type("[name=parameters]", "1,1");
            browser.click("#add-runs");
            browser.awaitText("#extend .notice.bad", "1.1");
            browser.type("[name=parameters]", "1.1");
            browser.doubleClick("#add-runs");
            awaitPoints(browser, 4);
            browser.click("#table th:nth-of-type(6) a");
            browser.awaitText("#table tbody tr:first-child", "1.1");
            browser.awaitText("#status", "succeeded");
            browser.screenshot("results-plot");
            String link = browser.address();
            assertThat(Json.objects(Portal.json(scientist.api("GET", "/jobs", ""), 200), "jobs"))
                    .singleElement()
                    .satisfies(sweep -> assertThat(sweep.getJsonObject("runs").getInt("total"))
                            .isEqualTo(4));
            browser.visit(oldTab);
            browser.click("#successor");
            browser.click("#sweep");
            browser.click("#remarks option[value=crystals]");
            browser.click("#remark");
            browser.awaitText("#whereabouts", "crystals");

            browser.forget();
            browser.signIn(
                    link.substring(portal.address.length()).replaceFirst("#.*", ""),
                    colleague.name,
                    colleague.password);
            awaitPoints(browser, 4);
            assertThat(browser.count("#extend")).isZero();
            browser.type("[name=filter]", "rho>1");
            browser.click("[name=logx]");
            browser.click("#show");
            awaitPoints(browser, 2);
            assertThat(colleague
                            .get("/" + browser.find("#export").getDomAttribute("href"))
                            .body()
                            .lines())
                    .hasSize(3);
            browser.resize(390, 800);
            browser.screenshot("results-phone");
            browser.resize(1280, 900);
            browser.click("#table tbody a");
            browser.awaitText("#job-results", "PotEng");
            browser.awaitText("#owner", scientist.name);
            assertThat(browser.count("[data-press], #remarks, #first-steps")).isZero();
            browser.screenshot("job-of-colleague");
            browser.click("#again");
            browser.awaitText("#attached", "in.lattice");
            browser.open("/jobs.xhtml?project=crystals");
            browser.awaitText("#history", scientist.name);
        }
    }

    /** The pauses make the run outlast two legs on any machine. On a busy one it may take more than three. */
    @Test
    void lammpsInLegsReachesTheStepOfOneLongRunWhileThePortalIsKilled() throws Exception {
        Requires.program("lmp");
        Terminal terminal = Terminal.of(portal, Visitor.create(portal, "long"), directory);
        terminal.write("start", LegScenarios.LAMMPS_START);
        terminal.write(
                "in.long",
                "if '${leg} == 1' then 'include start' else 'read_restart saved'\n" + LegScenarios.LAMMPS_RUN + """
                label chunk
                run 10 post no
                shell sleep ${pause}
                if "$(step) < 300 && $(is_file(stop)) == 0" then "jump SELF chunk"
                print "reached $(step) with $(etotal:%.6f)"
                write_restart saved
                if "$(step) == 300" then "print done file done"
                """);
        String job = """
                input: [start, in.long]
                walltime: 1m
                queue: alpha
                results: {step: reached, energy: 'reached .* with'}
                script: |
                  rm -f stop
                  trap 'touch stop' USR1
                  lmp -in in.long -var leg ${BERTH_LEG:-1} -var pause $1 &
                  wait $! || wait $!
                """;
        terminal.write("whole.yaml", job + "arguments: [0]");
        terminal.write(
                "legs.yaml",
                job + "arguments: [0.5]\ncheckpoint: {signal: USR1, before: 54s, doneFile: done, legs: 30}");
        String whole = terminal.ok("submit", "whole.yaml");
        String inLegs = terminal.ok("submit", "legs.yaml");
        JsonObject running =
                portal.awaitJob(inLegs, found -> found.getString("state").equals("running"));
        Path work = Path.of(running.getString("workingDirectory")
                .replace("~", TestBed.home("alpha").toString()));

        portal.signal("KILL");
        try {
            await().atMost(Portal.PATIENCE)
                    .until(() -> Files.readString(work.resolve("stdout.txt")).split("\nreached ", -1).length > 2);
        } finally {
            portal.start();
        }

        List<JsonObject> legs = Json.objects(portal.ended(inLegs, "succeeded"), "attempts");
        portal.ended(whole, "succeeded");
        assertThat(legs)
                .hasSizeGreaterThanOrEqualTo(3)
                .extracting(leg -> leg.getString("startedAt"))
                .isSorted();
        assertThat(portal.file(inLegs, "stdout.txt").lines().filter(line -> line.startsWith("reached ")))
                .hasSameSizeAs(legs)
                .doesNotHaveDuplicates();
        assertThat(resultsOf(terminal, inLegs))
                .isEqualTo(resultsOf(terminal, whole))
                .containsEntry("step", Json.value(300));
        try (Browser browser = new Browser(portal, directory)) {
            browser.signIn("/job.xhtml?id=" + inLegs, "long", terminal.user().password);
            browser.awaitText("#attempts", "Leg 3");
            browser.screenshot("job-in-legs");
            browser.click("#again");
            assertThat(browser.value("#checkpoint-signal")).isEqualTo("USR1");
            browser.awaitText("#plan", "up to 30 legs");
            browser.screenshot("new-in-legs");
        }
    }

    private static JsonObject resultsOf(Terminal terminal, String id) throws IOException {
        return Json.objects(terminal.json("results", id), "rows").get(0).getJsonObject("results");
    }
}
