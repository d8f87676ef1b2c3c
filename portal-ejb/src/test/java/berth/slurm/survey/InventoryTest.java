package berth.slurm.survey;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import berth.catalogue.Cluster;
import berth.catalogue.Freshness;
import berth.catalogue.Queue;
import berth.connector.LoginNode;
import berth.slurm.SlurmReplies;
import berth.support.Example;
import berth.support.Fuzz;
import berth.text.DataSize;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Replies of the kinds that real sites give, and the test bed does not. */
class InventoryTest {
    private static final String NODES = """
            NodeName=c1 Arch=x86_64 CoresPerSocket=32 CPUAlloc=6 CPUTot=128 AvailableFeatures=ib,rome Gres=(null) OS=Linux 5.14 #1 SMP RealMemory=257000 MemSpecLimit=1000 Sockets=2 State=MIXED ThreadsPerCore=2 TmpDisk=900000 Partitions=all,cpu
            NodeName=c2 CoresPerSocket=32 CPUAlloc=0 CPUTot=128 AvailableFeatures=rome,ib Gres=(null) RealMemory=257400 Sockets=2 State=IDLE+POWERED_DOWN ThreadsPerCore=2 TmpDisk=880000 Partitions=all,cpu
            NodeName=c3 Arch=x86_64 CoresPerSocket=32 CPUAlloc=0 CPUTot=128 AvailableFeatures=ib,rome RealMemory=257000 Sockets=2 State=IDLE+DRAIN TmpDisk=900000 Partitions=all,cpu Reason=was RealMemory=5 State=IDLE
            NodeName=f1 Arch=x86_64 CoresPerSocket=32 CPUAlloc=0 CPUTot=128 AvailableFeatures=ib,rome,fat RealMemory=1030000 Sockets=2 State=DOWN* TmpDisk=0 Partitions=all
            NodeName=g1 Arch=aarch64 CoresPerSocket=72 CPUAlloc=0 CPUTot=72 AvailableFeatures=(null) Gres=gpu:h100:2(S:0,1),gpu:1g.10gb:no_consume:1,shard:8 RealMemory=1 CoreSpecCount=2 Sockets=1 State=IDLE Partitions=gpu
            NodeName=later CPUTot=4 State=FUTURE Partitions=all
            """;
    private static final String PARTITIONS = """
            PartitionName=all AllowGroups=ALL AllowAccounts=ALL QoS=N/A DefaultTime=NONE MaxNodes=UNLIMITED MaxTime=UNLIMITED State=DOWN
            PartitionName=cpu AllowGroups=chem DenyAccounts=p1,p2 QoS=part DefaultTime=00:10:00 MaxNodes=16 MaxTime=4-00:00:00 MaxMemPerNode=200000 State=UP
            PartitionName=gpu AllowAccounts=p3 MaxCPUsPerNode=64 MaxTime=01:00:00 State=DRAIN
            PartitionName=empty MaxTime=01:00:00 State=UP
            """;

    private static final LoginNode LOGIN = new LoginNode("login07", "ppc", Optional.empty(), List.of());

    private final List<Queue> queues = new Inventory(
                    PARTITIONS,
                    NODES,
                    "normal|||\npart|1-00:00:00|cpu=512,gres/gpu=4,node=32|DenyOnLimit",
                    "",
                    LOGIN,
                    true)
            .queues(
                    Example.catalogue().queues().get(0).cluster(),
                    List.of(),
                    false,
                    new Freshness(Example.NOW, Optional.empty()));

    @Test
    void partitionsKeepTheirStateLimitsLoadAndRules() {
        assertThat(queues)
                .extracting(
                        Queue::name,
                        queue -> queue.state().orElseThrow(),
                        queue -> queue.load().freeSlots().orElseThrow(),
                        queue -> queue.access().rules())
                .containsExactly(
                        tuple("all", "queueing", 125L, List.of()),
                        tuple("cpu", "production", 125L, List.of("group:chem", "deny:account:p1", "deny:account:p2")),
                        tuple("gpu", "draining", 64L, List.of("account:p3")));
        assertThat(queues.get(0).limits()).isEqualTo(Queue.Limits.NONE);
        assertThat(queues.get(1).limits())
                .isEqualTo(new Queue.Limits(
                        Optional.of(Duration.ofDays(1)),
                        Optional.empty(),
                        Optional.empty(),
                        Optional.of(Duration.ofMinutes(10)),
                        Optional.of(256L),
                        Optional.of(16L),
                        Optional.of(DataSize.mebibytes(200_000)),
                        Optional.empty()));
    }

    @Test
    void relativeQosLimitOnSocketsAndBlockedNodeOfNewerSlurmsAreRead() {
        Queue queue = new Inventory(
                        "PartitionName=p QoS=half MaxCPUsPerNode=UNLIMITED MaxCPUsPerSocket=24 TotalCPUs=6400 TotalNodes=100",
                        "NodeName=n CoresPerSocket=32 Sockets=2 CPUTot=64 State=IDLE+BLOCKED Partitions=p",
                        "half||cpu=50,node=25|DenyOnLimit,Relative",
                        "",
                        LOGIN,
                        true)
                .queues(queues.get(0).cluster(), List.of(), false, queues.get(0).freshness())
                .get(0);

        assertThat(queue.limits().maxCores()).contains(3200L);
        assertThat(queue.limits().maxNodes()).contains(25L);
        assertThat(queue.nodeTypes().get(0).cores()).contains(48L);
        assertThat(queue.load().freeSlots()).contains(0L);
    }

    @Test
    void nodesAreGroupedInPhysicalCoresWithTheirLeastMemory() {
        assertThat(Queue.nodeTypesOf(queues))
                .extracting(type -> Stream.of(
                                type.name(),
                                type.count(),
                                type.cores(),
                                type.memory().map(DataSize::mebibytesDown),
                                type.localDisk(),
                                type.architecture(),
                                Optional.of(type.gpus()),
                                type.constraint())
                        .map(value -> value.map(String::valueOf).orElse("-"))
                        .collect(Collectors.joining(" ")))
                .containsExactly(
                        "ib+rome 3 64 256000 859 GiB x86_64 0 -",
                        "fat+ib+rome 1 64 1030000 - x86_64 0 fat",
                        "ib+rome 3 64 256000 859 GiB x86_64 0 ib",
                        "70-core 1 64 - - aarch64 2 -");
    }

    @Test
    void damagedRepliesOfSlurmAreReadAsFarAsTheyGo() {
        Cluster cluster = queues.get(0).cluster();
        Freshness freshness = new Freshness(Example.NOW, Optional.empty());
        Fuzz.run(
                1500,
                List.of(PARTITIONS + "====\n" + NODES + "====\npart|1-00:00:00|cpu=512,node=32|Relative"),
                text -> {
                    String[] parts = (text + "====\n====\n").split("====\n", -1);
                    new Inventory(parts[0], parts[1], parts[2], parts[2], LOGIN, true)
                            .queues(cluster, List.of(), false, freshness);
                });
        Fuzz.run(
                3000,
                List.of(
                        "41|RUNNING|0|None|berth-abc\n42|FAILED|256|NonZeroExitCode|berth-def",
                        "41|CANCELLED by 5|0:15|berth-abc\n41.0|OUT_OF_MEMORY|0:125|x",
                        "4103;fat",
                        "sbatch: error: QOSMaxSubmitJobPerUserLimit",
                        "slurmstepd: error: *** JOB 41 ON n1 CANCELLED AT 2030-01-01T00:00:00 DUE TO TIME LIMIT ***\nsrun: error: n1: task 0: Exited with exit code 3",
                        "chem|faculty\nfaculty|chem\nroot|"),
                text -> {
                    SlurmReplies.queue(text);
                    SlurmReplies.accounting(text);
                    SlurmReplies.admission(text.length() % 2 == 0, text);
                    SlurmReplies.killIn(text, "41");
                    SlurmReplies.failuresIn(text);
                    Associations.read(new Associations.Answers(
                                    text,
                                    "AccountingStorageEnforce = associations,limits,qos",
                                    Optional.of(text),
                                    text,
                                    text,
                                    text))
                            .toJson();
                });
    }
}
