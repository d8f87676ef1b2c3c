package berth.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import berth.batch.ShellScheduler;
import berth.job.Job;
import berth.job.JobState;
import berth.job.Outputs;
import berth.job.files.JobFiles;
import berth.job.files.JobInputLinker;
import berth.shell.Bash;
import berth.shell.Shell;
import berth.support.TestBed;
import berth.text.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests what becomes of links, modes, times and odd names on the way into a job and out of it. */
class StagingTest extends SingleClusterFixture {
    @Test
    void linkedFoldersAndDotFilesComeBack() throws IOException {
        Job job = alpha.run(
                "mkdir o d; echo 1 > d/a; ln -s ../d o/link; echo 2 > .hidden.dat; : > '*.dat'",
                "output: [o/, '*.dat']");

        assertThat(job.outputs()).as(alpha.timeline(job)).isEqualTo(Outputs.COMPLETE);
        assertThat(JobFiles.namesIn(alpha.results(job)))
                .containsExactly("*.dat", ".hidden.dat", "o/link/a", "stderr.txt", "stdout.txt");
    }

    @ParameterizedTest
    @ValueSource(strings = {"o/", "{from: o/, to: 'alpha:HERE/kept/'}"})
    void whatCannotComeBackIsNamed(String output) throws IOException {
        Job job = alpha.run(
                "mkdir o; echo 1 > o/a; mkfifo o/pipe; ln -s none o/dead; ln -s .. o/up", "output: [" + output + "]");

        assertThat(job.outputs()).isEqualTo(Outputs.PARTIAL);
        assertThat(alpha.timeline(job)).contains("o/pipe was not", "o/dead was not", "o/up was not");
        assertThat(output.equals("o/") ? alpha.results(job).resolve("o/a") : here.resolve("kept/a"))
                .hasContent("1");
    }

    /** This test uses the test bed, since root can read every folder. */
    @ParameterizedTest
    @ValueSource(strings = {"o/", "o/*/a"})
    void unreadableFolderIsNamed(String output) throws IOException {
        TestBed.require();
        ManualBatchSystem batchSystem = new ManualBatchSystem();
        String area = Secrets.random(8);
        try (TestCluster testCluster = new TestCluster(
                alpha.database,
                here.resolve("portal"),
                new ShellScheduler(
                        new Shell(TestBed.transport("alpha", "berthtest1")), batchSystem, "berthtest1", "~/" + area))) {
            String id = testCluster.accept(
                    "script: 'mkdir -p o/shut; echo 1 > o/shut/a; chmod 0 o/shut', output: '" + output + "'");
            testCluster.steps.submit();
            TestBed.run(
                            "ssh",
                            "alpha",
                            "bash " + Bash.path(batchSystem.copies.get(0).controlDirectory()) + "/batch.sh 0")
                    .ok();
            batchSystem.listed.clear();

            assertThat(testCluster.trackAndFetch(id).outputs()).isEqualTo(Outputs.PARTIAL);
            assertThat(testCluster.timeline(id)).contains("o/shut could not be read on the cluster.");
        } finally {
            TestBed.run("ssh", "alpha", "chmod -R u+rwx %1$s; rm -rf %1$s".formatted(area));
        }
    }

    @Test
    void namesThatAreNotUtf8ComeBackEscapedAndDistinct() throws IOException {
        Job job = alpha.run(
                "mkdir o; echo 1 > o/caf$'\\xe9'; echo 2 > o/caf$'\\xe8'; echo 3 > o/жук; echo 4 > o/a$'\\n'b; truncate -s 33M o/large$'\\xe9'",
                "output: [o/]");

        assertThat(job.outputs()).as(alpha.timeline(job)).isEqualTo(Outputs.COMPLETE);
        assertThat(JobFiles.namesIn(alpha.results(job).resolve("o")))
                .containsExactly("a%0Ab", "caf%E8", "caf%E9", "large%E9", "жук");
        assertThat(alpha.results(job).resolve("o/caf%E9")).hasContent("1");
        assertThat(alpha.timeline(job))
                .contains("o/caf%E8 has another name", "o/caf%E9 has another name")
                .doesNotContain("жук");
    }

    @ParameterizedTest
    @ValueSource(strings = {"; exit 1", "; rm other"})
    void jobThatDidNotSucceedReplacesNothing(String ending) throws IOException {
        alpha.bash("mkdir kept; echo good > kept/e.dat; echo same > kept/other");
        Job job = alpha.run(
                ": > e.dat; echo same > other" + ending,
                "output: [{from: e.dat, to: 'alpha:HERE/kept/'}, {from: other, to: 'alpha:HERE/kept/'}]");

        assertThat(job.state()).isEqualTo(JobState.FAILED);
        assertThat(here.resolve("kept/e.dat")).hasContent("good");
        assertThat(JobFiles.namesIn(here.resolve("kept"))).containsExactly("e.dat", "e.dat." + job.id(), "other");
        assertThat(alpha.timeline(job)).contains("kept/e.dat." + job.id());
    }

    @Test
    void successReplacesAFileButItsSecondFetchKeepsANewerOne() throws IOException {
        alpha.bash("mkdir kept; echo old > kept/a");
        Job job = alpha.run(
                "mkdir o; echo mine > o/a; touch -d yesterday o/a; mkfifo o/pipe",
                "output: {from: o/, to: 'alpha:HERE/kept/'}");
        assertThat(here.resolve("kept/a")).hasContent("mine");
        alpha.bash("echo later > kept/a; rm " + alpha.work(job) + "/o/pipe");

        alpha.testCluster.store.update(job.id(), current -> current.fetchAgain(alpha.testCluster.clock.instant()));

        assertThat(alpha.testCluster.trackAndFetch(job.id()).outputs()).isEqualTo(Outputs.COMPLETE);
        assertThat(here.resolve("kept/a")).hasContent("later");
        assertThat(here.resolve("kept/a." + job.id())).hasContent("mine");
    }

    @Test
    void outputKeptOnTheClusterNeedsNothingInTheWorkingDirectory() throws IOException {
        Job job = alpha.run(
                "mkdir res; echo 9 > step9.dat; ln -s ../step9.dat res/rel.dat; ln -s $PWD/step9.dat res/abs.dat",
                "output: {from: res/, to: 'alpha:HERE/kept/'}");
        alpha.bash("rm -r " + alpha.work(job));

        assertThat(job.outputs()).isEqualTo(Outputs.COMPLETE);
        assertThat(alpha.bash("cat kept/rel.dat kept/abs.dat")).isEqualTo("9\n9\n");
    }

    @Test
    void copyInAGroupsFolderHasTheModesThatTheJobGave() throws IOException {
        alpha.bash("mkdir -m 2775 group");
        alpha.run(
                "umask 002; mkdir -p o/d; echo 1 > o/d/a; echo 2 > b",
                "output: [{from: o/, to: 'alpha:HERE/group/run/'}, {from: b, to: 'alpha:HERE/group/new/'}]");

        assertThat(alpha.bash("cd group; stat -c %a run run/d run/d/a new new/b")
                        .lines())
                .containsExactly("2775", "2775", "664", "2775", "664");
    }

    @Test
    void copiesWithinAClusterAndResultsKeepTheirTimes() throws IOException {
        alpha.bash("mkdir in; echo 1 > in/data; touch -d @1000000000.25 in/data");
        Job job = alpha.run("true", "input: 'alpha:HERE/in', output: [in/, {from: in/, to: 'alpha:HERE/pub/'}]");
        Job next = alpha.run("true", "continues: " + job.id());

        for (Path copy : List.of(
                alpha.work(job).resolve("in"),
                here.resolve("pub"),
                alpha.results(job).resolve("in"),
                alpha.work(next).resolve("in"))) {
            assertThat(Files.getLastModifiedTime(copy.resolve("data")).toInstant())
                    .as("%s", copy)
                    .isEqualTo(Instant.ofEpochMilli(1_000_000_000_250L));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 33 << 20})
    void executableBitAndTimeSurviveThePortalBothWays(int padding) throws IOException {
        String id = alpha.accept("test -x plain && ! test -x data", "output: [plain, data]");
        Path plain =
                Files.writeString(alpha.testCluster.files.sent(id).resolve("plain"), "echo hi\n" + " ".repeat(padding));
        Files.writeString(alpha.testCluster.files.sent(id).resolve("data"), "1");
        FileTime time = FileTime.fromMillis(1_000_000_000_250L);
        Files.setLastModifiedTime(plain, time).toFile().setExecutable(true);

        Job job = alpha.finish(id);

        assertThat(job.state()).as(alpha.timeline(job)).isEqualTo(JobState.SUCCEEDED);
        assertThat(alpha.results(job).resolve("plain")).isExecutable().hasSameBinaryContentAs(plain);
        assertThat(Files.isExecutable(alpha.results(job).resolve("data"))).isFalse();
        assertThat(Files.getLastModifiedTime(alpha.results(job).resolve("plain")))
                .isEqualTo(time);
    }

    @Test
    void inputFolderHasTheDataOfItsLinksAndTheJobCannotChangeTheOriginals() throws IOException {
        alpha.bash(
                "mkdir case common; echo pot > common/pot; echo own > case/own; ln -s ../common/pot case/POTCAR; ln -s ../common case/all; ln -s $PWD/case/own case/abs");
        Job job = alpha.run(
                "cd case; echo more >> abs; cat POTCAR all/pot own; echo more >> POTCAR", "input: 'alpha:HERE/case'");

        assertThat(alpha.results(job).resolve("stdout.txt")).hasContent("pot\npot\nown\nmore");
        assertThat(alpha.bash("cat common/pot case/own")).isEqualTo("pot\nown\n");
    }

    @Test
    void anotherJobsFolderHasTheDataOfItsLinks() throws IOException {
        Job first = alpha.run("mkdir res; echo 9 > step9.dat; ln -s ../step9.dat res/rel.dat", "");
        Job second = alpha.run("cat res/rel.dat", "input: 'job:" + first.id() + "/res'");

        assertThat(alpha.results(second).resolve("stdout.txt")).hasContent("9");
    }

    @Test
    void deadLinkInAnInputFailsTheJobAndIsNamed() throws IOException {
        alpha.bash("mkdir case; ln -s ../none case/POTCAR");
        Job job = alpha.run("true", "input: 'alpha:HERE/case'");

        assertThat(job.reason().code()).isEqualTo("reason.input-missing");
        assertThat(job.reason().text()).contains("case/POTCAR");
    }

    @Test
    void continuedJobsLinksPointIntoItsOwnCopy() throws IOException {
        Job old = alpha.run("echo 1 > run.chk; ln -s $PWD/run.chk current.chk; mkdir d; ln -s $PWD/later d/next", "");
        Job next =
                alpha.run("echo 2 >> current.chk; echo 3 > d/next", "output: [run.chk, later], continues: " + old.id());

        assertThat(alpha.work(old).resolve("run.chk")).hasContent("1");
        assertThat(alpha.work(old).resolve("later")).doesNotExist();
        assertThat(alpha.results(next).resolve("run.chk")).hasContent("1\n2");
        assertThat(alpha.results(next).resolve("later")).hasContent("3");
    }

    @Test
    void folderThatReachedThePortalInPartFailsTheJobThatTakesIt() throws IOException {
        Job first = alpha.run(
                "mkdir whole part; echo 1 | tee whole/a part/a; ln -s /bin/sh part/b", "output: [whole/, part/]");
        List<String> reasons = new ArrayList<>();
        for (String folder : List.of("whole", "part")) {
            String id = alpha.accept("true", "input: 'job:" + first.id() + "/" + folder + "'");
            new JobInputLinker(alpha.testCluster.store, alpha.database.sweeps(), alpha.testCluster.files)
                    .gather(
                            id,
                            first.ownerId(),
                            alpha.testCluster.store.record(id).job(),
                            "another");
            reasons.add(alpha.finish(id).reason().code());
        }

        assertThat(reasons).containsExactly("reason.succeeded", "reason.input-missing");
    }
}
