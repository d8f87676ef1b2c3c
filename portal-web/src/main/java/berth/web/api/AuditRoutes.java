package berth.web.api;

import berth.application.AuditLog;
import berth.identity.AuditStore;
import berth.text.Json;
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
import java.util.Objects;
import org.jspecify.annotations.Nullable;

@Path("/")
@RequestScoped
public class AuditRoutes {
    @Inject
    AuditLog log;

    @GET
    @Path("audit")
    @Produces(MediaType.APPLICATION_JSON)
    public JsonObject search(@Context UriInfo address, @QueryParam("limit") @Nullable String limit) {
        AuditLog.Page page = log.page(searchIn(address), JobRoutes.pageSize(limit));
        return Json.object(
                "events",
                page.events().stream()
                        .map(event -> Json.object(
                                "at",
                                event.time(),
                                "user",
                                event.actor(),
                                "address",
                                event.address(),
                                "action",
                                event.action(),
                                "subject",
                                event.subject(),
                                "detail",
                                event.detail()))
                        .toList(),
                "next",
                page.next());
    }

    @GET
    @Path("audit.csv")
    @Produces(ExportServlet.TYPE)
    public StreamingOutput export(@Context UriInfo address) {
        return log.export(searchIn(address))::accept;
    }

    private static AuditStore.Search searchIn(UriInfo address) {
        return AuditLog.search(
                name -> Objects.requireNonNullElse(address.getQueryParameters().getFirst(name), ""), Viewer.UTC);
    }
}
