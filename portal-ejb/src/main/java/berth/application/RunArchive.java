package berth.application;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.dispatch.Job;
import berth.dispatch.JobFiles;
import berth.dispatch.JobRecord;
import berth.text.Json;
import berth.text.Secrets;
import jakarta.json.JsonObject;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.util.HexFormat;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** All that it takes to cite a run and to repeat it, as one zip file that is written as it is sent. */
public record RunArchive(Job job, JobRecord record, JobFiles files) {
    public void writeTo(OutputStream out) throws IOException {
        ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(out, 1 << 16));
        zip.setLevel(1);
        StringBuilder sums = new StringBuilder();
        add(zip, "job.yaml", record.description());
        add(zip, "batch.sh", record.script());
        add(zip, "run.json", Json.pretty(facts()));
        for (String name : JobFiles.namesIn(files.sent(job.id()))) {
            sums.append(line(
                    add(
                            zip,
                            "input/" + name,
                            Files.newInputStream(files.sent(job.id()).resolve(name))),
                    "input/" + name));
        }
        for (String name : JobFiles.namesIn(files.results(job.id()))) {
            sums.append(line(
                    add(
                            zip,
                            "output/" + name,
                            Files.newInputStream(files.results(job.id()).resolve(name))),
                    "output/" + name));
        }
        add(zip, "SHA256SUMS", sums.toString());
        add(zip, "other-inputs.sha256", otherInputs());
        zip.finish();
        zip.flush();
    }

    /** Those that came from URLs, other jobs or the cluster, by their names in the working directory. */
    private String otherInputs() throws IOException {
        Path onCluster = JobFiles.clusterSums(files.results(job.id()));
        StringBuilder sums = new StringBuilder(Files.exists(onCluster) ? Files.readString(onCluster) : "");
        for (String name : JobFiles.namesIn(files.gathered(job.id()))) {
            sums.append(line(Secrets.sha256(files.gathered(job.id()).resolve(name)), "./" + name));
        }
        return sums.toString();
    }

    private JsonObject facts() {
        return Json.object(
                "id",
                job.id(),
                "name",
                job.name(),
                "state",
                job.state(),
                "reason",
                job.reason(),
                "exitCode",
                job.exitCode(),
                "outputs",
                job.outputs(),
                "queue",
                job.queueId(),
                "schedulerId",
                job.schedulerId(),
                "workingDirectory",
                job.ticket().workingDirectory(),
                "acceptedAt",
                job.acceptedAt(),
                "startedAt",
                job.startedAt(),
                "endedAt",
                job.endedAt(),
                "software",
                job.reservation().softenvs(),
                "reservation",
                job.reservation().toJson());
    }

    private static String line(String digest, String name) {
        return digest + "  " + name + "\n";
    }

    private void add(ZipOutputStream zip, String name, String text) throws IOException {
        add(zip, name, new ByteArrayInputStream(text.getBytes(UTF_8)));
    }

    /** @return its digest */
    private String add(ZipOutputStream zip, String name, InputStream content) throws IOException {
        try (DigestInputStream in = new DigestInputStream(content, Secrets.sha256())) {
            zip.putNextEntry(new ZipEntry(job.id() + "/" + name));
            in.transferTo(zip);
            return HexFormat.of().formatHex(in.getMessageDigest().digest());
        }
    }
}
