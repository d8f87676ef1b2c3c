package berth.cli;

import berth.catalogue.Catalogue;
import berth.placement.Planner;
import berth.placement.Situation;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import picocli.CommandLine;

@CommandLine.Command(name = "plan")
final class PlanJob extends CatalogueCommand {
    @CommandLine.Parameters(paramLabel = "JOB", descriptionKey = "job")
    Path file;

    @Override
    int run() throws IOException, InterruptedException {
        LocalJob local = LocalJob.read(file);
        Optional<Catalogue> offline = offlineCatalogue();
        JsonObject plan = offline.isPresent()
                ? new Planner(offline.get(), Situation.offline(Instant.now()))
                        .plan(local.job())
                        .toJson()
                : ask(local);
        print(plan, PlanText::of);
        return plan.isNull("chosen") ? Failure.NOT_DONE : 0;
    }

    private static JsonObject ask(LocalJob local) throws IOException, InterruptedException {
        try {
            return new Api().post("/plans", local.text());
        } catch (Failure e) {
            throw local.located(e);
        }
    }
}
