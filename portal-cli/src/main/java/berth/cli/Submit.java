package berth.cli;

import berth.text.Json;
import berth.text.Secrets;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;

@CommandLine.Command(name = "submit", description = "Submits a job with its input files, and prints its id.")
final class Submit extends Subcommand {
    private static final int TRIES = 3;
    private static final long IN_ONE_REQUEST = 64 << 20;

    @CommandLine.Parameters(
            paramLabel = "JOB",
            description = "A job description. Its plain inputs are read from the directory that it is in.")
    Path file;

    @CommandLine.Option(
            names = "--wait",
            description = "Wait until the job is done. The exit code is 1 unless it succeeded.")
    boolean wait;

    @Override
    int run() throws IOException, InterruptedException {
        DescriptionFile description = DescriptionFile.read(file);
        Map<String, Path> files = description.filesToSend();
        Api api = new Api();
        long bytes = files.values().stream()
                .mapToLong(each -> each.toFile().length())
                .sum();
        JsonObject job = bytes > IN_ONE_REQUEST
                ? sendAhead(api, description.text(), files)
                : send(api, "/jobs", description.text(), files);
        progress("Job " + job.getString("id") + " is accepted for " + job.getString("queue") + ".");
        Json.objects(job, "warnings").forEach(warning -> progress("Warning: " + warning.getString("text")));
        if (wait) {
            job = new Watch(api, job.getString("id"), this::progress).untilDone(true, current -> {});
        }
        print(job, accepted -> accepted.getString("id"));
        return !wait || job.getString("state").equals("succeeded") ? 0 : Failure.NOT_DONE;
    }

    private JsonObject sendAhead(Api api, String description, Map<String, Path> files)
            throws IOException, InterruptedException {
        // A job that cannot run is refused before its files have been sent.
        JsonObject plan = api.post("/plans", description);
        if (plan.isNull("chosen")) {
            throw new Failure(Failure.NOT_DONE, PlanText.of(plan), plan);
        }
        Transfer transfer = new Transfer(api, this::progress);
        String upload = transfer.send(files);
        try {
            return send(api, "/jobs?upload=" + upload, description, Map.of());
        } catch (Failure e) {
            throw transfer.abandoned(upload, e);
        }
    }

    /** The key makes it safe to send again when the reply is lost. */
    private JsonObject send(Api api, String route, String description, Map<String, Path> files)
            throws IOException, InterruptedException {
        String boundary = Secrets.random(30);
        List<BodyPublisher> parts = new ArrayList<>();
        parts.add(BodyPublishers.ofString("--" + boundary
                + "\r\nContent-Disposition: form-data; name=\"job\"\r\nContent-Type: application/yaml; charset=UTF-8\r\n\r\n"
                + description));
        for (Map.Entry<String, Path> each : files.entrySet()) {
            parts.add(BodyPublishers.ofString(
                    "\r\n--" + boundary + "\r\nContent-Disposition: form-data; name=\"file\"; filename*=UTF-8''"
                            + Api.encoded(each.getKey()) + "\r\n\r\n"));
            parts.add(BodyPublishers.ofFile(each.getValue()));
        }
        parts.add(BodyPublishers.ofString("\r\n--" + boundary + "--\r\n"));
        HttpRequest.Builder request = api.request(route)
                .header("Idempotency-Key", Secrets.random(26))
                .header("Content-Type", "multipart/form-data; boundary=" + boundary)
                .POST(BodyPublishers.concat(parts.toArray(BodyPublisher[]::new)));
        for (int attempt = 1; ; attempt++) {
            try {
                return api.json(request);
            } catch (Failure e) {
                if (e.exitCode() != Failure.UNREACHABLE || attempt == TRIES) {
                    throw e;
                }
                Thread.sleep(500L * attempt);
            }
        }
    }
}
