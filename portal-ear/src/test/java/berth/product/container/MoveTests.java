package berth.product.container;

import static berth.product.container.Container.await;
import static org.assertj.core.api.Assertions.assertThat;

import berth.application.jobs.Jobs;
import berth.application.submit.Moves;
import berth.audit.AuditEvent;
import berth.job.Job;
import berth.job.JobId;
import berth.job.JobState;
import berth.job.sweep.SweepStore;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Moves sweeps among alpha/short (1 h), beta/big (12 h) and alpha/long (48 h). */
public interface MoveTests {
    String UNEVEN_SWEEP = "queue: alpha/long, walltime: '{{t}}', parameters: {t: [40h, 30m, 8h]}";

    @Test
    default void eachRunGoesToTheBestOtherQueueForItsOwnNeeds() {
        Person user = Person.newUser();
        JobId sweep = user.submit(UNEVEN_SWEEP);

        assertThat(queuesAfterMove(user, sweep, Optional.empty()))
                .containsExactly("alpha/long", "alpha/short", "beta/big");
        assertThat(user.auditEvents())
                .filteredOn(event -> event.action().equals("job-move"))
                .extracting(AuditEvent::detail)
                .containsExactlyInAnyOrder("to alpha/short", "to beta/big");
    }

    @Test
    default void runsThatFitANamedClusterGoThereAlthoughTheFirstDoesNot() {
        Person user = Person.newUser();

        assertThat(queuesAfterMove(user, user.submit(UNEVEN_SWEEP), Optional.of("beta")))
                .containsExactly("alpha/long", "beta/big", "beta/big");
    }

    @Test
    default void runsInTwoQueuesGatherInTheBetterAndDoNotSwap() {
        Person user = Person.newUser();
        JobId sweep = user.submit("walltime: 8h, movable: true, parameters: {n: [1, 2]}");
        assertThat(runs(user, sweep)).extracting(Job::queueId).containsExactly("beta/big", "alpha/long");

        assertThat(queuesAfterMove(user, sweep, Optional.empty())).containsExactly("beta/big", "beta/big");
    }

    private static List<String> queuesAfterMove(Person user, JobId sweep, Optional<String> queue) {
        await(() -> runs(user, sweep), all -> all.stream().allMatch(run -> run.state() == JobState.QUEUED));
        user.run(Moves.class, moves -> moves.move(sweep, queue));
        return await(() -> runs(user, sweep), all -> all.stream().noneMatch(Job::isMoving)).stream()
                .map(Job::queueId)
                .toList();
    }

    private static List<Job> runs(Person user, JobId sweep) {
        return user.get(Jobs.class, jobs -> jobs.runs(sweep, new SweepStore.Selection.All(), 0, 10));
    }
}
