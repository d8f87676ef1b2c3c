package berth.batch;

import static org.assertj.core.api.Assertions.assertThat;

import berth.placement.Plan;
import berth.scheduler.Launch;
import berth.scheduler.Observation;
import berth.scheduler.Scheduler;
import berth.scheduler.Submission;
import berth.scheduler.SubmitResult;
import berth.settings.cluster.BatchSettings;
import berth.shell.Shell;
import berth.slurm.Slurm;
import berth.support.Example;
import berth.support.TestBed;
import berth.text.Secrets;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Counts the commands that tracking sends to a real login node. {@code ./benchmark} prints these counts too. */
class RoundTest {
    @Test
    void statusRoundTakesTheSameCommandsForAThousandJobsAsForTen() throws Exception {
        TestBed.require();
        String blocker = TestBed.run(
                        "ssh", "alpha", "sbatch --parsable --nodes=4 --exclusive --time=10 --wrap='sleep 600'")
                .ok()
                .strip();
        try {
            long few = commandsInARound(10);
            long many = commandsInARound(1000);
            System.out.printf(
                    "FIGURE remote commands in a status round with squeue: %d for 1,000 jobs, %d for 10%n", many, few);

            assertThat(List.of(few, many)).containsOnly(2L);
        } finally {
            TestBed.run("ssh", "alpha", "scancel --me --state=pending; scancel " + blocker)
                    .ok();
        }
    }

    private static long commandsInARound(int jobs) throws IOException {
        Shell shell = new Shell(TestBed.transport("alpha", "berthtest1"));
        try (ShellScheduler scheduler = new ShellScheduler(
                shell, new Slurm(shell, BatchSettings.PLAIN, BatchSystem.LISTING_INTERVAL), "berthtest1", "~/rounds")) {
            Plan plan = Example.plan(Example.catalogue(), "{executable: x, queue: alpha/short}");
            Launch sweep = Example.launch(plan, scheduler.area());
            List<Submission> all = IntStream.rangeClosed(1, jobs)
                    .mapToObj(number -> sweep.run(
                            number,
                            plan.job(),
                            Secrets.random(10),
                            sweep.place(),
                            sweep.remoteJob().area()))
                    .map(run -> new Submission(
                            run.remoteJob(),
                            scheduler.script(run),
                            Map.of(),
                            List.of(),
                            Submission.Before.NOTHING,
                            Optional.empty(),
                            (sent, total) -> {}))
                    .toList();
            assertThat(scheduler.submit(all).values()).hasOnlyElementsOfType(SubmitResult.Taken.class);
            long before = scheduler.calls().answered();

            Scheduler.Round round =
                    scheduler.observe(all.stream().map(Submission::remoteJob).toList());

            assertThat(round.byToken().values()).hasSize(jobs).hasOnlyElementsOfType(Observation.Waiting.class);
            return scheduler.calls().answered() - before;
        }
    }
}
