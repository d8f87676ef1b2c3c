package berth.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import berth.batch.area.ControlFiles;
import berth.batch.area.WorkingArea;
import berth.job.Job;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SimulationTest {
    private static final long SEED = Long.getLong("seed", 1);

    @TempDir
    Path directory;

    @Test
    void tenThousandJobsRunOnceAndEndRightlyThroughEveryFaultAtEveryStep() throws IOException {
        Simulation simulation = new Simulation(SEED, directory);
        assertThat(simulation.run(10_000)).isEmpty();
        for (String call : List.of(
                "dueSteps",
                "lease",
                "record",
                "list",
                "stage",
                "submit",
                "update",
                "updateAll",
                "tracked",
                "newestTracked",
                "traces",
                "history",
                "seal",
                "cancel",
                "fetch",
                "take",
                "startNextAttempt")) {
            for (String place : List.of("before " + call, "after " + call)) {
                assertThat(simulation.struck.get(place)).as(place).containsExactly(Simulation.Fault.values());
            }
        }
        int secondCopies = simulation.clusters.values().stream()
                .mapToInt(cluster -> cluster.secondCopies)
                .sum();
        assertThat(secondCopies).isGreaterThan(100);
        assertThat(simulation.nextAttempts).containsOnlyKeys("NeverSent", "Sealed", "Ended");
        assertThat(simulation.nextAttempts.values()).allMatch(count -> count > 100);
        assertThat(simulation.overtakenMoves).hasSizeGreaterThan(100);
        System.out.println("Simulated: "
                + simulation.store.all.values().stream()
                        .collect(Collectors.groupingBy(Job::state, TreeMap::new, Collectors.counting()))
                + ", second copies: " + secondCopies + ", further attempts: " + simulation.nextAttempts);
    }

    @Test
    void withoutTheClaimJobsRunTwice() throws IOException {
        Simulation simulation = new Simulation(SEED, directory);
        simulation.clusters.values().forEach(cluster -> cluster.claims = false);
        assertThat(simulation.run(1000)).anyMatch(fault -> fault.contains("ran 2 times"));
    }

    @Test
    void withoutTheSealMovedJobsRunOnTheirOldClusterToo() throws IOException {
        Simulation simulation = new Simulation(SEED, directory);
        simulation.area = SimulationTest::withoutSeal;
        assertThat(simulation.run(500)).anyMatch(fault -> fault.contains("ran on a cluster that it was moved from"));
    }

    @Test
    void withoutTheSealCancelledJobsRunAllTheSame() throws IOException {
        Simulation simulation = new Simulation(SEED, directory);
        simulation.area = SimulationTest::withoutSeal;
        assertThat(simulation.run(3000)).anyMatch(fault -> fault.matches(".*(started after it was|is) cancelled.*"));
    }

    private static WorkingArea withoutSeal(WorkingArea real) {
        return (WorkingArea) Proxy.newProxyInstance(
                SimulationTest.class.getClassLoader(),
                new Class<?>[] {WorkingArea.class},
                (proxy, method, arguments) -> method.getName().equals("seal")
                        ? Collections.nCopies(((List<?>) arguments[0]).size(), ControlFiles.SEAL)
                        : method.invoke(real, arguments));
    }
}
