package berth.product;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import berth.product.support.Portal;
import berth.product.support.Visitor;
import berth.support.Run;
import berth.support.WebServer;
import berth.text.Secrets;
import berth.text.format.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A portal with low limits, first with HTTPS of its own and then behind a proxy. */
class LimitsIT {
    private static final String LIMITS =
            "limits: {description: 4KiB, nesting: 5, upload: 3MiB, files: 1500, activeJobs: 2, storage: 4MiB, failedSignIns: 2}\n";

    @TempDir
    Path directory;

    private Run submit(Portal portal, String job, int files, int bytes) throws IOException {
        Path data = Files.createDirectories(directory.resolve(Secrets.random(8)).resolve("data"));
        for (int i = 0; i < files; i++) {
            Files.write(data.resolve("f" + i), new byte[bytes]);
        }
        return portal.cli(
                "submit",
                Files.writeString(data.resolveSibling("job.yaml"), "{input: data, " + job + "}")
                        .toString(),
                "--wait");
    }

    @Test
    void httpsWorksAndEachLimitRefusesByName() throws Exception {
        Path home = Files.createDirectories(directory.resolve("home"));
        WebServer.selfSigned(home, "IP:127.0.0.1");
        try (Portal portal = new Portal(home, "https: {certificateFile: cert.pem, keyFile: key.pem}\n" + LIMITS)) {
            Visitor admin = new Visitor(portal, "admin", portal.password);
            HttpResponse<String> entered = admin.signIn();
            assertThat(entered.headers().allValues("Set-Cookie"))
                    .last()
                    .asString()
                    .startsWith("__Host-")
                    .containsIgnoringCase("; secure");
            assertThat(admin.get("/jobs.xhtml").headers().firstValue("Strict-Transport-Security"))
                    .isPresent();
            assertThatThrownBy(() -> portal.send(HttpRequest.newBuilder(
                            URI.create(portal.address.replace("https", "http") + "/health/live"))))
                    .isInstanceOf(IOException.class);
            ProcessBuilder elsewhere = Portal.command(directory.resolve("none"), "status");
            elsewhere
                    .environment()
                    .putAll(Map.of(
                            "BERTH_URL", portal.address, "BERTH_TOKEN", Files.readString(home.resolve("admin.token"))));
            assertThat(Run.of(elsewhere).exitCode()).isEqualTo(3);
            elsewhere
                    .environment()
                    .put("BERTH_CA_FILE", home.resolve("cert.pem").toString());
            Run.of(elsewhere).ok();

            assertThat(Portal.json(portal.post("/jobs", "script: " + "x".repeat(5000)), 413)
                            .getString("detail"))
                    .contains("4 KiB at most");
            assertThat(Portal.json(portal.post("/plans", "script: [[[[[[x]]]]]]"), 400)
                            .getString("detail"))
                    .contains("more than 5 deep");
            assertThat(portal.file(
                            submit(portal, "script: ls data | wc -l", 1500, 1)
                                    .ok()
                                    .strip(),
                            "stdout.txt"))
                    .isEqualTo("1500\n");
            for (int files : List.of(1501, 2000)) {
                assertThat(submit(portal, "script: 'true'", files, 1).err()).contains("1,500 files at most");
            }
            assertThat(submit(portal, "script: 'true'", 2, 2 << 20).err()).contains("3 MiB at most");
            assertThat(new Visitor(portal, "nobody", "")
                            .send("POST", "/login.xhtml", "x".repeat(70_000))
                            .statusCode())
                    .isEqualTo(413);
            storageIsHeldAndFreed(portal);

            List<String> active = List.of(portal.submit("script: sleep 600"), portal.submit("script: sleep 600"));
            assertThat(Portal.json(portal.post("/jobs", "script: 'true'"), 429).getString("detail"))
                    .contains("2 jobs that are not done");
            for (String id : active) {
                assertThat(portal.send(portal.request("/jobs/" + id + "/files").DELETE())
                                .statusCode())
                        .isEqualTo(409);
                portal.post("/jobs/" + id + "/cancel", "");
                portal.ended(id, "cancelled");
            }
        }
    }

    private void storageIsHeldAndFreed(Portal portal) throws Exception {
        String large = submit(portal, "script: 'true'", 1, 3 << 20).ok().strip();
        assertThat(submit(portal, "script: 'true'", 1, 2 << 20).err()).contains("may take 4 MiB");
        String writer = portal.submit("{script: 'echo kept; head -c 2M /dev/zero > out', output: out}");
        assertThat(portal.ended(writer, "succeeded").toString())
                .contains("\"outputs\":\"partial\"", "out (2 MiB) was not fetched");
        assertThat(portal.file(writer, "stdout.txt")).isEqualTo("kept\n");
        Portal.json(portal.send(portal.request("/jobs/" + large + "/files").DELETE()), 200);
        assertThat(portal.home.resolve("jobs/" + large)).doesNotExist();
        portal.post("/jobs/" + writer + "/fetch", "");
        assertThat(portal.ended(writer, "succeeded").getString("outputs")).isEqualTo("complete");
        assertThat(portal.file(writer, "out")).hasSize(2 << 20);
    }

    @Test
    void behindAProxyAddressesAreThePublicOnesAndThrottlesKnowTheClient() throws Exception {
        String settings =
                "url: https://berth.example.org\nproxies: 127.0.0.1\nlimits: {failedSignIns: 2, requestsPerMinute: 40, parallelRequests: 2}\n";
        try (Portal portal = new Portal(directory.resolve("home"), settings)) {
            assertThat(portal.post("/users", "name: anna").headers().firstValue("Location"))
                    .contains("https://berth.example.org/api/v1/users/anna");
            Visitor guesser = new Visitor(portal, "admin", "wrong");
            Visitor admin = new Visitor(portal, "admin", portal.password);
            List<Integer> statuses = new ArrayList<>();
            for (int i = 0; i < 3; i++) {
                statuses.add(guesser.signIn("X-Forwarded-For", "10.0.0." + i + ", 203.0.113.7")
                        .statusCode());
            }
            assertThat(statuses).containsExactly(403, 403, 429);
            assertThat(admin.signIn("X-Forwarded-For", "203.0.113.7").body()).contains("Too many wrong passwords");
            HttpResponse<String> entered =
                    admin.signIn("X-Forwarded-For", "203.0.113.8", "Origin", "https://berth.example.org");
            assertThat(entered.headers().firstValue("Location")).contains("/jobs.xhtml");
            assertThat(entered.headers().allValues("Set-Cookie"))
                    .last()
                    .asString()
                    .containsIgnoringCase("; secure");
            assertThat(Json.objects(portal.get("/audit?q=sign-in"), "events"))
                    .map(event -> event.getString("action") + " " + event.getString("address"))
                    .containsExactly("sign-in 203.0.113.8", "sign-in-failed 203.0.113.7", "sign-in-failed 203.0.113.7");

            // These two requests stay under way, because their bodies are not sent yet.
            try (Socket first = stalled(portal);
                    Socket second = stalled(portal)) {
                await().until(() -> portal.send(portal.request("/me")).body().contains("2 requests under way"));
                assertThat(portal.send(portal.anonymous("/login.xhtml")).statusCode())
                        .isEqualTo(200);
                for (Socket socket : List.of(first, second)) {
                    socket.getOutputStream().write("script: x".getBytes(UTF_8));
                    assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8))
                            .endsWith("200");
                }
            }
            HttpResponse<String> refused = await().pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(1))
                    .atMost(Portal.PATIENCE)
                    .until(
                            () -> portal.send(portal.request("/me")),
                            response -> response.body().contains("40 requests in a minute"));
            assertThat(List.of(
                            refused.statusCode(),
                            refused.headers().firstValue("Retry-After").isPresent()))
                    .containsExactly(429, true);
            portal.cli("status").ok();
        }
    }

    private static Socket stalled(Portal portal) throws IOException {
        Socket socket = new Socket(
                InetAddress.getLoopbackAddress(), URI.create(portal.address).getPort());
        socket.getOutputStream()
                .write("POST /api/v1/plans HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer %s\r\nContent-Length: 9\r\n\r\n"
                        .formatted(Files.readString(portal.home.resolve("admin.token"))
                                .strip())
                        .getBytes(UTF_8));
        return socket;
    }
}
