package berth.web.api;

import berth.application.JobFile;
import berth.application.Jobs;
import berth.application.RunArchive;
import berth.application.Series;
import berth.application.Watching;
import berth.description.WorkPath;
import berth.text.Json;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonObject;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

@Path("jobs")
@RequestScoped
public class FileRoutes {
    @Inject
    Jobs jobs;

    @Inject
    Watching watching;

    @GET
    @Path("{id}/files")
    @Produces(MediaType.APPLICATION_JSON)
    public JsonObject files(@PathParam("id") String id) {
        return listing(jobs.files(id));
    }

    @GET
    @Path("{id}/files/{path: .+}")
    public Response file(
            @PathParam("id") String id, @PathParam("path") String path, @HeaderParam("Range") @Nullable String range) {
        return send(Download.of(jobs.file(id, path), range));
    }

    @GET
    @Path("{id}/work")
    @Produces(MediaType.APPLICATION_JSON)
    public JsonObject workFiles(@PathParam("id") String id) {
        return listing(jobs.workFiles(id));
    }

    @GET
    @Path("{id}/work/{path: .+}")
    public Response workFile(
            @PathParam("id") String id, @PathParam("path") String path, @HeaderParam("Range") @Nullable String range) {
        return send(Download.of(jobs.workFile(id, path), range));
    }

    @GET
    @Path("{id}/archive")
    public Response archive(@PathParam("id") String id) {
        RunArchive archive = jobs.archive(id);
        return Response.ok((StreamingOutput) archive::writeTo, "application/zip")
                .header("Content-Disposition", Download.attachment(archive.job().id() + ".zip"))
                .build();
    }

    @GET
    @Path("{id}/series")
    @Produces(MediaType.APPLICATION_JSON)
    public JsonObject series(
            @PathParam("id") String id,
            @QueryParam("path") @DefaultValue(WorkPath.STDOUT) String path,
            @QueryParam("column") @DefaultValue("") String column,
            @QueryParam("pattern") @DefaultValue("") String pattern) {
        Series.Reading reading = watching.series(id, path, new Series.Pick(column.strip(), pattern));
        return Json.object(
                "points",
                reading.points().stream()
                        .map(point -> List.of(point.x(), point.y()))
                        .toList(),
                "across",
                Optional.of(reading.across()).filter(name -> !name.isEmpty()),
                "columns",
                reading.columns(),
                "complete",
                reading.complete());
    }

    private static JsonObject listing(List<JobFile> files) {
        return Json.object(
                "files",
                files.stream()
                        .map(file -> Json.object("path", file.path(), "size", file.size()))
                        .toList());
    }

    private static Response send(Download download) {
        Response.ResponseBuilder response =
                Response.status(download.status()).entity((StreamingOutput) download::writeTo);
        download.headers().forEach(response::header);
        return response.build();
    }
}
