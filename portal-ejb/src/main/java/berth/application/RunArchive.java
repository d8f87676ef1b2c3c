package berth.application;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.dispatch.Job;
import berth.dispatch.JobFiles;
import berth.dispatch.JobRecord;
import berth.dispatch.JobStore;
import berth.dispatch.Outputs;
import berth.dispatch.SweepFiles;
import berth.text.Json;
import berth.text.Secrets;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** All that it takes to cite a run and to repeat it, as one zip file that is written as it is sent. That of a sweep has a folder for each run that is done. */
public record RunArchive(Job job, List<Job> runs, JobStore store, JobFiles files) {
    public void writeTo(OutputStream out) throws IOException {
        ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(out, 1 << 16));
        zip.setLevel(1);
        write(zip, job, "");
        SweepFiles tree = new SweepFiles(runs, files);
        if (job.isSweep()) {
            add(zip, SweepFiles.TABLE, tree.table());
        }
        for (Job run : runs) {
            if (run.outputs() != Outputs.PENDING) {
                write(zip, run, tree.directoryOf(run) + "/");
            }
        }
        zip.finish();
        zip.flush();
    }

    private void write(ZipOutputStream zip, Job each, String folder) throws IOException {
        JobRecord record = store.record(each.id());
        StringBuilder sums = new StringBuilder();
        add(zip, folder + "job.yaml", record.description());
        add(
                zip,
                folder + "run.json",
                Json.pretty(Json.merged(
                        JobFacts.of(each),
                        Json.object(
                                "software",
                                each.reservation().softenvs(),
                                "used",
                                Efficiency.of(each.isSweep() ? runs : List.of(each))
                                        .map(Efficiency::toJson)))));
        for (String name : JobFiles.namesIn(files.sent(each.id()))) {
            Path file = files.sent(each.id()).resolve(name);
            Path ofSweep = files.sent(job.id()).resolve(name);
            // What a run shares with its sweep is there once.
            if (folder.isEmpty() || !Files.exists(ofSweep) || !Files.isSameFile(file, ofSweep)) {
                sums.append(line(add(zip, folder + "input/" + name, Files.newInputStream(file)), "input/" + name));
            }
        }
        for (String name : JobFiles.namesIn(files.results(each.id()))) {
            sums.append(line(
                    add(
                            zip,
                            folder + "output/" + name,
                            Files.newInputStream(files.results(each.id()).resolve(name))),
                    "output/" + name));
        }
        add(zip, folder + "SHA256SUMS", sums.toString());
        if (!each.isSweep()) {
            add(zip, folder + "batch.sh", record.script());
            add(zip, folder + "other-inputs.sha256", otherInputs(each.id()));
        }
    }

    /** Those that came from URLs, other jobs or the cluster, by their names in the working directory. */
    private String otherInputs(String id) throws IOException {
        Path onCluster = JobFiles.clusterSums(files.results(id));
        StringBuilder sums = new StringBuilder(Files.exists(onCluster) ? Files.readString(onCluster) : "");
        for (String name : JobFiles.namesIn(files.gathered(id))) {
            sums.append(line(Secrets.sha256(files.gathered(id).resolve(name)), "./" + name));
        }
        return sums.toString();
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
