package berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import berth.text.Json;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OfflineCommandsTest {
    private static final String LDIF = "../ldap-schema/src/main/resources/glue/example.ldif";

    @TempDir
    Path directory;

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    private int berth(String... arguments) {
        return Berth.run(new PrintWriter(out, true), new PrintWriter(err, true), arguments);
    }

    private String job(String yaml) throws IOException {
        return Files.writeString(directory.resolve("job.yaml"), yaml).toString();
    }

    private JsonObject json() {
        return Json.parse(out.toString()).asJsonObject();
    }

    @ParameterizedTest
    @ValueSource(strings = {"single", "omp", "mpi", "mix"})
    void everyExampleFits(String type) {
        assertThat(berth("plan", "../examples/" + type + ".yaml", "--ldif", LDIF, "--json"))
                .isZero();
        assertThat(Json.objects(json(), "candidates")
                        .get(0)
                        .getJsonObject("reservation")
                        .getString("jobType"))
                .isEqualTo(type);
    }

    @Test
    void nothingFitsIsExitCodeOneWithTheReasons() throws IOException {
        assertThat(berth("plan", job("executable: x\nwalltime: 72h"), "--ldif", LDIF))
                .isEqualTo(1);
        assertThat(out.toString())
                .contains(
                        "No queue can run",
                        "walltime: asked 72 h; offered at most 48 h",
                        "Suggestion: With walltime: 48 h, it fits alpha/long");
    }

    @Test
    void badInputIsExitCodeTwoWithJsonAloneOnStdout() throws IOException {
        assertThat(berth("plan", job("executable: x\nwalltime: 90"), "--ldif", LDIF, "--json"))
                .isEqualTo(2);
        assertThat(Json.objects(json(), "errors"))
                .extracting(error -> error.getString("field") + error.getInt("line"))
                .containsExactly("walltime2");
        assertThat(err.toString()).startsWith("berth: line 2: walltime: ");
    }

    @Test
    void unreadableFilesAndUnknownFlagsAreBadInput() throws IOException {
        assertThat(List.of(
                        berth("plan", "nothing.yaml", "--ldif", LDIF),
                        berth("queues", "--ldif", "nothing.ldif"),
                        berth("queues", "--ldif", directory.toString()),
                        berth("submit", job("{executable: x, input: [nothing.in]}")),
                        berth("queues", "--nothing"),
                        berth()))
                .containsOnly(2);
        assertThat(err.toString())
                .contains("nothing.yaml: no such file", "nothing.ldif: no such file", "nothing.in: no such file");
    }

    @Test
    void queueInTwoFilesIsListedOnce() {
        assertThat(berth("queues", "--ldif", LDIF, "--ldif", LDIF, "--json")).isZero();
        assertThat(Json.objects(json(), "queues"))
                .extracting(queue -> queue.getString("id"))
                .containsExactly("alpha/long", "alpha/short", "beta/big", "beta/gpu");
    }

    @Test
    void checkOfAFileFailsOnlyForAnError() throws IOException {
        assertThat(berth("check", "--ldif", LDIF)).isZero();
        assertThat(out.toString()).contains("4 queues", "No findings");
        out.getBuffer().setLength(0);
        Path broken = Files.writeString(
                directory.resolve("broken.ldif"),
                Files.readString(Path.of(LDIF)).replace("HandleValue: solver/2.0", "HandleValue: /bin/x"));
        assertThat(berth("check", "--ldif", broken.toString(), "--json")).isEqualTo(1);
        assertThat(Json.objects(json(), "findings"))
                .singleElement()
                .satisfies(finding -> assertThat(finding.getString("mend")).contains("module load"));
        assertThat(berth("check", "--ldif", "nothing.ldif")).isEqualTo(2);
    }
}
