package berth.dispatch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import berth.application.Refusal;
import berth.application.jobs.Jobs;
import berth.application.submit.Moves;
import berth.application.submit.Planning;
import berth.description.JobDescription;
import berth.job.HistoryEntry;
import berth.job.JobId;
import berth.job.JobState;
import berth.job.attempt.Closed;
import berth.job.attempt.Destination;
import berth.job.attempt.NextAttempt;
import berth.job.sweep.SweepProgress;
import berth.scheduler.Launch;
import berth.scheduler.RemoteJob;
import berth.text.Message;
import berth.text.Secrets;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;

/** Moves and restarts with the real stores, batch scripts and control directories. */
abstract class AttemptsContract extends TwoClustersFixture {
    @Test
    void jobThatWasNeverSentMovesAndKeepsItsId() throws IOException {
        String id = job(twoClusters.alpha, "true", "name: moving");
        String oldToken = testUser.job(id).attempt().token();

        assertThat(startNext(id, twoClusters.beta, new Closed.NeverSent(oldToken)))
                .isTrue();

        assertThat(twoClusters.finish(id).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(twoClusters.startedJobs()).containsExactly(id);
        assertThat(twoClusters.onAlpha.copies).isEmpty();
        assertThat(testUser.job(id).attempt().number()).isEqualTo(2);
        assertThat(testUser.job(id).attempt().token()).isNotEqualTo(oldToken);
        assertThat(found(Map.of("q", twoClusters.beta.name))).containsExactly(id);
        assertThat(found(Map.of("q", twoClusters.alpha.name))).isEmpty();
    }

    @Test
    void queuedJobMovesOnlyOnceItIsSealedAndItsOldCopyThenRunsNothing() throws IOException {
        String id = job(twoClusters.alpha, "true", "name: moving");
        testUser.runSteps();
        RemoteJob old = testUser.job(id).remoteJob();
        assertThat(startNext(id, twoClusters.beta, new Closed.NeverSent(old.token())))
                .isFalse();
        assertThat(startNext(id, twoClusters.alpha, new Closed.Ended(old.token())))
                .isFalse();

        assertThat(twoClusters.alpha.scheduler.seal(old)).isTrue();
        assertThat(startNext(id, twoClusters.beta, new Closed.Sealed(old.token())))
                .isTrue();
        assertThat(startNext(id, twoClusters.alpha, new Closed.Sealed(old.token())))
                .as("a proof counts once")
                .isFalse();
        twoClusters.onAlpha.run(0);
        assertThat(twoClusters.startedJobs()).isEmpty();

        assertThat(twoClusters.finish(id).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(testUser.job(id).cluster()).isEqualTo(twoClusters.beta.name);
        assertThat(twoClusters.startedJobs()).containsExactly(id);
    }

    @Test
    void restartGoesOnInTheSameDirectoryAndBothAttemptsCountAsUsage() throws IOException {
        String id = job(twoClusters.alpha, "echo step >> steps; [ $(wc -l < steps) = 2 ]", "output: steps");
        testUser.runSteps();
        twoClusters.onAlpha.run(0);
        twoClusters.alpha.steps.track();
        Closed ended = new Closed.Ended(testUser.job(id).attempt().token());

        assertThat(startNext(id, twoClusters.beta, ended))
                .as("a restart stays on its cluster")
                .isFalse();
        assertThat(startNext(id, twoClusters.alpha, ended)).isTrue();
        twoClusters.onAlpha.run(0);

        assertThat(twoClusters.finish(id).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(testUser.file(id, "steps")).isEqualTo("step\nstep\n");
        assertThat(database().history().coreTimes(testUser.userId, Instant.EPOCH))
                .hasSize(2);
    }

    @Test
    void cancelledJobGetsNoFurtherAttempt() throws IOException {
        String id = job(twoClusters.alpha, "true", "name: moving");
        testUser.runSteps();
        testUser.get(Jobs.class).cancel(new JobId(id));

        assertThat(startNext(
                        id,
                        twoClusters.beta,
                        new Closed.Sealed(testUser.job(id).attempt().token())))
                .isFalse();
        assertThat(twoClusters.finish(id).state()).isEqualTo(JobState.CANCELLED);
        assertThat(twoClusters.onBeta.copies).isEmpty();
    }

    @Test
    void nextAttemptWithARandomTokenIsRefused() throws IOException {
        String id = job(twoClusters.alpha, "true", "name: moving");
        Closed proof = new Closed.NeverSent(testUser.job(id).attempt().token());

        assertThatThrownBy(() -> startNext(id, twoClusters.beta, proof, Secrets.random(20)))
                .hasMessageContaining("wrong id or token");
        assertThat(testUser.job(id).attempt().number()).isEqualTo(1);
    }

    @Test
    void cancelOfALargeSweepChangesFewRowsAndLetsNoFurtherRunBeSubmitted() throws IOException {
        int runs = 2 * SweepProgress.CANCELS_AT_ONCE + 5;
        String id = job(twoClusters.alpha, "true", "parameters: {N: 1.." + runs + "}");

        assertThat(testUser.get(Jobs.class).cancel(new JobId(id)).cancelRequested())
                .isTrue();
        assertThat(testUser.runs(id)).filteredOn(run -> run.state().isDone()).hasSize(SweepProgress.CANCELS_AT_ONCE);
        twoClusters.alpha.steps.submit();
        assertThat(twoClusters.onAlpha.copies).isEmpty();

        testUser.runSteps();
        assertThat(testUser.sweep(id).state()).isEqualTo(JobState.CANCELLED);
        assertThat(testUser.sweep(id).runCounts().counts()).isEqualTo(Map.of(JobState.CANCELLED, (long) runs));
    }

    private boolean startNext(String id, TestCluster on, Closed proof) {
        return startNext(id, on, proof, testUser.job(id).attempt().nextToken(on.name));
    }

    private boolean startNext(String id, TestCluster on, Closed proof, String token) {
        JobDescription asked = on.store.record(id).job().with(Map.of("queue", on.name));
        Launch launch = Launch.of(testUser.get(Planning.class).plan(asked), Uncheck.get(on.scheduler::area), id, token);
        NextAttempt next = new NextAttempt(
                proof,
                launch.remoteJob(),
                new Destination(launch, on.scheduler.account(), false),
                on.scheduler.script(launch));
        return on.store.startNextAttempt(id, next, on.clock.instant());
    }

    @Test
    void movedJobTakesItsInputsAlongAndLeavesNoneBehind() throws Exception {
        String id =
                testUser.submit(twoClusters.alpha, twoClusters.script("cat in") + ", input: in", Map.of("in", "text"));
        testUser.runSteps();
        Path old = Path.of(testUser.job(id).remoteJob().jobDirectory());
        assertThat(old.resolve("in")).exists();

        assertThat(move(id, twoClusters.beta.name).cluster()).isEqualTo(twoClusters.beta.name);

        assertThat(old).doesNotExist();
        assertThat(twoClusters.finish(id).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(testUser.file(id, "stdout.txt")).isEqualTo("text");
        assertThat(twoClusters.startedJobs()).containsExactly(id);
    }

    @Test
    void jobThatStartsBeforeItsMoveStaysAndTheMoveIsRefused() throws Exception {
        String id = job(twoClusters.alpha, "true", "name: racing");
        testUser.runSteps();
        twoClusters.onAlpha.run(0);

        assertThatThrownBy(() -> move(id, twoClusters.beta.name)).hasMessageContaining("has started");

        assertThat(twoClusters.finish(id).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(twoClusters.onBeta.copies).isEmpty();
        assertThat(twoClusters.startedJobs()).containsExactly(id);
    }

    @Test
    void heldJobMovesAndGoesOnWaitingButOneWithAFileOnItsClusterDoesNot() throws Exception {
        String first = job(twoClusters.alpha, "touch made", "name: first");
        String second = job(twoClusters.alpha, "true", "after: " + first);
        String tied = job(twoClusters.alpha, "true", "after: %s, input: 'job:%1$s/made'".formatted(first));

        assertThat(move(second, twoClusters.beta.name).waitingFor().map(Message::code))
                .contains("waiting.job");
        assertThatThrownBy(() -> move(tied, twoClusters.beta.name))
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.kind()).isEqualTo(Refusal.Kind.NOTHING_FITS));

        assertThat(twoClusters.finish(second).cluster()).isEqualTo(twoClusters.beta.name);
        assertThat(twoClusters.startedJobs()).startsWith(first).containsOnlyOnce(second);
    }

    /** The request waits for the tracker, so the steps run beside it. */
    private HistoryEntry move(String id, String queue) throws Exception {
        CompletableFuture<HistoryEntry> moved =
                CompletableFuture.supplyAsync(() -> testUser.get(Moves.class).move(new JobId(id), Optional.of(queue)));
        await().pollInSameThread().until(() -> {
            if (testUser.job(id).isMoving()) {
                twoClusters.alpha.steps.track();
            }
            return moved.isDone();
        });
        try {
            return moved.join();
        } catch (CompletionException e) {
            throw (Exception) e.getCause();
        }
    }
}
