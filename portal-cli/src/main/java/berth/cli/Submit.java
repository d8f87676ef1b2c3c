package berth.cli;

import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine;

@CommandLine.Command(name = "submit")
final class Submit extends SubmittingCommand {
    @CommandLine.Parameters(paramLabel = "JOB", descriptionKey = "job")
    Path file;

    @Override
    int run() throws IOException, InterruptedException {
        return submit(LocalJob.read(file));
    }
}
