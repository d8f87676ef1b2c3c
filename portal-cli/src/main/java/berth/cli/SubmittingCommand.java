package berth.cli;

import berth.text.Json;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import picocli.CommandLine;

/** A command that makes a job, and prints its id. */
abstract class SubmittingCommand extends Subcommand {
    @CommandLine.Option(names = "--wait")
    boolean wait;

    int submit(LocalJob local) throws IOException, InterruptedException {
        Map<String, Path> files = local.filesToSend();
        Api api = new Api();
        try {
            // A job that cannot run is refused before its files have been sent.
            if (Sender.isLarge(files)) {
                JsonObject plan = api.post("/plans", local.text());
                if (plan.isNull("chosen")) {
                    throw new Failure(Failure.NOT_DONE, PlanText.of(plan), plan);
                }
            }
            return announce(api, new Sender(api, this::progress).send("/jobs", local.text(), files));
        } catch (Failure e) {
            throw local.located(e);
        }
    }

    int announce(Api api, JsonObject accepted) throws IOException, InterruptedException {
        progress(JobText.accepted(accepted));
        Json.objects(accepted, "warnings")
                .forEach(warning -> progress(Texts.of("said.warning", warning.getString("text"))));
        String id = accepted.getString("id");
        JsonObject job = wait ? new Watch(api, id, this::progress).untilDone() : accepted;
        print(job, () -> id);
        return wait && Status.endedBadly(job) ? Failure.NOT_DONE : 0;
    }
}
