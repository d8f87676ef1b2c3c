package berth.cli;

import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import picocli.CommandLine;

@CommandLine.Command(name = "cancel")
final class Cancel extends BulkCommand {
    @CommandLine.Parameters(paramLabel = "ID", arity = "1..*", descriptionKey = "job-ids")
    List<String> ids;

    @Override
    int run() throws IOException, InterruptedException {
        if (ids.size() > 1) {
            return apply("cancel", ids, "", id -> Texts.of("done.cancel-asked", id));
        }
        print(
                new Api().post(Api.jobRoute(ids.get(0)) + "/cancel", ""),
                job -> job.getBoolean("done")
                        ? new JobText(new UserClock(ZoneId.systemDefault())).headline(job)
                        : Texts.of("done.cancelling", ids.get(0)));
        return 0;
    }
}
