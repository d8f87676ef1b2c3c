package berth.cli;

import berth.text.Yaml;
import jakarta.json.JsonObject;
import java.io.IOException;
import picocli.CommandLine;

@CommandLine.Command(name = "describe")
final class Describe extends Subcommand {
    @CommandLine.Parameters(paramLabel = "ID", descriptionKey = "job-id")
    String id;

    @Override
    int run() throws IOException, InterruptedException {
        JsonObject answer = new Api().get(Api.jobRoute(id) + "/description");
        printFile(
                answer,
                () -> Yaml.write(LocalJob.parse(answer.getJsonObject("job")).fields()));
        return 0;
    }
}
