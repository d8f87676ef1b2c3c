package berth.dispatch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.application.Refusal;
import berth.application.jobs.CoreHours;
import berth.application.jobs.History;
import berth.application.jobs.Jobs;
import berth.application.jobs.Reports;
import berth.application.submit.Repeat;
import berth.application.submit.SavedTemplate;
import berth.application.submit.Templates;
import berth.cluster.ClusterLogin;
import berth.dispatch.steps.DirectoryCleaner;
import berth.job.HistoryEntry;
import berth.job.JobId;
import berth.job.JobState;
import berth.job.JobStore;
import berth.job.files.JobFiles;
import berth.job.sweep.Sweep;
import berth.job.sweep.SweepProgress;
import berth.scheduler.RemoteJob;
import berth.scheduler.ResourceUsage;
import berth.text.InvalidInput;
import berth.text.Message;
import berth.text.Secrets;
import berth.text.format.Csv;
import berth.text.format.Yaml;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;

/**
 * Tests sweeps, chains and the history, from the application's beans down to the batch scripts. A subclass repeats these tests on each database.
 */
abstract class SweepsContract extends TwoClustersFixture {
    @Test
    void sweepIsOneItemWhoseRunsGetTheirOwnFilesAndThoseThatNoneNames() throws IOException {
        String id = testUser.submit(
                twoClusters.alpha,
                twoClusters.script("cat in common > out; ls *.dat")
                        + ", parameters: t.csv, input: [{from: '{{F}}.dat', to: in}], output: out",
                Map.of("t.csv", "F;x\r\na;1,5\r\nb;2\r\n", "a.dat", "A", "b.dat", "B", "common", "!", "c.dat", ""));
        assertThat(testUser.history()).containsExactly(id);
        assertThat(twoClusters.finish(id).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(List.of(testUser.file(id, "1/out"), testUser.file(id, "2/out"), testUser.file(id, "2/stdout.txt")))
                .containsExactly("A!", "B!", "c.dat\n");
        assertThat(Csv.read(testUser.file(id, "runs.csv")).get(1))
                .containsExactly("1", "a", "1.5", "succeeded", ids(id).get(0));
        ByteArrayOutputStream archive = new ByteArrayOutputStream();
        testUser.get(Jobs.class).archive(new JobId(id)).writeTo(archive);
        try (ZipFile zip = new ZipFile(
                Files.write(directory.resolve("all.zip"), archive.toByteArray()).toFile())) {
            assertThat(zip.stream().map(entry -> entry.getName().substring(id.length() + 1)))
                    .contains("runs.csv", "job.yaml", "input/common", "1/output/out", "2/batch.sh")
                    .doesNotContain("1/input/common");
        }
    }

    @Test
    void sweepThatLacksAFileOfOneRunIsRefusedWhole() {
        assertThatThrownBy(() -> testUser.submit(
                        twoClusters.alpha, "executable: x, parameters: {F: [a, b]}, input: '{{F}}'", Map.of("a", "")))
                .isInstanceOf(InvalidInput.class)
                .hasMessageContaining("b");
        assertThat(testUser.history()).isEmpty();
        assertThat(twoClusters.alpha.store.unfinishedOf(testUser.userId)).isZero();
    }

    @Test
    void retryRunsOnlyTheFailedAndTakesTheSweepsPlace() throws IOException {
        String first = sweep(ALL_BUT_TWO);
        assertThat(twoClusters.finish(first).reason()).hasToString("1 of 3 runs did not succeed.");
        testUser.get(History.class).remark(new JobId(first), Optional.of(List.of("paper")), Optional.empty());
        String second = testUser.repeat(first, Repeat.RETRY, Yaml.parse("{}"), Map.of("mended", ""));
        assertThat(twoClusters.finish(second).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(ids(second)).map(ids(first)::contains).containsExactly(true, false, true);
        assertThat(twoClusters.startedJobs()).hasSize(4).doesNotHaveDuplicates();
        assertThat(testUser.history()).containsExactly(second);
        assertThat(testUser.entry(second).labels()).containsExactly("paper");
        assertThat(testUser.entry(first).state()).isEqualTo(JobState.FAILED);
        assertThat(testUser.get(Jobs.class).successor(new JobId(ids(first).get(1))))
                .map(HistoryEntry::id)
                .contains(second);
        assertThatThrownBy(() -> testUser.repeat(first, Repeat.RETRY, "{}")).hasMessageContaining("retried already");
        assertThatThrownBy(() -> testUser.repeat(second, Repeat.RETRY, "{}")).isInstanceOf(Refusal.class);
    }

    @Test
    void retryMayChangeOnlyTheValuesOfTheRunsThatItRepeats() throws IOException {
        String first = sweep(ALL_BUT_TWO);
        twoClusters.finish(first);
        assertThatThrownBy(() -> testUser.repeat(first, Repeat.RETRY, "parameters: {N: [1, 5]}"))
                .hasMessageContaining("keeps the number of runs");
        assertThatThrownBy(() -> testUser.repeat(first, Repeat.RETRY, "parameters: {N: [4, 5, 3]}"))
                .hasMessageContaining("run 1 is not retried");
        String second = testUser.repeat(
                first, Repeat.RETRY, "{parameters: {N: [1, 5, 3]}, queue: " + twoClusters.beta.name + "}");
        assertThat(twoClusters.finish(second).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(testUser.file(second, "2/out")).isEqualTo("5\n");
        assertThat(twoClusters.onBeta.copies).hasSize(1);
    }

    @Test
    void runThatIsRetriedWhileTheOthersWaitKeepsAJobAfterTheSweepAlive() throws IOException {
        String first = sweep(ALL_BUT_TWO);
        String after = job(
                twoClusters.beta,
                "cat all/*/out",
                "after: %s, input: [{from: 'job:%s/*/out', to: all}]".formatted(first, first));
        testUser.runSteps();
        twoClusters.onAlpha.run(twoClusters.onAlpha.copies.stream()
                .map(RemoteJob::jobId)
                .toList()
                .indexOf(ids(first).get(1)));
        testUser.runSteps();
        testUser.repeat(ids(first).get(1), Repeat.RETRY, Yaml.parse("{}"), Map.of("mended", ""));
        assertThat(twoClusters.finish(after).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(testUser.file(after, "stdout.txt")).isEqualTo("1\n2\n3\n");
        assertThat(twoClusters.startedJobs()).hasSize(5).doesNotHaveDuplicates().endsWith(after);
    }

    @Test
    void cancelAllKeepsWhatIsDoneAndNoLateCopyStarts() throws IOException {
        String id = sweep("echo $N > out");
        testUser.runSteps();
        twoClusters.onAlpha.run(0);
        testUser.runSteps();
        assertThat(testUser.sweep(id).runCounts().counts())
                .isEqualTo(Map.of(JobState.SUCCEEDED, 1L, JobState.QUEUED, 2L));
        testUser.get(Jobs.class).cancel(new JobId(id));
        testUser.runSteps();
        twoClusters.onAlpha.run(1);
        assertThat(twoClusters.finish(id).state()).isEqualTo(JobState.CANCELLED);
        assertThat(twoClusters.startedJobs()).hasSize(1);
        assertThat(twoClusters.finish(testUser.repeat(id, Repeat.RETRY, "{}")).state())
                .isEqualTo(JobState.SUCCEEDED);
        assertThat(twoClusters.startedJobs()).hasSize(3);
    }

    @Test
    void cancelThatACrashCutShortReachesTheRuns() throws IOException {
        String id = sweep("true");
        twoClusters.alpha.store.updateEntry(id, job -> job.requestCancel(twoClusters.alpha.clock.instant()));
        assertThat(twoClusters.finish(id).state()).isEqualTo(JobState.CANCELLED);
        assertThat(twoClusters.onAlpha.copies).isEmpty();
    }

    @Test
    void chainWaitsForAllAndCarriesResultsWithinAndAcrossClusters() throws IOException {
        String far = job(twoClusters.beta, "echo far > a", "output: a");
        String near = job(twoClusters.alpha, "echo unfetched > b", "");
        String last = job(
                twoClusters.alpha,
                "cat a b",
                "after: [%s, %s], input: ['job:%s/a', 'job:%s/b']".formatted(far, near, far, near));
        testUser.runSteps();
        twoClusters.onBeta.run(0);
        testUser.runSteps();
        assertThat(testUser.entry(last).waitingFor())
                .get()
                .asString()
                .contains(near)
                .doesNotContain(far);
        assertThat(twoClusters.onAlpha.copies).hasSize(1);
        assertThatThrownBy(() -> testUser.get(History.class).delete(new JobId(far)))
                .hasMessageContaining(last);
        assertThat(twoClusters.finish(last).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(testUser.file(last, "stdout.txt")).isEqualTo("far\nunfetched\n");
    }

    @Test
    void failureCancelsAllThatComesAfterIt() throws IOException {
        String first = job(twoClusters.alpha, "false", "");
        String second = job(twoClusters.beta, "true", "parameters: {N: 1..2}, after: " + first);
        String third = job(twoClusters.alpha, "true", "after: " + second);
        assertThat(twoClusters.finish(third).reason().text()).contains(second);
        assertThat(testUser.runs(second))
                .isNotEmpty()
                .allSatisfy(run -> assertThat(run.reason().text()).contains(first));
        assertThat(List.of(testUser.entry(second), testUser.entry(third)))
                .map(HistoryEntry::state)
                .containsOnly(JobState.CANCELLED);
        assertThat(twoClusters.startedJobs()).containsExactly(first);
    }

    @Test
    void resultThatWasNeverWrittenFailsTheJobBeforeItStarts() throws IOException {
        String first = job(twoClusters.alpha, "true", "output: '*.dat'");
        String second = job(twoClusters.beta, "true", "after: %s, input: 'job:%s/a.dat'".formatted(first, first));
        assertThat(twoClusters.finish(second).reason().code()).isEqualTo("reason.input-missing");
        assertThat(twoClusters.startedJobs()).containsExactly(first);
    }

    @Test
    void fileOfEveryRunIsNeverThatOfOnlySome() throws IOException {
        String first = job(
                twoClusters.alpha,
                "[ $N = 2 ] || echo $N > a.dat; touch own$N",
                "parameters: {N: 1..3}, output: ['*.dat', 'own{{N}}']");
        String all = "after: %s, input: [{from: 'job:%<s/*/%%s', to: all}]".formatted(first);
        assertThatThrownBy(() -> job(twoClusters.alpha, "true", all.formatted("own1")))
                .hasMessageContaining("run 2 ");
        assertThatThrownBy(() -> job(twoClusters.alpha, "true", "after: %s, input: 'job:%<s/4/a.dat'".formatted(first)))
                .hasMessageContaining("not among that sweep");
        String second = job(twoClusters.alpha, "true", all.formatted("a.dat"));
        String whatever = job(
                twoClusters.alpha,
                "cat all/*/a.dat",
                "after: %s, input: [{from: 'job:%<s/*', to: all}]".formatted(first));

        assertThat(twoClusters.finish(second).state()).isEqualTo(JobState.FAILED);
        assertThat(testUser.entry(second).reason().text()).contains("run 2 ", "a.dat");
        assertThat(testUser.file(twoClusters.finish(whatever).id(), "stdout.txt"))
                .isEqualTo("1\n3\n");
        assertThat(twoClusters.startedJobs()).doesNotContain(second);
        assertThatThrownBy(() -> job(twoClusters.alpha, "true", all.formatted("a.dat")))
                .hasMessageContaining("run 2 ");
    }

    @Test
    void folderOfEveryRunIsRefusedIfSomeOfItsFilesWereNotFetched() throws IOException {
        String first = job(
                twoClusters.alpha,
                "mkdir a b; touch a/x b/x; [ $N = 1 ] || ln -s /etc/passwd a/outside",
                "parameters: {N: 1..2}, output: [a/, b/]");
        String all = "after: %s, input: [{from: 'job:%<s/*/%%s', to: all}]".formatted(first);
        String partial = job(twoClusters.alpha, "true", all.formatted("a"));
        String whole = job(twoClusters.alpha, "true", all.formatted("b"));

        assertThat(twoClusters.finish(whole).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(twoClusters.finish(partial).reason().text()).contains("did not reach the portal");
        assertThat(twoClusters.startedJobs()).doesNotContain(partial);
        assertThatThrownBy(() -> job(twoClusters.alpha, "true", all.formatted("a")))
                .hasMessageContaining("did not reach the portal");
    }

    @Test
    void filesThatAWaitingJobTakesCannotBeDeleted() throws IOException {
        String done = twoClusters
                .finish(job(twoClusters.alpha, "touch a", "output: a"))
                .id();
        String second = twoClusters
                .finish(job(twoClusters.alpha, "touch a", "output: a"))
                .id();
        String many = twoClusters.finish(sweep("touch out")).id();
        String other = job(twoClusters.beta, "true", "");
        String waiting = job(
                twoClusters.beta,
                "true",
                "after: %s, parameters: {J: [%s, %s]}, input: ['job:{{J}}/a', 'job:%s/2/out']"
                        .formatted(other, done, second, many));

        assertThat(List.of(done, many, ids(many).get(1), second))
                .allSatisfy(
                        id -> assertThatThrownBy(() -> testUser.get(Jobs.class).deleteFiles(new JobId(id)))
                                .hasMessageContaining(waiting));
        assertThat(twoClusters.finish(waiting).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(testUser.get(Jobs.class).deleteFiles(new JobId(done)).filesDeleted())
                .isTrue();
    }

    @Test
    void sweepIsGivenUpWithItsRuns() throws IOException {
        String id = sweep("touch out");
        testUser.runSteps();
        twoClusters.onAlpha.run(0);
        testUser.runSteps();

        Sweep given = new SweepProgress(
                        twoClusters.alpha.store,
                        database().sweeps(),
                        twoClusters.alpha.files,
                        twoClusters.alpha.clock,
                        login -> {})
                .giveUp(testUser.entry(id), job -> false)
                .asSweep()
                .orElseThrow();

        assertThat(given.state()).isEqualTo(JobState.FAILED);
        assertThat(given.runCounts().counts()).isEqualTo(Map.of(JobState.SUCCEEDED, 1L, JobState.LOST, 2L));
        testUser.runSteps();
        twoClusters.onAlpha.run(1);
        assertThat(twoClusters.startedJobs()).hasSize(1);
    }

    @Test
    void retryCannotWaitForItself() throws IOException {
        String first = sweep("false");
        String later = job(twoClusters.beta, "true", "after: " + job(twoClusters.beta, "true", "after: " + first));
        testUser.runSteps();
        twoClusters.onAlpha.run(0);
        testUser.runSteps();

        assertThat(List.of(first, later))
                .allSatisfy(id -> assertThatThrownBy(() -> testUser.repeat(first, Repeat.RETRY, "after: " + id))
                        .hasMessageContaining("its own sweep"));
        String running = testUser.runs(first).stream()
                .filter(run -> !run.state().isDone())
                .findFirst()
                .orElseThrow()
                .id();
        assertThat(testUser.entry(testUser.repeat(first, Repeat.RETRY, "after: " + running))
                        .after())
                .containsExactly(running);
    }

    @Test
    void continueBringsWhatIsNewAndLeavesTheRestAsTheRunLeftIt() throws IOException {
        String job =
                twoClusters.script("cat in state more; echo $N >> state") + ", input: [{from: deck, to: in}, state], ";
        Map<String, String> sent = Map.of("deck", "old\n", "state", "0\n");
        String single = twoClusters
                .finish(testUser.submit(twoClusters.alpha, job + "environment: {N: 1}", sent))
                .id();
        String many = twoClusters
                .finish(testUser.submit(twoClusters.alpha, job + "parameters: {N: [1]}", sent))
                .id();
        String other = job(twoClusters.beta, "echo more > more", "output: more");

        String one = testUser.repeat(single, Repeat.CONTINUE, Yaml.parse("{}"), Map.of("deck", "new\n"));
        String all = testUser.repeat(
                ids(many).get(0),
                Repeat.CONTINUE,
                Yaml.parse("{after: %s, input: [{from: deck, to: in}, state, 'job:%<s/more']}".formatted(other)),
                Map.of("deck", "new\n"));

        assertThat(testUser.file(twoClusters.finish(one).id(), "stdout.txt")).isEqualTo("new\n0\n1\n");
        assertThat(testUser.file(twoClusters.finish(all).id(), "1/stdout.txt")).isEqualTo("new\n0\n1\nmore\n");
    }

    @Test
    void mendedTableIsNotIgnored() throws IOException {
        String first = testUser.submit(
                twoClusters.alpha,
                twoClusters.script("[ $N != 2 ]") + ", parameters: t.csv",
                Map.of("t.csv", "N\n1\n2\n"));
        twoClusters.finish(first);
        Map<String, String> mended = Map.of("t.csv", "N\n1\n5\n", "notes.txt", "two\nlines, \"");

        assertThat(List.of(Repeat.AGAIN, Repeat.RETRY))
                .allSatisfy(how -> assertThatThrownBy(() -> testUser.repeat(first, how, Yaml.parse("{}"), mended))
                        .hasMessageContaining("t.csv has other values"));
        assertThat(twoClusters
                        .finish(testUser.repeat(first, Repeat.RETRY, Yaml.parse("parameters: t.csv"), mended))
                        .state())
                .isEqualTo(JobState.SUCCEEDED);
    }

    @Test
    void jobCannotBuildOnAnotherUsersOrOnFilesThatItDoesNotWaitFor() throws IOException {
        String foreign = twoClusters.alpha.accept("executable: x");
        String own = job(twoClusters.alpha, "true", "output: a");
        assertThatThrownBy(() -> job(twoClusters.alpha, "true", "after: " + foreign))
                .isInstanceOf(InvalidInput.class)
                .hasMessageContaining(foreign);
        assertThatThrownBy(() -> job(twoClusters.alpha, "true", "continues: " + foreign))
                .isInstanceOf(InvalidInput.class);
        assertThatThrownBy(() -> testUser.repeat(foreign, Repeat.AGAIN, "{}")).isInstanceOf(Refusal.class);
        assertThatThrownBy(() -> job(twoClusters.alpha, "true", "input: 'job:" + own + "/a'"))
                .hasMessageContaining("\"after\"");
    }

    @Test
    void againHasTheSentFilesAndContinueThoseThatTheJobLeft() throws IOException {
        String id = testUser.submit(
                twoClusters.alpha,
                twoClusters.script("echo $1 >> state; cat state") + ", arguments: [a], input: state",
                Map.of("state", "0\n"));
        twoClusters.finish(id);
        String again = twoClusters
                .finish(testUser.repeat(id, Repeat.AGAIN, "arguments: [b]"))
                .id();
        String continued = twoClusters
                .finish(testUser.repeat(id, Repeat.CONTINUE, "arguments: [c]"))
                .id();
        assertThat(List.of(testUser.file(again, "stdout.txt"), testUser.file(continued, "stdout.txt")))
                .containsExactly("0\nb\n", "0\na\nc\n");
        assertThat(Path.of(testUser.job(id).remoteJob().workingDirectory(), "state"))
                .hasContent("0\na");
    }

    @Test
    void reportQuotesTheProgramsComplaint() throws IOException {
        String id = job(twoClusters.alpha, "no-such-program; code=$?; echo bye >&2; exit $code", "");
        twoClusters.finish(id);
        Reports.Report report = testUser.get(Reports.class).of(new JobId(id));
        assertThat(report.cause()).map(Message::code).contains("cause.not-found");
        assertThat(report.quote()).get().asString().startsWith("line 1: no-such-program");
    }

    @Test
    void amongLostRepliesDoubleCopiesAndDeadNodesEachRunStartsOnce() throws IOException {
        Random random = new Random(7);
        String first = job(twoClusters.alpha, "echo $N > out", "parameters: {N: 1..3}, output: out");
        String second = job(
                twoClusters.beta,
                "cat in",
                "parameters: {N: 1..3}, after: %s, input: [{from: 'job:%s/{{N}}/out', to: in}]"
                        .formatted(first, first));
        for (TestCluster testCluster : List.of(twoClusters.alpha, twoClusters.beta)) {
            ManualBatchSystem batchSystem =
                    testCluster.equals(twoClusters.alpha) ? twoClusters.onAlpha : twoClusters.onBeta;
            batchSystem.losesReplies = true;
            testUser.runSteps();
            twoClusters.pass(Duration.ofMinutes(2));
            JobStore.Work work =
                    testCluster.equals(twoClusters.alpha) ? JobStore.Work.SUBMIT : JobStore.Work.SUBMIT_HEAVY;
            Instant now = testCluster.clock.instant();
            assertThat(testCluster.store.lease(
                            ClusterLogin.shared(testCluster.name), work, 1, "dead", now, now.plus(JobLeases.LENGTH)))
                    .hasSize(3);
            twoClusters.pass(Duration.ofMinutes(2));
            batchSystem.losesReplies = false;
            batchSystem.listed.clear();
            testUser.runSteps();
            List<Integer> copies = new ArrayList<>(
                    IntStream.range(0, batchSystem.copies.size()).boxed().toList());
            assertThat(copies).hasSize(6);
            Collections.shuffle(copies, random);
            copies.forEach(batchSystem::run);
            testCluster.trackAndFetch();
        }
        assertThat(twoClusters.finish(second).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(testUser.file(second, "3/stdout.txt")).isEqualTo("3\n");
        assertThat(twoClusters.startedJobs())
                .containsExactlyInAnyOrderElementsOf(
                        Stream.concat(ids(first).stream(), ids(second).stream()).toList());
    }

    @Test
    void labelsAndNotesAreFoundAndExported() throws IOException {
        String one = job(twoClusters.alpha, "true", "name: '=1+1'");
        String many = sweep("true");
        History history = testUser.get(History.class);
        assertThat(history.bulk(History.BulkAction.LABEL, List.of(one, "none", many), "Статья 100%"))
                .containsOnlyKeys("none");
        history.remark(new JobId(one), Optional.empty(), Optional.of("Too Cold\nagain"));
        history.bulk(History.BulkAction.UNLABEL, List.of(many), "Статья 100%");
        assertThat(List.of(
                        found(Map.of("label", "Статья 100%")),
                        found(Map.of("q", "too cold")),
                        found(Map.of("q", "статья"))))
                .containsOnly(List.of(one));
        assertThat(found(Map.of("label", "Статья"))).isEmpty();
        assertThatThrownBy(() -> history.bulk(History.BulkAction.LABEL, List.of(one), "a,b"))
                .isInstanceOf(InvalidInput.class);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        history.export(Jobs.Filter.of(name -> ""), ZoneId.of("Asia/Kolkata")).writeTo(out);
        List<List<String>> rows = Csv.read(out.toString(UTF_8));
        assertThat(rows).hasSize(5);
        assertThat(rows.get(2)).contains(ids(many).get(1), many, "N=2");
        assertThat(rows.get(4))
                .contains("'=1+1", "Статья 100%", "Too Cold\nagain")
                .anyMatch(cell -> cell.endsWith("+05:30"));
    }

    @Test
    void deletedSweepLeavesOnlyItsCoreHours() throws IOException {
        String first = sweep(ALL_BUT_TWO);
        History history = testUser.get(History.class);
        assertThat(history.bulk(History.BulkAction.DELETE, List.of(first), "")).containsOnlyKeys(first);
        twoClusters.finish(first);
        String second =
                twoClusters.finish(testUser.repeat(first, Repeat.RETRY, "{}")).id();
        List<String> runs = Stream.concat(ids(first).stream(), ids(second).stream())
                .distinct()
                .toList();
        runs.forEach(run -> twoClusters.alpha.store.update(
                run,
                job -> job.measured(
                        job.attempt().token(),
                        new ResourceUsage(
                                Optional.of(Duration.ofHours(2)), Optional.empty(), Optional.empty(), true))));
        assertThatThrownBy(() -> history.delete(new JobId(runs.get(0)))).hasMessageContaining("with its sweep");
        long stored = 0;
        for (String run : runs) {
            stored += twoClusters.alpha.files.resultBytes(run);
        }
        for (String sweep : List.of(first, second)) {
            stored += JobFiles.bytesIn(twoClusters.alpha.files.sent(sweep));
        }
        assertThat(twoClusters.alpha.store.bytesOf(testUser.userId))
                .isPositive()
                .isEqualTo(stored);
        history.delete(new JobId(second));
        assertThat(testUser.history()).isEmpty();
        assertThat(Stream.concat(Stream.of(first, second), runs.stream())).allSatisfy(id -> {
            assertThatThrownBy(() -> testUser.get(Jobs.class).find(new JobId(id)))
                    .isInstanceOf(Refusal.class);
            assertThat(twoClusters.alpha.files.results(id)).doesNotExist();
            assertThat(twoClusters.alpha.timeline(id)).isEmpty();
        });
        assertThat(twoClusters.alpha.store.bytesOf(testUser.userId)).isZero();
        CoreHours hours = history.coreHours(ZoneOffset.UTC);
        assertThat(hours.months().stream().mapToDouble(hours::total).sum()).isCloseTo(8, Offset.offset(1e-6));
        assertThat(database().history().coreTimes(testUser.userId, Instant.EPOCH))
                .as("a start that was seen late")
                .isNotEmpty()
                .allMatch(coreTime -> coreTime.start().isBefore(Instant.now().minusSeconds(3600)));
        twoClusters.alpha.clock.pass(TestCluster.RETENTION.plusDays(1));
        // With a retention time that the admin has set, cleaning still finds the directories of deleted runs.
        TestCluster testCluster = twoClusters.alpha;
        new DirectoryCleaner(
                        ClusterLogin.shared(testCluster.name),
                        testCluster.scheduler,
                        testCluster.store,
                        testCluster.files,
                        testCluster.clock,
                        TestCluster.RETENTION,
                        true)
                .cleanExpired();
        assertThat(directory.resolve("alpha/jobs")).isEmptyDirectory();
    }

    @Test
    void templateIsPrivateUnlessAnAdminSharesIt() {
        String text = "{title: Мой, job: {executable: x}}";
        String other = database().newUser();
        SavedTemplate hidden = new SavedTemplate(Secrets.random(10), other, false, text);
        SavedTemplate shared = new SavedTemplate(Secrets.random(10), other, true, text);
        Stream.of(hidden, shared).forEach(database().templates()::put);
        Templates templates = testUser.get(Templates.class);
        String own = templates.save(Optional.empty(), text, false).id();
        templates.save(Optional.of(own), text.replace("Мой", "New"), false);
        assertThat(templates.all())
                .map(Templates.Offer::id)
                .containsExactly(own, shared.id(), "gromacs", "lammps", "quantum-espresso");
        assertThat(templates.find(own).template().title()).isEqualTo("New");
        assertThatThrownBy(() -> templates.save(Optional.of(own), text, true)).hasMessageContaining("Only an admin");
        assertThat(List.of(hidden.id(), shared.id(), "lammps"))
                .allSatisfy(id -> assertThatThrownBy(() -> templates.delete(id)).isInstanceOf(Refusal.class));
        templates.delete(own);
        assertThatThrownBy(() -> templates.find(own)).isInstanceOf(Refusal.class);
    }
}
