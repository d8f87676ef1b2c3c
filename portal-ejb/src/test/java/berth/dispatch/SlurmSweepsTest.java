package berth.dispatch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import berth.application.Advice;
import berth.application.Jobs;
import berth.application.Reports;
import berth.persistence.TestDatabase;
import berth.scheduler.Admission;
import berth.shell.Shell;
import berth.slurm.Slurm;
import berth.support.TestBed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sweeps as the job arrays of a real Slurm, through the account that has tcsh and hostile login scripts. */
class SlurmSweepsTest {
    private static final String USER = "berthtest3";
    private static final String MARK = "echo mark >> marks; ";
    private static TestDatabase database;

    @TempDir
    Path directory;

    private String cluster;
    private Rig rig;
    private Desk desk;
    private boolean losesReplies;

    @BeforeAll
    static void start() {
        TestBed.require();
        database = new TestDatabase("jdbc:h2:mem:sweeps;DB_CLOSE_DELAY=-1");
    }

    private void on(String name) {
        cluster = name;
        rig = Rig.onTestBed(database, directory, name, USER, () -> losesReplies);
        desk = new Desk(database, directory, Map.of(name, rig));
    }

    @AfterEach
    void stop() {
        if (rig != null) {
            desk.history().forEach(desk.get(Jobs.class)::cancel);
            rig.crew.track();
            rig.close();
        }
    }

    private String admin(String command) {
        return TestBed.run(("admin " + cluster + " " + command).split(" ")).ok();
    }

    private String sweep(String values, String script, String fields) throws IOException {
        return desk.submit(
                rig,
                "parameters: {N: %s}, script: '%s', output: '*', %s"
                        .formatted(
                                values,
                                MARK + script,
                                fields.contains("walltime") ? fields : "walltime: 5m, " + fields));
    }

    private void until(BooleanSupplier condition) {
        await().pollInSameThread()
                .atMost(Duration.ofSeconds(150))
                .pollInterval(Duration.ofMillis(300))
                .until(() -> {
                    desk.turn();
                    return condition.getAsBoolean();
                });
    }

    private List<Job> ended(String id) {
        until(() -> desk.job(id).state().isDone());
        return desk.runs(id);
    }

    private void assertEachRanOnce(String id) {
        assertThat(ended(id)).allSatisfy(run -> {
            assertThat(run.state()).as("%s", rig.timeline(run.id())).isEqualTo(JobState.SUCCEEDED);
            assertThat(TestBed.DIRECTORY.resolve(cluster + "/home/" + USER + "/berth/jobs/" + run.id() + "/marks"))
                    .hasContent("mark");
        });
    }

    private List<String> arraysOf(String id) {
        return desk.runs(id).stream()
                .flatMap(run -> run.schedulerId().stream())
                .map(element -> element.split("_", -1)[0])
                .distinct()
                .toList();
    }

    /** Each element that the controller has of this sweep, as its id and state. */
    private List<String> inSlurm(String id) {
        return admin("squeue --array --states=all --noheader --format=%i,%T,%j --user=" + USER)
                .lines()
                .filter(row -> row.contains(desk.job(id).ticket().token()))
                .toList();
    }

    @Test
    void sweepIsOneArrayWhoseRunsHaveTheirOwnValuesAndFiles() throws IOException {
        on("beta");
        String id = desk.submit(rig, """
            jobType: mpi, count: 2, walltime: 5m, parameters: {T: [1.10, 'a b', $HOME]}, input: [common], arguments: ['t={{T}}'], output: common,
            script: 'echo "$T" "$1" >> common; $BERTH_LAUNCH probe-mpich; [ "$T" != "a b" ]'""", Map.of("common", "shared\n"));
        List<Job> runs = ended(id);
        String array = arraysOf(id).get(0);
        assertThat(runs)
                .map(run -> run.schedulerId().orElseThrow() + " " + run.state())
                .containsExactly(array + "_0 succeeded", array + "_1 failed", array + "_2 succeeded");
        assertThat(List.of(desk.file(id, "1/common"), desk.file(id, "2/common"), desk.file(id, "3/common")))
                .containsExactly("shared\n1.10 t=1.10\n", "shared\na b t=a b\n", "shared\n$HOME t=$HOME\n");
        assertThat(desk.file(id, "3/stdout.txt").lines().filter(row -> row.contains("rank")))
                .hasSize(2);
        assertThat(desk.job(id).reason()).hasToString("1 of 3 runs did not succeed.");
    }

    @Test
    void sweepBeyondMaxArraySizeIsSplitAndCancelledWithOneRequestForEachArray() throws IOException {
        on("beta");
        String id = sweep("1..1005", "sleep 600", "jobType: omp, count: 16");
        // The 55 that stay are scattered, as in a retry, which makes the list of indices long.
        desk.runs(id).stream()
                .filter(run -> run.runNumber() <= 1000 && run.runNumber() % 20 != 0)
                .forEach(run -> rig.store.update(run.id(), job -> job.requestCancel(rig.clock.instant())));
        rig.crew.submit();
        assertThat(desk.runs(id).get(999).schedulerId()).contains(arraysOf(id).get(0) + "_999");
        assertThat(arraysOf(id)).hasSize(2);
        assertThat(desk.runs(id).get(1004).schedulerId()).contains(arraysOf(id).get(1) + "_4");
        until(() -> desk.job(id).tally().of(JobState.RUNNING) == 2);
        desk.turn();
        assertThat(desk.job(id).tally().of(JobState.QUEUED)).isEqualTo(53);

        long before = killRequests();
        desk.get(Jobs.class).cancel(id);
        assertThat(ended(id)).extracting(Job::state).containsOnly(JobState.CANCELLED);
        assertThat(desk.job(id).state()).isEqualTo(JobState.CANCELLED);
        assertThat(inSlurm(id)).noneMatch(row -> row.matches(".*(PENDING|RUNNING).*"));
        assertThat(killRequests() - before).isBetween(1L, 10L);
    }

    private long killRequests() {
        return Pattern.compile("REQUEST_KILL_JOB .*?count:(\\d+)")
                .matcher(admin("sdiag"))
                .results()
                .mapToLong(found -> Long.parseLong(found.group(1)))
                .sum();
    }

    @Test
    void submitLimitIsFilledAndTheRestFollows() throws IOException {
        on("alpha");
        admin("sacctmgr -i modify user " + USER + " set MaxSubmitJobs=4");
        try {
            await().until(() ->
                    admin("scontrol show assoc_mgr flags=assoc users=" + USER).contains("MaxSubmitJobs=4(0)"));
            Path go = TestBed.DIRECTORY.resolve("alpha/home/" + USER + "/berth/go-" + rig.name);
            String id = sweep("1..7", "until [ -e " + go + " ]; do sleep 0.2; done", "");
            rig.crew.submit();
            Files.createFile(go);
            assertThat(desk.runs(id))
                    .map(Job::isSurelyUnsent)
                    .containsExactly(false, false, false, false, true, true, true);
            assertThat(desk.runs(id).get(6).waitingFor()).get().asString().contains("submit limit");
            assertEachRanOnce(id);
            Files.delete(go);
        } finally {
            admin("sacctmgr -i modify user " + USER + " set MaxSubmitJobs=-1");
        }
    }

    @Test
    void arrayWhoseReplyIsLostIsFoundAndEvenASecondArrayRunsNothingTwice() throws IOException {
        on("alpha");
        String id = sweep("1..6", "sleep 1", "jobType: omp, count: 8");
        losesReplies = true;
        rig.crew.submit();
        losesReplies = false;
        assertThat(desk.runs(id))
                .noneMatch(run -> run.isSurelyUnsent() || run.schedulerId().isPresent());
        rig.clock.pass(Duration.ofMinutes(1));
        rig.crew.submit();
        assertThat(desk.runs(id)).allMatch(run -> run.state() == JobState.QUEUED);
        assertThat(inSlurm(id)).hasSize(6);

        // What a controller does that takes a request long after it has timed out.
        try (Shell shell = new Shell(TestBed.transport("alpha", USER))) {
            assertThat(new Slurm(shell)
                            .submit(desk.runs(id).stream().map(Job::ticket).toList())
                            .values())
                    .allMatch(Admission.Taken.class::isInstance);
        }
        until(() -> inSlurm(id).stream().allMatch(row -> row.contains("COMPLETED")));
        assertEachRanOnce(id);
    }

    @Test
    void elementsThatRunOutOfMemoryAndTimeAreMendedByTheAdviceGiven() throws IOException {
        on("beta");
        String id = sweep("[fine, hungry, slow]", """
            case $N in hungry) { head -c 130M /dev/zero; sleep 5; } | tail -c 130M | wc -c;;
            slow) [ -e checkpoint ] || { echo 1 > checkpoint; sleep 600; };; esac""", "memory: 100M");
        until(() -> desk.runs(id).get(2).state() == JobState.RUNNING);
        // Spares the wait for the limit itself.
        admin("scontrol update job=" + desk.runs(id).get(2).schedulerId().orElseThrow() + " EndTime=now+1");
        assertThat(ended(id))
                .map(run -> run.reason().code())
                .containsExactly("reason.succeeded", "reason.out-of-memory", "reason.time-limit");
        assertThat(desk.get(Reports.class).of(id).advice())
                .map(Advice::code)
                .containsExactly("more-memory", "more-time", "continue");

        String continued = desk.follow(id, "continue");
        assertThat(ended(continued))
                .map(Job::state)
                .containsExactly(JobState.SUCCEEDED, JobState.FAILED, JobState.SUCCEEDED);
        String mended = desk.follow(continued, "more-memory");
        assertThat(ended(mended)).extracting(Job::state).containsOnly(JobState.SUCCEEDED);
        assertThat(List.of(desk.file(mended, "1/marks"), desk.file(mended, "2/marks"), desk.file(mended, "3/marks")))
                .containsExactly("mark\n", "mark\n", "mark\nmark\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"alpha", "beta"})
    void waitingElementsThatAreCancelledOnTheClusterAreCancelledAndNotLost(String name) throws IOException {
        on(name);
        String id = sweep("1..6", "sleep 600", "jobType: omp");
        until(() -> desk.job(id).tally().of(JobState.RUNNING) > 0);
        String array = arraysOf(id).get(0);
        admin("scancel " + array + "_5");
        until(() -> desk.runs(id).get(5).state().isDone());
        assertThat(desk.job(id).tally().done()).isEqualTo(1);
        admin("scancel " + array);
        assertThat(ended(id)).map(run -> run.reason().code()).containsOnly("reason.cancelled-on-cluster");
    }

    @Test
    void chainCarriesResultsFromASweepOnAlphaToBetaAndBack() throws IOException {
        on("alpha");
        try (Rig beta = Rig.onTestBed(database, directory, "beta", USER, () -> false)) {
            desk = new Desk(database, directory, Map.of("alpha", rig, "beta", beta));
            String squares = sweep("2..3", "echo $((N * N)) > out", "");
            String sum = desk.submit(beta, """
walltime: 5m, after: %s, input: [{from: 'job:%<s/*/out', to: runs}], output: sum,
script: 'echo $SLURM_CLUSTER_NAME $(($(cat runs/*/out | paste -sd+))) > sum'""".formatted(squares));
            String last = desk.submit(
                    rig,
                    "walltime: 5m, after: %s, input: 'job:%<s/sum', script: 'echo $SLURM_CLUSTER_NAME $(cat sum)'"
                            .formatted(sum));
            ended(last);
            assertThat(desk.file(last, "stdout.txt").lines()).last().isEqualTo("alpha beta 13");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"alpha", "beta"})
    void useIsMeasuredAsFarAsTheClusterAllows(String name) throws IOException {
        on(name);
        String id = sweep(
                "[1, 2]",
                "(ulimit -t $N; while :; do :; done); { head -c 60M /dev/zero; sleep 5; } | tail -c 60M | wc -c",
                "memory: 1G, walltime: 1h");
        until(() -> desk.job(id).state().isDone()
                && desk.runs(id).stream().allMatch(run -> run.used().settled()));
        assertThat(desk.runs(id)).allSatisfy(run -> {
            assertThat(run.used().elapsed().orElseThrow()).isBetween(Duration.ofSeconds(5), Duration.ofMinutes(2));
            assertThat(run.used().cpu().orElseThrow().toMillis()).isGreaterThan(900L * run.runNumber());
            assertThat(run.used().peakMemory().map(peak -> peak.mebibytesUp() / 60))
                    .isEqualTo(name.equals("alpha") ? Optional.of(1L) : Optional.empty());
        });
        assertThat(desk.get(Reports.class).advice(id, "tighter").change()).containsEntry("walltime", "5 min");
    }
}
