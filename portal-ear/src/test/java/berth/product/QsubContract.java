package berth.product;

import static org.assertj.core.api.Assertions.assertThat;

import berth.cluster.Reply;
import berth.product.support.Portal;
import berth.settings.cluster.SshSettings;
import berth.shell.Bash;
import berth.shell.Shell;
import berth.support.TestBed;
import berth.text.format.Json;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/**
 * What Grid Engine and PBS must do beyond {@link ClusterContract}. The cluster needs two nodes of 8 cores, the queues "short" and "long", and the test
 * bed's modules. It is reached only by SSH.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class QsubContract extends ClusterContract {
    private static final Pattern PROBE =
            Pattern.compile("probe rank=(\\d+) size=(\\d+) met=(\\d+) threads=(\\d+) host=(\\S+)");

    private Portal portal;
    private Shell shell;
    private String scheduler;
    private Path sshConfig;

    /** @param address such as {@code ssh://user@host:22} */
    void start(Path home, String scheduler, URI address, Path keyFile, Path knownHosts) throws IOException {
        String entry =
                "  - {name: delta, scheduler: %s, login: shared, ssh: {host: %s, port: %d, user: %s, keyFile: %s, knownHosts: %s}}\n"
                        .formatted(
                                scheduler,
                                address.getHost(),
                                address.getPort(),
                                address.getUserInfo(),
                                keyFile,
                                knownHosts);
        this.scheduler = scheduler;
        sshConfig = Files.writeString(
                home.resolve("ssh_config"),
                "Host centre\nHostName %s\nPort %d\nUser %s\nIdentityFile %s\nUserKnownHostsFile %s\n"
                        .formatted(address.getHost(), address.getPort(), address.getUserInfo(), keyFile, knownHosts));
        shell = new Shell(TestBed.transport(
                new SshSettings(address.getHost(), address.getPort(), address.getUserInfo(), keyFile, knownHosts)));
        onCluster("rm -rf ~/chaos; mkdir -p ~/chaos/bin && printf %s "
                + Bash.quote(Files.readString(Path.of("src/test/resources/qsub.sh")))
                + " >~/chaos/bin/qsub && chmod +x ~/chaos/bin/qsub && echo 'PATH=~/chaos/bin:$PATH' >>~/.profile");
        portal = new Portal(home, "clusters:\n" + entry);
        Portal.polling()
                .ignoreExceptions()
                .until(() -> portal.get("/queues").toString().contains("delta/long"));
    }

    @AfterAll
    void stop() throws IOException {
        try (Shell second = shell;
                Portal first = portal) {
            if (shell != null) {
                onCluster("sed -i '/chaos.bin/d' ~/.profile; rm -rf ~/chaos");
            }
        }
    }

    /** A job that a failed test has left would hold up all later ones. */
    @AfterEach
    void cancelWhatIsLeft() throws Exception {
        for (JsonObject job : Json.objects(portal.get("/jobs?state=active"), "jobs")) {
            cli("cancel", job.getString("id")).ok();
        }
    }

    String onCluster(String commands) throws IOException {
        return shell.runAfterLogin(Bash.attempt(commands), Reply::succeeded).strip();
    }

    /** Returns the cores that the scheduler's own variables or records show, from inside a job. */
    abstract String grantedCores();

    /** Returns scripts in the scheduler's own syntax. */
    abstract List<String> scriptsToImport();

    @Override
    Portal portal() {
        return portal;
    }

    @Override
    String cluster() {
        return "delta";
    }

    @Override
    String newMarksFile() {
        return "~/chaos/marks";
    }

    @Override
    List<String> linesOf(String marksFile) throws IOException {
        return onCluster("cat " + marksFile).lines().toList();
    }

    @Override
    String submitLosingTheReply(String yaml) throws Exception {
        onCluster("touch ~/chaos/drop");
        String id = submit(yaml);
        Portal.polling().until(() -> onCluster("ls ~/chaos").lines().noneMatch("drop"::equals));
        return id;
    }

    @Test
    void probeReportsTheLayoutThatThePlanShowed() throws Exception {
        Map<String, List<Integer>> layouts = new LinkedHashMap<>();
        layouts.put("jobType: single, memory: 10G", List.of(1));
        layouts.put("jobType: omp, count: 3, memoryPerCore: 1G", List.of(1));
        layouts.put("jobType: mpi, count: 4, nodes: 2", List.of(2, 2));
        layouts.put("jobType: mpi, count: 3, nodes: 2", List.of(2, 1));
        layouts.put("jobType: mpi, count: 2, memory: 6G", List.of(1, 1));
        layouts.put("jobType: mix, count: 4, ranksPerNode: 2, threads: 3", List.of(2, 2));
        layouts.put("jobType: mpi, count: 10, memory: 3G", List.of());
        Map<String, String> ids = new LinkedHashMap<>();
        for (String fields : layouts.keySet()) {
            String probe = fields.contains(": m") ? "probe-openmpi" : "probe";
            ids.put(
                    fields,
                    portal.submit("{queue: delta, walltime: 5m, softenv: base, environment: {OWN: a b}, %s, script: %s}"
                            .formatted(
                                    fields,
                                    Json.value("echo cores=$(" + grantedCores()
                                            + "); $BERTH_LAUNCH sh -c 'echo \"own=$OWN\"; exec " + probe + "'"))));
        }
        for (Map.Entry<String, String> each : ids.entrySet()) {
            JsonObject planned = portal.ended(each.getValue(), "succeeded").getJsonObject("reservation");
            String output = portal.file(each.getValue(), "stdout.txt");
            List<MatchResult> processes = PROBE.matcher(output).results().toList();
            int ranks = planned.getInt("ranks");
            assertThat(output).as(each.getKey()).startsWith("cores=" + planned.getInt("cores") + "\n");
            assertThat(output.lines().filter("own=a b"::equals)).as(output).hasSize(ranks);
            assertThat(processes)
                    .as(output)
                    .extracting(line -> line.group(1) + " " + line.group(3) + " " + line.group(4))
                    .containsExactlyInAnyOrderElementsOf(IntStream.range(0, ranks)
                            .mapToObj(rank -> rank + " " + ranks + " " + planned.getInt("threads"))
                            .toList());
            List<Integer> ranksByHost = List.copyOf(processes.stream()
                    .collect(Collectors.toMap(line -> line.group(5), line -> 1, Integer::sum))
                    .values());
            if (layouts.get(each.getKey()).isEmpty()) {
                assertThat(ranksByHost).as(output).hasSizeGreaterThanOrEqualTo(planned.getInt("nodes"));
            } else {
                assertThat(ranksByHost)
                        .as(output)
                        .hasSize(planned.getInt("nodes"))
                        .containsExactlyInAnyOrderElementsOf(layouts.get(each.getKey()));
            }
        }
    }

    @Test
    void sweepIsOneArrayWhoseRunsEndEachInItsOwnWay() throws Exception {
        String sweep = submit(
                "walltime: 5m\nparameters: {code: [0, 99, 100, 7]}\nscript: |\n  #$HOME\n  #PBS -l nonsense\n  echo run $code; [ $code = 7 ] || exit $code; sleep 200");
        List<String> runs = Json.objects(portal.get("/jobs?parent=" + sweep), "jobs").stream()
                .sorted(Comparator.comparingInt(run -> run.getInt("run")))
                .map(run -> run.getString("id"))
                .toList();
        String overrun = submit("walltime: 2s\nparameters: {n: [1, 2]}\nscript: sleep 200");
        portal.awaitOutput(runs.get(3), "run 7");
        cli("cancel", runs.get(3)).ok();

        portal.ended(runs.get(0), "succeeded");
        assertThat(portal.ended(runs.get(1), "failed").getInt("exitCode")).isEqualTo(99);
        assertThat(portal.ended(runs.get(2), "failed").getInt("exitCode")).isEqualTo(100);
        assertThat(portal.ended(runs.get(3), "cancelled").getString("schedulerId"))
                .matches("\\d+(\\.4|\\[3].*)");
        assertThat(portal.file(runs.get(1), "stdout.txt")).isEqualTo("run 99\n");
        assertThat(portal.ended(overrun, "failed")
                        .getJsonObject("runs")
                        .getJsonObject("states")
                        .getInt("timed-out", 0))
                .isEqualTo(2);
        Portal.polling().until(() -> onCluster("qstat"), String::isEmpty);
        Portal.polling()
                .until(
                        () -> portal.get("/jobs/" + runs.get(0) + "/report").toString(),
                        report -> report.contains("\"settled\":true"));
    }

    @Test
    void legsGoOnAfterTheSignalAndAfterTheLimit() throws Exception {
        String signalled = submit("""
                walltime: 1m
                jobType: mpi
                count: 4
                nodes: 2
                checkpoint: {signal: USR1, before: 25s, legs: 5}
                script: $BERTH_LAUNCH bash -c '[ $BERTH_LEG = 2 ] || { trap "echo warned; exit" USR1; while sleep 1; do :; done; }'
                """);
        String killed = submit(
                "walltime: 20s\ncheckpoint: {legs: 5}\nscript: echo leg $BERTH_LEG; [ $BERTH_LEG = 2 ] || sleep 200");

        assertThat(portal.ended(signalled, "succeeded").getJsonArray("attempts"))
                .hasSize(2);
        assertThat(portal.file(signalled, "stdout.txt")).isEqualTo("warned\n".repeat(4));
        portal.ended(killed, "succeeded");
        assertThat(portal.file(killed, "stdout.txt")).isEqualTo("leg 1\nleg 2\n");
        Portal.polling().until(() -> onCluster("qstat"), String::isEmpty);
    }

    @Test
    void jobThatWaitsSaysWhyAndMoves() throws Exception {
        String blocker = submit("walltime: 20m\njobType: mix\nnodes: 2\nscript: echo holding; sleep 1000");
        portal.awaitOutput(blocker, "holding");
        String id = portal.submit("{queue: delta/short, walltime: 5m, script: echo ran}");
        portal.awaitJob(id, job -> job.getString("waitingFor", "").equals("resources"));

        assertThat(Portal.json(portal.post("/jobs/" + id + "/move", ""), 200).getString("queue"))
                .isEqualTo("delta/long");

        cli("cancel", blocker).ok();
        portal.ended(id, "succeeded");
        assertThat(portal.file(id, "stdout.txt")).isEqualTo("ran\n");
    }

    @Test
    void sessionOnAComputeNodeAnswersThroughThePortal() throws Exception {
        String id = submit("""
                walltime: 20m
                session: web
                script: mkdir -p ".$BERTH_SESSION_PATH"; echo served >".$BERTH_SESSION_PATH/index.html"; exec python3 -m http.server $BERTH_PORT
                """);
        try {
            URI ticket = URI.create(Portal.json(
                            Portal.polling()
                                    .until(
                                            () -> portal.post("/jobs/" + id + "/session", ""),
                                            answer -> !answer.body().contains("does not answer yet")),
                            200)
                    .getString("url"));
            HttpClient browser = HttpClient.newBuilder()
                    .cookieHandler(new CookieManager())
                    .followRedirects(HttpClient.Redirect.NORMAL)
                    .build();
            assertThat(browser.send(HttpRequest.newBuilder(ticket).build(), HttpResponse.BodyHandlers.ofString())
                            .body())
                    .isEqualTo("served\n");
        } finally {
            cli("cancel", id).ok();
        }
    }

    @Test
    void berthAddKnowsTheScheduler() throws IOException {
        Path settings = portal.home.resolve("berth.yaml");
        String before = Files.readString(settings);
        try {
            assertThat(portal.launch("add", "added", "--host", "centre", "--ssh-config", sshConfig.toString())
                            .ok())
                    .contains("added is ready");
            assertThat(Files.readString(settings)).containsPattern("name: added\\s+scheduler: " + scheduler);
            cli("connect", "added", "--close").ok();
        } finally {
            Files.writeString(settings, before);
        }
    }

    @Test
    void checkPassesAndOtherJobsAreListed() throws Exception {
        assertThat(portal.launch("check").ok()).contains("delta/short, trial", "delta, scheduler");
        onCluster("echo true | qsub -h -N mine >~/chaos/id");
        try {
            Portal.polling().until(() -> cli("clusters", "--jobs", "delta").out(), text -> text.contains("mine"));
        } finally {
            onCluster("qdel $(grep -oE '[0-9]+' ~/chaos/id | head -n 1)");
        }
    }

    @Test
    void importedScriptsPrintWhatTheyPrintUnderPlainQsub(@TempDir Path directory) throws Exception {
        for (String script : scriptsToImport()) {
            onCluster("rm -rf ~/chaos/plain; mkdir ~/chaos/plain && cd ~/chaos/plain && printf %s " + Bash.quote(script)
                    + " >job.sh && qsub job.sh");
            Path file = Files.writeString(directory.resolve("job.sh"), script);
            String id = submit(cli("import", file.toString()).ok());
            portal.ended(id, "succeeded");
            Portal.polling().until(() -> onCluster("qstat"), String::isEmpty);
            List<String> printed = new ArrayList<>();
            for (JsonObject result : Json.objects(portal.get("/jobs/" + id + "/files"), "files")) {
                if (result.getString("path").matches("(.*/)?result.*")) {
                    printed.addAll(
                            portal.file(id, result.getString("path")).lines().toList());
                }
            }
            assertThat(printed)
                    .as(script)
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(
                            onCluster("cat ~/chaos/plain/result*").lines().toList());
        }
    }
}
