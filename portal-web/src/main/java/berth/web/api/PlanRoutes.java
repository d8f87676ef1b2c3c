package berth.web.api;

import berth.application.Planning;
import berth.description.JobDescription;
import berth.importing.Imported;
import berth.settings.Settings;
import berth.text.Fields;
import berth.text.Node;
import berth.text.Yaml;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonObject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;

@Path("/")
@RequestScoped
@Produces(MediaType.APPLICATION_JSON)
public class PlanRoutes {
    @Inject
    Planning planning;

    @Inject
    Settings settings;

    @GET
    @Path("queues")
    public JsonObject queues() {
        return planning.catalogue().toJson(planning.pauses());
    }

    @POST
    @Path("plans")
    public JsonObject plan(InputStream body) throws IOException {
        Node written = new JobRequest(settings.limits()).written(body);
        return planning.plan(JobDescription.of(written, name -> Optional.empty()))
                .toJson();
    }

    /** The job file itself, or JSON with it in {@code script}. */
    @POST
    @Path("imports")
    public JsonObject importFile(InputStream body) throws IOException {
        String text = new JobRequest(settings.limits()).text(body);
        if (text.stripLeading().startsWith("{")) {
            Fields fields = Fields.of(Yaml.parse(text, settings.limits().yaml()), List.of("script"), Map.of());
            fields.require("script");
            text = fields.text("script", script -> script).orElse("");
            fields.throwIfInvalid();
        }
        return Imported.from(text, name -> false).toJson();
    }
}
