package berth.web.api;

import berth.application.JobFacts;
import berth.application.Jobs;
import berth.dispatch.Job;
import berth.dispatch.JobRecord;
import berth.text.Json;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonObject;
import jakarta.ws.rs.core.Response;
import java.net.URI;
import java.util.List;

/** A job as the routes give it. */
@RequestScoped
public class JobAnswers {
    @Inject
    Jobs jobs;

    Response created(Job job) {
        return Response.created(URI.create("jobs/" + job.id()))
                .entity(detailed(job))
                .build();
    }

    JsonObject detailed(Job job) {
        Jobs.Details details = jobs.details(job.id());
        JobRecord record = details.record();
        List<JsonObject> events = details.events().stream()
                .map(event -> Json.object(
                        "at",
                        event.time(),
                        "state",
                        event.state(),
                        "reasonCode",
                        JobFacts.code(event.reason()),
                        "reason",
                        event.reason()))
                .toList();
        return Json.merged(
                JobFacts.of(job),
                Json.object(
                        "events",
                        events,
                        "keptElsewhere",
                        record.job().keptElsewhere().stream()
                                .map(output -> Json.object("from", output.from(), "to", output.to()))
                                .toList(),
                        "warnings",
                        Json.objects(record.plan(), "warnings"),
                        "retriedAs",
                        details.successor().map(Job::id)));
    }
}
