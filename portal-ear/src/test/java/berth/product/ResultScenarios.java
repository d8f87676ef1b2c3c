package berth.product;

import static org.assertj.core.api.Assertions.assertThat;

import berth.product.support.Portal;
import berth.product.support.Terminal;
import berth.product.support.Visitor;
import berth.support.Requires;
import berth.support.Run;
import berth.support.TestBed;
import berth.support.WebServer;
import berth.text.format.Json;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** Filled inputs, results, growing sweeps and projects, through the commands and the API, on the test bed. */
final class ResultScenarios {
    private static final String SMALL = "walltime: 5m\nmemory: 100M\n";

    private ResultScenarios() {}

    private static List<JsonObject> rows(Terminal terminal, String id) throws IOException {
        return Json.objects(terminal.json("results", id), "rows");
    }

    private static List<String> column(List<JsonObject> rows, String group, String name) {
        return rows.stream()
                .map(row -> row.getJsonObject(group).get(name).toString())
                .toList();
    }

    static void sweepFillsItsInputReadsItsResultsAndGrows(Terminal terminal) throws Exception {
        terminal.write("in.txt", "cut = {{cut}}\r\n");
        String job = SMALL + """
                parameters: {cut: [10, 20, 30]}
                script: cat in.txt; echo " E = 0"; echo " E = $cut.5D+01"; echo "phase fcc" > side.txt; test $cut != 20
                results:
                  E: {pattern: 'E = (\\S+)'}
                  phase: {pattern: 'phase (\\w+)', file: side.txt}
                  none: {pattern: 'x(y)', file: missing.txt}
                """;
        terminal.write("job.yaml", job + "input: in.txt");
        JsonObject plan = terminal.json("plan", "job.yaml");
        assertThat(Json.objects(plan, "warnings"))
                .extracting(warning -> warning.getString("code"))
                .contains("not-filled");
        terminal.write(
                "job.yaml",
                job + "input: "
                        + Json.objects(plan, "suggestions")
                                .get(0)
                                .getJsonObject("change")
                                .get("input"));

        String sweep = terminal.ok("submit", "job.yaml");
        terminal.portal().ended(sweep, "failed");

        List<JsonObject> rows = rows(terminal, sweep);
        assertThat(column(rows, "results", "E")).containsExactly("105", "205", "305");
        assertThat(column(rows, "results", "phase")).containsOnly("\"fcc\"");
        assertThat(column(rows, "results", "none")).containsOnly("null");
        assertThat(terminal.portal().file(rows.get(2).getString("id"), "stdout.txt"))
                .startsWith("cut = 30\r\n");
        assertThat(terminal.ok(
                                "results",
                                sweep,
                                "--add",
                                "filled=cut =",
                                "--remove",
                                "none",
                                "--sort=-E",
                                "--filter",
                                "cut<30")
                        .lines()
                        .map(line -> line.replaceAll(" +", " ")))
                .startsWith(
                        "run cut E phase filled state",
                        "2 20 205 * fcc * 20 * failed",
                        "1 10 105 fcc 10 succeeded",
                        "");
        assertThat(terminal.refused("extend", sweep, "cut=30.0")).contains("has all these values already");

        String longer = terminal.ok("extend", sweep, "cut=30, 40");
        terminal.portal().ended(longer, "failed");

        List<JsonObject> more = rows(terminal, longer);
        assertThat(column(more, "results", "filled")).containsExactly("10", "20", "30", "40");
        assertThat(more.subList(0, 3))
                .extracting(row -> row.getString("id"))
                .isEqualTo(rows.stream().map(row -> row.getString("id")).toList());
        terminal.ok("delete", "--files", longer);
        assertThat(terminal.ok("results", longer, "--csv"))
                .contains("\"4\",\"40\",\"405\",\"fcc\",\"40\",\"succeeded\"");
    }

    static void scalingStudyGivesEachRunItsSizeAndShowsSpeedup(Terminal terminal) throws Exception {
        terminal.write("job.yaml", SMALL + """
                jobType: omp
                count: "{{n}}"
                parameters: {n: [4, 1, 2], size: [8, 16]}
                script: echo "cores $SLURM_CPUS_PER_TASK, seconds $((size / n + 2))"
                results: {given: cores, seconds: seconds}
                """);

        String sweep = terminal.ok("submit", "job.yaml", "--wait");

        List<JsonObject> rows = rows(terminal, sweep);
        assertThat(column(rows, "results", "given")).containsExactly("4", "4", "1", "1", "2", "2");
        assertThat(column(rows, "scaling", "speedup")).containsExactly("2.5", "3", "1", "1", "1.667", "1.8");
        assertThat(column(rows, "scaling", "efficiency")).containsExactly("0.625", "0.75", "1", "1", "0.8333", "0.9");
        assertThat(terminal.run("extend", sweep, "n=64").exitCode())
                .as("no node has that many cores")
                .isEqualTo(1);
    }

    static void sweepKeepsToMaxRunningAndDownloadsOnce(Terminal terminal) throws Exception {
        WebServer web = TestBedPortalIT.web;
        terminal.write(
                "job.sbatch",
                "#!/bin/bash\n#SBATCH --array=1-5%2 --time=5 --mem=100\ncat data; echo from $(date +%s%3N); sleep 2; echo to $(date +%s%3N)\n");
        terminal.write(
                "job.yaml",
                terminal.ok("import", "job.sbatch") + "\nresults: {from: from, to: to}\ninput: {from: '"
                        + web.url("/once") + "', to: data}");

        String sweep = terminal.ok("submit", "job.yaml", "--wait");

        List<JsonObject> spans = rows(terminal, sweep).stream()
                .map(row -> row.getJsonObject("results"))
                .toList();
        assertThat(spans)
                .hasSize(5)
                .allSatisfy(run -> assertThat(spans)
                        .filteredOn(other -> other.getJsonNumber("from").longValue()
                                        <= run.getJsonNumber("from").longValue()
                                && other.getJsonNumber("to").longValue()
                                        > run.getJsonNumber("from").longValue())
                        .hasSizeBetween(1, 2));
        assertThat(web.requests)
                .filteredOn(request -> request.contains("/once"))
                .hasSize(1);
    }

    static void membersReadAndRepeatUntilTheyAreRemoved(Terminal owner) throws Exception {
        Portal portal = owner.portal();
        Terminal member = Terminal.of(portal, Visitor.create(portal, "member"), owner.directory());
        owner.write("seed", "7");
        owner.write(
                "job.yaml",
                SMALL
                        + "project: Alloys\ninput: seed\noutput: out\nparameters: {n: [1]}\nresults: {x: x}\nscript: echo x $(cat seed) | tee out private");
        assertThat(owner.refused("submit", "job.yaml")).contains("not a member", "account");
        owner.ok("project", "create", "alloys");
        assertThat(member.refused("project", "create", "ALLOYS")).contains("already");
        String sweep = owner.ok("submit", "job.yaml", "--wait");
        String run = rows(owner, sweep).get(0).getString("id");
        owner.write("template.yaml", owner.ok("template", "draft", sweep));
        String template = owner.ok("template", "save", "template.yaml");
        List<String> readable = List.of(
                "/jobs/" + sweep,
                "/jobs/" + sweep + "/results",
                "/jobs/" + run + "/files/out",
                "/jobs?project=alloys",
                "/templates/" + template);
        assertThat(statuses(member, "GET", readable)).containsOnly(404);

        owner.ok("project", "add", "alloys", "member");

        assertThat(statuses(member, "GET", readable)).containsOnly(200);
        assertThat(member.ok("history", "--project", "alloys", "--ids")).isEqualTo(sweep);
        assertThat(member.ok("history", "--sweep", sweep, "--ids")).isEqualTo(run);
        assertThat(member.ok("history", "--ids")).isEmpty();
        assertThat(statuses(
                        member,
                        "POST",
                        Stream.of("cancel", "retry", "continue", "extend", "results", "fetch", "replan", "unfetched")
                                .map(action -> "/jobs/" + sweep + "/" + action)
                                .toList()))
                .containsOnly(403);
        assertThat(statuses(
                        member,
                        "DELETE",
                        List.of(
                                "/jobs/" + sweep,
                                "/jobs/" + sweep + "/files",
                                "/templates/" + template,
                                "/projects/alloys",
                                "/projects/alloys/members/colleagues")))
                .containsOnly(403);
        assertThat(statuses(member, "GET", List.of("/jobs/" + run + "/unfetched", "/jobs/" + run + "/work/private")))
                .containsExactly(403, 404);
        String again = member.ok("again", sweep, "--wait");
        assertThat(column(rows(owner, again), "results", "x")).containsExactly("7");
        member.write("job.yaml", SMALL + "script: cat private\ninput: job:" + run + "/private");
        assertThat(member.refused("submit", "job.yaml")).contains("colleague");
        member.write("job.yaml", SMALL + "script: cat out\ninput: job:" + run + "/out");
        assertThat(portal.file(member.ok("submit", "job.yaml", "--wait"), "stdout.txt"))
                .isEqualTo("x 7\n");
        String gate = member.user().submit(SMALL + "script: until [ -e go ]; do sleep 0.5; done");
        String later = member.ok("submit", "job.yaml", "--set", "after=" + gate);

        owner.ok("project", "remove", "alloys", "member");

        assertThat(statuses(member, "GET", readable)).containsOnly(404);
        Files.createFile(Path.of(
                portal.awaitJob(gate, job -> job.getString("state").equals("running"))
                        .getString("workingDirectory")
                        .replace(
                                "~",
                                TestBed.home(portal.job(gate).getString("queue").split("/", 2)[0])
                                        .toString()),
                "go"));
        assertThat(portal.ended(later, "failed").getString("reason")).contains(run);
        owner.ok("project", "delete", "alloys");
        member.ok("project", "create", "alloys");
        assertThat(statuses(member, "GET", List.of("/jobs/" + sweep, "/templates/" + template)))
                .containsOnly(404);
    }

    private static List<Integer> statuses(Terminal who, String method, List<String> routes) throws Exception {
        List<Integer> statuses = new ArrayList<>();
        for (String route : routes) {
            statuses.add(who.user().api(method, route, "").statusCode());
        }
        return statuses;
    }

    static void pythonLoopOfTheManualAndSnakemakeRun(Terminal terminal) throws Exception {
        Path script = Requires.CHECKOUT.resolve("examples/sweep.py");
        assertThat(Files.readString(Requires.CHECKOUT.resolve("docs/workflows.md")))
                .contains(Files.readString(script));
        assertThat(run(terminal, terminal.directory(), "python3", script.toString())
                        .ok())
                .isEqualTo("2 4 succeeded\n3 9 succeeded\n4 16 succeeded\n");

        Path shared = Files.createTempDirectory(Path.of("/var/tmp"), "berth-snakemake");
        try {
            Run.of("chmod", "777", shared.toString()).ok();
            Files.writeString(shared.resolve("Snakefile"), """
                    rule count:
                        output: "cores"
                        threads: 2
                        resources: mem_mb=300, runtime=5
                        shell: "echo $SLURM_CPUS_PER_TASK > {output}"
                    """);
            run(
                            terminal,
                            shared,
                            "sh",
                            "-c",
                            "umask 0; exec \"$@\"",
                            "sh",
                            Requires.program("snakemake").toString(),
                            "--jobs",
                            "1",
                            "--cluster",
                            Requires.CHECKOUT + "/berth submit --set queue=beta --snakemake",
                            "--cluster-status",
                            Requires.CHECKOUT + "/berth status --snakemake",
                            "--cluster-cancel",
                            Requires.CHECKOUT + "/berth cancel",
                            "--max-status-checks-per-second",
                            "0.2")
                    .ok();
            assertThat(shared.resolve("cores")).hasContent("2");
        } finally {
            FileUtils.deleteQuietly(shared.toFile());
        }
        assertThat(terminal.ok(
                        "status",
                        "--snakemake",
                        terminal.portal()
                                .ended(terminal.user().submit("script: exit 1"), "failed")
                                .getString("id")))
                .isEqualTo("failed");
    }

    private static Run run(Terminal terminal, Path directory, String... command) {
        ProcessBuilder process =
                Portal.command(terminal.directory()).command(command).directory(directory.toFile());
        process.environment()
                .putAll(Map.of("BERTH_URL", terminal.portal().address, "BERTH_TOKEN", terminal.user().token));
        return Run.of(process);
    }
}
