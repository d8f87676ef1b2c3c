package berth.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import berth.product.support.Portal;
import berth.product.support.Terminal;
import berth.product.support.Visitor;
import berth.support.Requires;
import berth.support.TestBed;
import berth.text.format.Json;
import jakarta.json.JsonObject;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.function.Uncheck;

/** Jobs with {@code checkpoint} on the test bed's Slurm. A leg of one minute gets its signal after some seconds. */
final class LegScenarios {
    static final String LAMMPS_RUN = """
            pair_style lj/cut 2.5
            pair_coeff * * 1 1
            fix move all nve
            thermo_style custom step etotal
            thermo_modify flush yes
            """;

    static final String LAMMPS_START = """
            units lj
            lattice fcc 0.95
            region cube block 0 3 0 3 0 3
            create_box 1 cube
            create_atoms 1 box
            mass 1 1
            velocity all create 0.2 2030
            """;

    private static final String SIGNAL_SOON = "signal: USR1, before: 597s";

    private LegScenarios() {}

    private static JsonObject ended(Terminal terminal, String id, String state) throws Exception {
        return terminal.portal().ended(id, state);
    }

    private static List<JsonObject> legsOf(JsonObject job) {
        return Json.objects(job, "attempts");
    }

    /** The first leg hangs after its last restart file, so Slurm stops it at the limit. */
    static void lammpsTemplateGoesOnAfterTheTimeLimit(Terminal terminal) throws Exception {
        Requires.program("lmp");
        String run = LAMMPS_RUN + "restart 100 restart.*\n";
        terminal.write("in.lammps", LAMMPS_START + run + "run 250\nshell sleep 600\n");
        terminal.write("in.later", "read_restart restart.*\n" + run + "run 1000 upto\n");

        String id = terminal.ok(
                "template",
                "submit",
                "lammps",
                "restart=in.later",
                "ranks=1",
                "walltime=1m",
                "software=openmpi",
                "--set",
                "queue=alpha",
                "--set",
                "memory=200M");

        JsonObject job = ended(terminal, id, "succeeded");
        assertThat(legsOf(job)).extracting(leg -> leg.getInt("leg")).containsExactly(1, 2);
        assertThat(terminal.json("results", id)
                        .getJsonArray("rows")
                        .getJsonObject(0)
                        .getJsonObject("results")
                        .getInt("steps"))
                .isEqualTo(800);
        terminal.portal()
                .awaitJob(
                        id,
                        any -> Uncheck.get(() -> terminal.json("report", id))
                                .toString()
                                .contains("\"settled\":true"));
        assertThat(Visitor.find(
                        "\"elapsedSeconds\":(\\d+)", terminal.json("report", id).toString()))
                .asInt()
                .isGreaterThanOrEqualTo(60);
    }

    static void signalReachesEveryRankOnceUnderEachLauncher(Terminal terminal) throws Exception {
        terminal.write("rank.py", """
                #!/usr/bin/python3
                import os, signal, sys, time
                if sys.argv[2:] == ["later"] or os.environ["BERTH_LEG"] != "1": sys.exit()
                seen = []
                signal.signal(getattr(signal, "SIG" + sys.argv[1]), lambda *any: seen.append(1))
                open("ready.%d" % os.getpid(), "w")
                while not seen: time.sleep(0.2)
                time.sleep(3)
                sys.stdout.write("signals: %d\\n" % len(seen))
                """);
        Map<String, String> jobs = new LinkedHashMap<>();
        for (String fields : List.of(
                "mpiType: openmpi, executable: rank.py, arguments: TERM, checkpoint: {signal: TERM, before: 35s, arguments: [TERM, later]}",
                "mpiType: mpich, script: '$BERTH_LAUNCH ./rank.py USR2; echo after', checkpoint: {signal: SIGUSR2, before: 35s}",
                "script: 'trap : EXIT; srun ./rank.py USR1; echo after', checkpoint: {signal: 10, before: 35s}")) {
            terminal.write(
                    "job.yaml",
                    "{jobType: mpi, nodes: 2, ranksPerNode: 1, memory: 100M, walltime: 1m, queue: alpha, input: rank.py, "
                            + fields + "}");
            jobs.put(terminal.ok("submit", "job.yaml"), fields);
        }
        for (Map.Entry<String, String> each : jobs.entrySet()) {
            JsonObject job = ended(terminal, each.getKey(), "succeeded");
            assertThat(terminal.portal().file(each.getKey(), "stdout.txt"))
                    .as(each.getValue())
                    .isEqualTo(
                            "signals: 1\nsignals: 1\n" + (each.getValue().contains("after'") ? "after\nafter\n" : ""));
            assertThat(terminal.portal().file(each.getKey(), "stderr.txt"))
                    .as(each.getValue())
                    .isEmpty();
            assertThat(legsOf(job)).as(each.getValue()).hasSize(2);
        }
    }

    /** No leg of such a job reaches its limit while the test waits, however busy the machine is. */
    private static String submit(Terminal terminal, String checkpoint, String script) throws Exception {
        terminal.write(
                "job.yaml",
                "{queue: alpha, walltime: 10m, memory: 100M, input: done, output: ['*'], checkpoint: {%s}, script: '%s'}"
                        .formatted(checkpoint, script));
        terminal.write("done", "from an earlier run");
        return terminal.ok("submit", "job.yaml");
    }

    static void legThatEndsEarlyOrLeavesItsFileEndsTheJobAndTheLastTimesOut(Terminal terminal) throws Exception {
        String signalled = SIGNAL_SOON + ", ";
        String untilSignal = "echo $BERTH_LEG $*; sleep 600 & wait";
        String failing = submit(terminal, "legs: 5", "echo $BERTH_LEG; exit 3");
        String endless =
                submit(terminal, signalled + "legs: 2, doneFile: done", "trap \"exit 1\" USR1; " + untilSignal);
        String finishing = submit(
                terminal,
                signalled + "arguments: [again], doneFile: done",
                "trap \"[ $BERTH_LEG = 1 ] || touch done; exit 0\" USR1; " + untilSignal);

        assertThat(ended(terminal, failing, "failed").getInt("exitCode")).isEqualTo(3);
        assertThat(ended(terminal, endless, "timed-out").getString("reasonCode"))
                .isEqualTo("legs-used");
        JsonObject job = ended(terminal, finishing, "succeeded");

        assertThat(terminal.portal().file(failing, "stdout.txt")).isEqualTo("1\n");
        assertThat(terminal.portal().file(endless, "stdout.txt")).isEqualTo("1\n2\n");
        assertThat(terminal.portal().file(finishing, "stdout.txt")).isEqualTo("1\n2 again\n");
        assertThat(Json.objects(job, "events"))
                .extracting(event -> event.getString("state"))
                .containsSubsequence("queued", "running", "queued", "running", "succeeded");
        assertThat(legsOf(job))
                .extracting(leg -> leg.getString("schedulerId"))
                .doesNotHaveDuplicates()
                .hasSize(2);
        assertThat(terminal.ok("status", finishing)).contains("LEG", "alpha/short");
        // The legs that were not needed are cancelled, and never get a node.
        String name = TestBed.run(
                        "admin", "alpha", "sacct", "-nXP", "-o", "JobName", "-j", job.getString("schedulerId"))
                .ok()
                .strip();
        await().atMost(Portal.PATIENCE)
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> TestBed.run("admin", "alpha", "squeue", "-h", "--name", name)
                        .ok()
                        .isBlank());
        assertThat(TestBed.run("admin", "alpha", "sacct", "-nXPa", "-o", "State", "--name", name)
                        .ok()
                        .lines()
                        .filter(state -> !state.startsWith("CANCELLED")))
                .hasSizeBetween(1, 2);
    }

    static void cancelOnThePortalOrOnTheClusterStopsAllLegs(Terminal terminal) throws Exception {
        String script =
                "trap \"echo warned $BERTH_LEG; [ $BERTH_LEG = 2 ] || exit\" USR1; echo $BERTH_LEG > last; while :; do sleep 1; done";
        String onPortal = submit(terminal, SIGNAL_SOON, script);
        String onCluster = submit(terminal, SIGNAL_SOON, script);

        terminal.portal().awaitOutput(onPortal, "warned 2");
        terminal.ok("cancel", onPortal);
        terminal.portal().awaitOutput(onCluster, "warned 2");
        JsonObject second = terminal.portal()
                .awaitJob(
                        onCluster,
                        job -> legsOf(job).size() == 2 && job.getString("state").equals("running"));
        TestBed.run("admin", "alpha", "scancel", second.getString("schedulerId"))
                .ok();

        for (String id : List.of(onPortal, onCluster)) {
            assertThat(legsOf(ended(terminal, id, "cancelled"))).hasSize(2);
            assertThat(terminal.portal().file(id, "last")).isEqualTo("2\n");
        }
    }
}
