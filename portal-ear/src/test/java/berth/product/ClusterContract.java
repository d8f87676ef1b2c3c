package berth.product;

import static org.assertj.core.api.Assertions.assertThat;

import berth.product.support.Portal;
import berth.support.Requires;
import berth.support.Run;
import berth.text.format.Json;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every kind of cluster must do with a job. */
abstract class ClusterContract {
    static final List<String> AWKWARD = List.of(
            "two words",
            "it's",
            "\"quoted\"",
            "$(touch hacked)",
            "`id`",
            "$HOME",
            "*",
            "",
            ":",
            "-n",
            "--mca",
            "Привет, мир",
            "line\nbreak",
            "cr\r\nlf",
            "back\\slash",
            "#SBATCH --nodes=9",
            "010");

    abstract Portal portal();

    Run cli(String... arguments) {
        return portal().cli(arguments);
    }

    abstract String cluster();

    /** Submits a job, which names no queue, so that the scheduler takes it and the portal does not hear so. */
    abstract String submitLosingTheReply(String yaml) throws Exception;

    /** A file that the jobs of every cluster can append to, whichever directory they run in. */
    static Path marks() throws IOException {
        Path file = Files.createTempFile(Path.of("/var/tmp"), "berth-marks", "");
        file.toFile().deleteOnExit();
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-rw-rw-"));
    }

    /** A cluster on other machines needs a file of its own. */
    String newMarksFile() throws IOException {
        return marks().toString();
    }

    List<String> linesOf(String marksFile) throws IOException {
        return Files.readAllLines(Path.of(marksFile));
    }

    String submit(String yaml) throws Exception {
        return portal().submit("queue: " + cluster() + "\n" + yaml);
    }

    @Test
    void eachJobTypeGetsItsProcessesAndThreads() throws Exception {
        Requires.program("mpirun");
        String script = """
        walltime: 5m
        script: $BERTH_LAUNCH sh -c 'echo "${OMPI_COMM_WORLD_RANK-${PMI_RANK-${PMIX_RANK-0}}}/$BERTH_RANKS x$OMP_NUM_THREADS"'
        """;
        Map<String, List<String>> expected = new HashMap<>();
        expected.put(submit(script), List.of("0/1 x1"));
        expected.put(submit(script + "jobType: omp\ncount: 2"), List.of("0/1 x2"));
        expected.put(submit(script + "jobType: mpi\ncount: 2"), List.of("0/2 x1", "1/2 x1"));
        expected.put(submit(script + "jobType: mix\ncount: 1\nthreads: 2"), List.of("0/1 x2"));

        for (Map.Entry<String, List<String>> job : expected.entrySet()) {
            portal().ended(job.getKey(), "succeeded");
            assertThat(portal().file(job.getKey(), "stdout.txt").lines())
                    .containsExactlyInAnyOrderElementsOf(job.getValue());
        }
    }

    @Test
    void jobWhoseSubmitReplyIsLostRunsOnce() throws Exception {
        String marks = newMarksFile();
        String id = submitLosingTheReply("walltime: 5m\nscript: echo $BERTH_JOB_ID | tee -a " + marks);

        portal().ended(id, "succeeded");
        assertThat(portal().file(id, "stdout.txt")).isEqualTo(id + "\n");
        assertThat(linesOf(marks)).containsExactly(id);
    }

    @ParameterizedTest
    @ValueSource(strings = {"single", "mpi"})
    void argumentsArriveUnchanged(String type) throws Exception {
        if (type.equals("mpi")) {
            Requires.program("mpirun");
        }
        List<String> arguments =
                Stream.concat(Stream.of("[%s]"), AWKWARD.stream()).toList();
        String id = submit("jobType: " + type + "\ncount: 1\nexecutable: printf\narguments: " + Json.value(arguments));
        portal().ended(id, "succeeded");
        assertThat(portal().file(id, "stdout.txt"))
                .isEqualTo(AWKWARD.stream().map(each -> "[" + each + "]").collect(Collectors.joining()));
    }

    @Test
    void filesWithAwkwardNamesGoThereAndBack(@TempDir Path directory) throws Exception {
        List<String> names = List.of(
                "Cu(111) slab.in", "it's \"so\".txt", "$(touch hacked)", "данные/файл 1.txt", "-rf", "a+b%20;c=d");
        for (String name : names) {
            Files.createDirectories(directory.resolve(name).getParent());
            Files.writeString(directory.resolve(name), "content of " + name + "\r\n");
        }
        Files.writeString(
                directory.resolve("my program"),
                "#!/bin/sh\nmkdir out && for f; do cp --parents -- \"$f\" out/; done; cat\n");
        Files.writeString(
                directory.resolve("job.json"),
                Json.object(
                                "queue",
                                cluster(),
                                "executable",
                                "my program",
                                "arguments",
                                names,
                                "stdin",
                                "-rf",
                                "input",
                                Stream.concat(names.stream(), Stream.of("my program"))
                                        .toList(),
                                "output",
                                List.of("out/", "hack*", names.get(0)))
                        .toString());

        String id = cli("submit", directory.resolve("job.json").toString(), "--wait")
                .ok()
                .strip();
        Path results = directory.resolve("results");
        cli("get", id, results.toString()).ok();

        for (String name : names) {
            assertThat(Files.readString(results.resolve("out").resolve(name))).isEqualTo("content of " + name + "\r\n");
        }
        assertThat(results.resolve(names.get(0))).exists();
        assertThat(results.resolve("hacked")).doesNotExist();
        assertThat(cli("logs", id).ok()).isEqualTo("content of -rf\r\n");
    }

    @Test
    void failureCancelAndOverrunEndDifferentlyAndKeepTheirOutput() throws Exception {
        String job = "output: [partial.txt]\nscript: echo so far | tee partial.txt; ";
        String overrun = submit("walltime: 2s\n" + job + "sleep 600");
        String cancelled = submit(job + "sleep 600");
        String failed = submit(job + "echo why >&2; exit 3");
        portal().awaitOutput(cancelled, "so far");
        cli("cancel", cancelled).ok();

        assertThat(portal().ended(failed, "failed").getInt("exitCode")).isEqualTo(3);
        assertThat(portal().file(failed, "stderr.txt")).isEqualTo("why\n");
        assertThat(portal().ended(cancelled, "cancelled").getString("reasonCode"))
                .isEqualTo("cancelled");
        assertThat(portal().ended(overrun, "timed-out").getString("reasonCode")).isEqualTo("time-limit");
        for (String id : List.of(failed, cancelled, overrun)) {
            assertThat(portal().file(id, "partial.txt")).isEqualTo("so far\n");
            assertThat(portal().file(id, "stdout.txt")).isEqualTo("so far\n");
            assertThat(portal().job(id).getString("outputs")).isEqualTo("complete");
        }
        assertThat(cli("status", failed).exitCode()).isEqualTo(1);
        assertThat(Portal.json(portal().post("/jobs/" + failed + "/cancel", ""), 200)
                        .getString("state"))
                .isEqualTo("failed");
    }

    @Test
    void theEnvironmentIsCleanAndHasWhatWasAskedFor() throws Exception {
        String id = submit("""
                environment: {MixedCase: "a b $HOME", work: elsewhere, VERSION: 1.10}
                script: |
                  #SBATCH --time=nonsense
                  echo "$MixedCase|$work|$VERSION|$OMP_NUM_THREADS|${PORTAL_SECRET-none}|${BERTH_DB_URL-none}"
                """);
        portal().ended(id, "succeeded");
        assertThat(portal().file(id, "stdout.txt")).isEqualTo("a b $HOME|elsewhere|1.10|1|none|none\n");
    }

    @Test
    void scriptThatDeletesEverythingStillEndsWithItsLog() throws Exception {
        String id = submit("script: echo before; rm -rf \"$PWD\"; echo after");
        portal().ended(id, "succeeded");
        assertThat(portal().file(id, "stdout.txt")).isEqualTo("before\nafter\n");
    }

    @Test
    void missingOutputFailsTheJobAndTheRestComesBack() throws Exception {
        String id = submit(
                "script: echo 1 > OUTCAR; ln -s /etc/passwd secret.txt\noutput: [WAVECAR, OUTCAR, '*.txt', '*.none']");
        JsonObject job = portal().ended(id, "failed");
        assertThat(job.getString("reason")).contains("WAVECAR");
        assertThat(job.getString("outputs")).isEqualTo("partial");
        assertThat(Json.objects(portal().get("/jobs/" + id + "/files"), "files"))
                .extracting(file -> file.getString("path"))
                .containsExactly("stdout.txt", "stderr.txt", "OUTCAR");
    }
}
