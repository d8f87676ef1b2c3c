package berth.web.api;

import berth.application.Templates;
import berth.description.Template;
import berth.text.Fields;
import berth.text.InvalidInput;
import berth.text.Json;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonObject;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

@Path("templates")
@RequestScoped
@Produces(MediaType.APPLICATION_JSON)
public class TemplateRoutes {
    @Inject
    Templates templates;

    @GET
    public JsonObject all() {
        return Json.object(
                "templates",
                templates.all().stream().map(Templates.Offer::toJson).toList());
    }

    @POST
    public Response add(@QueryParam("shared") @Nullable String shared, InputStream body) throws IOException {
        Templates.Offer saved =
                templates.save(Optional.empty(), Body.text(body), flag(shared).orElse(false));
        return Response.created(URI.create("templates/" + saved.id()))
                .entity(saved.toJson())
                .build();
    }

    @GET
    @Path("{template}")
    public JsonObject find(@PathParam("template") String id) {
        return templates.find(id).toJson();
    }

    @PUT
    @Path("{template}")
    public JsonObject replace(
            @PathParam("template") String id, @QueryParam("shared") @Nullable String shared, InputStream body)
            throws IOException {
        boolean before = templates.find(id).scope().equals("shared");
        return templates
                .save(Optional.of(id), Body.text(body), flag(shared).orElse(before))
                .toJson();
    }

    @DELETE
    @Path("{template}")
    public void delete(@PathParam("template") String id) {
        templates.delete(id);
    }

    @POST
    @Path("{template}/fill")
    public JsonObject fill(@PathParam("template") String id, InputStream body) throws IOException {
        Template template = templates.find(id).template();
        Map<String, String> values = new HashMap<>();
        Body.read(body, template.blanks().stream().map(Template.Blank::name).toList(), fields -> {
            fields.written()
                    .keySet()
                    .forEach(name ->
                            values.put(name, fields.text(name, text -> text).orElse("")));
            return values;
        });
        return Json.object("job", template.fill(values).fields());
    }

    private static Optional<Boolean> flag(@Nullable String shared) {
        return JobRoutes.given(shared).map(text -> InvalidInput.naming("shared", () -> Fields.flag(text)));
    }
}
