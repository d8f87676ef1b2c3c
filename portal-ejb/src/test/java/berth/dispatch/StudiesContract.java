package berth.dispatch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.application.CoreHours;
import berth.application.History;
import berth.application.Jobs;
import berth.application.Refusal;
import berth.application.Repeat;
import berth.application.Reports;
import berth.application.SavedTemplate;
import berth.application.Templates;
import berth.persistence.TestDatabase;
import berth.scheduler.Consumption;
import berth.scheduler.Lane;
import berth.scheduler.Ticket;
import berth.text.Csv;
import berth.text.InvalidInput;
import berth.text.Message;
import berth.text.Secrets;
import berth.text.Yaml;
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
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sweeps, chains and the history, from the application's beans down to the batch scripts. It must hold on each database. */
abstract class StudiesContract {
    private static final String ALL_BUT_TWO = "echo $N > out; [ $N != 2 ] || [ -e mended ]";

    @TempDir
    Path directory;

    private Bench bench;
    private Desk desk;

    abstract TestDatabase database();

    @BeforeEach
    void open() {
        bench = new Bench(database(), directory);
        desk = bench.desk;
    }

    @AfterEach
    void close() {
        desk.history().forEach(desk.get(Jobs.class)::cancel);
        bench.close();
    }

    private String job(Rig on, String script, String fields) throws IOException {
        return desk.submit(on, bench.script(script) + ", " + fields);
    }

    private String sweep(String script) throws IOException {
        return job(bench.alpha, script, "parameters: {N: 1..3}, output: out");
    }

    private List<String> ids(String sweep) {
        return desk.runs(sweep).stream().map(Job::id).toList();
    }

    private List<String> found(Map<String, String> filter) {
        return desk
                .get(Jobs.class)
                .list(Jobs.Filter.of(name -> filter.getOrDefault(name, "")), Optional.empty(), Optional.empty(), 10)
                .jobs()
                .stream()
                .map(Job::id)
                .toList();
    }

    @Test
    void sweepIsOneItemWhoseRunsGetTheirOwnFilesAndThoseThatNoneNames() throws IOException {
        String id = desk.submit(
                bench.alpha,
                bench.script("cat in common > out; ls *.dat")
                        + ", parameters: t.csv, input: [{from: '{{F}}.dat', to: in}], output: out",
                Map.of("t.csv", "F;x\r\na;1,5\r\nb;2\r\n", "a.dat", "A", "b.dat", "B", "common", "!", "c.dat", ""));
        assertThat(desk.history()).containsExactly(id);
        assertThat(bench.finish(id).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(List.of(desk.file(id, "1/out"), desk.file(id, "2/out"), desk.file(id, "2/stdout.txt")))
                .containsExactly("A!", "B!", "c.dat\n");
        assertThat(Csv.read(desk.file(id, "runs.csv")).get(1))
                .containsExactly("1", "a", "1.5", "succeeded", ids(id).get(0));
        ByteArrayOutputStream archive = new ByteArrayOutputStream();
        desk.get(Jobs.class).archive(id).writeTo(archive);
        try (ZipFile zip = new ZipFile(
                Files.write(directory.resolve("all.zip"), archive.toByteArray()).toFile())) {
            assertThat(zip.stream().map(entry -> entry.getName().substring(id.length() + 1)))
                    .contains("runs.csv", "job.yaml", "input/common", "1/output/out", "2/batch.sh")
                    .doesNotContain("1/input/common");
        }
    }

    @Test
    void sweepThatLacksAFileOfOneRunIsRefusedWhole() {
        assertThatThrownBy(() -> desk.submit(
                        bench.alpha, "executable: x, parameters: {F: [a, b]}, input: '{{F}}'", Map.of("a", "")))
                .isInstanceOf(InvalidInput.class)
                .hasMessageContaining("b");
        assertThat(desk.history()).isEmpty();
        assertThat(bench.alpha.store.unfinishedOf(desk.user)).isZero();
    }

    @Test
    void retryRunsOnlyTheFailedAndTakesTheSweepsPlace() throws IOException {
        String first = sweep(ALL_BUT_TWO);
        assertThat(bench.finish(first).reason()).hasToString("1 of 3 runs did not succeed.");
        desk.get(History.class).remark(first, Optional.of(List.of("paper")), Optional.empty());
        String second = desk.repeat(first, Repeat.RETRY, Yaml.parse("{}"), Map.of("mended", ""));
        assertThat(bench.finish(second).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(ids(second)).map(ids(first)::contains).containsExactly(true, false, true);
        assertThat(bench.marks()).hasSize(4).doesNotHaveDuplicates();
        assertThat(desk.history()).containsExactly(second);
        assertThat(desk.job(second).labels()).containsExactly("paper");
        assertThat(desk.job(first).state()).isEqualTo(JobState.FAILED);
        assertThat(desk.get(Jobs.class).successor(ids(first).get(1)))
                .map(Job::id)
                .contains(second);
        assertThatThrownBy(() -> desk.repeat(first, Repeat.RETRY, "{}")).hasMessageContaining("retried already");
        assertThatThrownBy(() -> desk.repeat(second, Repeat.RETRY, "{}")).isInstanceOf(Refusal.class);
    }

    @Test
    void retryMayChangeOnlyTheValuesOfTheRunsThatItRepeats() throws IOException {
        String first = sweep(ALL_BUT_TWO);
        bench.finish(first);
        assertThatThrownBy(() -> desk.repeat(first, Repeat.RETRY, "parameters: {N: [1, 5]}"))
                .hasMessageContaining("keeps the number of runs");
        assertThatThrownBy(() -> desk.repeat(first, Repeat.RETRY, "parameters: {N: [4, 5, 3]}"))
                .hasMessageContaining("run 1 is not retried");
        String second =
                desk.repeat(first, Repeat.RETRY, "{parameters: {N: [1, 5, 3]}, queue: " + bench.beta.name + "}");
        assertThat(bench.finish(second).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(desk.file(second, "2/out")).isEqualTo("5\n");
        assertThat(bench.onBeta.copies).hasSize(1);
    }

    @Test
    void runThatIsRetriedWhileTheOthersWaitKeepsAJobAfterTheSweepAlive() throws IOException {
        String first = sweep(ALL_BUT_TWO);
        String after = job(
                bench.beta,
                "cat all/*/out",
                "after: %s, input: [{from: 'job:%s/*/out', to: all}]".formatted(first, first));
        desk.turn();
        bench.onAlpha.run(bench.onAlpha.copies.stream()
                .map(Ticket::jobId)
                .toList()
                .indexOf(ids(first).get(1)));
        desk.turn();
        desk.repeat(ids(first).get(1), Repeat.RETRY, Yaml.parse("{}"), Map.of("mended", ""));
        assertThat(bench.finish(after).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(desk.file(after, "stdout.txt")).isEqualTo("1\n2\n3\n");
        assertThat(bench.marks()).hasSize(5).doesNotHaveDuplicates().endsWith(after);
    }

    @Test
    void cancelAllKeepsWhatIsDoneAndNoLateCopyStarts() throws IOException {
        String id = sweep("echo $N > out");
        desk.turn();
        bench.onAlpha.run(0);
        desk.turn();
        assertThat(desk.job(id).tally().counts()).isEqualTo(Map.of(JobState.SUCCEEDED, 1L, JobState.QUEUED, 2L));
        desk.get(Jobs.class).cancel(id);
        desk.turn();
        bench.onAlpha.run(1);
        assertThat(bench.finish(id).state()).isEqualTo(JobState.CANCELLED);
        assertThat(bench.marks()).hasSize(1);
        assertThat(bench.finish(desk.repeat(id, Repeat.RETRY, "{}")).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(bench.marks()).hasSize(3);
    }

    @Test
    void cancelThatACrashCutShortReachesTheRuns() throws IOException {
        String id = sweep("true");
        bench.alpha.store.update(id, job -> job.requestCancel(bench.alpha.clock.instant()));
        assertThat(bench.finish(id).state()).isEqualTo(JobState.CANCELLED);
        assertThat(bench.onAlpha.copies).isEmpty();
    }

    @Test
    void chainWaitsForAllAndCarriesResultsWithinAndAcrossClusters() throws IOException {
        String far = job(bench.beta, "echo far > a", "output: a");
        String near = job(bench.alpha, "echo unfetched > b", "");
        String last = job(
                bench.alpha,
                "cat a b",
                "after: [%s, %s], input: ['job:%s/a', 'job:%s/b']".formatted(far, near, far, near));
        desk.turn();
        bench.onBeta.run(0);
        desk.turn();
        assertThat(desk.job(last).waitingFor()).get().asString().contains(near).doesNotContain(far);
        assertThat(bench.onAlpha.copies).hasSize(1);
        assertThatThrownBy(() -> desk.get(History.class).delete(far)).hasMessageContaining(last);
        assertThat(bench.finish(last).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(desk.file(last, "stdout.txt")).isEqualTo("far\nunfetched\n");
    }

    @Test
    void failureCancelsAllThatComesAfterIt() throws IOException {
        String first = job(bench.alpha, "false", "");
        String second = job(bench.beta, "true", "parameters: {N: 1..2}, after: " + first);
        String third = job(bench.alpha, "true", "after: " + second);
        assertThat(bench.finish(third).reason().text()).contains(second);
        assertThat(desk.runs(second))
                .allSatisfy(run -> assertThat(run.reason().text()).contains(first));
        assertThat(List.of(desk.job(second), desk.job(third))).map(Job::state).containsOnly(JobState.CANCELLED);
        assertThat(bench.marks()).containsExactly(first);
    }

    @Test
    void resultThatWasNeverWrittenFailsTheJobBeforeItStarts() throws IOException {
        String first = job(bench.alpha, "true", "output: '*.dat'");
        String second = job(bench.beta, "true", "after: %s, input: 'job:%s/a.dat'".formatted(first, first));
        assertThat(bench.finish(second).reason().code()).isEqualTo("reason.input-missing");
        assertThat(bench.marks()).containsExactly(first);
    }

    @Test
    void fileOfEveryRunIsNeverThatOfOnlySome() throws IOException {
        String first = job(
                bench.alpha,
                "[ $N = 2 ] || echo $N > a.dat; touch own$N",
                "parameters: {N: 1..3}, output: ['*.dat', 'own{{N}}']");
        String all = "after: %s, input: [{from: 'job:%<s/*/%%s', to: all}]".formatted(first);
        assertThatThrownBy(() -> job(bench.alpha, "true", all.formatted("own1")))
                .hasMessageContaining("run 2 ");
        assertThatThrownBy(() -> job(bench.alpha, "true", "after: %s, input: 'job:%<s/4/a.dat'".formatted(first)))
                .hasMessageContaining("not among that sweep");
        String second = job(bench.alpha, "true", all.formatted("a.dat"));
        String whatever = job(
                bench.alpha, "cat all/*/a.dat", "after: %s, input: [{from: 'job:%<s/*', to: all}]".formatted(first));

        assertThat(bench.finish(second).state()).isEqualTo(JobState.FAILED);
        assertThat(desk.job(second).reason().text()).contains("run 2 ", "a.dat");
        assertThat(desk.file(bench.finish(whatever).id(), "stdout.txt")).isEqualTo("1\n3\n");
        assertThat(bench.marks()).doesNotContain(second);
        assertThatThrownBy(() -> job(bench.alpha, "true", all.formatted("a.dat")))
                .hasMessageContaining("run 2 ");
    }

    @Test
    void filesThatAWaitingJobTakesCannotBeDeleted() throws IOException {
        String done = bench.finish(job(bench.alpha, "touch a", "output: a")).id();
        String second = bench.finish(job(bench.alpha, "touch a", "output: a")).id();
        String many = bench.finish(sweep("touch out")).id();
        String other = job(bench.beta, "true", "");
        String waiting = job(
                bench.beta,
                "true",
                "after: %s, parameters: {J: [%s, %s]}, input: ['job:{{J}}/a', 'job:%s/2/out']"
                        .formatted(other, done, second, many));

        assertThat(List.of(done, many, ids(many).get(1), second))
                .allSatisfy(id -> assertThatThrownBy(() -> desk.get(Jobs.class).deleteFiles(id))
                        .hasMessageContaining(waiting));
        assertThat(bench.finish(waiting).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(desk.get(Jobs.class).deleteFiles(done).filesDeleted()).isTrue();
    }

    @Test
    void sweepIsGivenUpWithItsRuns() throws IOException {
        String id = sweep("touch out");
        desk.turn();
        bench.onAlpha.run(0);
        desk.turn();

        Job given = new Studies(
                        bench.alpha.store, database().studies(), bench.alpha.files, bench.alpha.clock, lane -> {})
                .giveUp(desk.job(id), job -> false);

        assertThat(given.state()).isEqualTo(JobState.FAILED);
        assertThat(given.tally().counts()).isEqualTo(Map.of(JobState.SUCCEEDED, 1L, JobState.LOST, 2L));
        desk.turn();
        bench.onAlpha.run(1);
        assertThat(bench.marks()).hasSize(1);
    }

    @Test
    void retryCannotWaitForItself() throws IOException {
        String first = sweep("false");
        String later = job(bench.beta, "true", "after: " + job(bench.beta, "true", "after: " + first));
        desk.turn();
        bench.onAlpha.run(0);
        desk.turn();

        assertThat(List.of(first, later))
                .allSatisfy(id -> assertThatThrownBy(() -> desk.repeat(first, Repeat.RETRY, "after: " + id))
                        .hasMessageContaining("its own sweep"));
        String running = desk.runs(first).stream()
                .filter(run -> !run.state().isDone())
                .findFirst()
                .orElseThrow()
                .id();
        assertThat(desk.job(desk.repeat(first, Repeat.RETRY, "after: " + running))
                        .after())
                .containsExactly(running);
    }

    @Test
    void continueBringsWhatIsNewAndLeavesTheRestAsTheRunLeftIt() throws IOException {
        String job = bench.script("cat in state more; echo $N >> state") + ", input: [{from: deck, to: in}, state], ";
        Map<String, String> sent = Map.of("deck", "old\n", "state", "0\n");
        String single = bench.finish(desk.submit(bench.alpha, job + "environment: {N: 1}", sent))
                .id();
        String many = bench.finish(desk.submit(bench.alpha, job + "parameters: {N: [1]}", sent))
                .id();
        String other = job(bench.beta, "echo more > more", "output: more");

        String one = desk.repeat(single, Repeat.CONTINUE, Yaml.parse("{}"), Map.of("deck", "new\n"));
        String all = desk.repeat(
                ids(many).get(0),
                Repeat.CONTINUE,
                Yaml.parse("{after: %s, input: [{from: deck, to: in}, state, 'job:%<s/more']}".formatted(other)),
                Map.of("deck", "new\n"));

        assertThat(desk.file(bench.finish(one).id(), "stdout.txt")).isEqualTo("new\n0\n1\n");
        assertThat(desk.file(bench.finish(all).id(), "1/stdout.txt")).isEqualTo("new\n0\n1\nmore\n");
    }

    @Test
    void mendedTableIsNotIgnored() throws IOException {
        String first = desk.submit(
                bench.alpha, bench.script("[ $N != 2 ]") + ", parameters: t.csv", Map.of("t.csv", "N\n1\n2\n"));
        bench.finish(first);
        Map<String, String> mended = Map.of("t.csv", "N\n1\n5\n", "notes.txt", "two\nlines, \"");

        assertThat(List.of(Repeat.AGAIN, Repeat.RETRY))
                .allSatisfy(how -> assertThatThrownBy(() -> desk.repeat(first, how, Yaml.parse("{}"), mended))
                        .hasMessageContaining("t.csv has other values"));
        assertThat(bench.finish(desk.repeat(first, Repeat.RETRY, Yaml.parse("parameters: t.csv"), mended))
                        .state())
                .isEqualTo(JobState.SUCCEEDED);
    }

    @Test
    void jobCannotBuildOnAnotherUsersOrOnFilesThatItDoesNotWaitFor() throws IOException {
        String foreign = bench.alpha.accept("executable: x");
        String own = job(bench.alpha, "true", "output: a");
        assertThatThrownBy(() -> job(bench.alpha, "true", "after: " + foreign))
                .isInstanceOf(InvalidInput.class)
                .hasMessageContaining(foreign);
        assertThatThrownBy(() -> job(bench.alpha, "true", "continues: " + foreign))
                .isInstanceOf(InvalidInput.class);
        assertThatThrownBy(() -> desk.repeat(foreign, Repeat.AGAIN, "{}")).isInstanceOf(Refusal.class);
        assertThatThrownBy(() -> job(bench.alpha, "true", "input: 'job:" + own + "/a'"))
                .hasMessageContaining("\"after\"");
    }

    @Test
    void againHasTheSentFilesAndContinueThoseThatTheJobLeft() throws IOException {
        String id = desk.submit(
                bench.alpha,
                bench.script("echo $1 >> state; cat state") + ", arguments: [a], input: state",
                Map.of("state", "0\n"));
        bench.finish(id);
        String again =
                bench.finish(desk.repeat(id, Repeat.AGAIN, "arguments: [b]")).id();
        String continued =
                bench.finish(desk.repeat(id, Repeat.CONTINUE, "arguments: [c]")).id();
        assertThat(List.of(desk.file(again, "stdout.txt"), desk.file(continued, "stdout.txt")))
                .containsExactly("0\nb\n", "0\na\nc\n");
        assertThat(Path.of(desk.job(id).ticket().workingDirectory(), "state")).hasContent("0\na");
    }

    @Test
    void reportQuotesTheProgramsComplaint() throws IOException {
        String id = job(bench.alpha, "no-such-program; code=$?; echo bye >&2; exit $code", "");
        bench.finish(id);
        Reports.Report report = desk.get(Reports.class).of(id);
        assertThat(report.cause()).map(Message::code).contains("cause.not-found");
        assertThat(report.quote()).get().asString().startsWith("line 1: no-such-program");
    }

    @Test
    void amongLostRepliesDoubleCopiesAndDeadNodesEachRunStartsOnce() throws IOException {
        Random random = new Random(7);
        String first = job(bench.alpha, "echo $N > out", "parameters: {N: 1..3}, output: out");
        String second = job(
                bench.beta,
                "cat in",
                "parameters: {N: 1..3}, after: %s, input: [{from: 'job:%s/{{N}}/out', to: in}]"
                        .formatted(first, first));
        for (Rig rig : List.of(bench.alpha, bench.beta)) {
            HandCrankedCluster cluster = rig.equals(bench.alpha) ? bench.onAlpha : bench.onBeta;
            cluster.losesReplies = true;
            desk.turn();
            bench.pass(Duration.ofMinutes(2));
            JobStore.Work work = rig.equals(bench.alpha) ? JobStore.Work.SUBMIT : JobStore.Work.SUBMIT_HEAVY;
            Instant now = rig.clock.instant();
            assertThat(rig.store.lease(Lane.shared(rig.name), work, 1, "dead", now, now.plus(Leases.LENGTH)))
                    .hasSize(3);
            bench.pass(Duration.ofMinutes(2));
            cluster.losesReplies = false;
            cluster.listed.clear();
            desk.turn();
            List<Integer> copies = new ArrayList<>(
                    IntStream.range(0, cluster.copies.size()).boxed().toList());
            assertThat(copies).hasSize(6);
            Collections.shuffle(copies, random);
            copies.forEach(cluster::run);
            rig.trackAndFetch();
        }
        assertThat(bench.finish(second).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(desk.file(second, "3/stdout.txt")).isEqualTo("3\n");
        assertThat(bench.marks())
                .containsExactlyInAnyOrderElementsOf(
                        Stream.concat(ids(first).stream(), ids(second).stream()).toList());
    }

    @Test
    void labelsAndNotesAreFoundAndExported() throws IOException {
        String one = job(bench.alpha, "true", "name: '=1+1'");
        String many = sweep("true");
        History history = desk.get(History.class);
        assertThat(history.bulk(History.Deed.LABEL, List.of(one, "none", many), "Статья 100%"))
                .containsOnlyKeys("none");
        history.remark(one, Optional.empty(), Optional.of("Too Cold\nagain"));
        history.bulk(History.Deed.UNLABEL, List.of(many), "Статья 100%");
        assertThat(List.of(
                        found(Map.of("label", "Статья 100%")),
                        found(Map.of("q", "too cold")),
                        found(Map.of("q", "статья"))))
                .containsOnly(List.of(one));
        assertThat(found(Map.of("label", "Статья"))).isEmpty();
        assertThatThrownBy(() -> history.bulk(History.Deed.LABEL, List.of(one), "a,b"))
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
        History history = desk.get(History.class);
        assertThat(history.bulk(History.Deed.DELETE, List.of(first), "")).containsOnlyKeys(first);
        bench.finish(first);
        String second = bench.finish(desk.repeat(first, Repeat.RETRY, "{}")).id();
        List<String> runs = Stream.concat(ids(first).stream(), ids(second).stream())
                .distinct()
                .toList();
        runs.forEach(run -> bench.alpha.store.update(
                run,
                job -> job.measured(
                        new Consumption(Optional.of(Duration.ofHours(2)), Optional.empty(), Optional.empty(), true))));
        assertThatThrownBy(() -> history.delete(runs.get(0))).hasMessageContaining("with its sweep");
        history.delete(second);
        assertThat(desk.history()).isEmpty();
        assertThat(Stream.concat(Stream.of(first, second), runs.stream())).allSatisfy(id -> {
            assertThatThrownBy(() -> desk.get(Jobs.class).find(id)).isInstanceOf(Refusal.class);
            assertThat(bench.alpha.files.results(id)).doesNotExist();
            assertThat(bench.alpha.timeline(id)).isEmpty();
        });
        assertThat(bench.alpha.store.bytesOf(desk.user)).isZero();
        CoreHours hours = history.coreHours(ZoneOffset.UTC);
        assertThat(hours.months().stream().mapToDouble(hours::total).sum()).isCloseTo(8, Offset.offset(1e-6));
        assertThat(database().history().stints(desk.user, Instant.EPOCH))
                .as("a start that was seen late")
                .allMatch(stint -> stint.start().isBefore(Instant.now().minusSeconds(3600)));
        bench.alpha.clock.pass(Rig.RETENTION.plusDays(1));
        bench.alpha.crew.sweep();
        assertThat(directory.resolve("alpha/jobs")).isEmptyDirectory();
    }

    @Test
    void templateIsPrivateUnlessAnAdminSharesIt() {
        String text = "{title: Мой, job: {executable: x}}";
        String other = database().newUser();
        SavedTemplate hidden = new SavedTemplate(Secrets.random(10), other, false, text);
        SavedTemplate shared = new SavedTemplate(Secrets.random(10), other, true, text);
        Stream.of(hidden, shared).forEach(database().templates()::put);
        Templates templates = desk.get(Templates.class);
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
