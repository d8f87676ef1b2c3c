package berth.cli.submit;

import berth.catalogue.Catalogue;
import berth.cli.Failure;
import berth.cli.client.LocalJob;
import berth.cli.client.Reply;
import berth.cli.print.PlanText;
import berth.placement.FillAdvice;
import berth.placement.PlanAnswers;
import berth.placement.Planner;
import berth.placement.Situation;
import berth.text.format.Json;
import berth.wire.plans.PlanJson;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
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
        FillAdvice advice = local.fillAdvice();
        if (offline.isPresent()) {
            Planner planner = new Planner(offline.get(), Situation.offline(Instant.now()));
            PlanJson plan = PlanAnswers.of(advice.addedTo(planner.plan(local.job())));
            print(plan, () -> PlanText.of(plan));
            return exitCode(plan);
        }
        Reply reply = askPortal(local);
        PlanJson plan = reply.as(PlanJson.class);
        if (json) {
            printJson(withAdvice(reply.tree(), advice));
        } else {
            printLine(PlanText.of(PlanAnswers.with(plan, advice)));
        }
        return exitCode(plan);
    }

    private static int exitCode(PlanJson plan) {
        return plan.chosen().isEmpty() ? Failure.UNSUCCESSFUL : 0;
    }

    /** Works on the JSON itself, because {@link PlanJson} would drop the members that a newer portal adds. */
    private static JsonObject withAdvice(JsonObject sent, FillAdvice advice) {
        if (advice.files().isEmpty()) {
            return sent;
        }
        JsonObject added = tree(PlanAnswers.of(advice));
        Map<String, Object> members = new LinkedHashMap<>(sent);
        for (String list : List.of("warnings", "suggestions")) {
            members.put(
                    list,
                    Stream.concat(added.getJsonArray(list).stream(), sent.getJsonArray(list).stream())
                            .toList());
        }
        return Json.value(members).asJsonObject();
    }

    private Reply askPortal(LocalJob local) throws IOException, InterruptedException {
        try {
            return connect().post(ask ? "/plans?ask=true" : "/plans", local.text());
        } catch (Failure e) {
            throw local.withLocalLines(e);
        }
    }
}
