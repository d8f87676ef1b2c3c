package berth.product.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import berth.cli.Berth;
import berth.cli.Invocation;
import berth.cli.login.Keyboard;
import berth.settings.Home;
import berth.settings.Pem;
import berth.settings.Settings;
import berth.support.BusyMachine;
import berth.support.Requires;
import berth.support.Run;
import berth.text.format.Json;
import jakarta.json.JsonObject;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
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
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;

/** The product as a user has it: {@code ./berth serve} in a home of its own, its command line and its API. */
public final class Portal implements AutoCloseable {
    public static final Duration PATIENCE = BusyMachine.TIMEOUT;

    public final Path home;
    public final String address;
    public String password;
    private final HttpClient http;
    private Process process;
    private ApiDocument document;

    public Portal(Path home, String settings) throws IOException {
        this(home, settings, List.of());
    }

    /** @param wrapper a command, such as strace, that the first start runs under */
    public Portal(Path home, String settings, List<String> wrapper) throws IOException {
        this.home = Files.createDirectories(home);
        int port = Requires.freePort();
        address = (settings.contains("certificateFile") ? "https" : "http") + "://127.0.0.1:" + port;
        http = client().build();
        Files.writeString(home.resolve("berth.yaml"), "listen: 127.0.0.1:" + port + "\n" + settings);
        start(wrapper);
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

    public ProcessHandle server() {
        return process.children().findFirst().orElseThrow();
    }

    /** The TCP ports that the server listens on. */
    public List<Integer> ports() throws IOException {
        String sockets = Run.of("ls", "-l", "/proc/" + server().pid() + "/fd/").out();
        return Run.of("cat", "/proc/net/tcp", "/proc/net/tcp6")
                .out()
                .lines()
                .map(line -> line.strip().split(" +"))
                .filter(cells -> cells[3].equals("0A") && sockets.contains("socket:[" + cells[9] + "]"))
                .map(cells -> Integer.parseInt(cells[1].replaceFirst(".*:", ""), 16))
                .toList();
    }

    public static ProcessBuilder command(Path home, String... arguments) {
        ProcessBuilder command = new ProcessBuilder(
                Stream.concat(Stream.of(Requires.CHECKOUT.resolve("berth").toString()), Stream.of(arguments))
                        .toList());
        command.environment().keySet().removeIf(name -> name.startsWith("BERTH_"));
        command.environment()
                .putAll(Map.of("BERTH_HOME", home.toString(), "BERTH_PREBUILT", "1", "PORTAL_SECRET", "not for jobs"));
        return command;
    }

    /** Gives a server's JVM the options that {@code ./test} has chosen to save processor time. Benchmarks run without them. */
    public static ProcessBuilder withFastStart(ProcessBuilder server) {
        Optional.ofNullable(System.getenv("PORTAL_JAVA_OPTIONS"))
                .ifPresent(options -> server.environment().put("JAVA_TOOL_OPTIONS", options));
        return server;
    }

    public String start() throws IOException {
        return start(List.of());
    }

    private String start(List<String> wrapper) throws IOException {
        Path output = home.resolve("serve.out");
        ProcessBuilder serve = withFastStart(command(home, "serve"));
        // A test puts a program into this directory to stand in for the owner's own.
        serve.environment().merge("PATH", home.resolve("bin").toString(), (path, first) -> first + ":" + path);
        serve.command(Stream.concat(wrapper.stream(), serve.command().stream()).toList());
        process =
                serve.redirectErrorStream(true).redirectOutput(output.toFile()).start();
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(250))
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
        awaitLateSources();
        return printed;
    }

    /** A portal waits only a few seconds for its sources, which is too short on a busy machine. */
    private void awaitLateSources() throws IOException {
        if (Files.readString(home.resolve("log/console.log")).contains("Starting before every source has answered")) {
            polling().untilAsserted(() -> assertThat(metrics()).doesNotContainPattern("berth_source_up\\{.*} 0"));
        }
    }

    /** Looks less and less often, since each look takes processor time from the job or page that it waits for. */
    public static ConditionFactory polling() {
        return await().atMost(PATIENCE)
                .pollDelay(Duration.ofMillis(100))
                .pollInterval((count, previous) -> Duration.ofMillis(Math.min(100L * count, 1500)));
    }

    /** Stops the launcher and the server as Ctrl-C does, and fails if the server has logged an error. */
    @Override
    public void close() throws IOException {
        Path kept = stop();
        assertThat(Files.readAllLines(kept).stream().filter(line -> line.matches(".* (ERROR|SEVERE) .*")))
                .as("errors in %s", kept)
                .isEmpty();
    }

    /** Stops a portal that was given cause to log errors, and returns a copy of its log. */
    public Path stop() throws IOException {
        List<ProcessHandle> servers = process.children().toList();
        servers.forEach(ProcessHandle::destroy);
        process.toHandle().destroy();
        awaitGone(servers);
        Path kept = Files.createTempFile(
                Files.createDirectories(Path.of("target/portal-logs")),
                URI.create(address).getPort() + "-",
                ".log");
        return Files.copy(home.resolve("log/server.log"), kept, StandardCopyOption.REPLACE_EXISTING);
    }

    /** Sends KILL, STOP or CONT to the server. */
    public void signal(String name) {
        List<ProcessHandle> servers = process.children().toList();
        servers.forEach(server -> Run.signal(name, server));
        if (name.equals("KILL")) {
            awaitGone(servers);
        }
    }

    public void killLauncher() {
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

    /** Runs a command that only calls the API. It runs in the test's JVM, since starting another takes a second. */
    public Run cli(String... arguments) {
        return inThisJvm(Map.of("BERTH_HOME", home.toString()), Path.of(""), arguments);
    }

    /** Runs a command through the launcher script, as a process of its own. */
    public Run launch(String... arguments) {
        return Run.of(command(home, arguments));
    }

    static Run inThisJvm(Map<String, String> environment, Path directory, String... arguments) {
        return inThisJvm(environment, directory, List.of(), arguments);
    }

    /** @param typed the lines on standard input, which is no terminal */
    static Run inThisJvm(Map<String, String> environment, Path directory, List<String> typed, String... arguments) {
        Queue<String> lines = new ArrayDeque<>(typed);
        Keyboard keyboard = new Keyboard() {
            @Override
            public boolean isTerminal() {
                return false;
            }

            @Override
            public Optional<String> readLine(boolean echo) {
                return Optional.ofNullable(lines.poll());
            }
        };
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Invocation invocation =
                new Invocation(environment, directory, keyboard, new PrintStream(out), new PrintStream(err));
        int exitCode = assertTimeoutPreemptively(PATIENCE, () -> Berth.run(invocation, arguments));
        return new Run(exitCode, out.toString(UTF_8), err.toString(UTF_8));
    }

    public HttpRequest.Builder request(String route) throws IOException {
        return anonymous("/api/v1" + route)
                .header(
                        "Authorization",
                        "Bearer "
                                + Files.readString(home.resolve("admin.token")).strip());
    }

    public HttpRequest.Builder anonymous(String path) {
        return HttpRequest.newBuilder(URI.create(address + path));
    }

    public HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
        return checked(unchecked(request));
    }

    /** Sends a request without checking the answer against the OpenAPI document, which a benchmark must not time. */
    public HttpResponse<String> unchecked(HttpRequest.Builder request) throws Exception {
        return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    /** Every answer of the API must be as the OpenAPI document says. */
    HttpResponse<String> checked(HttpResponse<String> answer) {
        document.check(answer);
        return answer;
    }

    public ApiDocument document() {
        return document;
    }

    public HttpResponse<String> post(String route, String yaml, String... headers) throws Exception {
        HttpRequest.Builder request = request(route)
                .header("Content-Type", "application/yaml")
                .POST(HttpRequest.BodyPublishers.ofString(yaml));
        return send(headers.length == 0 ? request : request.headers(headers));
    }

    public static JsonObject json(HttpResponse<String> response, int status) {
        assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
        return Json.parse(response.body()).asJsonObject();
    }

    public JsonObject get(String route) throws Exception {
        return json(send(request(route)), 200);
    }

    public String metrics() throws Exception {
        return send(request("").uri(URI.create(address + "/metrics"))).body();
    }

    public String submit(String yaml) throws Exception {
        return json(post("/jobs", yaml), 201).getString("id");
    }

    public JsonObject job(String id) throws Exception {
        return get("/jobs/" + id);
    }

    /** Waits until the condition holds, or until the job is done and no fetch is under way, since it then changes no more. */
    public JsonObject awaitJob(String id, Predicate<JsonObject> condition) {
        Predicate<JsonObject> isSettled =
                job -> job.getBoolean("done") && !job.getString("outputs").equals("pending");
        return polling().until(() -> job(id), isSettled.or(condition));
    }

    /** Waits until the job is done, and checks how it ended. */
    public JsonObject ended(String id, String state) throws Exception {
        JsonObject job = awaitJob(id, any -> false);
        assertThat(job.getString("state"))
                .as("%s%n%s", job, job.get("runs") instanceof JsonObject ? "" : file(id, "stderr.txt"))
                .isEqualTo(state);
        return job;
    }

    public void awaitOutput(String id, String text) {
        polling().until(() -> file(id, "stdout.txt").contains(text));
    }

    public String file(String id, String path) throws Exception {
        HttpResponse<String> response = send(request("/jobs/" + id + "/files/"
                + URLEncoder.encode(path, UTF_8).replace("+", "%20").replace("%2F", "/")));
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return response.body();
    }
}
