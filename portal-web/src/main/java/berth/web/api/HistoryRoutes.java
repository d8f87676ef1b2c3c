package berth.web.api;

import berth.application.History;
import berth.application.Profile;
import berth.identity.Preferences;
import berth.text.InvalidInput;
import berth.web.Viewer;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonObject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.StreamingOutput;
import jakarta.ws.rs.core.UriInfo;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** The caller's history as a whole. */
@Path("/")
@RequestScoped
public class HistoryRoutes {
    @Inject
    History history;

    @Inject
    Profile profile;

    @GET
    @Path("jobs.csv")
    @Produces(ExportServlet.TYPE)
    public StreamingOutput export(@Context UriInfo address, @QueryParam("zone") @Nullable String zone) {
        return history.export(JobRoutes.filterIn(address), zone(zone))::writeTo;
    }

    @GET
    @Path("usage")
    @Produces(MediaType.APPLICATION_JSON)
    public JsonObject usage(@QueryParam("zone") @Nullable String zone) {
        return history.coreHours(zone(zone)).toJson();
    }

    @GET
    @Path("usage.csv")
    @Produces(ExportServlet.TYPE)
    public String usageAsCsv(@QueryParam("zone") @Nullable String zone) {
        return history.coreHours(zone(zone)).csv();
    }

    private ZoneId zone(@Nullable String asked) {
        return JobRoutes.given(asked)
                .map(name -> Preferences.zoneNamed(name).orElseThrow(() -> InvalidInput.of("zone", "value.zone", name)))
                .or(() -> profile.me().preferences().zone())
                .orElse(Viewer.UTC);
    }
}
