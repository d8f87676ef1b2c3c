package berth.web.api;

import berth.application.Planning;
import berth.settings.Settings;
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
        return planning.plan(new JobRequest(settings.limits()).description(body))
                .toJson();
    }
}
