package berth.cli.submit;

import berth.catalogue.Catalogue;
import berth.cli.Failure;
import berth.cli.client.LocalJob;
import berth.cli.client.Reply;
import berth.cli.print.PlanText;
import berth.placement.PlanAnswers;
import berth.placement.Planner;
import berth.placement.Situation;
import berth.wire.plans.PlanJson;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import picocli.CommandLine;

@CommandLine.Command(name = "plan")
public final class PlanCommand extends CatalogueCommand {
    @CommandLine.Parameters(paramLabel = "JOB", descriptionKey = "job")
    Path file;

    @CommandLine.Option(names = "--ask")
    boolean ask;

    @Override
    protected int run() throws IOException, InterruptedException {
        exclude("--ask", "--ldif");
        LocalJob local = LocalJob.read(file);
        Optional<Catalogue> offline = offlineCatalogue();
        PlanJson plan;
        if (offline.isPresent()) {
            plan = PlanAnswers.of(new Planner(offline.get(), Situation.offline(Instant.now())).plan(local.job()));
        } else {
            plan = askPortal(local).as(PlanJson.class);
        }
        PlanJson advised = PlanAnswers.with(plan, local.fillAdvice());
        print(advised, () -> PlanText.of(advised));
        return plan.chosen().isEmpty() ? Failure.UNSUCCESSFUL : 0;
    }

    private Reply askPortal(LocalJob local) throws IOException, InterruptedException {
        try {
            return connect().post(ask ? "/plans?ask=true" : "/plans", local.text());
        } catch (Failure e) {
            throw local.withLocalLines(e);
        }
    }
}
