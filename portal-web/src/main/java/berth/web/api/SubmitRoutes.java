package berth.web.api;

import berth.application.Repeat;
import berth.application.Repeats;
import berth.application.Submissions;
import berth.application.Upload;
import berth.description.JobDescription;
import berth.dispatch.Job;
import berth.settings.Limits;
import berth.settings.Settings;
import berth.text.DataSize;
import berth.text.Node;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The routes that make a job. */
@Path("jobs")
@RequestScoped
@Produces(MediaType.APPLICATION_JSON)
public class SubmitRoutes {
    private interface Making {
        Job from(Node written, Upload upload, Optional<String> key) throws IOException;
    }

    @Inject
    Submissions submissions;

    @Inject
    Repeats repeats;

    @Inject
    JobAnswers answers;

    @Inject
    Settings settings;

    @POST
    public Response submit(@Context HttpServletRequest request, @QueryParam("upload") @Nullable String ahead)
            throws IOException {
        return make(
                request,
                ahead,
                (written, upload, key) ->
                        submissions.submit(JobDescription.of(written, upload::table), upload, key, Optional.empty()));
    }

    @POST
    @Path("{id}/again")
    public Response again(
            @PathParam("id") String id,
            @Context HttpServletRequest request,
            @QueryParam("upload") @Nullable String ahead)
            throws IOException {
        return make(request, ahead, repeating(id, Repeat.AGAIN));
    }

    @POST
    @Path("{id}/continue")
    public Response goOn(
            @PathParam("id") String id,
            @Context HttpServletRequest request,
            @QueryParam("upload") @Nullable String ahead)
            throws IOException {
        return make(request, ahead, repeating(id, Repeat.CONTINUE));
    }

    @POST
    @Path("{id}/retry")
    public Response retry(
            @PathParam("id") String id,
            @Context HttpServletRequest request,
            @QueryParam("upload") @Nullable String ahead)
            throws IOException {
        return make(request, ahead, repeating(id, Repeat.RETRY));
    }

    @POST
    @Path("{id}/replan")
    public Response replan(@PathParam("id") String id) throws IOException {
        return answers.created(submissions.replan(id, Optional.empty()));
    }

    private Making repeating(String id, Repeat how) {
        return (patch, upload, key) -> repeats.repeat(id, how, patch, upload, key);
    }

    /** An upload that was sent ahead outlasts a refusal, so that its files need not be sent twice. */
    private Response make(HttpServletRequest request, @Nullable String ahead, Making making) throws IOException {
        Limits limits = settings.limits();
        Optional<String> key = Optional.ofNullable(request.getHeader("Idempotency-Key"));
        // Its files are at least this large. The container would store them all before they could be counted.
        long least = request.getContentLengthLong()
                - (limits.largestRequest() - limits.upload().bytes());
        if (ahead == null && least > 0 && least <= limits.upload().bytes()) {
            submissions.expect(new DataSize(least), key);
        }
        Upload upload = ahead == null ? submissions.newUpload() : submissions.upload(ahead);
        boolean spent = ahead == null;
        try {
            upload.requireWhole();
            Job job = making.from(new JobRequest(limits).read(request, upload), upload, key);
            spent = true;
            return answers.created(job);
        } finally {
            if (spent) {
                upload.close();
            }
        }
    }
}
