package berth.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import berth.local.LocalTransport;
import berth.persistence.TestDatabase;
import berth.placement.Situation;
import berth.scheduler.Admission;
import berth.scheduler.Ending;
import berth.scheduler.Lane;
import berth.scheduler.Scheduler;
import berth.scheduler.Ticket;
import berth.settings.Limits;
import berth.shell.BatchSystem;
import berth.shell.Shell;
import berth.shell.ShellScheduler;
import berth.support.TestBed;
import berth.text.Message;
import berth.text.Secrets;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The steps of dispatch, taken one at a time with faults between them. It must hold on each database. */
abstract class DispatchContract {
    @TempDir
    Path directory;

    private final HandCrankedCluster cluster = new HandCrankedCluster();
    private final CuttableTransport line = new CuttableTransport(new LocalTransport());
    private Rig rig;
    private JobStore store;

    abstract TestDatabase database();

    @BeforeEach
    void connect() {
        connect(directory.resolve("portal"), directory.resolve("cluster"));
    }

    private void connect(Path files, Path area) {
        rig = new Rig(database(), files, new ShellScheduler(new Shell(line), cluster, "account", area.toString()));
        store = rig.store;
    }

    @AfterEach
    void disconnect() {
        rig.close();
    }

    private String accept(String fields) throws IOException {
        return rig.accept("script: 'echo mark >> %s', %s".formatted(directory.resolve("marks"), fields));
    }

    private void submit() {
        rig.crew.submit();
    }

    private Job trackAndFetch(String id) {
        return rig.trackAndFetch(id);
    }

    private void pass(Duration time) {
        rig.clock.pass(time.plusSeconds(1));
    }

    private int runs() throws IOException {
        return Files.exists(directory.resolve("marks"))
                ? Files.readAllLines(directory.resolve("marks")).size()
                : 0;
    }

    private String acceptAndLoseTheReply() throws IOException {
        String id = accept("");
        cluster.losesReplies = true;
        submit();
        cluster.losesReplies = false;
        assertThat(store.find(id).orElseThrow().waitingFor()).get().asString().contains("connection reset");
        pass(Duration.ofMinutes(1));
        return id;
    }

    @Test
    void lostReplyIsFoundByItsToken() throws IOException {
        String id = acceptAndLoseTheReply();
        submit();
        assertThat(cluster.copies).hasSize(1);
        assertThat(trackAndFetch(id).state()).isEqualTo(JobState.QUEUED);
    }

    @Test
    void lostReplyOfAJobThatRanAndWasForgottenIsFoundByItsClaim() throws IOException {
        String id = acceptAndLoseTheReply();
        cluster.run(0);
        submit();
        assertThat(cluster.copies).hasSize(1);
        assertThat(trackAndFetch(id).state()).isEqualTo(JobState.SUCCEEDED);
    }

    @Test
    void ofTwoCopiesOnlyOneRunsAndBerthFollowsIt() throws IOException {
        String id = acceptAndLoseTheReply();
        cluster.listed.clear();
        submit();
        assertThat(cluster.copies).hasSize(2);
        cluster.run(0);
        cluster.run(1);
        Job job = trackAndFetch(id);
        assertThat(List.of(job.state(), job.schedulerId().orElseThrow(), runs()))
                .containsExactly(JobState.SUCCEEDED, "0", 1);
    }

    @Test
    void refusalAfterALostReplyKeepsTheFirstCopyFromStarting() throws IOException {
        String id = acceptAndLoseTheReply();
        cluster.listed.clear();
        cluster.answer = Optional.of(new Admission.Refused(Message.of("reason.refused", "no")));
        submit();
        cluster.run(0);
        assertThat(List.of(trackAndFetch(id).state(), runs())).containsExactly(JobState.FAILED, 0);
    }

    @Test
    void workerThatWakesPastItsLeaseDoesNoHarm() throws IOException {
        String id = accept("");
        rig.leases.work(Lane.shared(rig.name), JobStore.Work.SUBMIT, 10, (jobs, hold) -> {
            submit();
            assertThat(cluster.copies).isEmpty();
            pass(Leases.LENGTH);
            submit();
            cluster.run(0);
            new Submitter(rig.scheduler, new Places(store, rig.files, null, Limits.USUAL), rig.clock, rig.crew)
                    .submit(jobs, hold);
        });
        assertThat(List.of(trackAndFetch(id).state(), cluster.copies.size(), runs()))
                .containsExactly(JobState.SUCCEEDED, 1, 1);
    }

    @Test
    void cancelBeforeAnyAttemptNeedsNoCluster() throws IOException {
        String id = accept("");
        assertThat(store.update(id, job -> job.requestCancel(rig.clock.instant()))
                        .state())
                .isEqualTo(JobState.CANCELLED);
        submit();
        assertThat(cluster.copies).isEmpty();
    }

    @Test
    void cancelThatOvertakesTheSubmissionStopsTheLateCopy() throws IOException {
        String id = accept("");
        cluster.duringSubmit = () -> {
            store.update(id, job -> job.requestCancel(rig.clock.instant()));
            assertThat(trackAndFetch(id).state()).isEqualTo(JobState.CANCELLED);
        };
        submit();
        assertThat(cluster.listed).isEmpty();
        cluster.run(0);
        assertThat(List.of(trackAndFetch(id).state(), runs())).containsExactly(JobState.CANCELLED, 0);
    }

    @Test
    void cancelThatComesTooLateLeavesTheResult() throws IOException {
        String id = accept("");
        submit();
        cluster.run(0);
        store.update(id, job -> job.requestCancel(rig.clock.instant()));
        assertThat(trackAndFetch(id).state()).isEqualTo(JobState.SUCCEEDED);
    }

    @Test
    void unreachableClusterChangesNoStateAndAnAnsweringOneLosesAJobOnlyAfterTheGrace() throws IOException {
        String id = accept("");
        submit();
        cluster.listed.clear();
        cluster.down = true;
        trackAndFetch(id);
        pass(Duration.ofDays(1));
        assertThat(trackAndFetch(id).waitingFor()).get().asString().contains("unable to contact");

        cluster.down = false;
        Job answered = trackAndFetch(id);
        assertThat(List.of(answered.state(), answered.waitingFor())).containsExactly(JobState.QUEUED, Optional.empty());
        pass(Tracker.GRACE);
        assertThat(trackAndFetch(id).state()).isEqualTo(JobState.LOST);
        cluster.run(0);
        assertThat(runs()).isZero();
    }

    @Test
    void graceStartsAgainOnceTheSchedulerShowsTheJob() throws IOException {
        String id = accept("");
        submit();
        Files.writeString(Path.of(cluster.copies.get(0).controlDirectory(), "claim"), "0\n");
        cluster.listed.clear();
        trackAndFetch(id);
        cluster.listed.put(0, new BatchSystem.Active());
        trackAndFetch(id);
        pass(Tracker.GRACE);
        cluster.listed.clear();
        assertThat(trackAndFetch(id).state()).isEqualTo(JobState.RUNNING);
    }

    @Test
    void restartableJobGoesBackToTheQueueAndRunsAgainUnderItsId() throws IOException {
        String id = accept("restartable: true");
        submit();
        Files.writeString(Path.of(cluster.copies.get(0).controlDirectory(), "claim"), "0\n");
        cluster.listed.put(0, new BatchSystem.Active());
        assertThat(trackAndFetch(id).state()).isEqualTo(JobState.RUNNING);
        cluster.listed.put(0, new BatchSystem.Pending(Optional.empty()));
        assertThat(trackAndFetch(id).state()).isEqualTo(JobState.QUEUED);
        cluster.run(0);
        cluster.run(0);
        assertThat(List.of(trackAndFetch(id).state(), runs())).containsExactly(JobState.SUCCEEDED, 1);
    }

    @Test
    void restartableJobStaysRunningWhereNothingIsRequeued() throws IOException {
        Scheduler usual = rig.scheduler;
        rig = new Rig(database(), directory.resolve("portal"), (Scheduler) Proxy.newProxyInstance(
                Scheduler.class.getClassLoader(),
                new Class<?>[] {Scheduler.class},
                (proxy, method, arguments) ->
                        method.getName().equals("requeues") ? (Object) false : method.invoke(usual, arguments)));
        String id = accept("restartable: true");
        submit();
        Files.writeString(Path.of(cluster.copies.get(0).controlDirectory(), "claim"), "0\n");
        for (BatchSystem.Status status : List.of(new BatchSystem.Active(), new BatchSystem.Pending(Optional.empty()))) {
            cluster.listed.put(0, status);
            assertThat(trackAndFetch(id).state()).isEqualTo(JobState.RUNNING);
        }
    }

    @Test
    void outputThatShowsLateIsWaitedFor() throws IOException {
        String id = accept("output: [late]");
        submit();
        cluster.run(0);
        assertThat(trackAndFetch(id).state()).isEqualTo(JobState.STAGING_OUT);
        Files.writeString(Path.of(cluster.copies.get(0).workingDirectory(), "late"), "here");
        pass(Duration.ofSeconds(5));
        assertThat(trackAndFetch(id).outputs()).isEqualTo(Outputs.COMPLETE);
        assertThat(rig.files.results(id).resolve("late")).hasContent("here");
    }

    @Test
    void jobWhoseDirectoriesArePurgedBeforeTheFetchStillEnds() throws IOException {
        String id = accept("");
        submit();
        cluster.run(0);
        rig.crew.track();
        FileUtils.deleteDirectory(directory.resolve("cluster").toFile());
        Job job = trackAndFetch(id);
        assertThat(List.of(job.state(), job.outputs())).containsExactly(JobState.SUCCEEDED, Outputs.PARTIAL);
    }

    @Test
    void workersThatRaceLeaseEachJobOnce() throws IOException {
        List<String> ids = new ArrayList<>();
        for (int i = 0; i < 12; i++) {
            ids.add(accept(""));
        }
        Callable<List<Job>> worker = () -> store.lease(
                Lane.shared(rig.name),
                JobStore.Work.SUBMIT,
                12,
                Secrets.random(8),
                rig.clock.instant(),
                rig.clock.instant().plusSeconds(60));
        ExecutorService threads = Executors.newCachedThreadPool();
        List<String> leased = Stream.generate(() -> threads.submit(worker)).limit(4).toList().stream()
                .flatMap(result -> Assertions.assertDoesNotThrow(() -> result.get()).stream())
                .map(Job::id)
                .toList();
        threads.shutdown();
        assertThat(leased).containsExactlyInAnyOrderElementsOf(ids);
    }

    @Test
    void oneNodeFollowsAClusterAndAnotherTakesOverWhenItFallsSilent() throws IOException {
        String id = accept("");
        submit();
        Crew other = rig.node("other");
        rig.crew.track();
        cluster.run(0);
        assertThat(other.track()).isFalse();
        pass(Leases.LENGTH);
        assertThat(other.track()).isTrue();
        assertThat(rig.duties.watches(rig.name)).isFalse();
        assertThat(trackAndFetch(id).state()).isEqualTo(JobState.SUCCEEDED);
    }

    @Test
    void outageIsNoticedWithoutJobsAndEveryNodeHearsOfIt() {
        Duties other = new Duties(database().duties(), rig.clock, "other");
        cluster.down = true;
        rig.crew.track();
        assertThat(other.outages()).containsEntry(rig.name, "unable to contact the controller");
        cluster.down = false;
        pass(Duration.ofSeconds(10));
        rig.crew.track();
        assertThat(other.outages()).doesNotContainKey(rig.name);
    }

    @Test
    void jobThatNeverReachedItsClusterIsCancelledAtOnceAndOneThatMayHaveIsNot() throws IOException {
        String uncertain = acceptAndLoseTheReply();
        String unsent = accept("");
        line.down = true;
        submit();
        assertThat(Stream.of(uncertain, unsent)
                        .map(id -> store.update(id, job -> job.requestCancel(rig.clock.instant()))
                                .state()))
                .containsExactly(JobState.QUEUED, JobState.CANCELLED);
    }

    @Test
    void jobThatIsGivenUpCannotStartOnceItsClusterIsBack() throws IOException {
        String id = accept("");
        submit();
        line.down = true;
        assertThat(new Stuck(Set.of(rig.name), rig.clock.instant()).why(trackAndFetch(id)))
                .get()
                .asString()
                .contains("the cluster to answer");
        store.update(id, job -> job.giveUp(false, rig.clock.instant()));
        line.down = false;
        Job job = trackAndFetch(id);
        cluster.run(0);
        assertThat(List.of(job.state(), job.reason().code(), runs()))
                .containsExactly(JobState.LOST, "reason.given-up", 0);
    }

    @Test
    void exitCodeZeroIsNoSuccessIfAccountingKnowsOfAKillForMemory() throws IOException {
        String id = accept("");
        submit();
        cluster.run(0);
        cluster.accounted.add(new BatchSystem.Copy(
                cluster.copies.get(0).token(), "0", new BatchSystem.Over(Ending.OUT_OF_MEMORY, Optional.of(0))));
        assertThat(trackAndFetch(id).reason().code()).isEqualTo("reason.out-of-memory");
    }

    @Test
    void anotherJobWithTheSameIdSaysNothingOfThisOne() throws IOException {
        String id = accept("");
        submit();
        cluster.listed.clear();
        cluster.accounted.add(
                new BatchSystem.Copy("another", "0", new BatchSystem.Over(Ending.TIMED_OUT, Optional.empty())));
        assertThat(trackAndFetch(id).state()).isEqualTo(JobState.QUEUED);
    }

    @Test
    void preemptionEndsARestartableJobOnlyIfNoRequeueFollows() throws IOException {
        String id = accept("restartable: true");
        submit();
        Files.writeString(Path.of(cluster.copies.get(0).controlDirectory(), "claim"), "0\n");
        BatchSystem.Status preempted = new BatchSystem.Over(Ending.PREEMPTED, Optional.empty());
        for (BatchSystem.Status status : List.of(
                new BatchSystem.Active(),
                preempted,
                new BatchSystem.Pending(Optional.empty()),
                new BatchSystem.Active(),
                preempted)) {
            cluster.listed.put(0, status);
            assertThat(trackAndFetch(id).state().isDone()).isFalse();
            pass(Tracker.BEFORE_REQUEUE);
        }
        cluster.listed.clear();
        assertThat(trackAndFetch(id).reason().code()).isEqualTo("reason.preempted");
    }

    @Test
    void heldJobSendsItsFilesOnce() throws IOException {
        String id = accept("");
        Files.write(rig.files.sent(id).resolve("large"), new byte[1 << 20]);
        cluster.answer = Optional.of(new Admission.Later(Message.of("waiting.submit-limit", "limit")));
        submit();
        cluster.answer = Optional.empty();
        pass(Duration.ofMinutes(1));
        line.sendAtMost = 1 << 16;
        submit();
        assertThat(Path.of(cluster.copies.get(0).workingDirectory(), "large")).hasSize(1 << 20);
    }

    @ParameterizedTest
    @ValueSource(ints = {5000, 300_000, (1 << 20) + 1000})
    void uploadThatIsCutSubmitsNothingAndIsSentAgain(int cut) throws IOException {
        String id = accept("");
        Files.write(rig.files.sent(id).resolve("large"), new byte[1 << 20]);
        line.sendAtMost = cut;
        submit();
        assertThat(cluster.copies).isEmpty();
        assertThat(rig.job(id).waitingFor()).isPresent();
        line.sendAtMost = Long.MAX_VALUE;
        pass(Duration.ofMinutes(1));
        submit();
        assertThat(Path.of(cluster.copies.get(0).workingDirectory(), "large")).hasSize(1 << 20);
    }

    @Test
    void downloadThatIsCutLeavesNoFileAndIsTriedAgainWithoutASecondRun() throws IOException {
        String id = accept("output: large");
        submit();
        cluster.run(0);
        Files.write(Path.of(cluster.copies.get(0).workingDirectory(), "large"), new byte[1 << 20]);
        line.receiveAtMost = 500_000;
        assertThat(trackAndFetch(id).waitingFor().orElseThrow().code()).isEqualTo("waiting.fetch");
        assertThat(JobFiles.namesIn(rig.files.results(id).getParent()))
                .containsExactly("output/stderr.txt", "output/stdout.txt");
        line.receiveAtMost = Long.MAX_VALUE;
        store.update(id, job -> job.fetchAgain(rig.clock.instant()));
        assertThat(List.of(trackAndFetch(id).state(), runs())).containsExactly(JobState.SUCCEEDED, 1);
        assertThat(rig.files.results(id).resolve("large")).hasSize(1 << 20);
    }

    @Test
    void fetchingAgainChangesOnlyTheOutputs() throws IOException {
        String id = accept("output: WAVECAR");
        submit();
        cluster.run(0);
        trackAndFetch(id);
        pass(Duration.ofSeconds(15));
        assertThat(trackAndFetch(id).outputs()).isEqualTo(Outputs.PARTIAL);
        pass(Rig.RETENTION);
        rig.crew.sweep();
        Files.writeString(Path.of(cluster.copies.get(0).workingDirectory(), "WAVECAR"), "late");
        for (boolean down : List.of(true, false)) {
            line.down = down;
            assertThat(store.update(id, job -> job.fetchAgain(rig.clock.instant()))
                            .outputs())
                    .isEqualTo(Outputs.PENDING);
            Job job = trackAndFetch(id);
            assertThat(List.of(job.state(), job.reason().code(), job.outputs(), runs()))
                    .containsExactly(
                            JobState.FAILED, "reason.output-missing", down ? Outputs.PARTIAL : Outputs.COMPLETE, 1);
        }
    }

    @Test
    void workingDirectoryGoesOnlyAfterTheRetentionTimeAndWhileTheResultsAreWhole() throws IOException {
        Path outside = Files.writeString(
                Files.createDirectory(directory.resolve("outside")).resolve("data"), "kept");
        String safe = rig.accept("script: 'mkdir d; ln -s %s d/link; chmod 0 d; echo 1 > out', output: out"
                .formatted(outside.getParent()));
        String damaged = rig.accept("script: 'echo 1 > out', output: out");
        submit();
        cluster.run(0);
        cluster.run(1);
        trackAndFetch(safe);
        Files.writeString(rig.files.results(damaged).resolve("out"), "");
        Supplier<List<Boolean>> there = () -> cluster.copies.stream()
                .map(ticket -> Files.exists(Path.of(ticket.workingDirectory())))
                .toList();
        pass(Rig.RETENTION.minusMinutes(1));
        rig.crew.sweep();
        assertThat(there.get()).containsExactly(true, true);
        pass(Duration.ofMinutes(1));
        rig.crew.sweep();
        assertThat(there.get()).containsExactly(false, true);
        assertThat(List.of(rig.job(safe).directory(), rig.job(damaged).outputs()))
                .containsExactly(Directory.REMOVED, Outputs.PARTIAL);
        assertThat(JobFiles.namesIn(Path.of(cluster.copies.get(0).controlDirectory())))
                .containsExactly("claim", "exit");
        assertThat(outside).hasContent("kept");
    }

    @Test
    void fullDiskOnTheClusterHoldsAJobAndHidesNoEnding() throws IOException {
        Path small = TestBed.smallDisk();
        connect(directory.resolve("portal"), small.resolve("area"));
        String filling = rig.accept("script: 'cat /dev/zero > %s/filler; exit 7'".formatted(small));
        submit();
        cluster.run(0);
        String held = accept("");
        submit();
        assertThat(trackAndFetch(filling).reason().text()).contains("exit code 7");
        assertThat(rig.job(held).waitingFor()).get().asString().contains("room for its files on the cluster");
        assertThat(cluster.copies).hasSize(1);
        Files.delete(small.resolve("filler"));
        pass(Duration.ofMinutes(1));
        submit();
        cluster.run(1);
        assertThat(trackAndFetch(held).state()).isEqualTo(JobState.SUCCEEDED);
    }

    @Test
    void fullDiskOnThePortalHoldsTheFetchUntilThereIsRoom() throws IOException {
        Path small = TestBed.smallDisk();
        connect(small.resolve("jobs"), directory.resolve("cluster"));
        Files.write(small.resolve("filler"), new byte[3 << 20]);
        String id = rig.accept("script: 'head -c 2000000 /dev/zero > out', output: out");
        submit();
        cluster.run(0);
        assertThat(trackAndFetch(id).waitingFor()).get().asString().contains("No space left");
        Files.delete(small.resolve("filler"));
        pass(Duration.ofMinutes(1));
        assertThat(trackAndFetch(id).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(rig.files.results(id).resolve("out")).hasSize(2_000_000);
    }

    @Test
    void fileAreaThatIsNotMountedFailsNoJob() throws IOException {
        String id = accept("");
        Files.move(rig.files.root(), directory.resolve("away"));
        submit();
        assertThat(rig.job(id).waitingFor()).get().asString().contains("file area");
    }

    @Test
    void givingUpCallsNoJobASuccessWhoseOutputsNobodyChecked() throws IOException {
        List<String> ids = List.of(accept("output: out"), accept(""));
        submit();
        cluster.run(0);
        cluster.run(1);
        rig.crew.track();
        assertThat(IntStream.range(0, 2)
                        .mapToObj(i -> store.update(ids.get(i), job -> job.giveUp(i == 0, rig.clock.instant()))
                                .state()))
                .containsExactly(JobState.LOST, JobState.SUCCEEDED);
    }

    @Test
    void oneUsersBurstDoesNotHoldUpAnothersJobAndADisabledUsersWait() throws IOException {
        String busy = database().newUser();
        List<String> burst = new ArrayList<>();
        while (burst.size() < 8) {
            burst.add(rig.acceptFor(busy, "alpha", "script: id"));
        }
        String single = accept("");
        String later = accept("");
        String held = accept("");
        database().users().update(rig.job(held).ownerId(), user -> user.disable(true));
        Function<Integer, Stream<String>> next = limit -> store
                .lease(
                        Lane.shared(rig.name),
                        JobStore.Work.SUBMIT,
                        limit,
                        "worker",
                        rig.clock.instant(),
                        rig.clock.instant().plusSeconds(30))
                .stream()
                .map(Job::id);
        assertThat(next.apply(1)).containsExactly(single);
        assertThat(next.apply(4)).containsExactly(later, burst.get(0), burst.get(1), burst.get(2));
        assertThat(next.apply(50)).isEqualTo(burst.subList(3, 8));
        database().users().update(rig.job(held).ownerId(), user -> user.disable(false));
        assertThat(next.apply(50)).containsExactly(held);
    }

    @Test
    void loadIsTheCoresOfTheJobsThatHaveNotEnded() throws IOException {
        accept("jobType: omp, count: 3");
        accept("jobType: omp, count: 3");
        accept("");
        store.update(accept(""), job -> job.requestCancel(rig.clock.instant()));
        submit();

        assertThat(store.load())
                .filteredOn(load -> load.cluster().equals(rig.name))
                .map(Situation.OwnJob::cores)
                .containsExactlyInAnyOrder(6L, 1L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"other", "jobs", "control"})
    void logsShowInTheWorkingDirectoryEvenIfAPartOfTheAreaIsALink(String linked) throws IOException {
        Files.createSymbolicLink(
                Files.createDirectories(directory.resolve("cluster")).resolve(linked),
                Files.createDirectories(directory.resolve("scratch/deeper")));
        List<String> ids = List.of(accept(""), accept(""));

        submit();

        for (String id : ids) {
            Ticket ticket = rig.job(id).ticket();
            assertThat(Path.of(ticket.workingDirectory(), "stdout.txt").toRealPath())
                    .isEqualTo(Path.of(ticket.controlDirectory(), "stdout.txt").toRealPath());
        }
    }
}
