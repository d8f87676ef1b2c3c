package berth.product;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import berth.product.support.Portal;
import berth.product.support.Scenarios;
import berth.product.support.Terminal;
import berth.product.support.Visitor;
import berth.support.Run;
import berth.support.TestBed;
import berth.text.Secrets;
import berth.text.format.Csv;
import berth.text.format.Json;
import com.icegreen.greenmail.util.GreenMail;
import jakarta.json.JsonObject;
import jakarta.mail.internet.MimeMessage;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Repeats, templates, sweeps, chains, the history, reports and mail, through the commands and the API, on the test bed. */
abstract class StudyTests {
    private static final ZoneId ZONE = ZoneId.of("Asia/Kathmandu");
    private static GreenMail smtp;
    private static Portal portal;

    @TempDir
    static Path directory;

    @BeforeAll
    static void takePortal() {
        portal = TestBedPortalIT.portal;
        smtp = TestBedPortalIT.smtp;
    }

    /** The scenarios mostly wait for Slurm, so all run at once, each as a user of its own. */
    @TestFactory
    List<DynamicTest> scenarios() throws Exception {
        return List.of(
                started("timeout", StudyTests::jobThatTimedOutIsContinuedOrGivenMoreTime),
                started("sweep", StudyTests::sweepFromATableIsOneArrayOneItemAndOneMailAndIsRetried),
                started("chain", StudyTests::chainCarriesResultsAcrossClusters),
                started("again", StudyTests::jobRunsAgainWithItsInputsAndLearnsFromItsReport),
                started("cancel", StudyTests::sweepIsCancelledAsOneWithWhatComesAfterIt),
                started("templates", StudyTests::templateIsPrivateUntilAnAdminSharesOne),
                started("history", StudyTests::historyIsLabelledNotedExportedAndCleared),
                started("russian", StudyTests::errorsAndPlanReasonsAreInRussian),
                started("leg-limit", LegScenarios::lammpsTemplateGoesOnAfterTheTimeLimit),
                started("leg-launchers", LegScenarios::signalReachesEveryRankOnceUnderEachLauncher),
                started("leg-endings", LegScenarios::legThatEndsEarlyOrLeavesItsFileEndsTheJobAndTheLastTimesOut),
                started("leg-cancel", LegScenarios::cancelOnThePortalOrOnTheClusterStopsAllLegs),
                started("fill", ResultScenarios::sweepFillsItsInputReadsItsResultsAndGrows),
                started("scaling", ResultScenarios::scalingStudyGivesEachRunItsSizeAndShowsSpeedup),
                started("throttled", ResultScenarios::sweepKeepsToMaxRunningAndDownloadsOnce),
                started("colleagues", ResultScenarios::membersReadAndRepeatUntilTheyAreRemoved),
                started("python", ResultScenarios::pythonLoopOfTheManualAndSnakemakeRun));
    }

    private static DynamicTest started(String name, Scenarios.Scenario scenario) throws Exception {
        return new Scenarios(portal, directory).started(name, scenario);
    }

    private static JsonObject get(Terminal terminal, String route) throws Exception {
        return Portal.json(terminal.user().api("GET", route, ""), 200);
    }

    private static List<String> ids(JsonObject page) {
        return Json.objects(page, "jobs").stream()
                .map(job -> job.getString("id"))
                .toList();
    }

    private static List<JsonObject> runs(Terminal terminal, String sweep) throws Exception {
        return Json.objects(get(terminal, "/jobs?parent=" + sweep), "jobs").stream()
                .sorted(Comparator.comparingInt(run -> run.getInt("run")))
                .toList();
    }

    private static JsonObject ended(String id, String state) {
        JsonObject job = await().atMost(Portal.PATIENCE)
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> portal.job(id), now -> now.getBoolean("done"));
        assertThat(job.getString("state")).as("%s", job).isEqualTo(state);
        return job;
    }

    private static JsonObject settledReport(Terminal terminal, String id) {
        return await().atMost(Portal.PATIENCE)
                .pollInterval(Duration.ofSeconds(1))
                .until(
                        () -> get(terminal, "/jobs/" + id + "/report"),
                        report -> report.getJsonObject("used").getBoolean("settled"));
    }

    private static void jobThatTimedOutIsContinuedOrGivenMoreTime(Terminal terminal) throws Exception {
        terminal.write("seed", "from the seed\n");
        terminal.write("job.yaml", """
                queue: alpha
                walltime: 1m
                input: seed
                script: cat seed; test -e checkpoint && exec cat checkpoint; echo halfway > checkpoint; sleep 600
                """);
        String first = terminal.ok("submit", "job.yaml");
        ended(first, "timed-out");
        String second = terminal.ok("continue", first);

        assertThat(terminal.ok("report", first))
                .contains(
                        "time limit",
                        "a walltime of 2 min\n  berth again " + first + " --fix",
                        "berth continue " + first);
        JsonObject longer = terminal.json("again", first, "--fix");
        assertThat(longer.getJsonObject("reservation").getInt("walltimeSeconds"))
                .isEqualTo(120);
        terminal.ok("cancel", longer.getString("id"));

        ended(second, "succeeded");
        assertThat(portal.file(second, "stdout.txt")).isEqualTo("from the seed\nhalfway\n");
        ended(longer.getString("id"), "cancelled");
    }

    private static void sweepFromATableIsOneArrayOneItemAndOneMailAndIsRetried(Terminal terminal) throws Exception {
        Path marks = TestBed.home("alpha").resolve("marks-" + Secrets.random(8));
        terminal.write("runs.csv", "\uFEFFsample;x\r\na;0,5\r\nb;1,5\r\nc;2,5\r\n");
        terminal.write("in.a", "good a\n");
        terminal.write("in.b", "bad b\n");
        terminal.write("in.c", "good c\n");
        terminal.write("job.yaml", """
                name: scan {{sample}}
                queue: alpha
                walltime: 5m
                parameters: runs.csv
                input: "in.{{sample}}"
                output: result
                script: |
                  echo $sample >> ~/%s
                  grep -q good in.$sample || { echo "ERROR: in.$sample is no good" >&2; exit 3; }
                  echo $x $(cat in.*) > result
                """.formatted(marks.getFileName()));
        Portal.json(terminal.user().api("PATCH", "/me/preferences", "{email: sweep@example.org, notify: all}"), 200);
        Run waited = terminal.run("submit", "job.yaml", "--wait");
        String first = waited.out().strip();
        assertThat(waited.exitCode()).as("%s", waited).isEqualTo(1);
        assertThat(waited.err()).contains("Runs: 3.", "3 of 3 done");

        List<JsonObject> runs = runs(terminal, first);
        assertThat(runs).map(run -> run.getString("state")).containsExactly("succeeded", "failed", "succeeded");
        String array = runs.get(0).getString("schedulerId").replaceFirst("_\\d+$", "");
        List<String> elements =
                runs.stream().map(run -> run.getString("schedulerId")).toList();
        assertThat(elements).hasSize(3).allMatch(id -> id.startsWith(array + "_"));
        TestBed.awaitAccounting(array, "JobID", elements);
        assertThat(terminal.run("status", first).out())
                .containsPattern("2 +\\S+ +failed +sample=b x=1.5 +.*exit code 3");
        assertThat(terminal.ok("report", first))
                .contains("1 of 3 runs", "ERROR: in.b is no good", "berth retry " + first);
        assertThat(terminal.refused("logs", first)).contains("only its runs have logs");
        await().atMost(Portal.PATIENCE).until(() -> smtp.getReceivedMessages().length > 0);

        terminal.write("in.b", "good b\n");
        String failed = ids(get(terminal, "/jobs?state=failed&parent=" + first)).get(0);
        terminal.write("run.yaml", terminal.ok("describe", failed));
        assertThat(terminal.refused("retry", failed, "--edited", "run.yaml")).contains("berth describe " + first);
        terminal.write("sweep.yaml", terminal.ok("describe", first));
        assertThat(terminal.run("retry", failed, "--edited", "sweep.yaml", "--set", "walltime=90")
                        .err())
                .contains("walltime: ")
                .doesNotContain("parameters", "environment");
        String second = terminal.ok("retry", first, "--file", "in.b", "--wait");
        assertThat(Files.readAllLines(marks)).containsExactlyInAnyOrder("a", "b", "c", "b");
        Files.delete(marks);
        assertThat(ids(get(terminal, "/jobs"))).containsExactly(second);
        assertThat(get(terminal, "/jobs/" + first).getString("retriedAs")).isEqualTo(second);
        assertThat(terminal.refused("retry", first)).contains("The sweep is now " + second);
        assertThat(terminal.inRussian().ok("status", second)).contains("завершено 3 из 3", "ПАРАМЕТРЫ");

        try (ZipFile archive = new ZipFile(terminal.directory()
                .resolve(terminal.ok("get", second, "--archive"))
                .toFile())) {
            assertThat(archive.stream().map(ZipEntry::getName))
                    .containsAll(Stream.of("runs.csv", "1/output/result", "3/output/result")
                            .map(name -> second + "/" + name)
                            .toList());
            assertThat(archive.getInputStream(archive.getEntry(second + "/2/output/result")))
                    .hasContent("1.5 good b");
        }
        terminal.ok("get", second, ".");
        assertThat(terminal.directory().resolve("3/result")).hasContent("2.5 good c");
        assertThat(terminal.directory().resolve("runs.csv")).content(UTF_8).contains("a;0,5");

        // A mail about a run, or a second one about the first round, would have come before this one.
        await().atMost(Portal.PATIENCE).until(() -> mails().stream().anyMatch(mail -> mail.contains("id=" + second)));
        assertThat(mails())
                .satisfiesExactly(
                        failure -> assertThat(failure)
                                .contains("sweep@example.org", ": failed", "1 of 3 runs", "sample=b", "id=" + first),
                        success -> assertThat(success).contains(": succeeded", "All 3 runs"));
    }

    private static List<String> mails() throws Exception {
        List<String> mails = new ArrayList<>();
        for (MimeMessage message : smtp.getReceivedMessages()) {
            mails.add(List.of(message.getAllRecipients()) + "\n" + message.getSubject() + "\n" + message.getContent());
        }
        return mails;
    }

    private static void chainCarriesResultsAcrossClusters(Terminal terminal) throws Exception {
        Path gate = TestBed.home("alpha").resolve("gate-" + Secrets.random(8));
        String squares = terminal.user().submit("""
                queue: alpha
                walltime: 5m
                parameters: {n: 1..3}
                script: until test -e ~/%s; do sleep 1; done; echo $((n * n)) > square
                output: square
                """.formatted(gate.getFileName()));
        terminal.write("sum.yaml", """
                queue: beta
                walltime: 5m
                after: %s
                input: [{from: "job:%<s/*/square", to: squares}]
                script: awk '{sum += $1} END {print sum}' squares/*/square > sum
                output: sum
                """.formatted(squares));
        String sum = terminal.ok("submit", "sum.yaml");
        String last = terminal.user()
                .submit("{queue: alpha, walltime: 5m, after: %s, input: 'job:%<s/sum', script: cat sum}"
                        .formatted(sum));
        assertThat(terminal.ok("status", last)).contains("Waiting for other jobs", "After: " + sum);

        Files.createFile(gate);
        ended(last, "succeeded");
        Files.delete(gate);
        assertThat(portal.file(last, "stdout.txt")).isEqualTo("14\n");
        assertThat(portal.job(sum).getString("queue")).startsWith("beta/");
        assertThat(Portal.json(terminal.user().api("POST", "/jobs", "{script: 'true', after: nosuchjob}"), 400)
                        .toString())
                .contains("\"after\"", "nosuchjob");
    }

    private static void jobRunsAgainWithItsInputsAndLearnsFromItsReport(Terminal terminal) throws Exception {
        terminal.write("data", "kept by the portal\n");
        terminal.write(
                "job.yaml",
                "{queue: alpha, walltime: 1h, input: data, script: 'cat data; echo $WORD; sleep 2', environment: {WORD: one}}");
        String first = terminal.ok("submit", "job.yaml");
        Files.delete(terminal.directory().resolve("data"));
        String second = terminal.ok("again", first, "--set", "environment.WORD=two");
        terminal.write("edited.yaml", terminal.ok("describe", first).replace("sleep 2", "no-such-program"));
        String broken = terminal.ok("again", first, "--edited", "edited.yaml");

        String route = "/api/v1/jobs/" + first + "/again";
        String same = Portal.json(terminal.user().send("POST", route, "", "Idempotency-Key", "once"), 201)
                .getString("id");
        assertThat(Portal.json(terminal.user().send("POST", route, "", "Idempotency-Key", "once"), 201)
                        .getString("id"))
                .isEqualTo(same);
        Portal.json(terminal.user().send("POST", route, "name: other", "Idempotency-Key", "once"), 409);
        assertThat(terminal.refused("again", first, "--set", "walltime=90")).startsWith("berth: walltime: ");
        assertThat(terminal.run("again", first, "--set", "memory=9TiB").exitCode())
                .isEqualTo(1);

        ended(second, "succeeded");
        assertThat(portal.file(second, "stdout.txt")).isEqualTo("kept by the portal\ntwo\n");
        ended(same, "succeeded");
        assertThat(portal.file(same, "stdout.txt")).isEqualTo("kept by the portal\none\n");
        ended(broken, "failed");
        assertThat(terminal.ok("report", broken)).contains("was not found", "no-such-program: command not found");
        assertThat(terminal.refused("again", broken, "--fix")).contains("--fix: ");

        ended(first, "succeeded");
        JsonObject report = settledReport(terminal, first);
        JsonObject used = report.getJsonObject("used");
        assertThat(used.getInt("walltimeSeconds")).isEqualTo(3600);
        assertThat(used.getInt("elapsedSeconds")).isPositive();
        assertThat(used.isNull("cpuShare")).as("%s", used).isFalse();
        assertThat(Json.objects(report, "advice"))
                .map(advice -> advice.getString("code"))
                .containsExactly("tighter");
        assertThat(terminal.inRussian().ok("report", first))
                .contains("ВЫДЕЛЕНО", "1 ч", "berth again " + first + " --fix");
        JsonObject tighter = terminal.json("again", first, "--fix");
        assertThat(tighter.getJsonObject("reservation").getInt("walltimeSeconds"))
                .isEqualTo(300);
        ended(tighter.getString("id"), "succeeded");
    }

    private static void sweepIsCancelledAsOneWithWhatComesAfterIt(Terminal terminal) throws Exception {
        String sweep = terminal.user()
                .submit("{queue: alpha, walltime: 10m, parameters: {a: [x, y], b: 1..2}, script: sleep 600}");
        String after = terminal.user().submit("{queue: beta, walltime: 5m, script: 'true', after: " + sweep + "}");
        portal.awaitJob(sweep, job -> job.getString("state").equals("running"));
        assertThat(terminal.ok("status", after)).contains("Waiting for other jobs to succeed (" + sweep);
        assertThat(terminal.refused("delete", sweep)).contains(sweep + ": ");

        terminal.ok("cancel", sweep);
        ended(sweep, "cancelled");
        assertThat(ended(after, "cancelled").getString("reasonCode")).isEqualTo("after-failed");
        assertThat(terminal.ok("history", "--sweep", sweep).lines().skip(1))
                .hasSize(4)
                .allMatch(line -> line.contains("cancelled"));
        List<String> elements = runs(terminal, sweep).stream()
                .flatMap(run -> Json.string(run, "schedulerId").stream())
                .toList();
        assertThat(elements).isNotEmpty();
        assertThat(TestBed.run("admin", "alpha", "squeue", "-hr", "-t", "PD,R", "-o", "%i")
                        .ok()
                        .lines()
                        .toList())
                .doesNotContainAnyElementsOf(elements);

        String run = runs(terminal, sweep).get(0).getString("id");
        Portal.json(terminal.user().api("DELETE", "/jobs/" + run, ""), 409);
        assertThat(terminal.ok("delete", sweep)).isEqualTo("Job " + sweep + " is deleted.");
        Portal.json(terminal.user().api("GET", "/jobs/" + run, ""), 404);
    }

    private static void templateIsPrivateUntilAnAdminSharesOne(Terminal terminal) throws Exception {
        String source = """
                title: Greeting
                fields:
                  - {name: who, label: {en: Whom, ru: Кого}}
                  - {name: word, default: hello, choices: [hello, bye]}
                job: {queue: alpha, walltime: 5m, executable: echo, arguments: ["{{word}}", "{{who}}"]}
                """;
        terminal.write("greeting.yaml", source);
        String own = terminal.ok("template", "save", "greeting.yaml");
        String job = terminal.ok("template", "submit", own, "who=мир & $(id)");
        assertThat(terminal.refused("template", "fill", own, "word=hi")).contains("who: is required", "word: ");
        assertThat(terminal.refused("template", "share", own)).contains("Only an admin");
        assertThat(terminal.inRussian().ok("template", "show", own)).containsPattern("who +\\(обязательно\\) +Кого");

        Visitor other = Visitor.create(portal, "stranger");
        for (String method : List.of("GET", "PUT", "DELETE")) {
            Portal.json(other.api(method, "/templates/" + own, method.equals("PUT") ? source : ""), 404);
        }
        String shared = Portal.json(portal.post("/templates?shared=true", source.replace("Greeting", "For all")), 201)
                .getString("id");
        assertThat(terminal.ok("template", "list"))
                .containsPattern(own + " +private +Greeting")
                .containsPattern(shared + " +shared +For all")
                .contains("LAMMPS", "GROMACS", "Quantum ESPRESSO");
        assertThat(Portal.json(other.api("POST", "/templates/" + shared + "/fill", "who: me"), 200)
                        .getJsonObject("job")
                        .get("arguments"))
                .hasToString("[\"hello\",\"me\"]");
        Portal.json(other.api("DELETE", "/templates/" + shared, ""), 403);
        portal.cli("template", "share", shared, "--withdraw").ok();
        Portal.json(other.api("GET", "/templates/" + shared, ""), 404);

        terminal.write("in.lammps", "print \"melted by the template\"\n");
        String lammps = terminal.ok("template", "submit", "lammps", "ranks=1", "walltime=5m", "--set", "queue=alpha");
        terminal.write("draft.yaml", terminal.ok("template", "draft", job));
        terminal.ok("template", "save", "draft.yaml", "--replace", own);
        assertThat(terminal.ok("template", "fill", own, "walltime=7m")).contains("walltime: 7m", "мир & $(id)");
        terminal.ok("template", "delete", own);
        Portal.json(terminal.user().api("GET", "/templates/" + own, ""), 404);

        ended(job, "succeeded");
        assertThat(portal.file(job, "stdout.txt")).isEqualTo("hello мир & $(id)\n");
        ended(lammps, "succeeded");
        assertThat(portal.file(lammps, "log.lammps")).contains("melted by the template");
    }

    private static void historyIsLabelledNotedExportedAndCleared(Terminal terminal) throws Exception {
        Visitor user = terminal.user();
        String kept =
                user.submit("{name: '=1+1', queue: alpha, walltime: 5m, jobType: omp, count: 4, script: sleep 3}");
        String dropped = user.submit("{name: dropped, queue: beta, walltime: 5m, script: sleep 3}");
        List<String> busy = List.of(
                user.submit("{queue: alpha, walltime: 10m, script: sleep 600}"),
                user.submit("{queue: alpha, walltime: 10m, script: sleep 600}"));
        assertThat(terminal.ok("prefs", "zone=" + ZONE)).contains(ZONE.getId());
        terminal.ok("label", "old", dropped, busy.get(0), busy.get(1));
        assertThat(terminal.refused("label", "статья", kept, "nosuchjob")).contains("nosuchjob: ");
        terminal.ok("notes", kept, "@figure 2");
        assertThat(terminal.ok("notes", kept)).isEqualTo("@figure 2");
        assertThat(terminal.refused("label", "a,b", kept)).contains("no comma");
        assertThat(Json.strings(Portal.json(user.api("PATCH", "/jobs/" + dropped, "labels: [spare]"), 200), "labels"))
                .containsExactly("spare");

        Instant accepted = Instant.parse(ended(kept, "succeeded").getString("acceptedAt"));
        ended(dropped, "succeeded");
        assertThat(terminal.ok("history", "--label", "old", "--state", "active", "--ids")
                        .lines())
                .containsExactlyInAnyOrderElementsOf(busy);
        assertThat(Json.strings(terminal.json("cancel", busy.get(0), busy.get(1)), "done"))
                .isEqualTo(busy);
        assertThat(terminal.ok("history", "--label", "статья"))
                .contains(
                        kept, DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss").format(accepted.atZone(ZONE)))
                .doesNotContain(dropped);

        List<List<String>> table = Csv.read(terminal.ok("history", "--csv", "--search", kept));
        assertThat(table).hasSize(2);
        assertThat(table.get(1))
                .contains(kept, "'=1+1", "статья", "'@figure 2")
                .anyMatch(cell -> cell.endsWith("+05:45"));
        JsonObject usage = get(terminal, "/usage");
        assertThat(usage.getString("zone")).isEqualTo(ZONE.getId());
        assertThat(Json.objects(usage, "usage"))
                .map(row -> row.getString("cluster"))
                .containsOnly("alpha", "beta");
        assertThat(terminal.ok("usage")).containsPattern("\\d{4}-\\d\\d +alpha +0\\.\\d+");
        assertThat(Csv.read(terminal.ok("usage", "--csv")))
                .startsWith(List.of("month", "cluster", "coreHours"))
                .anyMatch(row -> row.contains("beta"));

        busy.forEach(id -> ended(id, "cancelled"));
        terminal.ok("delete", "--files", kept);
        assertThat(portal.job(kept).getBoolean("filesDeleted")).isTrue();
        terminal.ok("delete", dropped, busy.get(0), busy.get(1));
        assertThat(ids(get(terminal, "/jobs"))).containsExactly(kept);
        terminal.ok("label", "--remove", "статья", kept);
        assertThat(Json.strings(portal.job(kept), "labels")).isEmpty();
    }

    private static void errorsAndPlanReasonsAreInRussian(Terminal english) throws Exception {
        Terminal terminal = english.inRussian();
        HttpResponse<String> invalid = terminal.user()
                .send("POST", "/api/v1/jobs", "{script: 'true', walltime: 90}", "Accept-Language", "ru-RU, en;q=0.5");
        JsonObject error = Json.objects(Portal.json(invalid, 400), "errors").get(0);
        assertThat(Map.of(error.getString("field"), error.getString("message")))
                .hasEntrySatisfying("walltime", message -> assertThat(message).contains("может означать"));

        terminal.write("bad.yaml", "script: 'true'\nwalltime: 90\n");
        assertThat(terminal.refused("submit", "bad.yaml")).contains("строка 2: walltime: «90» может означать");
        terminal.write("huge.yaml", "{script: 'true', memory: 9TiB, walltime: 5m}");
        Run plan = terminal.run("plan", "huge.yaml");
        assertThat(plan.exitCode()).isEqualTo(1);
        assertThat(plan.out()).contains("Ни одна очередь", "на узел").doesNotContain("per node", "asked");
        assertThat(terminal.refused("report", "nosuchjob")).contains("Задания «nosuchjob» нет");
        assertThat(terminal.refused("prefs", "zone=Mars/Olympus")).containsPattern("zone: «Mars/Olympus».*[а-я]");
        assertThat(terminal.refused("history", "--state", "sleeping")).containsPattern("state: .*[а-я]");
        assertThat(terminal.ok("usage")).isEqualTo("Ваши задания не израсходовали ядро-часов.");
        assertThat(english.refused("report", "nosuchjob")).contains("There is no job");
    }
}
