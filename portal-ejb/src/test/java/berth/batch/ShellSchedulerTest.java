package berth.batch;

import static org.assertj.core.api.Assertions.assertThat;

import berth.batch.area.ControlFiles;
import berth.local.LocalTransport;
import berth.scheduler.Ending;
import berth.scheduler.Launch;
import berth.scheduler.Observation;
import berth.scheduler.RemoteJob;
import berth.scheduler.Submission;
import berth.scheduler.SubmitResult;
import berth.shell.Shell;
import berth.shell.ShellSession;
import berth.support.Example;
import berth.support.ManualClock;
import berth.support.Run;
import berth.text.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real scripts and control directories under a batch system that is not Slurm, on a cluster whose budget is used up. */
class ShellSchedulerTest {
    private static final String ID = "12[0].pbs";

    @TempDir
    Path area;

    private final ManualClock clock = new ManualClock();
    private final PbsLikeSystem system = new PbsLikeSystem(clock);
    private ShellScheduler scheduler;

    @BeforeEach
    void useUpTheBudget() {
        ListingBudget budget = new ListingBudget(1, clock);
        assertThat(new Listings(new PbsLikeSystem(clock), budget).takeIfDue()).isPresent();
        scheduler = new ShellScheduler(
                new ShellSession(new Shell(new LocalTransport()), "account"),
                system,
                () -> area.toString(),
                budget,
                system::ping);
    }

    private Launch launch(String fields) throws IOException {
        return Example.launch(
                Example.plan(Example.catalogue(), "{queue: alpha/short, " + fields + "}"), scheduler.area());
    }

    private SubmitResult submit(Launch launch, Submission.Before before) throws IOException {
        Submission submission = new Submission(
                launch.remoteJob(),
                scheduler.script(launch),
                Map.of(),
                List.of(),
                before,
                Optional.empty(),
                (sent, total) -> {});
        return scheduler.submit(List.of(submission)).get(launch.remoteJob().token());
    }

    private RemoteJob submitted(String fields) throws IOException {
        Launch launch = launch(fields);
        assertThat(submit(launch, Submission.Before.NOTHING)).isEqualTo(new SubmitResult.Taken(ID));
        return launch.remoteJob();
    }

    private static void run(RemoteJob job) {
        Run.of(
                "env",
                "PBS_JOBID=" + ID,
                "bash",
                "-c",
                "bash \"$0/batch.sh\" >>\"$0/stdout.txt\" 2>>\"$0/stderr.txt\"",
                job.controlDirectory());
    }

    private Optional<Observation> observe(RemoteJob job) throws IOException {
        return Optional.ofNullable(scheduler.observe(List.of(job)).byToken().get(job.token()));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void startShowsWithoutAListing(boolean restartable) throws IOException {
        RemoteJob job = submitted("script: 'true', restartable: " + restartable);
        assertThat(observe(job)).isEmpty();
        Files.writeString(Path.of(job.controlDirectory(), "claim"), ID + "\n");

        assertThat(observe(job)).contains(new Observation.Running(ID, false));
        assertThat(system.listedAt).isEmpty();
    }

    @Test
    void claimOfARestartableJobThatMayHaveRunBeforeShowsNoStart() throws IOException {
        RemoteJob job = launch("script: 'true', restartable: true").remoteJob();
        Files.writeString(
                Files.createDirectories(Path.of(job.controlDirectory())).resolve("claim"), ID + "\n");

        assertThat(observe(job)).isEmpty();
    }

    @Test
    void endingShowsWithoutAListing() throws IOException {
        RemoteJob job = submitted("script: exit 3");
        run(job);

        assertThat(scheduler.observeWithoutListing(List.of(job)).values())
                .containsExactly(new Observation.Ended(ID, Ending.EXITED, Optional.of(3), "", true, List.of()));
        clock.pass(Duration.ofSeconds(3));
        assertThat(observe(job)).containsInstanceOf(Observation.Ended.class);
        assertThat(system.listedAt).isEmpty();
    }

    @Test
    void killIsFoundByTheBatchSystemsOwnPattern() throws IOException {
        RemoteJob job = submitted("script: 'echo \"=>> PBS: job killed: walltime 70\" >&2; exit 143'");
        run(job);

        assertThat(observe(job))
                .contains(new Observation.Ended(ID, Ending.TIMED_OUT, Optional.of(143), "", true, List.of()));
    }

    @Test
    void jobWhoseReplyWasLostWaitsForAListingAndIsNotSentAgain() throws IOException {
        Launch launch = launch("script: 'true'");
        submit(launch, Submission.Before.NOTHING);

        assertThat(submit(launch, Submission.Before.SUBMITTED))
                .isEqualTo(new SubmitResult.Later(Message.of("waiting.confirmation")));
        clock.pass(Duration.ofMinutes(1));
        assertThat(submit(launch, Submission.Before.SUBMITTED)).isEqualTo(new SubmitResult.Taken(ID));
        assertThat(List.of(system.queue.size(), system.listedAt.size())).containsExactly(1, 1);
    }

    @Test
    void jobWhoseReplyWasLostIsFoundByItsClaimWithoutAListing() throws IOException {
        Launch launch = launch("script: 'true'");
        submit(launch, Submission.Before.NOTHING);
        run(launch.remoteJob());

        assertThat(submit(launch, Submission.Before.SUBMITTED)).isEqualTo(new SubmitResult.Taken(ID));
        assertThat(system.listedAt).isEmpty();
    }

    @Test
    void cancelledRunIsSealedAtOnceAndReportedOnceItHasLeftTheQueue() throws IOException {
        Launch sweep = launch("script: 'true'");
        Launch run = sweep.run(
                1, sweep.job(), "run1", sweep.place(), sweep.remoteJob().area());
        submit(run, Submission.Before.NOTHING);

        scheduler.cancel(List.of(run.remoteJob()));
        assertThat(Path.of(run.remoteJob().controlDirectory(), "claim")).hasContent(ControlFiles.SEAL);
        assertThat(observe(run.remoteJob())).isEmpty();
        assertThat(system.cancelledIds).isEmpty();

        clock.pass(Duration.ofMinutes(1));
        assertThat(observe(run.remoteJob())).contains(new Observation.Sealed());
        assertThat(system.cancelledIds).containsExactly(ID);
    }

    @Test
    void nextAttemptKeepsTheWorkingDirectoryAndGetsItsOwnLogs() throws IOException {
        Launch first = launch("script: 'echo run >> count; wc -l < count'");
        submit(first, Submission.Before.NOTHING);
        run(first.remoteJob());
        Launch second = Launch.of(
                Example.plan(Example.catalogue(), "{script: 'echo run >> count; wc -l < count'}"),
                scheduler.area(),
                first.remoteJob().jobId(),
                "next");
        assertThat(submit(second, Submission.Before.NOTHING)).isInstanceOf(SubmitResult.Taken.class);
        run(second.remoteJob());

        assertThat(Path.of(first.remoteJob().controlDirectory(), "stdout.txt")).hasContent("1");
        assertThat(Path.of(second.remoteJob().workingDirectory(), "stdout.txt")).hasContent("2");
    }

    @Test
    void environmentIsSetUpBeforeTheProgram() throws IOException {
        system.environment = () -> List.of("export SET_UP=done");
        RemoteJob job = submitted("executable: printenv, arguments: [SET_UP]");
        run(job);

        assertThat(scheduler.read(job, "stdout.txt", 0, 100)).asString().isEqualTo("done\n");
    }
}
