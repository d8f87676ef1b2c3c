package berth.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import berth.product.support.Portal;
import berth.support.TestBed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Feeds jobs to portal nodes among kills and outages, and then checks that each job ran once and ended rightly. */
abstract class ChaosContract {
    private static final String SIZE = System.getProperty("chaos", "short");
    private static final int JOBS_PER_FAULT = 14;

    enum Fault {
        KILL_AFTER_SBATCH,
        KILL_AFTER_SBATCH_FOR_GOOD,
        FREEZE_AFTER_SBATCH,
        KILL,
        FREEZE,
        LATE_COPY,
        CONNECTION_DROPS,
        CONTROLLER_DOWN,
        CONTROLLER_HANGS,
        DIRECTORY_DOWN,
        DATABASE_CRASHES,
        DATABASE_HANGS
    }

    private ChaosPortals fleet;

    abstract ChaosPortals start(Path directory) throws IOException;

    /** The faults of a short run, in their order. A full run ends with them too. */
    abstract List<Fault> shortRun();

    /** The faults that a full run adds. Each of them leaves all nodes running. */
    abstract Set<Fault> recoverableFaults();

    private List<Fault> faults() {
        if (!SIZE.equals("full")) {
            return shortRun();
        }
        List<Fault> faults = new ArrayList<>(recoverableFaults());
        faults.addAll(Collections.nCopies(3, Fault.KILL_AFTER_SBATCH));
        faults.addAll(List.of(Fault.KILL, Fault.CONNECTION_DROPS, Fault.CONTROLLER_DOWN));
        Collections.shuffle(faults, new Random(1));
        faults.addAll(shortRun());
        return faults;
    }

    @Test
    void everyJobRunsOnceAndEndsRightly(@TempDir Path directory) throws Exception {
        TestBed.requireGridEngine();
        try (ChaosPortals started = start(directory)) {
            fleet = started;
            if (SIZE.equals("without-claim")) {
                order("alpha", "without-claim");
                order("beta", "without-claim");
                order("delta", "without-claim");
            }
            assertThat(fleet.nodes)
                    .isNotEmpty()
                    .allSatisfy(node -> assertThat(node.metrics()).contains("berth_nodes " + fleet.nodes.size()));
            Portal.json(fleet.nodes.get(0).post("/plans", "script: x"), 200);
            List<Fault> faults = faults();
            int injected = 0;
            for (Fault fault : faults) {
                System.out.println(
                        "Chaos on " + fleet.databaseName() + ": " + fleet.jobs.size() + " jobs, then " + fault);
                fleet.feed(JOBS_PER_FAULT / 2);
                inject(fault, ChaosPortals.CLUSTERS.get(injected++ % ChaosPortals.CLUSTERS.size()));
                fleet.feed(JOBS_PER_FAULT / 2);
                fleet.cancel();
            }
            await().atMost(Portal.PATIENCE)
                    .until(() -> orders("late-copy.") == Collections.frequency(faults, Fault.LATE_COPY));
            List<String> wrong = fleet.audit();
            System.out.printf(
                    "Chaos on %s: %d jobs and %d faults, %d of them between sbatch and the commit. %s. Moved: %s. Wrong: %d%n",
                    fleet.databaseName(),
                    fleet.jobs.size(),
                    faults.size(),
                    orders("hold.") + orders("drop."),
                    fleet.query("select count(*) || ' ' || lower(state) from job group by state order by state"),
                    fleet.query("select count(*) from closed_attempt where leg is null")
                            .get(0),
                    wrong.size());
            assertThat(wrong).isEmpty();
        }
    }

    private static long orders(String prefix) {
        return ChaosPortals.CLUSTERS.stream()
                .flatMap(cluster ->
                        Stream.of(ChaosPortals.orders(cluster).toFile().list()))
                .filter(name -> name.startsWith(prefix))
                .count();
    }

    private static void order(String cluster, String name) throws IOException {
        Files.createFile(ChaosPortals.orders(cluster).resolve(name));
    }

    /** Feeds a job to the stand-in for sbatch, and waits until the order has been taken. */
    private void carryOut(String cluster, String name) throws IOException {
        order(cluster, name);
        fleet.feed(cluster, ChaosPortals.Kind.SUCCEEDS);
        await().atMost(Portal.PATIENCE)
                .until(() -> !Files.exists(ChaosPortals.orders(cluster).resolve(name)));
    }

    private void inject(Fault fault, String cluster) throws Exception {
        switch (fault) {
            case KILL_AFTER_SBATCH, KILL_AFTER_SBATCH_FOR_GOOD, FREEZE_AFTER_SBATCH -> afterSbatch(fault, cluster);
            case KILL -> without(fleet.anyNode(), "KILL", () -> fleet.feed(fleet.awake.isEmpty() ? 0 : 2));
            case FREEZE ->
                without(fleet.anyNode(), "STOP", () -> awaitDone(fleet.feed(cluster, ChaosPortals.Kind.SLOW)));
            case LATE_COPY -> {
                // The order must reach the next job, which nobody cancels, and not an earlier one.
                await().atMost(Portal.PATIENCE)
                        .until(() -> fleet.query("select 1 from job where state in ('ACCEPTED', 'STAGING_IN')")
                                .isEmpty());
                carryOut(cluster, "late");
            }
            case CONNECTION_DROPS -> carryOut(cluster, "drop");
            case CONTROLLER_DOWN, CONTROLLER_HANGS -> {
                (cluster.equals("delta")
                                ? TestBed.gridEngine("admin", "qconf", "-km")
                                : TestBed.run(
                                        fault == Fault.CONTROLLER_DOWN ? "stop" : "freeze", cluster + "-slurmctld"))
                        .ok();
                fleet.feed(cluster, ChaosPortals.Kind.SUCCEEDS);
                awaitMetric("berth_cluster_up{cluster=\"" + cluster + "\"} 0");
                (cluster.equals("delta")
                                ? TestBed.gridEngine("admin", "sge_qmaster")
                                : TestBed.run(
                                        fault == Fault.CONTROLLER_DOWN ? "start" : "thaw", cluster + "-slurmctld"))
                        .ok();
            }
            case DIRECTORY_DOWN -> {
                TestBed.run("stop", "ldap").ok();
                awaitMetric("berth_source_up{source=\"directory\"} 0");
                fleet.feed(2);
                TestBed.run("start", "ldap").ok();
            }
            case DATABASE_CRASHES -> {
                fleet.postgres().stop();
                assertDatabaseIsMissed();
                fleet.postgres().start();
            }
            case DATABASE_HANGS -> {
                fleet.postgres().signal("STOP");
                assertDatabaseIsMissed();
                fleet.postgres().signal("CONT");
            }
        }
    }

    private void afterSbatch(Fault fault, String cluster) throws Exception {
        carryOut(cluster, "hold");
        Path held = ChaosPortals.orders(cluster).resolve("held");
        await().until(() -> Files.exists(held));
        String id = Files.readString(held).strip();
        Portal holder = fleet.holderOf(id);
        fleet.awake.remove(holder);
        holder.signal(fault == Fault.FREEZE_AFTER_SBATCH ? "STOP" : "KILL");
        assertThat(fleet.column("scheduler_id", id))
                .as("Slurm has the job, and the database does not know")
                .isNull();
        Files.delete(held);
        if (fleet.awake.isEmpty()) {
            // No node can take the job over, so it starts while the database still does not know of it.
            await().atMost(Portal.PATIENCE)
                    .ignoreExceptions()
                    .until(() -> ChaosPortals.marks(cluster).contains(id));
        } else if (fault != Fault.KILL_AFTER_SBATCH) {
            await().atMost(Portal.PATIENCE)
                    .until(() -> !fleet.column("state", id).equals("STAGING_IN"));
        }
        if (fault != Fault.KILL_AFTER_SBATCH_FOR_GOOD) {
            revive(holder, fault == Fault.FREEZE_AFTER_SBATCH);
        }
    }

    private void without(Portal node, String signal, Runnable meanwhile) throws IOException {
        fleet.awake.remove(node);
        node.signal(signal);
        meanwhile.run();
        revive(node, signal.equals("STOP"));
    }

    private void revive(Portal node, boolean frozen) throws IOException {
        if (frozen) {
            node.signal("CONT");
        } else {
            node.start();
        }
        fleet.awake.add(node);
    }

    private void awaitDone(String id) {
        await().atMost(Portal.PATIENCE)
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> fleet.column("state", id).equals("SUCCEEDED"));
    }

    private void awaitMetric(String line) {
        await().atMost(Portal.PATIENCE)
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> fleet.anyNode().metrics().contains(line));
    }

    private void assertDatabaseIsMissed() throws Exception {
        Portal node = fleet.anyNode();
        assertThat(Portal.json(node.send(node.request("/jobs")), 503).getString("detail"))
                .contains("database does not answer");
        assertThat(Portal.json(node.send(node.anonymous("/health/ready")), 503).getBoolean("database"))
                .isFalse();
        Portal.json(node.send(node.anonymous("/health/live")), 200);
    }
}
