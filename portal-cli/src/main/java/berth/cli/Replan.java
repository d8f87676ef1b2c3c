package berth.cli;

import jakarta.json.JsonObject;
import java.io.IOException;
import picocli.CommandLine;

@CommandLine.Command(
        name = "replan",
        description = "Cancels a job that has not started, submits it anew to another cluster, and prints the new id.")
final class Replan extends Subcommand {
    @CommandLine.Parameters(paramLabel = "ID")
    String id;

    @Override
    int run() throws IOException, InterruptedException {
        JsonObject job = new Api().post(Api.jobRoute(id) + "/replan", "");
        progress("Job " + job.getString("id") + " is accepted for " + job.getString("queue") + ".");
        print(job, accepted -> accepted.getString("id"));
        return 0;
    }
}
