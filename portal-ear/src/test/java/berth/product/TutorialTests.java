package berth.product;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import berth.product.support.Browser;
import berth.product.support.Portal;
import berth.support.Requires;
import berth.support.Run;
import berth.support.TestBed;
import berth.text.format.Json;
import jakarta.json.JsonObject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the steps of {@code docs/tutorial.md}, whose pictures are this test's screenshots. */
abstract class TutorialTests {
    private static final Path EXAMPLE = Requires.CHECKOUT.resolve("examples/lammps");

    @Test
    void lammpsGoesFromAPastedScriptToItsResults(@TempDir Path directory) throws Exception {
        Requires.program("lmp");
        Path folder = Files.createDirectories(directory.resolve("extra/deep"));
        Files.writeString(
                folder.resolve("mark.svg"),
                "<svg xmlns='http://www.w3.org/2000/svg' width='40' height='30'><circle cx='20' cy='15' r='9'/></svg>");
        Portal portal = TestBedPortalIT.portal;
        try (Browser browser = new Browser(portal, directory)) {
            browser.signIn("/new.xhtml");
            browser.click("#open-paste");
            browser.paste("[id='paste:text']", Files.readString(EXAMPLE.resolve("melt.sbatch")));
            browser.click("[id='paste:load']");
            browser.awaitText("#not-carried", "--partition=compute: dropped");
            browser.awaitText("#plan", "4 cores on 2 nodes");
            assertThat(browser.value("#script")).endsWith("$BERTH_LAUNCH lmp -in in.melt\n");
            assertThat(browser.value("#softenv_input")).isEqualTo("openmpi");
            await().until(() -> browser.count(".ui-dialog-mask") == 0);
            browser.screenshot("tutorial-import");

            browser.drop(EXAMPLE.resolve("in.melt"), folder.getParent());
            browser.awaitText("#attached", "extra/ 1 file");
            browser.click("[data-edit='in.melt']");
            await().until(() -> browser.value("#editor textarea").contains("index 1.5"));
            browser.type("#editor textarea", browser.value("#editor textarea").replace("index 1.5", "index 1.4"));
            browser.screenshot("tutorial-edit");
            browser.click("#save-text");
            browser.click("#send");

            // A job that is paused cannot end before the browser has seen its plot grow.
            List<ProcessHandle> ranks = pauseAfterStep(100);
            browser.awaitText("#state", "running");
            browser.click(".chip[href$='column=TotEng']");
            Callable<Integer> points =
                    () -> Integer.parseInt(browser.find("#plot").getDomAttribute("data-points"));
            int first = Portal.polling().ignoreExceptions().until(points, count -> count > 0);
            resume(ranks);
            pauseAfterStep(Math.max(first * 100, 6000));
            Portal.polling().ignoreExceptions().until(points, count -> count > Math.max(first, 60) && count < 121);
            browser.awaitText("#work", "log.lammps");
            browser.screenshot("tutorial-plot");
            resume(ranks);
            Portal.polling().ignoreExceptions().until(points, count -> count == 121);
            browser.awaitText("#state", "succeeded");
            browser.awaitText("#logs", "4 MPI tasks");
            String id = browser.find("#whereabouts code").getText();
            TestBed.awaitAccounting(portal.job(id).getString("schedulerId"), "NNodes", List.of("2"));

            browser.click("#archive");
            Portal.polling().until(() -> Files.exists(directory.resolve(id + ".zip")));
            try (ZipFile zip = new ZipFile(directory.resolve(id + ".zip").toFile())) {
                assertThat(zip.getInputStream(zip.getEntry(id + "/output/melted.data")))
                        .asString(UTF_8)
                        .contains("1372 atoms");
                assertThat(zip.getInputStream(zip.getEntry(id + "/output/log.lammps")))
                        .asString(UTF_8)
                        .contains("temp 0.1 1.4 ");
            }
            browser.click("[aria-label='View extra/deep/mark.svg']");
            await().ignoreExceptions()
                    .until(() -> browser.find("#image")
                            .getDomProperty("naturalWidth")
                            .equals("40"));
            browser.click("[aria-label='View log.lammps']");
            browser.awaitText("#preview", "Total wall time");
            browser.click("#show-work");
            browser.awaitText("#work", "melted.data");
            browser.resize(390, 1600);
            browser.open("/job.xhtml?id=" + id + "&column=Density");
            browser.screenshot("tutorial-phone");

            browser.resize(1280, 900);
            String sweep = sweepFiveTemperaturesAndMendOne(portal, browser);
            analyseAllFive(portal, browser, sweep);
            readTheReport(browser, sweep);
        }
    }

    /** Stops the processes of the LAMMPS job that runs on alpha once it has logged this step, and returns them. */
    private static List<ProcessHandle> pauseAfterStep(int step) {
        List<ProcessHandle> ranks = await().until(
                        () -> ProcessHandle.allProcesses()
                                .filter(process -> logOf(process).isPresent())
                                .toList(),
                        found -> found.size() == 4);
        Path log = logOf(ranks.get(0)).orElseThrow();
        await().until(() ->
                Files.readAllLines(log).stream().anyMatch(line -> line.strip().startsWith(step + " ")));
        ranks.forEach(rank -> Run.signal("STOP", rank));
        return ranks;
    }

    /** Gives the log of a process that is LAMMPS and runs on the test bed. */
    private static Optional<Path> logOf(ProcessHandle process) {
        Path log = Path.of("/proc/" + process.pid() + "/cwd/log.lammps");
        return Optional.of(log)
                .filter(any -> process.info().commandLine().orElse("").matches("\\S*/lmp -in in.melt")
                        && Files.exists(log)
                        && Files.isDirectory(
                                Path.of("/proc/" + process.pid() + "/root/srv/berth-testbed-home/berthtest1")));
    }

    private static void resume(List<ProcessHandle> ranks) {
        ranks.forEach(rank -> Run.signal("CONT", rank));
    }

    /** Returns the id of the sweep after its retry. */
    private static String sweepFiveTemperaturesAndMendOne(Portal portal, Browser browser) throws Exception {
        browser.click("#again");
        browser.awaitText("#attached", "in.melt");
        browser.type("#script", "$BERTH_LAUNCH lmp -in in.melt -var hot $T -var steps 2000");
        browser.type("#count", "2");
        browser.type("#ranksPerNode", "1");
        browser.click("#study summary");
        browser.type("#parameters", "T: 0, 0.6, 1.0, 1.4, 1.8");
        browser.awaitText("#sweep", "5. T=0; T=0.6;");
        browser.screenshot("tutorial-parameters");
        browser.click("#send");
        Portal.polling()
                .ignoreExceptions()
                .until(() -> browser.find("#state").getText().equals("failed"));
        browser.awaitText("#status", "1 of 5 runs did not succeed");
        browser.awaitText("#cause", "ERROR: Target temperature for fix nvt/npt/nph cannot be 0.0");
        browser.screenshot("tutorial-sweep");
        List<String> before = runsOf(portal, browser.find("#whereabouts code").getText());

        browser.click("#mend");
        browser.awaitText("#earlier", "only the retried runs start again");
        browser.type("#parameters", browser.value("#parameters").replace("T: 0,", "T: 0.2,"));
        browser.awaitText("#sweep", "T=0.2;");
        browser.click("#send");
        browser.awaitText("#runs tbody", "#1 0.2");
        String sweep = browser.find("#whereabouts code").getText();
        assertThat(runsOf(portal, sweep))
                .hasSize(5)
                .filteredOn(before::contains)
                .hasSize(4);
        return sweep;
    }

    private static List<String> runsOf(Portal portal, String sweep) throws Exception {
        return Json.objects(portal.get("/jobs?parent=" + sweep), "jobs").stream()
                .map(run -> run.getString("id"))
                .toList();
    }

    private static void analyseAllFive(Portal portal, Browser browser, String sweep) throws Exception {
        browser.click("#after-this");
        browser.type("#executable", "density.sh");
        browser.drop(EXAMPLE.resolve("density.sh"));
        browser.awaitText("#attached", "density.sh");
        browser.type("#input", "job:" + sweep + "/*/log.lammps -> runs");
        browser.click("#send");
        browser.awaitText("#whereabouts", sweep);
        String analysis = browser.find("#whereabouts code").getText();
        JsonObject ended = portal.ended(analysis, "succeeded");
        browser.awaitText("#state", "succeeded");
        browser.screenshot("tutorial-analysis");
        assertThat(Instant.parse(ended.getString("endedAt")))
                .isAfter(Instant.parse(portal.job(sweep).getString("endedAt")));
        assertThat(portal.file(analysis, "stdout.txt").lines().map(line -> Double.parseDouble(line.split(" ", -1)[1])))
                .as("densities, as the temperature rises")
                .hasSize(5)
                .doesNotHaveDuplicates()
                .isSortedAccordingTo(Comparator.reverseOrder());
    }

    private static void readTheReport(Browser browser, String sweep) throws Exception {
        browser.click("#whereabouts a[href$='" + sweep + "']");
        Portal.polling().ignoreExceptions().until(() -> browser.count("#tighter") == 1);
        assertThat(browser.find("#used-time").getText()).containsPattern("\\d+ s / 10 min");
        assertThat(browser.find("#used-cpu").getText()).containsPattern("(?s)cores: 2.*[1-9]\\d* %");
        assertThat(browser.find("#used-memory").getText()).containsPattern("\\d MiB / 500 MiB");
        browser.screenshot("tutorial-report");
        browser.click("#tighter a");
        browser.awaitText("#earlier", "a copy of that job");
        assertThat(browser.value("#walltime")).isEqualTo("5 min");
    }
}
