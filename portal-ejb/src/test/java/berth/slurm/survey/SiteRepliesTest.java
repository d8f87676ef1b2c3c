package berth.slurm.survey;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import berth.catalogue.Catalogue;
import berth.catalogue.Freshness;
import berth.catalogue.NodeType;
import berth.catalogue.Queue;
import berth.catalogue.QueuePolicy;
import berth.connector.LoginNode;
import berth.description.JobDescription;
import berth.placement.AccountRights;
import berth.placement.Plan;
import berth.placement.Planner;
import berth.placement.Qos;
import berth.placement.Reservation;
import berth.placement.Situation;
import berth.placement.checks.Suggestion;
import berth.support.Example;
import berth.text.DataSize;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Plans jobs from the replies of sites with one quirk each. */
class SiteRepliesTest {
    private static final String NODE =
            "NodeName=n%d CoresPerSocket=8 Sockets=1 CPUTot=8 RealMemory=32000 State=IDLE Partitions=a,b AvailableFeatures=%s\n";

    private static List<Queue> queues(String partitions, String nodes, String qos, String config) {
        return new Inventory(
                        partitions,
                        nodes,
                        qos,
                        config,
                        new LoginNode("login07", "x86_64", Optional.empty(), List.of("chem")),
                        false)
                .queues(
                        Example.catalogue().queues().get(0).cluster(),
                        List.of(),
                        false,
                        new Freshness(Example.NOW, Optional.empty()));
    }

    private static String nodes(String... features) {
        return IntStream.range(0, features.length)
                .mapToObj(i -> NODE.formatted(i, features[i]))
                .collect(Collectors.joining());
    }

    private static Plan plan(List<Queue> queues, AccountRights rights, String fields) {
        Situation.Login login = new Situation.Login(List.of(), Optional.empty(), rights);
        return new Planner(
                        new Catalogue(queues),
                        new Situation(Example.NOW, Optional.of(Map.of("alpha", login)), Map.of(), Map.of()))
                .plan(JobDescription.parse("{script: x, " + fields + "}"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            x1000 x1000 x1001 x1002            | 8-core 4 -
            ib,north ib,south ib,south         | ib 3 ib
            ib,rack1 ib,rack1                  | ib 2 ib
            rome,sw1 rome,sw2 milan,sw2        | rome 2 rome; milan 1 milan
            skylake,ib skylake,opa             | ib+skylake 1 ib; opa+skylake 1 opa
            """)
    void onlyHardwareMakesANodeType(String features, String types) {
        assertThat(queues("PartitionName=a", nodes(features.split(" ")), "", "")
                        .get(0)
                        .nodeTypes())
                .map(type -> type.name().orElseThrow() + " " + type.count().orElseThrow() + " "
                        + type.constraint().orElse("-"))
                .containsExactly(types.split("; "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # The tighter partition a             | the cluster's settings                  | job                    | chosen
            MinNodes=0                            |                                         | walltime: 1h           | a
            MinNodes=2                            |                                         | walltime: 1h           | b
            AllocNodes=web1,login[01-06]          |                                         | walltime: 1h           | b
            AllocNodes=web1,login[01-04,07]       |                                         | walltime: 1h           | a
            AllowGroups=physics                   |                                         | walltime: 1h           | b
            Hidden=YES                            |                                         | walltime: 1h           | b
            QoS=desk                              |                                         | walltime: 1h, jobType: omp, count: 4 | b
            QoS=big                               |                                         | walltime: 1h, jobType: omp, count: 3 | b
            PriorityTier=1 PreemptMode=CANCEL     | PreemptType = preempt/partition_prio    | walltime: 1h           | b
            PriorityTier=1 PreemptMode=CANCEL     | PreemptType = preempt/partition_prio    | walltime: 1h, queue: alpha/a | a
            PriorityTier=5 PreemptMode=CANCEL     | PreemptType = preempt/partition_prio    | walltime: 1h           | a
            PriorityTier=1 PreemptMode=OFF        | PreemptType = preempt/partition_prio    | walltime: 1h           | a
            PriorityTier=1 PreemptMode=CANCEL     | PreemptType = preempt/none              | walltime: 1h           | a
            """)
    void partitionIsChosenOnlyWhereTheJobMayRun(String first, String config, String fields, String chosen) {
        List<Queue> queues = queues(
                "PartitionName=a MaxTime=02:00:00 " + first + "\nPartitionName=b PriorityTier=5 MaxTime=1-00:00:00",
                nodes("ib", "ib"),
                "desk||||cpu=2\nbig||||||||cpu=4",
                Objects.requireNonNullElse(config, ""));
        assertThat(plan(queues, AccountRights.UNKNOWN, fields)
                        .chosen()
                        .orElseThrow()
                        .queue()
                        .name())
                .isEqualTo(chosen);
    }

    @Test
    void queueForTestsIsChosenOnlyByNameOrWhereThereIsNoOther() {
        String node = nodes("ib").replace("a,b", "gpu-devel,b");
        List<Queue> both = queues("PartitionName=gpu-devel\nPartitionName=b MaxTime=00:10:00", node, "", "");
        Plan plan = plan(both, AccountRights.UNKNOWN, "walltime: 1h");
        assertThat(plan.chosen()).isEmpty();
        assertThat(plan.suggestions()).extracting(Suggestion::change).contains(Map.of("queue", "alpha/gpu-devel"));
        assertThat(plan(both.subList(0, 1), AccountRights.UNKNOWN, "walltime: 1h")
                        .chosen())
                .isPresent();
        assertThat(Stream.of("debug", "dev-g", "gputest", "debugq", "develop", "normal", "latest", "devito", "protest"))
                .filteredOn(QueuePolicy::isForTests)
                .hasSize(5);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # limit            | job                                                   | cores | MiB of a rank
            MaxMemPerCPU=2000  | jobType: mpi, nodes: 1, ranksPerNode: 8               | 8     | 2000
            MaxMemPerCPU=2000  | jobType: mpi, count: 3, memory: 3G                    | 6     | 3072
            MaxMemPerCPU=2000  | memory: 5G                                            | 3     | 5120
            MaxMemPerCPU=2000  | jobType: mix, count: 1                                | 8     | 16000
            MaxMemPerNode=8000 | jobType: mpi, nodes: 1, ranksPerNode: 8               | 8     | 1000
            """)
    void limitOnMemoryShowsInTheReservation(String limit, String fields, long cores, long memory) {
        for (List<Queue> queues : List.of(
                queues("PartitionName=a " + limit, nodes("ib"), "", ""),
                queues("PartitionName=a MaxMemPerNode=UNLIMITED", nodes("ib"), "", limit))) {
            Reservation reservation = plan(queues, AccountRights.UNKNOWN, fields)
                    .candidates()
                    .get(0)
                    .reservation()
                    .orElseThrow();
            assertThat(reservation.cores()).contains(cores);
            assertThat(reservation.memoryPerRank()).contains(DataSize.mebibytes(memory));
        }
    }

    private static AccountRights rights(String config, String own, String accounts, String qos) {
        return AccountRights.fromJson(Associations.read(new Associations.Answers(
                        "chem",
                        "AccountingStorageEnforce = associations,limits,qos\n" + config,
                        Optional.of(own),
                        accounts,
                        "p1",
                        qos))
                .toJson());
    }

    @Test
    void jobsQosOutranksItsAssociationAndThePartitionsQosOnlyIfItSaysSo() {
        String qos = "part|01:00:00\nlong|10:00:00\nover|10:00:00||OverPartQOS\nnormal|";
        List<Queue> queues = queues("PartitionName=a QoS=part\nPartitionName=b", nodes("ib"), qos, "");
        AccountRights rights = rights("", "p1||long,normal,over||00:30:00", "p1|root", qos);
        assertThat(Stream.of("normal", "long", "over"))
                .map(name -> plan(queues, rights, "qos: " + name).candidates().stream()
                        .map(each -> each.queue().name()
                                + each.walltimeLimit().orElseThrow().toMinutes())
                        .sorted()
                        .collect(Collectors.joining(" ")))
                .containsExactly("a60 b30", "a60 b600", "a600 b600");
    }

    @Test
    void qosThatAnotherCanPreemptIsPreemptibleAndAParentsTotalHolds() {
        String qos = "normal|\nlow|\nhigh|||||||||||||low|cluster|2.000000";
        AccountRights rights = rights(
                "PreemptType = preempt/qos\nPreemptMode = REQUEUE",
                "p1||low,normal",
                "p1|faculty\nfaculty|root|cpu=4",
                qos);
        assertThat(rights.qos())
                .filteredOn(Qos::preemptible)
                .extracting(Qos::name)
                .containsExactly("low");
        List<Queue> queues =
                queues("PartitionName=a AllowQos=low MaxTime=02:00:00\nPartitionName=b", nodes("ib"), qos, "");
        assertThat(plan(queues, rights, "walltime: 1h")
                        .chosen()
                        .orElseThrow()
                        .queue()
                        .name())
                .isEqualTo("b");
        assertThat(plan(queues, rights, "walltime: 1h, jobType: omp, count: 5").chosen())
                .isEmpty();
        assertThat(plan(queues, rights, "walltime: 1h, qos: high").chosen()).isEmpty();
    }

    @Test
    void privateDataNeitherStopsDiscoveryNorExcludesAnAccountWhoseParentIsAllowed() {
        List<Queue> queues = queues(
                "PartitionName=a AllowAccounts=faculty TotalNodes=10 TotalCPUs=640 TRES=cpu=640,mem=2500G,node=10",
                "",
                "",
                "");
        assertThat(queues.get(0).nodeTypes())
                .extracting(NodeType::count, NodeType::cores, NodeType::memory)
                .containsExactly(tuple(Optional.of(10L), Optional.of(64L), Optional.of(DataSize.gibibytes(250))));
        assertThat(plan(queues, rights("PrivateData = nodes,users", "p1|", "", ""), "walltime: 1h")
                        .chosen())
                .isPresent();
        assertThat(plan(queues, rights("", "p1|", "p1|root", ""), "walltime: 1h")
                        .chosen())
                .isEmpty();
    }

    @Test
    void projectIsSuggestedWhereTheDefaultAccountMaySubmitNothing() {
        Plan plan = plan(
                queues("PartitionName=a", nodes("ib"), "", ""),
                rights("", "p1||||||||0\nproject|", "", ""),
                "walltime: 1h");
        assertThat(plan.chosen()).isEmpty();
        assertThat(plan.suggestions()).extracting(Suggestion::change).containsExactly(Map.of("account", "project"));
    }
}
