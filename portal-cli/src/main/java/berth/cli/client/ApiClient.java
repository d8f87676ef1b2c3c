package berth.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.cli.Failure;
import berth.cli.Invocation;
import berth.cli.Texts;
import berth.cli.print.ProgressBar;
import berth.settings.Home;
import berth.settings.Pem;
import berth.settings.PinnedCertificate;
import berth.settings.Settings;
import berth.text.Causes;
import berth.text.InvalidInput;
import berth.text.Language;
import berth.text.Message;
import berth.text.TextDecoder;
import berth.wire.ProblemJson;
import berth.wire.jobs.JobJson;
import berth.wire.jobs.JobPageJson;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.apache.commons.io.IOUtils;

/**
 * The HTTP client for the portal at {@code $BERTH_URL}, or else for the one in {@code $BERTH_HOME}. A request that
 * fails throws a {@link Failure} with the command's exit code.
 */
public final class ApiClient {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);

    private static final int NOTHING_FITS = 422;
    private static final int TOO_MANY_REQUESTS = 429;
    private static final int MAX_RETRIES = 20;
    private static final int PAGE_SIZE = 1000;

    private final HttpClient client;
    private final String address;
    private final String token;

    public ApiClient(Invocation invocation) throws IOException {
        this(
                invocation.home(),
                invocation.variable("BERTH_URL"),
                invocation.variable("BERTH_TOKEN"),
                invocation.variable("BERTH_CA_FILE"));
    }

    /** Connects to this home's portal, and ignores {@code $BERTH_URL} and {@code $BERTH_TOKEN}. */
    public ApiClient(Home home) throws IOException {
        this(home, Optional.empty(), Optional.empty(), Optional.empty());
    }

    private ApiClient(Home home, Optional<String> url, Optional<String> givenToken, Optional<String> caFile)
            throws IOException {
        address = (url.isPresent() ? url.get() : addressOf(home)).replaceFirst("/+$", "");
        if (!address.matches("https?://[\\w.:\\[\\]-]+(/[\\w./-]*)?")) {
            throw new Failure(Failure.BAD_INPUT, Texts.of("portal.bad-url"));
        }
        // The admin token in the home must never be sent to another portal.
        if (givenToken.isPresent()) {
            token = givenToken.get();
        } else if (url.isPresent() && !address.equals(addressOf(home))) {
            throw new Failure(Failure.BAD_INPUT, Texts.of("portal.no-token"));
        } else if (Files.exists(home.adminToken())) {
            token = TextDecoder.read(home.adminToken()).strip();
        } else {
            throw new Failure(Failure.UNREACHABLE, Texts.of("portal.never-run", home.directory()));
        }
        if (!token.matches("\\p{Graph}+")) {
            throw new Failure(Failure.BAD_INPUT, Texts.of("portal.bad-token"));
        }
        HttpClient.Builder builder =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(Duration.ofSeconds(10));
        if (address.startsWith("https:")) {
            builder.sslContext(Pem.context(
                    url.isEmpty() && Files.exists(home.servedCertificate())
                            ? new PinnedCertificate(
                                    Pem.certificates(home.servedCertificate()).get(0))
                            : Pem.trusting(caFile.map(Path::of))));
        } else {
            // By default the client sets up TLS at every start, which takes longer than reading the answer.
            builder.sslContext(noTls()).sslParameters(new SSLParameters());
        }
        client = builder.build();
    }

    /** The settings may have been changed or damaged since the portal started. */
    private static String addressOf(Home home) throws IOException {
        return Files.exists(home.servedAddress())
                ? Files.readString(home.servedAddress())
                : Settings.load(home).address().toString();
    }

    /** The context cannot make a connection, and need not, since the client follows no redirect to HTTPS. */
    private static SSLContext noTls() {
        return new SSLContext(null, null, null) {};
    }

    /** Ends the threads of all clients. At its exit, Java would otherwise wait 300 ms for them, and a client cannot be closed before Java 21. */
    public static void stopAll() {
        Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("HttpClient-"))
                .forEach(Thread::interrupt);
    }

    public static String encoded(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20").replace("*", "%2A");
    }

    /** Refuses an empty id, as from an unset shell variable, since the route would then be that of the list. */
    public static String requireId(String field, String id) {
        if (id.isBlank()) {
            throw InvalidInput.of(field, "value.empty");
        }
        return id;
    }

    public static String clusterRoute(String name) {
        return "/clusters/" + encoded(name);
    }

    public static String jobRoute(String id) {
        return "/jobs/" + encoded(requireId("ID", id));
    }

    public static String fileRoute(String id, String path) {
        return jobRoute(id) + "/files/" + encodedPath(path);
    }

    static String encodedPath(String path) {
        return encoded(path).replace("%2F", "/");
    }

    HttpRequest.Builder request(String route) {
        return HttpRequest.newBuilder(URI.create(address + "/api/v1" + route))
                .header("Authorization", "Bearer " + token)
                .header("Accept-Language", Language.current().toString());
    }

    /** Whether the portal can accept jobs. */
    public boolean isReady() throws InterruptedException {
        try {
            HttpRequest ready = HttpRequest.newBuilder(URI.create(address + "/health/ready"))
                    .timeout(TIMEOUT)
                    .build();
            return client.send(ready, HttpResponse.BodyHandlers.discarding()).statusCode() == 200;
        } catch (IOException e) {
            throw unreachable(e);
        }
    }

    public Reply get(String route) throws InterruptedException {
        return json(request(route).timeout(TIMEOUT));
    }

    public Reply post(String route, String yaml) throws InterruptedException {
        return send("POST", route, yaml);
    }

    public Reply send(String method, String route, String yaml) throws InterruptedException {
        return json(request(route)
                .timeout(TIMEOUT)
                .header("Content-Type", "application/yaml")
                .method(method, HttpRequest.BodyPublishers.ofString(yaml)));
    }

    /** Posts a request that has no answer, and that may take long. */
    public void perform(String route, String json) throws InterruptedException {
        IOUtils.closeQuietly(send(request(route)
                        .header("Content-Type", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofString(json)))
                .body());
    }

    public void put(String route, Path file, boolean replace) throws IOException, InterruptedException {
        try (ProgressBar bar = ProgressBar.of(Files.size(file))) {
            HttpRequest.Builder request = request(route)
                    .header("Content-Type", "application/octet-stream")
                    .PUT(bar.sending(HttpRequest.BodyPublishers.ofFile(file)));
            json(replace ? request : request.header("If-None-Match", "*"));
        }
    }

    /** Returns the answer to a POST, or nothing if the portal says that the session does not answer yet. */
    public Optional<Reply> postIfReady(String route) throws InterruptedException {
        try {
            return Optional.of(post(route, ""));
        } catch (Failure e) {
            if (e.exitCode() == Failure.BAD_INPUT
                    && Message.of("session.not-ready").text().equals(e.getMessage())) {
                return Optional.empty();
            }
            throw e;
        }
    }

    public void delete(String route) throws InterruptedException {
        IOUtils.closeQuietly(send(request(route).timeout(TIMEOUT).DELETE()).body());
    }

    /** Follows the cursor until it has all the jobs that {@code query} finds, or {@code limit} of them. */
    public JobPageJson listJobs(String query, int limit) throws InterruptedException {
        List<JobJson> jobs = new ArrayList<>();
        Optional<String> next = Optional.empty();
        do {
            JobPageJson page = get("/jobs?" + query + "&limit=" + Math.min(PAGE_SIZE, limit - jobs.size()) + "&cursor="
                            + encoded(next.orElse("")))
                    .as(JobPageJson.class);
            jobs.addAll(page.jobs());
            next = page.next();
        } while (next.isPresent() && jobs.size() < limit);
        return new JobPageJson(jobs, next);
    }

    /** Gives the size of a file in bytes, or nothing if the file does not exist yet. */
    public Optional<Long> sizeOf(String route) throws InterruptedException {
        try {
            HttpResponse<InputStream> response =
                    send(request(route).timeout(TIMEOUT).header("Range", "bytes=-1"));
            IOUtils.closeQuietly(response.body());
            return response.headers()
                    .firstValue("Content-Range")
                    .map(range -> Long.parseLong(range.replaceFirst(".*/", "")));
        } catch (Failure e) {
            if (e.exitCode() == Failure.UNREACHABLE) {
                throw e;
            }
            return Optional.empty();
        }
    }

    Reply json(HttpRequest.Builder request) throws InterruptedException {
        return read(send(request));
    }

    public String text(String route) throws IOException, InterruptedException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        download(route, 0, bytes);
        return bytes.toString(UTF_8);
    }

    /** Downloads a file from byte {@code offset} to its end. */
    public void download(String route, long offset, OutputStream out) throws IOException, InterruptedException {
        HttpRequest.Builder request = request(route).timeout(TIMEOUT);
        HttpResponse<InputStream> response =
                send(offset == 0 ? request : request.header("Range", "bytes=" + offset + "-"));
        try (InputStream body = response.body()) {
            byte[] buffer = new byte[1 << 16];
            for (int count = response.statusCode() == 416 ? -1 : receive(body, buffer);
                    count >= 0;
                    count = receive(body, buffer)) {
                out.write(buffer, 0, count);
            }
        }
    }

    private int receive(InputStream body, byte[] buffer) {
        try {
            return body.read(buffer);
        } catch (IOException e) {
            throw unreachable(e);
        }
    }

    private HttpResponse<InputStream> send(HttpRequest.Builder request) throws InterruptedException {
        HttpResponse<InputStream> response;
        try {
            response = sendWithinRateLimit(request.build());
        } catch (IOException e) {
            throw unreachable(e);
        }
        if (response.statusCode() < 300 || response.statusCode() == 416) {
            return response;
        }
        throw failure(response.statusCode(), read(response));
    }

    private static Failure failure(int status, Reply reply) {
        if (status == NOTHING_FITS) {
            return Failure.nothingFits(reply);
        }
        ProblemJson problem = reply.as(ProblemJson.class);
        // The answer may come from a proxy, and then lacks the members of a problem.
        String detail = Objects.requireNonNullElse(problem.detail(), Texts.of("portal.status", status));
        return problem.errors()
                .map(Failure::badInput)
                .orElseGet(() -> new Failure(status >= 500 ? Failure.UNREACHABLE : Failure.BAD_INPUT, detail));
    }

    /** Waits as {@code Retry-After} asks. The rate limit refuses a request before it has any effect, so repeating is safe. */
    private HttpResponse<InputStream> sendWithinRateLimit(HttpRequest request)
            throws IOException, InterruptedException {
        for (int retries = 0; ; retries++) {
            HttpResponse<InputStream> response = client.send(request, HttpResponse.BodyHandlers.ofInputStream());
            Optional<String> seconds =
                    response.headers().firstValue("Retry-After").filter(text -> text.matches("\\d{1,2}"));
            if (response.statusCode() != TOO_MANY_REQUESTS || seconds.isEmpty() || retries == MAX_RETRIES) {
                return response;
            }
            response.body().close();
            TimeUnit.SECONDS.sleep(Long.parseLong(seconds.get()));
        }
    }

    private Reply read(HttpResponse<InputStream> response) {
        try (InputStream body = response.body()) {
            return new Reply(new String(body.readAllBytes(), UTF_8), address, response.statusCode());
        } catch (IOException e) {
            throw unreachable(e);
        }
    }

    private Failure unreachable(IOException e) {
        return new Failure(
                Failure.UNREACHABLE,
                e instanceof ConnectException
                        ? Texts.of("portal.down", address)
                        : Texts.of("portal.unreachable", address, Causes.of(e)));
    }
}
