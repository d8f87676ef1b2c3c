package berth.pbs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.batch.BatchSystem;
import berth.batch.qsub.QsubSubmitter;
import berth.catalogue.Catalogue;
import berth.catalogue.Freshness;
import berth.catalogue.Queue;
import berth.connector.LoginNode;
import berth.local.LocalTransport;
import berth.scheduler.Ending;
import berth.scheduler.Launch;
import berth.settings.cluster.BatchSettings;
import berth.shell.Shell;
import berth.support.Example;
import berth.text.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** PBS's replies, written for these tests after those of OpenPBS. */
class PbsRepliesTest {
    private static final String STEM = "a".repeat(20);
    private static final String QUEUES = """
            Queue: normal
                queue_type = Route
                route_destinations = brief,day
                enabled = True

            Queue: brief
                queue_type = Execution
                from_route_only = True
                resources_max.walltime = 00:30:00
                enabled = True
                started = True

            Queue: day
                queue_type = Execution
                from_route_only = True
                resources_max.nodect = 2
                resources_max.walltime = 24:0
            \t0:00
                enabled = True
                started = True

            Queue: gpu
                queue_type = Execution
                enabled = True
                started = True

            Queue: staff
                queue_type = Execution
                acl_group_enable = True
                acl_groups = wheel
                enabled = True
                started = True
            """;
    private static final String NODES = node("a", "")
            + node("b", "")
            + node("c", "")
            + node("g[0]", "queue = gpu\n     resources_available.ngpus = 1")
            + node("g[1]", "queue = gpu\n     resources_available.ngpus = 1");

    private static String node(String name, String more) {
        return "%s\n     state = free\n     resources_available.host = %s\n     resources_available.ncpus = 8\n     resources_available.mem = 32gb\n     resources_assigned.ncpus = 2\n     %s\n\n"
                .formatted(name, name.substring(0, 1), more);
    }

    private static List<Queue> queues() {
        return queues(NODES);
    }

    private static List<Queue> queues(String nodes) {
        return new Inventory(
                        PbsRecord.all("Server: s\n    resources_max.walltime = 100:00:00\n")
                                .get(0),
                        PbsRecord.all(QUEUES),
                        PbsRecord.all(nodes),
                        new LoginNode("login", "x86_64", Optional.empty(), List.of("users")),
                        false)
                .queues(
                        Example.catalogue().queues().get(0).cluster(),
                        Example.catalogue().named("alpha").get(0).softenvs(),
                        false,
                        new Freshness(Example.NOW, Optional.empty()));
    }

    @Test
    void onlyAResourceInWhichHostsDifferBecomesTheConstraintOfANodeType() {
        String model = "resources_available.cputype = intel\n     resources_available.model = ";
        assertThat(queues(node("a", model + "sky") + node("b", model + "sky"))
                        .get(0)
                        .nodeTypes())
                .extracting(type -> type.constraint().orElse("none"))
                .containsExactly("none");
        assertThat(queues(node("a", model + "sky") + node("b", model + "ice\n     resources_available.ngpus = 1"))
                        .get(0)
                        .nodeTypes())
                .extracting(type -> type.constraint().orElse("none"))
                .containsExactlyInAnyOrder("model=sky", "model=ice");
    }

    @Test
    void discoveryFollowsRoutesTiesOfNodesAndAccessLists() {
        assertThat(queues())
                .extracting(queue -> "%s %dh %d free, %s"
                        .formatted(
                                queue.name(),
                                queue.limits().maxWalltime().orElseThrow().toHours(),
                                queue.load().freeSlots().orElseThrow(),
                                queue.nodeTypes().stream()
                                        .map(type -> type.count().orElseThrow() + " x "
                                                + type.name().orElseThrow())
                                        .toList()))
                .containsExactly("normal 24h 18 free, [3 x 8-core-32g]", "gpu 100h 12 free, [1 x 16-core-64g-2gpu]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jobType: omp, count: 3, memory: 1G              | 1:ncpus=3:mpiprocs=1:ompthreads=3:mem=1024mb | free
            jobType: mpi, count: 2, memory: 1G              | 2:ncpus=1:mpiprocs=1:ompthreads=1:mem=1024mb | free
            jobType: mpi, count: 6, memory: 1G              | 2:ncpus=3:mpiprocs=3:ompthreads=1:mem=3072mb | free
            jobType: mpi, count: 3, nodes: 2, memory: 1G    | 1:ncpus=2:mpiprocs=2:ompthreads=1:mem=2048mb+1:ncpus=1:mpiprocs=1:ompthreads=1:mem=1024mb | scatter
            jobType: mpi, count: 2, memory: 6G              | 2:ncpus=8:mpiprocs=1:ompthreads=1:mem=32768mb | scatter:excl
            gpusPerNode: 2, memory: 1G                      | 1:ncpus=1:mpiprocs=1:ompthreads=1:mem=1024mb:ngpus=2 | free
            """)
    void requestIsTheReservation(String fields, String select, String place) {
        Launch launch = Example.launch(
                Example.plan(new Catalogue(queues()), "{executable: x, walltime: 23h, " + fields + "}"), "/area");
        assertThat(PbsScript.dialect(launch, BatchSettings.PLAIN).directives().header())
                .contains(
                        "#PBS -l select=" + select, "#PBS -l place=" + place, "#PBS -l walltime=23:00:00", "#PBS -r n");
    }

    @ParameterizedTest
    @CsvSource({
        "F,92,0,EXITED",
        "F,93,3,EXITED",
        "F,93,-29,TIMED_OUT",
        "F,93,-27,OUT_OF_MEMORY",
        "F,91,143,CANCELLED",
        "X,91,,CANCELLED",
        "F,93,-20,NODE_FAILED"
    })
    void endingIsReadButNeverAnExitCode(String state, String substate, String status, Ending ending) {
        assertThat(PbsJobs.copies(
                        "Job Id: 7[12].s\n    Job_Name = berth-%s-\n    job_state = %s\n    substate = %s\n    Exit_status = %s\n"
                                .formatted(STEM, state, substate, status)))
                .containsExactly(new BatchSystem.Copy(
                        STEM + "-0012", "7[12].s", new BatchSystem.Over(ending, Optional.empty())));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "Can Never Run: Insufficient amount of resource: ncpus|waiting.never",
                "Not Running: Insufficient amount of resource: ncpus|waiting.resources",
                "Not Running: User has reached queue q running job limit.|waiting.limit"
            })
    void waitingJobHasItsReasonAndItsStart(String comment, String code) {
        BatchSystem.Pending pending =
                (BatchSystem.Pending) PbsJobs.status(PbsRecord.all("Job Id: 7.s\n    job_state = Q\n    comment = "
                                + comment + "\n    estimated.start_time = Fri Jan  1 03:04:05 2027\n")
                        .get(0));
        assertThat(pending.cause().map(Message::code)).contains(code);
        assertThat(pending.expectedStart()).contains(Instant.parse("2027-01-01T03:04:05Z"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "0|12.pbs-login|Taken",
                "188|qsub: Job violates queue and/or server resource limits|Refused",
                "162|qsub: cannot connect to server s (errno=15010)|Unknown",
                "38|qsub: would exceed queue generic's per-user limit|Later"
            })
    void replyOfQsubIsTakenRefusedOrTriedAgain(String status, String output, String kind) {
        assertThat(new QsubSubmitter(null, Pbs.SYNTAX)
                        .read(status, output)
                        .getClass()
                        .getSimpleName())
                .isEqualTo(kind);
    }

    @Test
    void serverThatIsDownIsNoEmptyQueueButAJobThatHasGoneIsNoFailure(@TempDir Path bin) throws IOException {
        assertThat(listWith(
                        bin,
                        "echo 'Job Id: 1.s\n    Job_Name = berth-" + STEM
                                + "\n    job_state = R'; echo 'qstat: Unknown Job Id 2.s' >&2; exit 153"))
                .extracting(BatchSystem.Copy::id)
                .containsExactly("1.s");
        assertThatThrownBy(() -> listWith(bin, "echo 'qstat: cannot connect to server s (errno=15010)' >&2; exit 255"))
                .hasMessageContaining("cannot connect");
    }

    private static List<BatchSystem.Copy> listWith(Path bin, String qstat) throws IOException {
        Files.writeString(bin.resolve("qselect"), "#!/bin/sh\necho 1.s; echo 2.s")
                .toFile()
                .setExecutable(true);
        Files.writeString(bin.resolve("qstat"), "#!/bin/sh\n" + qstat).toFile().setExecutable(true);
        try (Shell shell = new Shell(new LocalTransport(), () -> "PATH=" + bin + ":$PATH\n")) {
            return new Pbs(shell, BatchSettings.PLAIN, Duration.ZERO).list();
        }
    }
}
