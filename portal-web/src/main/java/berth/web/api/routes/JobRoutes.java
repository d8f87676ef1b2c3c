package berth.web.api.routes;

import berth.application.Refusal;
import berth.application.admin.Operations;
import berth.application.jobs.History;
import berth.application.jobs.Jobs;
import berth.application.jobs.Reports;
import berth.application.projects.Projects;
import berth.application.submit.Repeats;
import berth.description.JobDescription;
import berth.job.JobId;
import berth.text.Causes;
import berth.text.Cursor;
import berth.text.format.FieldReader;
import berth.text.format.Json;
import berth.text.format.YamlNode;
import berth.web.api.Body;
import berth.web.api.QueryParameters;
import berth.web.api.answers.JobAnswers;
import berth.web.api.answers.ReportAnswers;
import berth.wire.MergedJson;
import berth.wire.jobs.BulkResultJson;
import berth.wire.jobs.JobDetailsJson;
import berth.wire.jobs.JobPageJson;
import berth.wire.jobs.ReportJson;
import berth.wire.plans.DescriptionJson;
import berth.wire.plans.WarningJson;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PATCH;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.UriInfo;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The routes that read and change jobs. */
@Path("jobs")
@RequestScoped
@Produces(MediaType.APPLICATION_JSON)
public class JobRoutes {

    private record Remarks(Optional<List<String>> labels, Optional<String> notes, Optional<String> project) {}

    private record BulkRequest(Optional<History.BulkAction> action, List<String> ids, String label) {}

    @Inject
    Jobs jobs;

    @Inject
    History history;

    @Inject
    Reports reports;

    @Inject
    Projects projects;

    @Inject
    Repeats repeats;

    @Inject
    Operations operations;

    @Inject
    JobAnswers answers;

    @GET
    public JobPageJson list(
            @Context UriInfo uri,
            @QueryParam("parent") @Nullable String parent,
            @QueryParam("limit") @Nullable String limit,
            @QueryParam("cursor") @Nullable String cursor) {
        Jobs.Page page = jobs.list(
                QueryParameters.jobFilter(uri),
                QueryParameters.nonBlank(parent),
                Cursor.parse(QueryParameters.nonBlank(cursor)),
                QueryParameters.pageSize(limit));
        return new JobPageJson(page.jobs().stream().map(JobAnswers::summary).toList(), page.next());
    }

    @GET
    @Path("{id}")
    public MergedJson find(@PathParam("id") JobId id) {
        return answers.detailed(jobs.find(id));
    }

    @GET
    @Path("{id}/description")
    public DescriptionJson description(@PathParam("id") JobId id, @QueryParam("standalone") boolean standalone) {
        JobDescription job =
                standalone ? repeats.standalone(id) : jobs.record(id).job();
        return new DescriptionJson(Json.value(job.fields()).asJsonObject());
    }

    @GET
    @Path("{id}/report")
    public ReportJson report(@PathParam("id") JobId id) {
        return ReportAnswers.of(reports.of(id));
    }

    @PATCH
    @Path("{id}")
    public MergedJson remark(@PathParam("id") JobId id, InputStream body) throws IOException {
        // As in any merge patch, null empties a field.
        Remarks wanted = Body.read(
                body,
                List.of("labels", "notes", "project"),
                fields -> new Remarks(
                        Optional.ofNullable(fields.written().get("labels"))
                                .map(any -> fields.list("labels", YamlNode::text)),
                        textOrEmpty(fields, "notes"),
                        textOrEmpty(fields, "project")));
        wanted.project().ifPresent(project -> projects.share(id, project));
        return answers.detailed(history.remark(id, wanted.labels(), wanted.notes()));
    }

    private static Optional<String> textOrEmpty(FieldReader fields, String name) {
        return Optional.ofNullable(fields.written().get(name))
                .map(any -> fields.text(name, text -> text).orElse(""));
    }

    @DELETE
    @Path("{id}")
    public void delete(@PathParam("id") JobId id) {
        history.delete(id);
    }

    @POST
    @Path("bulk")
    public BulkResultJson bulk(InputStream body) throws IOException {
        BulkRequest request = Body.read(
                body,
                List.of("action", "ids", "label"),
                fields -> new BulkRequest(
                        fields.required("action", History.BulkAction::parse),
                        fields.list("ids", YamlNode::text),
                        fields.text("label", text -> text).orElse("")));
        Map<String, String> refused = history.bulk(request.action().orElseThrow(), request.ids(), request.label());
        return new BulkResultJson(
                request.ids().stream()
                        .distinct()
                        .filter(id -> !refused.containsKey(id))
                        .toList(),
                new LinkedHashMap<>(refused));
    }

    @POST
    @Path("{id}/cancel")
    public MergedJson cancel(@PathParam("id") JobId id) {
        try {
            return answers.detailed(jobs.cancel(id));
        } catch (Refusal e) {
            if (e.kind() != Refusal.Kind.CONFLICT) {
                throw e;
            }
            // This route answers 200 in every state, also for an earlier attempt whose runs now belong to its retry.
            return answers.detailed(jobs.find(id), new WarningJson(JobDetailsJson.NOT_CANCELLED, Causes.of(e)));
        }
    }

    @POST
    @Path("{id}/fetch")
    public MergedJson fetch(@PathParam("id") JobId id) {
        return answers.detailed(jobs.fetchAgain(id));
    }

    @POST
    @Path("{id}/give-up")
    public MergedJson giveUp(@PathParam("id") JobId id) {
        return answers.detailed(operations.giveUp(id));
    }

    @DELETE
    @Path("{id}/files")
    public MergedJson deleteFiles(@PathParam("id") JobId id) {
        return answers.detailed(jobs.deleteFiles(id));
    }
}
