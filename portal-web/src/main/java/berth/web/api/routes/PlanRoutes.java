package berth.web.api.routes;

import berth.application.files.Upload;
import berth.application.submit.Planning;
import berth.application.submit.Submissions;
import berth.catalogue.QueueAnswers;
import berth.description.JobDescription;
import berth.importing.ImportAnswers;
import berth.importing.ImportedJob;
import berth.placement.PlanAnswers;
import berth.settings.CurrentSettings;
import berth.text.format.FieldReader;
import berth.text.format.Yaml;
import berth.text.format.YamlNode;
import berth.web.api.JobRequest;
import berth.wire.plans.ImportedJson;
import berth.wire.plans.PlanJson;
import berth.wire.plans.QueuesJson;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;

/** The routes that list queues, plan a job and import a job file. None of them stores anything. */
@Path("/")
@RequestScoped
@Produces(MediaType.APPLICATION_JSON)
public class PlanRoutes {

    @Inject
    Planning planning;

    @Inject
    Submissions submissions;

    @Inject
    CurrentSettings settings;

    @GET
    @Path("queues")
    public QueuesJson queues() {
        return QueueAnswers.of(planning.catalogue(), planning.pauses());
    }

    @POST
    @Path("plans")
    public PlanJson plan(@Context HttpServletRequest request, @QueryParam("ask") boolean ask) throws IOException {
        try (Upload upload = submissions.newUpload()) {
            YamlNode description = new JobRequest(settings.get().limits()).read(request, upload);
            JobDescription job = JobDescription.of(description, upload::table);
            if (ask && !planning.ask(job, true)) {
                // A long wait in the first answers leads to questions about a shorter or a smaller job.
                planning.ask(job, true);
            }
            return PlanAnswers.of(planning.plan(job, upload, ask));
        }
    }

    /** The body is the job file itself, or JSON that has the file in its member {@code script}. */
    @POST
    @Path("imports")
    public ImportedJson importFile(InputStream body) throws IOException {
        String text = new JobRequest(settings.get().limits()).text(body);
        if (text.stripLeading().startsWith("{")) {
            FieldReader fields =
                    FieldReader.of(Yaml.parse(text, settings.get().limits().yaml()), List.of("script"), Map.of());
            fields.require("script");
            text = fields.text("script", script -> script).orElse("");
            fields.throwIfInvalid();
        }
        return ImportAnswers.of(ImportedJob.from(text, name -> false));
    }
}
