package berth.web.api;

import berth.application.Submissions;
import berth.application.Upload;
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
import java.io.InputStream;
import java.net.URI;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Files that are sent ahead of their job, so that a transfer that breaks can go on. */
@Path("uploads")
@RequestScoped
@Produces(MediaType.APPLICATION_JSON)
public class UploadRoutes {
    @Inject
    Submissions submissions;

    @POST
    public Response open() {
        String id = submissions.openUpload();
        return Response.created(URI.create("uploads/" + id))
                .entity(Json.object("id", id))
                .build();
    }

    @DELETE
    @Path("{upload}")
    public void close(@PathParam("upload") String id) {
        submissions.upload(id).close();
    }

    @GET
    @Path("{upload}/{path: .+}")
    public JsonObject received(@PathParam("upload") String id, @PathParam("path") String path) {
        return Json.object("received", submissions.upload(id).received(path));
    }

    @PUT
    @Path("{upload}/{path: .+}")
    public JsonObject append(
            @PathParam("upload") String id,
            @PathParam("path") String path,
            @QueryParam("offset") @Nullable String offset,
            @QueryParam("size") @Nullable String size,
            InputStream body) {
        Upload upload = submissions.upload(id);
        Optional<Upload.Sent> whole =
                upload.append(path, bytes("offset", offset).orElse(0L), bytes("size", size), body);
        return Json.object(
                "received",
                whole.map(sent -> sent.size().bytes()).orElseGet(() -> upload.received(path)),
                "sha256",
                whole.map(Upload.Sent::digest));
    }

    public static Optional<Long> bytes(String name, @Nullable String text) {
        if (text != null && !text.matches("\\d{1,18}")) {
            throw InvalidInput.of(name, "number.unreadable", text);
        }
        return Optional.ofNullable(text).map(Long::parseLong);
    }
}
