package berth.web.api;

import berth.application.Profile;
import berth.text.Fields;
import berth.text.Json;
import berth.text.Yaml;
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
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;

/** No route makes a token, since one that had leaked could then outlive its own expiry. */
@Path("me")
@RequestScoped
@Produces(MediaType.APPLICATION_JSON)
public class ProfileRoutes {
    @Inject
    Profile profile;

    @GET
    public JsonObject me() {
        return Json.merged(
                UserRoutes.detailed(profile.me(), profile.usage(), profile.logins()),
                Json.object(
                        "transferKey",
                        profile.transferKey(),
                        "preferences",
                        profile.me().preferences().toJson()));
    }

    @PATCH
    @Path("preferences")
    public JsonObject prefer(InputStream body) throws IOException {
        return profile.prefer(Yaml.parse(Body.text(body))).toJson();
    }

    @POST
    @Path("transfer-key")
    public JsonObject newTransferKey() throws IOException {
        return Json.object("transferKey", profile.newTransferKey());
    }

    @GET
    @Path("tokens")
    public JsonObject tokens() {
        return Json.object(
                "tokens",
                profile.tokens().stream()
                        .map(token -> Json.object(
                                "id",
                                token.id(),
                                "name",
                                token.name(),
                                "createdAt",
                                token.createdAt(),
                                "expiresAt",
                                token.expiresAt()))
                        .toList());
    }

    @DELETE
    @Path("tokens/{id}")
    public void revoke(@PathParam("id") String id) {
        profile.revokeToken(id);
    }

    @PUT
    @Path("accounts/{cluster}")
    public JsonObject claim(@PathParam("cluster") String cluster, InputStream body) throws IOException {
        Map.Entry<String, Boolean> wanted = Body.read(
                body,
                List.of("account", "newKey"),
                fields -> Map.entry(
                        fields.required("account", text -> text).orElse(""),
                        fields.text("newKey", Fields::flag).orElse(false)));
        return profile.claim(cluster, wanted.getKey(), wanted.getValue()).toJson();
    }

    /** The body is the proxy or the token itself. */
    @PUT
    @Path("accounts/{cluster}/credential")
    public JsonObject giveCredential(@PathParam("cluster") String cluster, InputStream body) throws IOException {
        return profile.giveCredential(cluster, Body.text(body)).toJson();
    }

    @DELETE
    @Path("accounts/{cluster}/credential")
    public void removeCredential(@PathParam("cluster") String cluster) {
        profile.removeCredential(cluster);
    }

    @POST
    @Path("accounts/{cluster}/test")
    public JsonObject test(@PathParam("cluster") String cluster) {
        return profile.test(cluster).toJson();
    }
}
