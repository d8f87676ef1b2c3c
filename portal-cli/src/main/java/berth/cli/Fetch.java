package berth.cli;

import java.io.IOException;
import picocli.CommandLine;

@CommandLine.Command(name = "fetch")
final class Fetch extends Subcommand {
    @CommandLine.Parameters(paramLabel = "ID", descriptionKey = "job-id")
    String id;

    @Override
    int run() throws IOException, InterruptedException {
        print(
                new Api().post(Api.jobRoute(id) + "/fetch", ""),
                job -> Texts.of("done.fetch", id, Texts.word(job.getString("outputs"))));
        return 0;
    }
}
