package berth.web.api;

import berth.application.ClusterLogin;
import berth.application.People;
import berth.application.Quotas;
import berth.identity.User;
import berth.text.Fields;
import berth.text.Json;
import berth.text.Node;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonObject;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PATCH;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;

@Path("users")
@RequestScoped
@Produces(MediaType.APPLICATION_JSON)
public class UserRoutes {
    @Inject
    People people;

    @GET
    public JsonObject all() {
        return Json.object(
                "users", people.all().stream().map(UserRoutes::summary).toList());
    }

    @POST
    public Response create(InputStream body) throws IOException {
        Map.Entry<String, Boolean> wanted = Body.read(
                body,
                List.of("name", "admin"),
                fields -> Map.entry(
                        fields.required("name", text -> text).orElse(""),
                        fields.text("admin", Fields::flag).orElse(false)));
        String password = people.create(wanted.getKey(), wanted.getValue());
        String name = People.localName(wanted.getKey());
        return Response.created(URI.create("users/" + name))
                .entity(Json.merged(find(name), Json.object("password", password)))
                .build();
    }

    @GET
    @Path("{name}")
    public JsonObject find(@PathParam("name") String name) {
        return detailed(people.find(name), people.usage(name), people.logins(name));
    }

    @PATCH
    @Path("{name}")
    public JsonObject change(@PathParam("name") String name, InputStream body) throws IOException {
        people.change(
                name,
                Body.read(
                        body,
                        List.of("disabled", "admin", "vo"),
                        fields -> new People.Change(
                                fields.text("admin", Fields::flag),
                                fields.text("disabled", Fields::flag),
                                Optional.of(fields.list("vo", Node::text)).filter(any -> fields.has("vo")))));
        return find(name);
    }

    @POST
    @Path("{name}/password")
    public JsonObject resetPassword(@PathParam("name") String name) {
        return Json.object("password", people.resetPassword(name));
    }

    @PUT
    @Path("{name}/accounts/{cluster}")
    public JsonObject assign(@PathParam("name") String name, @PathParam("cluster") String cluster, InputStream body)
            throws IOException {
        return people.assign(
                        name,
                        cluster,
                        Body.read(
                                body,
                                List.of("account"),
                                fields ->
                                        fields.required("account", text -> text).orElse("")))
                .toJson();
    }

    @DELETE
    @Path("{name}/accounts/{cluster}")
    public void unassign(@PathParam("name") String name, @PathParam("cluster") String cluster) {
        people.unassign(name, cluster);
    }

    private static JsonObject summary(User user) {
        return Json.object(
                "name",
                user.name(),
                "signIn",
                user.origin(),
                "admin",
                user.isAdmin(),
                "disabled",
                user.isDisabled(),
                "withdrawn",
                user.isWithdrawn(),
                "vo",
                user.vos(),
                "createdAt",
                user.createdAt());
    }

    static JsonObject detailed(User user, Quotas.Usage usage, List<ClusterLogin> logins) {
        return Json.merged(
                summary(user),
                Json.object(
                        "activeJobs",
                        usage.activeJobs(),
                        "storageBytes",
                        usage.storage().bytes(),
                        "accounts",
                        logins.stream().map(ClusterLogin::toJson).toList()));
    }
}
