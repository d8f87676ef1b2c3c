package berth.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import berth.batch.BatchSystem;
import berth.catalogue.Catalogue;
import berth.catalogue.Freshness;
import berth.catalogue.OverrideApplier;
import berth.catalogue.Queue;
import berth.connector.LoginNode;
import berth.description.JobDescription;
import berth.placement.AccountRights;
import berth.placement.Plan;
import berth.placement.Planner;
import berth.placement.Reservation;
import berth.placement.Situation;
import berth.settings.Home;
import berth.settings.Settings;
import berth.settings.cluster.BatchSettings;
import berth.settings.cluster.Overrides;
import berth.settings.cluster.RequestStyle;
import berth.slurm.survey.Inventory;
import berth.support.Example;
import berth.support.Run;
import berth.text.DataSize;
import berth.text.InvalidInput;
import berth.text.Language;
import berth.text.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Follows a site's rules from the admin's settings and from discovery to the {@code #SBATCH} lines. */
class SiteRulesTest {
    @TempDir
    Path home;

    private Settings.Cluster cluster(String fields) throws IOException {
        Files.writeString(
                home.resolve("berth.yaml"),
                "clusters: [{name: a, scheduler: slurm, login: shared, ssh: {host: localhost, user: u, keyFile: k}, "
                        + fields + "}]");
        return Settings.load(new Home(home)).clusters().get(0);
    }

    private static Plan plan(Catalogue catalogue, String fields) {
        return Example.plan(catalogue, "{executable: x, queue: alpha/short, walltime: 5m, " + fields + "}");
    }

    private static BatchSystem.Dialect dialect(Plan plan, BatchSettings batch) {
        return SlurmScript.dialect(Example.launch(plan, "~/berth"), batch);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # description                              | nodes | cores | ranks a node | promoted
            memory: 1G                                 | 1 | 8  | 1 | false
            jobType: omp, count: 3                     | 1 | 8  | 1 | false
            jobType: mpi, count: 8                     | 1 | 8  | 8 | false
            jobType: mpi, count: 9                     | 2 | 16 | 5 | false
            jobType: mpi, count: 6, ranksPerNode: 2    | 3 | 24 | 2 | false
            jobType: mpi, count: 2, memory: 6G         | 2 | 16 | 1 | true
            """)
    void queueThatSharesNoNodeIsPlannedInWholeNodes(
            String fields, long nodes, long cores, long perNode, boolean promoted) {
        Plan plan = plan(
                Example.catalogue(Example.share("alpha:short", "GLUE2EntityOtherInfo: berth.wholeNodes=true")), fields);
        Reservation reservation = plan.candidates().get(0).reservation().orElseThrow();

        assertThat(List.of(
                        reservation.nodes(),
                        reservation.cores(),
                        reservation.ranksPerNode(),
                        reservation.memoryPerRank()))
                .containsExactly(
                        Optional.of(nodes),
                        Optional.of(cores),
                        Optional.of(perNode),
                        Optional.of(DataSize.mebibytes(32_000 / perNode)));
        assertThat(plan.warnings().stream().map(Message::code))
                .isEqualTo(
                        promoted
                                ? List.of("warning.promoted")
                                : reservation.idleCores() > 0 ? List.of("warning.whole-nodes") : List.of());
        assertThat(dialect(plan, BatchSettings.PLAIN).directives().header())
                .contains("#SBATCH --exclusive", "#SBATCH --mem=0", "#SBATCH --nodes=" + nodes);
    }

    @Test
    void sharedQueueWinsOverOneThatWouldLeaveCoresIdle() {
        Catalogue catalogue =
                Example.catalogue(Example.share("alpha:short", "GLUE2EntityOtherInfo: berth.wholeNodes=true"));

        assertThat(Example.plan(catalogue, "{executable: x, queue: alpha, walltime: 5m}")
                        .candidates()
                        .get(0)
                        .queue()
                        .id())
                .isEqualTo("alpha/long");
    }

    @ParameterizedTest
    @CsvSource({
        "select/cons_tres, OverSubscribe=NO Exclusive=USER, false",
        "select/linear, OverSubscribe=NO, true",
        "select/cons_tres, OverSubscribe=EXCLUSIVE, true",
        "select/cons_tres, ExclusiveUser=NO ExclusiveTopo=YES OverSubscribe=NO, true",
        "select/cons_tres, Exclusive=NODE OverSubscribe=NO, true"
    })
    void wholeNodesAndLimitsInThreadsAreDiscovered(String selectType, String words, boolean whole) {
        Queue queue = new Inventory(
                        "PartitionName=p AllowQos=a,b MaxCPUsPerNode=12 " + words,
                        "NodeName=n CoresPerSocket=8 Sockets=1 ThreadsPerCore=2 CPUTot=16 Partitions=p",
                        "",
                        "SelectType = " + selectType,
                        new LoginNode("login", "x86_64", Optional.empty(), List.of()),
                        true)
                .queues(
                        Example.catalogue().queues().get(0).cluster(),
                        List.of(),
                        false,
                        new Freshness(Example.NOW, Optional.empty()))
                .get(0);

        assertThat(queue.limits().wholeNodes()).isEqualTo(whole);
        assertThat(queue.nodeTypes().get(0).cores()).contains(6L);
        assertThat(queue.access().allowedQos()).containsExactly("a", "b");
        assertThat(queue.access().admitsMemberOf(List.of("atlas"))).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"cpu:1, unset", "cpu=1, unset", "'cpu=1,gres/gpu=1', 'cpu=1,gres/gpu=1'"})
    void stepsGetOnlyOneCountOfCpusButKeepTheirOtherResources(String given, String left) {
        String script = String.join(
                "\n",
                dialect(plan(Example.catalogue(), "memory: 1G"), BatchSettings.PLAIN)
                        .launcher()
                        .setUp());

        assertThat(Run.of(
                                "env",
                                "SLURM_TRES_PER_TASK=" + given,
                                "bash",
                                "-c",
                                script + "\nprintf %s \"${SLURM_TRES_PER_TASK-unset}\"")
                        .ok())
                .isEqualTo(left);
    }

    @Test
    void listingBudgetIsThirtyAMinuteUnlessTheAdminLowersIt() throws IOException {
        assertThat(cluster("vo: []").batch().listingsPerMinute()).isEqualTo(30);
        assertThat(cluster("listingsPerMinute: 5").batch().listingsPerMinute()).isEqualTo(5);
    }

    @Test
    void everyMessageOfThePackageIsTranslated() {
        Set<String> codes = Language.EN
                .bundle("berth.slurm.messages", getClass().getClassLoader())
                .keySet();
        assertThat(codes)
                .contains("slurm.mend-scheduler", "slurm.mend-trial")
                .allSatisfy(code -> assertThat(Language.RU.callWith(Message.of(code, 1)::text))
                        .containsPattern("[а-я]"));
    }

    @Test
    void overrideOfOneQueueOutranksThatOfTheCluster() throws IOException {
        Overrides overrides = cluster(
                        "overrides: {wholeNodes: true, queues: [{name: long, wholeNodes: false, needsAccount: true}]}")
                .overrides()
                .orElseThrow();

        assertThat(OverrideApplier.apply(overrides, Example.catalogue().queues().subList(0, 2)))
                .extracting(
                        Queue::name,
                        queue -> queue.limits().wholeNodes(),
                        queue -> queue.limits().needsAccount())
                .containsExactlyInAnyOrder(tuple("short", true, false), tuple("long", false, true));
    }

    @Test
    void adminsOptionsComeAfterBerthsHabitsAndBeforeWhatTheJobNames() throws IOException {
        BatchSettings batch = cluster(
                        "options: [--export=ALL, --account=site], requestMemory: false, launcher: 'aprun -n {ranks} -d {threads}'")
                .batch();
        BatchSystem.Dialect dialect =
                dialect(plan(Example.catalogue(), "jobType: mix, count: 2, threads: 3, account: own"), batch);

        assertThat(dialect.directives().header())
                .containsSubsequence(
                        "#SBATCH --export=NONE",
                        "#SBATCH --export=ALL",
                        "#SBATCH --account=site",
                        "#SBATCH --account=own")
                .noneMatch(line -> line.contains("--mem"));
        assertThat(dialect.launcher().command()).isEqualTo("aprun -n 2 -d 3");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            options: [-A x]                     | options  | not one long option
            options: [--comment=a b]            | options  | not one long option
            options: ["--qos=a\\n#SBATCH -N9"]  | options  | control
            options: [--job-name=x]             | options  | how it tracks a job
            options: [--oversubscribe]          | options  | how it tracks a job
            options: [--part=x]                 | options  | how it tracks a job
            options: ['--clusters=a,b']         | options  | one cluster
            options: [--cluster=a]              | options  | one cluster
            listingsPerMinute: 31               | listingsPerMinute | 30
            workDir: ~/100%                     | workDir  | backslash
            launcher: 'srun -n $N'              | launcher | plain words
            launcher: 'srun -n {tasks}'         | launcher | {ranks}
            """)
    void settingThatWouldSpoilAJobIsRefused(String fields, String field, String cause) {
        assertThatThrownBy(() -> cluster(fields))
                .isInstanceOf(InvalidInput.class)
                .hasMessageContainingAll(field, cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
        --time=5                 | field walltime
        -N 2                     | field nodes
        --part=debug             | field queue
        --gres=tmp:1,gpu:2       | field gpusPerNode
        --exclusive              | field wholeNodes
        -C fat                   | field features
        --output=x               | hide the job
        --signal=B:USR1          | hide the job
        --nice --nodes=9         | not one long option
        --comment=a#b            | not one long option
        reservation=course       | not an option of any scheduler
        """)
    void schedulerOptionThatWouldSpoilAJobIsRefusedWithTheFieldToUse(String option, String cause) {
        assertThatThrownBy(() -> JobDescription.of(Map.of("script", "x", "schedulerOptions", List.of(option))))
                .isInstanceOf(InvalidInput.class)
                .hasMessageContainingAll("schedulerOptions", cause);
    }

    @Test
    void jobsOptionsAreJoinedWithTheAdminsAndWithItsGpus() throws IOException {
        Plan plan = Example.plan(
                Example.catalogue(),
                "{script: x, gpusPerNode: 2, schedulerOptions: ['--gres=scratch:10G', --reservation course]}");
        assertThat(dialect(
                                plan,
                                cluster("options: [--constraint=linux, '--gres=gpu:1']")
                                        .batch())
                        .directives()
                        .header())
                .filteredOn(line -> line.matches(".*(gres|constraint|reservation).*"))
                .containsExactlyInAnyOrder(
                        "#SBATCH --reservation=course",
                        "#SBATCH --constraint=linux&gpu",
                        "#SBATCH --gres=scratch:10G,gpu:2");
    }

    @Test
    void onlyQueuesOfSlurmFitAJobWithItsOptions() {
        Map<String, Situation.Login> logins = Map.of(
                "alpha",
                new Situation.Login(List.of(), Optional.empty()),
                "beta",
                new Situation.Login(
                        List.of(), Optional.empty(), AccountRights.UNKNOWN, new SlurmCaveats(RequestStyle.USUAL)));
        Plan plan = new Planner(
                        Example.catalogue(), new Situation(Example.NOW, Optional.of(logins), Map.of(), Map.of()))
                .plan(JobDescription.parse("{script: x, schedulerOptions: --nice}"));
        assertThat(plan.candidates())
                .extracting(each -> each.queue().cluster().name() + each.unmetRequirements())
                .containsOnly("beta[]", "alpha[schedulerOptions]");
    }

    @ParameterizedTest
    @CsvSource({"/nowhere, srun", "BIN, mpirun"})
    void crayMpichStartsThroughSrunUnlessItsModuleBringsAnMpirun(String path, String launcher) throws IOException {
        for (String name : List.of("bin/mpirun", "slurm/srun")) {
            Files.createDirectories(home.resolve(name).getParent());
            assertThat(Files.createFile(home.resolve(name)).toFile().setExecutable(true))
                    .isTrue();
        }
        Plan plan = plan(
                Example.catalogue(ldif -> ldif.replace("berth.mpi=mpich", "berth.mpi=cray-mpich")
                        .replaceAll("(?m)^.*berth\\.launcher=.*\n", "")),
                "jobType: mpi, count: 2, mpiType: cray-mpich");
        assertThat(Run.of(
                                "env",
                                "PATH=" + path.replace("BIN", home + "/bin") + ":" + home + "/slurm:/usr/bin",
                                "bash",
                                "-c",
                                "echo \""
                                        + dialect(plan, BatchSettings.PLAIN)
                                                .launcher()
                                                .command() + "\"")
                        .ok())
                .startsWith(home.toString())
                .contains("/" + launcher + " ");
    }
}
