package berth.cli;

import java.io.IOException;
import picocli.CommandLine;

@CommandLine.Command(name = "cancel", description = "Cancels a job. Harmless if it is already done.")
final class Cancel extends Subcommand {
    @CommandLine.Parameters(paramLabel = "ID")
    String id;

    @Override
    int run() throws IOException, InterruptedException {
        print(
                new Api().post(Api.jobRoute(id) + "/cancel", ""),
                job -> job.getBoolean("done") ? Status.headline(job) : "Job " + id + " is being cancelled.");
        return 0;
    }
}
