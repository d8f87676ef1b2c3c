package berth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import berth.cli.login.StandardInput;
import berth.text.format.Json;
import com.sun.net.httpserver.HttpServer;
import jakarta.json.JsonObject;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code berth plan} against a portal whose plans have members that this version does not know. */
class PlanCommandTest {
    private static final String PLAN = """
            {"chosen": null, "price": {"euros": 3},
             "candidates": [{"queue": "alpha/short", "sourceId": "s", "verdict": "no", "stale": false, "checks": [], "carbon": 2}],
             "warnings": [{"code": "late", "text": "The portal warns.", "severity": "low"}],
             "suggestions": []}""";
    private static final String UNFILLED_SWEEP = "{executable: x, input: in.txt, parameters: {T: [1, 2]}}";

    @TempDir
    Path directory;

    @Test
    void jsonIsWhatThePortalSent() throws IOException {
        assertThat(Json.parse(plan("executable: x", "--json")))
                .hasToString(Json.parse(PLAN).toString());
    }

    @Test
    void adviceAboutLocalFilesComesFirstAndDropsNoMember() throws IOException {
        JsonObject sent = Json.parse(PLAN).asJsonObject();

        JsonObject printed = Json.parse(plan(UNFILLED_SWEEP, "--json")).asJsonObject();

        assertThat(printed)
                .containsEntry("price", sent.get("price"))
                .containsEntry("candidates", sent.get("candidates"));
        assertThat(Json.objects(printed, "warnings"))
                .extracting(warning -> warning.getString("code") + " " + warning.getString("severity", "-"))
                .containsExactly("not-filled -", "late low");
        assertThat(Json.objects(printed, "suggestions")).hasSize(1);
        assertThat(plan(UNFILLED_SWEEP)).containsSubsequence("in.txt", "The portal warns.", "Fill in");
    }

    private String plan(String job, String... options) throws IOException {
        Files.writeString(directory.resolve("in.txt"), "temperature {{T}}");
        Path file = Files.writeString(directory.resolve("job.yaml"), job);
        HttpServer portal = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        portal.createContext("/", exchange -> {
            try (exchange) {
                exchange.getResponseHeaders().add("Content-Type", "application/json");
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write(PLAN.getBytes(UTF_8));
            }
        });
        portal.start();
        try {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            Map<String, String> environment = Map.of(
                    "BERTH_LANGUAGE",
                    "en",
                    "BERTH_HOME",
                    directory.toString(),
                    "BERTH_TOKEN",
                    "token",
                    "BERTH_URL",
                    "http://127.0.0.1:" + portal.getAddress().getPort());
            int exitCode = Berth.run(
                    new Invocation(environment, directory, new StandardInput(), new PrintStream(out), System.err),
                    Stream.concat(Stream.of("plan", file.toString()), Stream.of(options))
                            .toArray(String[]::new));
            assertThat(exitCode).isEqualTo(Failure.UNSUCCESSFUL);
            return out.toString(UTF_8);
        } finally {
            portal.stop(0);
        }
    }
}
