package berth.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import berth.catalogue.Catalogue;
import berth.local.LocalTransport;
import berth.persistence.TestDatabase;
import berth.placement.Plan;
import berth.scheduler.Admission;
import berth.scheduler.Launch;
import berth.scheduler.Scheduler;
import berth.shell.BatchSystem;
import berth.shell.Shell;
import berth.shell.ShellScheduler;
import berth.support.Example;
import berth.text.Message;
import berth.text.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The steps of dispatch, taken one at a time with faults between them. It must hold on each database. */
abstract class DispatchContract {
    @TempDir
    Path directory;

    private final HandCrankedCluster cluster = new HandCrankedCluster();
    private final String name = Secrets.random(8);
    private Duration elapsed = Duration.ZERO;
    private final Clock clock = new Clock() {
        @Override
        public Instant instant() {
            return Example.NOW.plus(elapsed);
        }

        @Override
        public ZoneId getZone() {
            return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
            return this;
        }
    };
    private JobStore store;
    private JobFiles files;
    private Scheduler scheduler;
    private Tracker tracker;
    private Leases leases;

    abstract TestDatabase database();

    @BeforeEach
    void connect() {
        store = database().jobs();
        files = new JobFiles(directory.resolve("portal"));
        scheduler = new ShellScheduler(
                new Shell(new LocalTransport()),
                cluster,
                "account",
                directory.resolve("cluster").toString());
        tracker = new Tracker(name, scheduler, store, clock);
        leases = new Leases(store, clock, name);
    }

    @AfterEach
    void disconnect() {
        scheduler.close();
    }

    private String accept(String fields) throws IOException {
        Catalogue catalogue = Example.catalogue(ldif -> ldif.replace("EntityName: alpha", "EntityName: " + name));
        Plan plan = Example.plan(
                catalogue,
                "{queue: '%s', script: 'echo mark >> %s', %s}".formatted(name, directory.resolve("marks"), fields));
        Launch launch = Example.launch(plan, scheduler.area());
        Job job = new Job(
                new Job.Request(database().newUser(), Optional.empty(), ""), launch, "account", false, clock.instant());
        Files.createDirectories(files.sent(job.id()));
        store.add(job, new JobRecord(job.id(), plan, scheduler.script(launch)));
        return job.id();
    }

    private void submit() {
        leases.work(name, JobStore.Work.SUBMIT, 10, new Submitter(scheduler, store, files, clock)::submit);
    }

    private Job trackAndFetch(String id) {
        tracker.round();
        leases.work(name, JobStore.Work.FETCH, 10, new Fetcher(scheduler, store, files, clock)::fetch);
        return store.find(id).orElseThrow();
    }

    private void pass(Duration time) {
        elapsed = elapsed.plus(time).plusSeconds(1);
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
        leases.work(name, JobStore.Work.SUBMIT, 10, (jobs, hold) -> {
            submit();
            assertThat(cluster.copies).isEmpty();
            pass(Leases.LENGTH);
            submit();
            cluster.run(0);
            new Submitter(scheduler, store, files, clock).submit(jobs, hold);
        });
        assertThat(List.of(trackAndFetch(id).state(), cluster.copies.size(), runs()))
                .containsExactly(JobState.SUCCEEDED, 1, 1);
    }

    @Test
    void cancelBeforeAnyAttemptNeedsNoCluster() throws IOException {
        String id = accept("");
        assertThat(store.update(id, job -> job.requestCancel(clock.instant())).state())
                .isEqualTo(JobState.CANCELLED);
        submit();
        assertThat(cluster.copies).isEmpty();
    }

    @Test
    void cancelThatOvertakesTheSubmissionStopsTheLateCopy() throws IOException {
        String id = accept("");
        cluster.duringSubmit = () -> {
            store.update(id, job -> job.requestCancel(clock.instant()));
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
        store.update(id, job -> job.requestCancel(clock.instant()));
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
    void outputThatShowsLateIsWaitedFor() throws IOException {
        String id = accept("output: [late]");
        submit();
        cluster.run(0);
        assertThat(trackAndFetch(id).state()).isEqualTo(JobState.STAGING_OUT);
        Files.writeString(Path.of(cluster.copies.get(0).workingDirectory(), "late"), "here");
        pass(Duration.ofSeconds(5));
        assertThat(trackAndFetch(id).outputs()).isEqualTo(Outputs.COMPLETE);
        assertThat(files.results(id).resolve("late")).hasContent("here");
    }

    @Test
    void jobWhoseDirectoriesArePurgedBeforeTheFetchStillEnds() throws IOException {
        String id = accept("");
        submit();
        cluster.run(0);
        tracker.round();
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
                name,
                JobStore.Work.SUBMIT,
                12,
                Secrets.random(8),
                clock.instant(),
                clock.instant().plusSeconds(60));
        ExecutorService threads = Executors.newCachedThreadPool();
        List<String> leased = Stream.generate(() -> threads.submit(worker)).limit(4).toList().stream()
                .flatMap(result -> Assertions.assertDoesNotThrow(() -> result.get()).stream())
                .map(Job::id)
                .toList();
        threads.shutdown();
        assertThat(leased).containsExactlyInAnyOrderElementsOf(ids);
    }
}
