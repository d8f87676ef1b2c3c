package berth.cli.submit;

import berth.cli.Failure;
import berth.cli.TextFile;
import berth.cli.Texts;
import berth.cli.client.ApiClient;
import berth.cli.client.JobPoller;
import berth.cli.client.JobSender;
import berth.cli.client.LocalJob;
import berth.cli.client.MergePatch;
import berth.cli.client.Reply;
import berth.description.JobDescription;
import berth.importing.SnakemakeScript;
import berth.text.InvalidInput;
import berth.text.format.Json;
import berth.wire.jobs.BatchJson;
import berth.wire.jobs.JobDetailsJson;
import berth.wire.jobs.JobJson;
import berth.wire.plans.WarningJson;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;

@CommandLine.Command(name = "submit")
public final class SubmitCommand extends SubmittingCommand {
    private record JobFile(LocalJob local, JobSender.Job request) {}

    @CommandLine.Parameters(paramLabel = "JOB", arity = "1..*", descriptionKey = "job")
    List<Path> files = new ArrayList<>();

    @CommandLine.Option(names = "--set", paramLabel = "FIELD=VALUE")
    List<String> assignments = new ArrayList<>();

    @CommandLine.Option(names = "--snakemake")
    boolean snakemake;

    @Override
    protected int run() throws IOException, InterruptedException {
        return files.size() == 1 ? submit(read(files.get(0))) : submitAll();
    }

    private LocalJob read(Path file) {
        LocalJob local = snakemake
                ? new LocalJob(
                        JobDescription.of(
                                SnakemakeScript.fields(TextFile.read(file).text())),
                        Optional.empty(),
                        invocation().directory())
                : LocalJob.read(file);
        return assignments.isEmpty()
                ? local
                : LocalJob.of(
                        Json.value(local.job().fields()).asJsonObject(),
                        MergePatch.ofAssignments(assignments),
                        local.directory());
    }

    /** Submits the files in their order, and stops at the first that the portal refuses. */
    private int submitAll() throws IOException, InterruptedException {
        List<JobFile> all = readAll();
        ApiClient api = connect();
        List<JsonObject> accepted = new ArrayList<>();
        try {
            while (accepted.size() < all.size()) {
                sendFirstOf(api, all.subList(accepted.size(), all.size()), accepted);
            }
        } catch (Failure e) {
            Path file = files.get(accepted.size());
            progress("berth: " + e.inFile(file).getMessage());
            progress("berth: "
                    + (e.exitCode() == Failure.UNREACHABLE
                            ? Texts.of("submit.cut-off", accepted.size(), files.size(), file)
                            : Texts.of("submit.stopped", accepted.size(), files.size(), file)));
            if (json) {
                printJson(Json.object("jobs", accepted, "file", file.toString(), "failure", e.json()));
            }
            return e.exitCode();
        }
        int exitCode = 0;
        for (int i = 0; wait && i < accepted.size(); i++) {
            String id = accepted.get(i).getString("id");
            Reply last = new JobPoller(api, id, line -> progress(id + ": " + line)).untilDone();
            accepted.set(i, last.tree());
            exitCode = last.as(JobJson.class).endedWithoutSuccess() ? Failure.UNSUCCESSFUL : exitCode;
        }
        if (json) {
            printJson(Json.object("jobs", accepted));
        }
        return exitCode;
    }

    /** A typing error in any of the files stops the command before it has submitted one. */
    private List<JobFile> readAll() throws IOException {
        List<JobFile> all = new ArrayList<>();
        for (Path file : files) {
            try {
                LocalJob local = read(file);
                all.add(new JobFile(local, new JobSender.Job(local.text(), local.filesToSend())));
            } catch (InvalidInput | Failure e) {
                throw (e instanceof InvalidInput invalid ? Failure.of(invalid) : (Failure) e)
                        .inFile(file)
                        .followedBy(Texts.of("submit.none"));
            }
        }
        return all;
    }

    /** Sends one request, and adds the jobs that the portal took. Each id is printed at once, so that a later failure loses none. */
    private void sendFirstOf(ApiClient api, List<JobFile> rest, List<JsonObject> accepted)
            throws IOException, InterruptedException {
        JobFile first = rest.get(0);
        List<JobSender.Job> batch =
                JobSender.firstBatch(rest.stream().map(JobFile::request).toList());
        if (batch.isEmpty()) {
            Reply reply = send(api, first.local(), first.request().files());
            printId(reply.as(JobJson.class), reply.as(JobDetailsJson.class).warnings());
            accepted.add(reply.tree());
            return;
        }
        try {
            Reply reply = new JobSender(api, this::progress).sendBatch(batch);
            reply.as(BatchJson.class).accepted().forEach(each -> printId(each.job(), each.warnings()));
            Json.objects(reply.tree(), "accepted").forEach(each -> accepted.add(each.getJsonObject("job")));
        } catch (Failure e) {
            throw first.local().withLocalLines(e);
        }
    }

    private void printId(JobJson job, List<WarningJson> warnings) {
        reportAccepted(job, warnings);
        if (!json) {
            printLine(job.id());
        }
    }
}
