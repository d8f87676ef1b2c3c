package berth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.settings.Home;
import berth.settings.Pem;
import berth.settings.Settings;
import berth.text.Causes;
import berth.text.InvalidInput;
import berth.text.Json;
import berth.text.Language;
import jakarta.json.JsonException;
import jakarta.json.JsonObject;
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
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.IOUtils;

/** The portal at {@code $BERTH_URL}, else the one in {@code $BERTH_HOME}. */
final class Api {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private static final int TOO_MANY_REQUESTS = 429;
    private static final int MOST_WAITS = 20;

    private final HttpClient client;
    private final String address;
    private final String token;

    Api() throws IOException {
        this(Home.fromEnvironment(), variable("BERTH_URL"), variable("BERTH_TOKEN"));
    }

    /** The home's own portal, whatever the environment says. */
    Api(Home home) throws IOException {
        this(home, Optional.empty(), Optional.empty());
    }

    private Api(Home home, Optional<String> url, Optional<String> given) throws IOException {
        address = url.orElseGet(() -> Settings.load(home).address().toString()).replaceFirst("/+$", "");
        if (!address.matches("https?://[\\w.:\\[\\]-]+(/[\\w./-]*)?")) {
            throw new Failure(Failure.BAD_INPUT, Texts.of("portal.bad-url"));
        }
        // The home's token is for the home's portal, and is never sent to another.
        if (given.isPresent()) {
            token = given.get();
        } else if (url.isPresent()
                && !address.equals(Settings.load(home).address().toString())) {
            throw new Failure(Failure.BAD_INPUT, Texts.of("portal.no-token"));
        } else if (Files.exists(home.adminToken())) {
            token = Files.readString(home.adminToken()).strip();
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
                            ? new OwnCertificate(
                                    Pem.certificates(home.servedCertificate()).get(0))
                            : Pem.trusting(variable("BERTH_CA_FILE").map(Path::of))));
        }
        client = builder.build();
    }

    private static Optional<String> variable(String name) {
        return Optional.ofNullable(System.getenv(name)).map(String::strip).filter(value -> !value.isEmpty());
    }

    static String encoded(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20").replace("*", "%2A");
    }

    /** An empty id, as from a variable that is not set, would make the route that of the list. */
    static String named(String field, String id) {
        if (id.isBlank()) {
            throw InvalidInput.of(field, "value.empty");
        }
        return id;
    }

    static String jobRoute(String id) {
        return "/jobs/" + encoded(named("ID", id));
    }

    static String fileRoute(String id, String path) {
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

    JsonObject get(String route) throws InterruptedException {
        return json(request(route).timeout(PATIENCE));
    }

    JsonObject post(String route, String yaml) throws InterruptedException {
        return send("POST", route, yaml);
    }

    JsonObject send(String method, String route, String yaml) throws InterruptedException {
        return json(request(route)
                .timeout(PATIENCE)
                .header("Content-Type", "application/yaml")
                .method(method, HttpRequest.BodyPublishers.ofString(yaml)));
    }

    void delete(String route) throws InterruptedException {
        IOUtils.closeQuietly(send(request(route).timeout(PATIENCE).DELETE()).body());
    }

    /** Empty if there is no such file yet. */
    Optional<Long> sizeOf(String route) throws InterruptedException {
        try {
            HttpResponse<InputStream> response =
                    send(request(route).timeout(PATIENCE).header("Range", "bytes=-1"));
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

    JsonObject json(HttpRequest.Builder request) throws InterruptedException {
        return read(send(request));
    }

    String text(String route) throws IOException, InterruptedException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        download(route, 0, bytes);
        return bytes.toString(UTF_8);
    }

    /** Copies a file from {@code offset} on. */
    void download(String route, long offset, OutputStream out) throws IOException, InterruptedException {
        HttpRequest.Builder request = request(route).timeout(PATIENCE);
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
            response = whenThereIsRoom(request.build());
        } catch (IOException e) {
            throw unreachable(e);
        }
        if (response.statusCode() < 300 || response.statusCode() == 416) {
            return response;
        }
        JsonObject problem = read(response);
        if (problem.containsKey("errors")) {
            throw Failure.badInput(Json.objects(problem, "errors"));
        }
        String detail = problem.getString("detail", Texts.of("portal.status", response.statusCode()));
        if (response.statusCode() == 422) {
            throw new Failure(Failure.NOT_DONE, PlanText.of(problem), problem);
        }
        throw new Failure(response.statusCode() >= 500 ? Failure.UNREACHABLE : Failure.BAD_INPUT, detail);
    }

    /** A request that comes too soon is turned away before anything is done for it, so any can be sent again. */
    private HttpResponse<InputStream> whenThereIsRoom(HttpRequest request) throws IOException, InterruptedException {
        for (int waits = 0; ; waits++) {
            HttpResponse<InputStream> response = client.send(request, HttpResponse.BodyHandlers.ofInputStream());
            Optional<String> seconds =
                    response.headers().firstValue("Retry-After").filter(text -> text.matches("\\d{1,2}"));
            if (response.statusCode() != TOO_MANY_REQUESTS || seconds.isEmpty() || waits == MOST_WAITS) {
                return response;
            }
            response.body().close();
            TimeUnit.SECONDS.sleep(Long.parseLong(seconds.get()));
        }
    }

    private JsonObject read(HttpResponse<InputStream> response) {
        try (InputStream body = response.body()) {
            return Json.parse(new String(body.readAllBytes(), UTF_8)).asJsonObject();
        } catch (IOException e) {
            throw unreachable(e);
        } catch (JsonException | ClassCastException e) {
            throw new Failure(Failure.UNREACHABLE, Texts.of("portal.other", address, response.statusCode()));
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
