package berth.cli.client;

import berth.cli.Failure;
import berth.cli.print.ProgressBar;
import berth.text.Secrets;
import berth.wire.jobs.BatchJson;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/**
 * Sends a job description, or a patch on one, with its files to a route that makes a job. Large files go ahead in an
 * upload, which can be resumed.
 */
public record JobSender(ApiClient api, Consumer<String> progress) {
    private static final int MAX_ATTEMPTS = 3;
    private static final long MAX_BYTES_IN_ONE_REQUEST = 64 << 20;

    /** A batch is small, so that the cluster gets its first jobs while the portal accepts the next. */
    private static final int MAX_PARTS_IN_BATCH = 50;

    private static final long MAX_BYTES_IN_BATCH = 1 << 20;

    /** A description as text, and its files by name. */
    public record Job(String text, Map<String, Path> files) {
        long bytes() {
            return text.length() + bytesOf(files);
        }
    }

    private static long bytesOf(Map<String, Path> files) {
        return files.values().stream().mapToLong(each -> each.toFile().length()).sum();
    }

    public static boolean isLarge(Map<String, Path> files) {
        return bytesOf(files) > MAX_BYTES_IN_ONE_REQUEST;
    }

    /** Returns the first jobs that go well into one request. There are none if the first has large or many files. */
    public static List<Job> firstBatch(List<Job> jobs) {
        int count = 0;
        long bytes = 0;
        int parts = 0;
        for (Job job : jobs) {
            bytes += job.bytes();
            parts += 1 + job.files().size();
            if (bytes > MAX_BYTES_IN_BATCH || parts > MAX_PARTS_IN_BATCH) {
                break;
            }
            count++;
        }
        return jobs.subList(0, count);
    }

    /** Sends small jobs in one request. The portal accepts the first, and perhaps only some of the others. */
    public Reply sendBatch(List<Job> jobs) throws IOException, InterruptedException {
        return sendMultipart("/jobs/batch", jobs, BatchJson::filePart);
    }

    public Reply send(String route, String text, Map<String, Path> files) throws IOException, InterruptedException {
        if (!isLarge(files)) {
            return sendMultipart(route, List.of(new Job(text, files)), index -> "file");
        }
        FileTransfer transfer = new FileTransfer(api, progress);
        String upload = transfer.send(files);
        try {
            return sendMultipart(
                    route + (route.contains("?") ? "&" : "?") + "upload=" + upload,
                    List.of(new Job(text, Map.of())),
                    index -> "file");
        } catch (Failure e) {
            throw transfer.discardUpload(upload, e);
        }
    }

    /** The idempotency key makes it safe to send the request again if its answer is lost. */
    private Reply sendMultipart(String route, List<Job> jobs, IntFunction<String> filePart)
            throws IOException, InterruptedException {
        String boundary = Secrets.random(30);
        List<HttpRequest.BodyPublisher> parts = new ArrayList<>();
        for (int i = 0; i < jobs.size(); i++) {
            Job job = jobs.get(i);
            parts.add(HttpRequest.BodyPublishers.ofString((parts.isEmpty() ? "--" : "\r\n--") + boundary
                    + "\r\nContent-Disposition: form-data; name=\"job\"\r\nContent-Type: application/yaml; charset=UTF-8\r\n\r\n"
                    + job.text()));
            for (Map.Entry<String, Path> each : job.files().entrySet()) {
                parts.add(HttpRequest.BodyPublishers.ofString("\r\n--" + boundary
                        + "\r\nContent-Disposition: form-data; name=\"" + filePart.apply(i) + "\"; filename*=UTF-8''"
                        + ApiClient.encoded(each.getKey()) + "; executable=" + Files.isExecutable(each.getValue())
                        + "; modified="
                        + Files.getLastModifiedTime(each.getValue()).toMillis() + "\r\n\r\n"));
                parts.add(HttpRequest.BodyPublishers.ofFile(each.getValue()));
            }
        }
        parts.add(HttpRequest.BodyPublishers.ofString("\r\n--" + boundary + "--\r\n"));
        HttpRequest.BodyPublisher body =
                HttpRequest.BodyPublishers.concat(parts.toArray(HttpRequest.BodyPublisher[]::new));
        HttpRequest.Builder request = api.request(route)
                .header("Idempotency-Key", Secrets.random(26))
                .header("Content-Type", "multipart/form-data; boundary=" + boundary);
        for (int attempt = 1; ; attempt++) {
            try (ProgressBar bar = ProgressBar.of(body.contentLength())) {
                return api.json(request.POST(bar.sending(body)));
            } catch (Failure e) {
                if (e.exitCode() != Failure.UNREACHABLE || attempt == MAX_ATTEMPTS) {
                    throw e;
                }
                Thread.sleep(500L * attempt);
            }
        }
    }
}
