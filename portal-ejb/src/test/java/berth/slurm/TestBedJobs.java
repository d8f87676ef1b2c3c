package berth.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import berth.batch.ShellScheduler;
import berth.description.JobDescription;
import berth.placement.Plan;
import berth.scheduler.Launch;
import berth.scheduler.RemoteJob;
import berth.scheduler.Submission;
import berth.scheduler.SubmitResult;
import berth.settings.cluster.BatchSettings;
import berth.shell.Shell;
import berth.support.BusyMachine;
import berth.support.Example;
import berth.support.TestBed;
import berth.text.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Runs planned jobs on one account of the test bed, with no portal. */
final class TestBedJobs implements AutoCloseable {
    /** @param exit the exit code, and what failed to load if anything did */
    record Result(String exit, String stdout, String stderr) {}

    record Submitted(RemoteJob job, String schedulerId) {}

    final Shell shell;
    final Path home;

    private final ShellScheduler scheduler;

    TestBedJobs(String cluster, String user) {
        this(cluster, user, BatchSettings.PLAIN);
    }

    TestBedJobs(String cluster, String user, BatchSettings batch) {
        TestBed.require();
        shell = new Shell(TestBed.transport(cluster, user));
        home = TestBed.DIRECTORY.resolve(cluster + "/home/" + user);
        scheduler = new ShellScheduler(shell, new Slurm(shell, batch, Duration.ofSeconds(1)), user, "~/berth");
    }

    Result run(Plan plan) throws IOException {
        Submitted submitted = submit(List.of(plan)).get(0).get(0);
        try {
            return resultOf(submitted);
        } finally {
            scheduler.cancel(List.of(submitted.job()));
        }
    }

    /** Returns the job of each plan, or the runs of its sweep. */
    List<List<Submitted>> submit(List<Plan> plans) throws IOException {
        List<List<Launch>> launches = new ArrayList<>();
        for (Plan plan : plans) {
            assertThat(plan.chosen()).as("%s", plan.toJson()).isPresent();
            Launch launch = Example.launch(plan, scheduler.area());
            List<JobDescription> runs = plan.job().runs();
            launches.add(
                    plan.job().isSweep()
                            ? IntStream.range(0, runs.size())
                                    .mapToObj(i -> launch.run(
                                            i + 1,
                                            runs.get(i),
                                            Secrets.random(10),
                                            launch.place(),
                                            launch.remoteJob().area()))
                                    .toList()
                            : List.of(launch));
        }
        Map<String, SubmitResult> answers = scheduler.submit(launches.stream()
                .flatMap(List::stream)
                .map(launch -> new Submission(
                        launch.remoteJob(),
                        scheduler.script(launch),
                        Map.of(),
                        List.of(),
                        Submission.Before.NOTHING,
                        Optional.empty(),
                        (sent, total) -> {}))
                .toList());
        assertThat(answers.values()).allSatisfy(answer -> assertThat(answer).isInstanceOf(SubmitResult.Taken.class));
        return launches.stream()
                .map(ofPlan -> ofPlan.stream()
                        .map(Launch::remoteJob)
                        .map(job -> new Submitted(job, ((SubmitResult.Taken) answers.get(job.token())).schedulerId()))
                        .toList())
                .toList();
    }

    Result resultOf(Submitted submitted) throws IOException {
        Path control = home.resolve("berth/control/" + submitted.job().token());
        await().atMost(BusyMachine.TIMEOUT).pollDelay(Duration.ZERO).until(() -> Files.exists(control.resolve("exit")));
        return new Result(
                Files.readString(control.resolve("exit")).strip(),
                Files.readString(control.resolve("stdout.txt")),
                Files.readString(control.resolve("stderr.txt")));
    }

    @Override
    public void close() {
        scheduler.close();
    }
}
