package berth.cli;

import jakarta.json.JsonObject;
import java.io.IOException;
import picocli.CommandLine;

@CommandLine.Command(name = "replan")
final class Replan extends Subcommand {
    @CommandLine.Parameters(paramLabel = "ID", descriptionKey = "job-id")
    String id;

    @Override
    int run() throws IOException, InterruptedException {
        JsonObject job = new Api().post(Api.jobRoute(id) + "/replan", "");
        progress(JobText.accepted(job));
        print(job, accepted -> accepted.getString("id"));
        return 0;
    }
}
