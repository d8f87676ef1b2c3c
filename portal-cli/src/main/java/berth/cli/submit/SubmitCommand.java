package berth.cli.submit;

import berth.cli.TextFile;
import berth.cli.client.LocalJob;
import berth.cli.client.MergePatch;
import berth.description.JobDescription;
import berth.importing.SnakemakeScript;
import berth.text.format.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;

@CommandLine.Command(name = "submit")
public final class SubmitCommand extends SubmittingCommand {
    @CommandLine.Parameters(paramLabel = "JOB", descriptionKey = "job")
    Path file;

    @CommandLine.Option(names = "--set", paramLabel = "FIELD=VALUE")
    List<String> assignments = new ArrayList<>();

    @CommandLine.Option(names = "--snakemake")
    boolean snakemake;

    @Override
    protected int run() throws IOException, InterruptedException {
        LocalJob local = snakemake
                ? new LocalJob(
                        JobDescription.of(
                                SnakemakeScript.fields(TextFile.read(file).text())),
                        Optional.empty(),
                        invocation().directory())
                : LocalJob.read(file);
        return submit(
                assignments.isEmpty()
                        ? local
                        : LocalJob.of(
                                Json.value(local.job().fields()).asJsonObject(),
                                MergePatch.ofAssignments(assignments),
                                local.directory()));
    }
}
