package berth.web.api.routes;

import berth.application.Refusal;
import berth.application.files.Upload;
import berth.application.submit.Moves;
import berth.application.submit.Repeat;
import berth.application.submit.Repeats;
import berth.application.submit.Submissions;
import berth.description.JobDescription;
import berth.job.HistoryEntry;
import berth.job.JobId;
import berth.settings.CurrentSettings;
import berth.settings.Limits;
import berth.text.DataSize;
import berth.text.InvalidInput;
import berth.text.format.YamlNode;
import berth.web.api.Body;
import berth.web.api.JobRequest;
import berth.web.api.answers.JobAnswers;
import berth.wire.MergedJson;
import berth.wire.jobs.BatchJson;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.Part;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The routes that make a job, from a description or from an earlier job. */
@Path("jobs")
@RequestScoped
@Produces(MediaType.APPLICATION_JSON)
public class SubmitRoutes {
    private interface JobFactory {
        HistoryEntry create(YamlNode description, Upload upload, Optional<String> key) throws IOException;
    }

    @Inject
    Submissions submissions;

    @Inject
    Repeats repeats;

    @Inject
    Moves moves;

    @Inject
    JobAnswers answers;

    @Inject
    CurrentSettings settings;

    @POST
    public Response submit(@Context HttpServletRequest request, @QueryParam("upload") @Nullable String uploadId)
            throws IOException {
        return accept(
                request,
                uploadId,
                (description, upload, key) -> submissions.submit(
                        JobDescription.of(description, upload::table), upload, key, Optional.empty()));
    }

    @POST
    @Path("batch")
    public Response submitBatch(@Context HttpServletRequest request) throws IOException {
        JobRequest reader = new JobRequest(settings.get().limits());
        checkQuota(request);
        List<Upload> uploads = new ArrayList<>();
        try {
            List<Submissions.NewJob> jobs = new ArrayList<>();
            for (List<Part> parts : reader.partsByJob(request)) {
                Upload upload = submissions.newUpload();
                uploads.add(upload);
                try {
                    jobs.add(new Submissions.NewJob(
                            JobDescription.of(
                                    reader.read(parts, BatchJson.filePart(jobs.size()), upload), upload::table),
                            upload));
                } catch (InvalidInput | Refusal e) {
                    if (jobs.isEmpty()) {
                        throw e;
                    }
                    // The client gets this error when it sends the rest, in which this job is the first.
                    break;
                }
            }
            return Response.status(Response.Status.CREATED)
                    .entity(new BatchJson(submissions.submitFirstOf(jobs, keyOf(request)).stream()
                            .map(JobAnswers::accepted)
                            .toList()))
                    .build();
        } finally {
            uploads.forEach(Upload::close);
        }
    }

    @POST
    @Path("{id}/again")
    public Response again(
            @PathParam("id") JobId id,
            @Context HttpServletRequest request,
            @QueryParam("upload") @Nullable String uploadId,
            @QueryParam("replace") List<String> folders)
            throws IOException {
        return accept(request, uploadId, repeating(id, Repeat.AGAIN, folders));
    }

    @POST
    @Path("{id}/continue")
    public Response continueJob(
            @PathParam("id") JobId id,
            @Context HttpServletRequest request,
            @QueryParam("upload") @Nullable String uploadId,
            @QueryParam("replace") List<String> folders)
            throws IOException {
        return accept(request, uploadId, repeating(id, Repeat.CONTINUE, folders));
    }

    @POST
    @Path("{id}/retry")
    public Response retry(
            @PathParam("id") JobId id,
            @Context HttpServletRequest request,
            @QueryParam("upload") @Nullable String uploadId,
            @QueryParam("replace") List<String> folders)
            throws IOException {
        return accept(request, uploadId, repeating(id, Repeat.RETRY, folders));
    }

    @POST
    @Path("{id}/extend")
    public Response extend(
            @PathParam("id") JobId id,
            @Context HttpServletRequest request,
            @QueryParam("upload") @Nullable String uploadId)
            throws IOException {
        return accept(request, uploadId, (parameters, upload, key) -> repeats.extend(id, parameters, upload, key));
    }

    @POST
    @Path("{id}/replan")
    public Response replan(@PathParam("id") JobId id) throws IOException {
        return answers.created(submissions.replan(id, Optional.empty()));
    }

    @POST
    @Path("{id}/move")
    public MergedJson move(@PathParam("id") JobId id, InputStream body) throws IOException {
        Optional<String> queue = Body.read(body, List.of("queue"), fields -> fields.word("queue"));
        return answers.detailed(moves.move(id, queue));
    }

    private JobFactory repeating(JobId id, Repeat how, List<String> replacedFolders) {
        return (patch, upload, key) -> {
            replacedFolders.forEach(upload::replaceFolder);
            return repeats.repeat(id, how, patch, upload, key);
        };
    }

    /** An upload that was sent ahead is kept if the job is refused, so that its files need not be sent twice. */
    private Response accept(HttpServletRequest request, @Nullable String uploadId, JobFactory factory)
            throws IOException {
        Limits limits = settings.get().limits();
        if (uploadId == null) {
            checkQuota(request);
        }
        Upload upload = uploadId == null ? submissions.newUpload() : submissions.upload(uploadId);
        boolean closeUpload = uploadId == null;
        try {
            upload.requireComplete();
            HistoryEntry job = factory.create(new JobRequest(limits).read(request, upload), upload, keyOf(request));
            closeUpload = true;
            return answers.created(job);
        } finally {
            if (closeUpload) {
                upload.close();
            }
        }
    }

    /** Checks the quota against the least size of the files, since the container stores them all before they can be counted. */
    private void checkQuota(HttpServletRequest request) {
        Limits limits = settings.get().limits();
        long minFileBytes = request.getContentLengthLong()
                - (limits.largestRequest() - limits.upload().bytes());
        if (minFileBytes > 0 && minFileBytes <= limits.upload().bytes()) {
            submissions.expect(new DataSize(minFileBytes), keyOf(request));
        }
    }

    private static Optional<String> keyOf(HttpServletRequest request) {
        return Optional.ofNullable(request.getHeader("Idempotency-Key"));
    }
}
