package berth.web.api;

import berth.application.Jobs;
import berth.application.Operations;
import berth.application.Submissions;
import berth.application.Upload;
import berth.dispatch.Directory;
import berth.dispatch.Job;
import berth.dispatch.JobRecord;
import berth.dispatch.JobState;
import berth.settings.Limits;
import berth.settings.Settings;
import berth.text.DataSize;
import berth.text.Fields;
import berth.text.InvalidInput;
import berth.text.Json;
import berth.text.Message;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonObject;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@Path("jobs")
@RequestScoped
public class JobRoutes {
    private static final int DEFAULT_PAGE = 50;

    @Inject
    Submissions submissions;

    @Inject
    Jobs jobs;

    @Inject
    Settings settings;

    @Inject
    Operations operations;

    @POST
    @Produces(MediaType.APPLICATION_JSON)
    public Response submit(@Context HttpServletRequest request, @QueryParam("upload") @Nullable String ahead)
            throws IOException {
        Limits limits = settings.limits();
        Optional<String> key = Optional.ofNullable(request.getHeader("Idempotency-Key"));
        if (ahead != null) {
            Upload upload = submissions.upload(ahead);
            upload.requireWhole();
            Job job = submissions.submit(new JobRequest(limits).read(request, upload), upload, key, Optional.empty());
            upload.close();
            return created(job);
        }
        // Its files are at least this large. The container would store them all before they could be counted.
        long least = request.getContentLengthLong()
                - (limits.largestRequest() - limits.upload().bytes());
        if (least > 0 && least <= limits.upload().bytes()) {
            submissions.expect(new DataSize(least), key);
        }
        try (Upload upload = submissions.newUpload()) {
            Job job = submissions.submit(new JobRequest(limits).read(request, upload), upload, key, Optional.empty());
            return created(job);
        }
    }

    @GET
    @Produces(MediaType.APPLICATION_JSON)
    public JsonObject list(
            @QueryParam("state") List<String> states,
            @QueryParam("q") @Nullable String text,
            @QueryParam("parent") @Nullable String parent,
            @QueryParam("limit") @Nullable String limit,
            @QueryParam("cursor") @Nullable String cursor) {
        Set<JobState> wanted = states.stream()
                .flatMap(each -> Stream.of(each.split(",", -1)))
                .filter(each -> !each.isBlank())
                .map(JobState::parse)
                .collect(Collectors.toSet());
        Jobs.Page page = jobs.list(wanted, given(text), given(parent), given(cursor), pageSize(limit));
        return Json.object("jobs", page.jobs().stream().map(JobRoutes::summary).toList(), "next", page.next());
    }

    @GET
    @Path("{id}")
    @Produces(MediaType.APPLICATION_JSON)
    public JsonObject find(@PathParam("id") String id) {
        return detailed(jobs.find(id));
    }

    @POST
    @Path("{id}/cancel")
    @Produces(MediaType.APPLICATION_JSON)
    public JsonObject cancel(@PathParam("id") String id) {
        return detailed(jobs.cancel(id));
    }

    @POST
    @Path("{id}/fetch")
    @Produces(MediaType.APPLICATION_JSON)
    public JsonObject fetch(@PathParam("id") String id) {
        return detailed(jobs.fetchAgain(id));
    }

    @POST
    @Path("{id}/replan")
    @Produces(MediaType.APPLICATION_JSON)
    public Response replan(@PathParam("id") String id) throws IOException {
        return created(submissions.replan(id, Optional.empty()));
    }

    @POST
    @Path("{id}/give-up")
    @Produces(MediaType.APPLICATION_JSON)
    public JsonObject giveUp(@PathParam("id") String id) {
        return detailed(operations.giveUp(id));
    }

    private Response created(Job job) {
        return Response.created(URI.create("jobs/" + job.id()))
                .entity(detailed(job))
                .build();
    }

    @DELETE
    @Path("{id}/files")
    @Produces(MediaType.APPLICATION_JSON)
    public JsonObject deleteFiles(@PathParam("id") String id) {
        return detailed(jobs.deleteFiles(id));
    }

    private static Optional<String> given(@Nullable String parameter) {
        return Optional.ofNullable(parameter).filter(text -> !text.isBlank());
    }

    static int pageSize(@Nullable String limit) {
        return given(limit)
                .map(text -> InvalidInput.naming("limit", () -> Fields.wholeNumber(text, Jobs.LARGEST_PAGE)))
                .orElse(DEFAULT_PAGE);
    }

    private JsonObject detailed(Job job) {
        JobRecord record = jobs.record(job.id());
        List<JsonObject> events = jobs.events(job.id()).stream()
                .map(event -> Json.object(
                        "at",
                        event.time(),
                        "state",
                        event.state(),
                        "reasonCode",
                        code(event.reason()),
                        "reason",
                        event.reason()))
                .toList();
        return Json.merged(
                summary(job),
                Json.object(
                        "events",
                        events,
                        "keptElsewhere",
                        record.job().keptElsewhere().stream()
                                .map(output -> Json.object("from", output.from(), "to", output.to()))
                                .toList(),
                        "warnings",
                        Json.objects(record.plan(), "warnings")));
    }

    private static JsonObject summary(Job job) {
        return Json.object(
                "id",
                job.id(),
                "name",
                job.name(),
                "state",
                job.state(),
                "done",
                job.state().isDone(),
                "reasonCode",
                code(job.reason()),
                "reason",
                job.reason(),
                "waitingFor",
                job.waitingFor().map(JobRoutes::code),
                "waitingForText",
                job.waitingFor(),
                "expectedStart",
                job.expectedStart(),
                "cancelRequested",
                job.cancelRequested(),
                "queue",
                job.queueId(),
                "reservation",
                job.reservation().toJson(),
                "schedulerId",
                job.schedulerId(),
                "runsAs",
                job.clusterAccount(),
                "filesDeleted",
                job.filesDeleted(),
                "workingDirectory",
                job.ticket().workingDirectory(),
                "workingDirectoryRemoved",
                job.directory() == Directory.REMOVED,
                "exitCode",
                job.exitCode(),
                "outputs",
                job.outputs(),
                "acceptedAt",
                job.acceptedAt(),
                "startedAt",
                job.startedAt(),
                "endedAt",
                job.endedAt());
    }

    private static String code(Message message) {
        return message.code().replaceFirst("^(reason|waiting)\\.", "").replace('.', '-');
    }
}
