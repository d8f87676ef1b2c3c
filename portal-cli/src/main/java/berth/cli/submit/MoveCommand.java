package berth.cli.submit;

import berth.cli.Subcommand;
import berth.cli.client.ApiClient;
import berth.cli.client.Reply;
import berth.cli.print.JobText;
import berth.cli.print.TimeFormat;
import berth.text.format.Json;
import berth.wire.jobs.JobJson;
import java.io.IOException;
import java.util.Optional;
import picocli.CommandLine;

@CommandLine.Command(name = "move")
public final class MoveCommand extends Subcommand {
    @CommandLine.Parameters(index = "0", paramLabel = "ID", descriptionKey = "job-id")
    String id;

    @CommandLine.Parameters(index = "1", arity = "0..1", paramLabel = "QUEUE", descriptionKey = "target-queue")
    Optional<String> queue = Optional.empty();

    @Override
    protected int run() throws IOException, InterruptedException {
        ApiClient api = connect();
        Reply reply = api.post(
                ApiClient.jobRoute(id) + "/move", Json.object("queue", queue).toString());
        JobJson job = reply.as(JobJson.class);
        print(reply, () -> job.queue() + ": " + new JobText(TimeFormat.of(api)).headline(job));
        return 0;
    }
}
