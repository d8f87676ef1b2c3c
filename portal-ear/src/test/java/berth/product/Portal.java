package berth.product;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import berth.settings.Home;
import berth.settings.Pem;
import berth.settings.Settings;
import berth.support.Requires;
import berth.support.Run;
import berth.text.Json;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.awaitility.Awaitility;

/** The product as a user has it: {@code ./berth serve} in a home of its own, its command line and its API. */
final class Portal implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(150);

    static {
        // The library's own ten seconds would make a test fail for a busy machine.
        Awaitility.setDefaultTimeout(PATIENCE);
    }

    final Path home;
    final String address;
    String password;
    private final HttpClient http;
    private Process process;
    private ApiDocument document;

    Portal(Path home, String settings) throws IOException {
        this.home = Files.createDirectories(home);
        int port = Requires.freePort();
        address = (settings.contains("certificateFile") ? "https" : "http") + "://127.0.0.1:" + port;
        http = client().build();
        Files.writeString(home.resolve("berth.yaml"), "listen: 127.0.0.1:" + port + "\n" + settings);
        start();
    }

    HttpClient.Builder client() {
        try {
            return HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .sslContext(Pem.context(
                            Pem.trusting(Optional.of(home.resolve("cert.pem")).filter(Files::exists))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    ProcessHandle server() {
        return process.children().findFirst().orElseThrow();
    }

    /** The TCP ports that the server listens on. */
    List<Integer> ports() throws IOException {
        String sockets = Run.of("ls", "-l", "/proc/" + server().pid() + "/fd/").out();
        return Run.of("cat", "/proc/net/tcp", "/proc/net/tcp6")
                .out()
                .lines()
                .map(line -> line.strip().split(" +"))
                .filter(cells -> cells[3].equals("0A") && sockets.contains("socket:[" + cells[9] + "]"))
                .map(cells -> Integer.parseInt(cells[1].replaceFirst(".*:", ""), 16))
                .toList();
    }

    static ProcessBuilder command(Path home, String... arguments) {
        ProcessBuilder command = new ProcessBuilder(
                Stream.concat(Stream.of(Requires.CHECKOUT.resolve("berth").toString()), Stream.of(arguments))
                        .toList());
        command.environment().keySet().removeIf(name -> name.startsWith("BERTH_"));
        command.environment()
                .putAll(Map.of("BERTH_HOME", home.toString(), "BERTH_PREBUILT", "1", "PORTAL_SECRET", "not for jobs"));
        return command;
    }

    String start() throws IOException {
        Path output = home.resolve("serve.out");
        process = command(home, "serve")
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        await().atMost(PATIENCE)
                .until(() -> !process.isAlive() || Files.readString(output).contains("Ctrl-C"));
        String printed = Files.readString(output);
        assertThat(printed)
                .as(() -> Run.of(
                                "grep",
                                "-h",
                                "^Caused by",
                                home.resolve("log/console.log").toString())
                        .out())
                .contains("ready at " + Settings.load(new Home(home)).publicAddress());
        Pattern.compile("with the password (\\w+)")
                .matcher(printed)
                .results()
                .forEach(found -> password = found.group(1));
        document = new ApiDocument(json(
                http.sendAsync(anonymous("/api/v1/openapi.json").build(), HttpResponse.BodyHandlers.ofString())
                        .join(),
                200));
        return printed;
    }

    /** As Ctrl-C does, signals the launcher and the server alike. */
    @Override
    public void close() throws IOException {
        Path kept = stop();
        assertThat(Files.readAllLines(kept).stream().filter(line -> line.matches(".* (ERROR|SEVERE) .*")))
                .as("errors in %s", kept)
                .isEmpty();
    }

    /** For a portal that was given cause to log errors. Returns a copy of its log. */
    Path stop() throws IOException {
        List<ProcessHandle> servers = process.children().toList();
        servers.forEach(ProcessHandle::destroy);
        process.toHandle().destroy();
        awaitGone(servers);
        Path kept = Files.createDirectories(Path.of("target/portal-logs"))
                .resolve(URI.create(address).getPort() + ".log");
        return Files.copy(home.resolve("log/server.log"), kept, StandardCopyOption.REPLACE_EXISTING);
    }

    /** Sends KILL, STOP or CONT to the server. */
    void signal(String name) {
        List<ProcessHandle> servers = process.children().toList();
        servers.forEach(server -> Run.signal(name, server));
        if (name.equals("KILL")) {
            awaitGone(servers);
        }
    }

    void killLauncher() {
        List<ProcessHandle> servers = process.children().toList();
        process.destroyForcibly();
        awaitGone(servers);
    }

    private void awaitGone(List<ProcessHandle> servers) {
        await().atMost(PATIENCE)
                .until(() -> !process.isAlive()
                        && servers.stream()
                                .noneMatch(server -> server.info().command().isPresent()));
    }

    Run cli(String... arguments) {
        return Run.of(command(home, arguments));
    }

    HttpRequest.Builder request(String route) throws IOException {
        return anonymous("/api/v1" + route)
                .header(
                        "Authorization",
                        "Bearer "
                                + Files.readString(home.resolve("admin.token")).strip());
    }

    HttpRequest.Builder anonymous(String path) {
        return HttpRequest.newBuilder(URI.create(address + path));
    }

    HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
        return checked(unchecked(request));
    }

    /** For a benchmark, whose clock must not count the check. */
    HttpResponse<String> unchecked(HttpRequest.Builder request) throws Exception {
        return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    /** Every answer of the API must be as the OpenAPI document says. */
    HttpResponse<String> checked(HttpResponse<String> answer) {
        document.check(answer);
        return answer;
    }

    ApiDocument document() {
        return document;
    }

    HttpResponse<String> post(String route, String yaml, String... headers) throws Exception {
        HttpRequest.Builder request = request(route)
                .header("Content-Type", "application/yaml")
                .POST(HttpRequest.BodyPublishers.ofString(yaml));
        return send(headers.length == 0 ? request : request.headers(headers));
    }

    static JsonObject json(HttpResponse<String> response, int status) {
        assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
        return Json.parse(response.body()).asJsonObject();
    }

    JsonObject get(String route) throws Exception {
        return json(send(request(route)), 200);
    }

    String metrics() throws Exception {
        return send(request("").uri(URI.create(address + "/metrics"))).body();
    }

    String submit(String yaml) throws Exception {
        return json(post("/jobs", yaml), 201).getString("id");
    }

    JsonObject job(String id) throws Exception {
        return get("/jobs/" + id);
    }

    JsonObject awaitJob(String id, Predicate<JsonObject> condition) {
        return await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(200))
                .until(() -> job(id), job -> job.getBoolean("done") || condition.test(job));
    }

    /** Waits until the job is done, and checks how it ended. */
    JsonObject ended(String id, String state) throws Exception {
        JsonObject job = awaitJob(id, any -> false);
        assertThat(job.getString("state"))
                .as("%s%n%s", job, file(id, "stderr.txt"))
                .isEqualTo(state);
        return job;
    }

    void awaitOutput(String id, String text) {
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(200))
                .until(() -> file(id, "stdout.txt").contains(text));
    }

    String file(String id, String path) throws Exception {
        HttpResponse<String> response = send(request("/jobs/" + id + "/files/"
                + URLEncoder.encode(path, UTF_8).replace("+", "%20").replace("%2F", "/")));
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return response.body();
    }
}
