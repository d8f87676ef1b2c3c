package berth.cli;

import berth.catalogue.Catalogue;
import berth.description.JobDescription;
import berth.placement.Planner;
import berth.placement.Situation;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import picocli.CommandLine;

@CommandLine.Command(name = "plan", description = "Shows where a job would run, and why not elsewhere.")
final class PlanJob extends CatalogueCommand {
    @CommandLine.Parameters(
            paramLabel = "JOB",
            description = "A job description in YAML or JSON, or - for standard input.")
    Path file;

    @Override
    int run() throws IOException, InterruptedException {
        DescriptionFile description = DescriptionFile.read(file);
        JobDescription job = description.job();
        Optional<Catalogue> offline = offlineCatalogue();
        JsonObject plan = offline.isPresent()
                ? new Planner(offline.get(), Situation.offline(Instant.now()))
                        .plan(job)
                        .toJson()
                : new Api().post("/plans", description.text());
        print(plan, PlanText::of);
        return plan.isNull("chosen") ? Failure.NOT_DONE : 0;
    }
}
