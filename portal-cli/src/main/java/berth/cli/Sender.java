package berth.cli;

import berth.text.Secrets;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Sends a description, or a patch on one, with its files to a route that makes a job. */
record Sender(Api api, Consumer<String> progress) {
    private static final int TRIES = 3;
    private static final long IN_ONE_REQUEST = 64 << 20;

    static boolean isLarge(Map<String, Path> files) {
        return files.values().stream().mapToLong(each -> each.toFile().length()).sum() > IN_ONE_REQUEST;
    }

    JsonObject send(String route, String text, Map<String, Path> files) throws IOException, InterruptedException {
        if (!isLarge(files)) {
            return inOneRequest(route, text, files);
        }
        Transfer transfer = new Transfer(api, progress);
        String upload = transfer.send(files);
        try {
            return inOneRequest(route + "?upload=" + upload, text, Map.of());
        } catch (Failure e) {
            throw transfer.abandoned(upload, e);
        }
    }

    /** The key makes it safe to send again when the reply is lost. */
    private JsonObject inOneRequest(String route, String text, Map<String, Path> files)
            throws IOException, InterruptedException {
        String boundary = Secrets.random(30);
        List<HttpRequest.BodyPublisher> parts = new ArrayList<>();
        parts.add(HttpRequest.BodyPublishers.ofString("--" + boundary
                + "\r\nContent-Disposition: form-data; name=\"job\"\r\nContent-Type: application/yaml; charset=UTF-8\r\n\r\n"
                + text));
        for (Map.Entry<String, Path> each : files.entrySet()) {
            parts.add(HttpRequest.BodyPublishers.ofString(
                    "\r\n--" + boundary + "\r\nContent-Disposition: form-data; name=\"file\"; filename*=UTF-8''"
                            + Api.encoded(each.getKey()) + "\r\n\r\n"));
            parts.add(HttpRequest.BodyPublishers.ofFile(each.getValue()));
        }
        parts.add(HttpRequest.BodyPublishers.ofString("\r\n--" + boundary + "--\r\n"));
        HttpRequest.BodyPublisher body =
                HttpRequest.BodyPublishers.concat(parts.toArray(HttpRequest.BodyPublisher[]::new));
        HttpRequest.Builder request = api.request(route)
                .header("Idempotency-Key", Secrets.random(26))
                .header("Content-Type", "multipart/form-data; boundary=" + boundary);
        for (int attempt = 1; ; attempt++) {
            try (Gauge gauge = Gauge.of(body.contentLength())) {
                return api.json(request.POST(gauge.sending(body)));
            } catch (Failure e) {
                if (e.exitCode() != Failure.UNREACHABLE || attempt == TRIES) {
                    throw e;
                }
                Thread.sleep(500L * attempt);
            }
        }
    }
}
