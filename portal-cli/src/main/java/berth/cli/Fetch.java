package berth.cli;

import java.io.IOException;
import picocli.CommandLine;

@CommandLine.Command(
        name = "fetch",
        description = "Has the portal try again to bring back a job's outputs. The job is not run again.")
final class Fetch extends Subcommand {
    @CommandLine.Parameters(paramLabel = "ID")
    String id;

    @Override
    int run() throws IOException, InterruptedException {
        print(
                new Api().post(Api.jobRoute(id) + "/fetch", ""),
                job -> "The outputs of job " + id + " are " + job.getString("outputs") + ".");
        return 0;
    }
}
