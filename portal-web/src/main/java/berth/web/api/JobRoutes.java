package berth.web.api;

import berth.application.History;
import berth.application.JobFacts;
import berth.application.Jobs;
import berth.application.Operations;
import berth.application.Reports;
import berth.text.Fields;
import berth.text.InvalidInput;
import berth.text.Json;
import berth.text.Node;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonObject;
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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The routes that read and change jobs. */
@Path("jobs")
@RequestScoped
@Produces(MediaType.APPLICATION_JSON)
public class JobRoutes {
    private static final int DEFAULT_PAGE = 50;

    private record Remarks(Optional<List<String>> labels, Optional<String> notes) {}

    private record Bulk(Optional<History.Deed> deed, List<String> ids, String label) {}

    @Inject
    Jobs jobs;

    @Inject
    History history;

    @Inject
    Reports reports;

    @Inject
    Operations operations;

    @Inject
    JobAnswers answers;

    @GET
    public JsonObject list(
            @Context UriInfo address,
            @QueryParam("parent") @Nullable String parent,
            @QueryParam("limit") @Nullable String limit,
            @QueryParam("cursor") @Nullable String cursor) {
        Jobs.Page page = jobs.list(filterIn(address), given(parent), given(cursor), pageSize(limit));
        return Json.object("jobs", page.jobs().stream().map(JobFacts::of).toList(), "next", page.next());
    }

    @GET
    @Path("{id}")
    public JsonObject find(@PathParam("id") String id) {
        return answers.detailed(jobs.find(id));
    }

    @GET
    @Path("{id}/description")
    public JsonObject description(@PathParam("id") String id) {
        return Json.object("job", jobs.record(id).job().fields());
    }

    @GET
    @Path("{id}/report")
    public JsonObject report(@PathParam("id") String id) {
        return reports.of(id).toJson();
    }

    @PATCH
    @Path("{id}")
    public JsonObject remark(@PathParam("id") String id, InputStream body) throws IOException {
        // As in any merge patch, null empties a field.
        Remarks wanted = Body.read(
                body,
                List.of("labels", "notes"),
                fields -> new Remarks(
                        Optional.ofNullable(fields.written().get("labels"))
                                .map(any -> fields.list("labels", Node::text)),
                        Optional.ofNullable(fields.written().get("notes"))
                                .map(any -> fields.text("notes", text -> text).orElse(""))));
        return answers.detailed(history.remark(id, wanted.labels(), wanted.notes()));
    }

    @DELETE
    @Path("{id}")
    public void delete(@PathParam("id") String id) {
        history.delete(id);
    }

    @POST
    @Path("bulk")
    public JsonObject bulk(InputStream body) throws IOException {
        Bulk asked = Body.read(
                body,
                List.of("action", "ids", "label"),
                fields -> new Bulk(
                        fields.required("action", History.Deed::parse),
                        fields.list("ids", Node::text),
                        fields.text("label", text -> text).orElse("")));
        Map<String, String> refused = history.bulk(asked.deed().orElseThrow(), asked.ids(), asked.label());
        return Json.object(
                "done",
                asked.ids().stream()
                        .distinct()
                        .filter(id -> !refused.containsKey(id))
                        .toList(),
                "refused",
                refused);
    }

    @POST
    @Path("{id}/cancel")
    public JsonObject cancel(@PathParam("id") String id) {
        return answers.detailed(jobs.cancel(id));
    }

    @POST
    @Path("{id}/fetch")
    public JsonObject fetch(@PathParam("id") String id) {
        return answers.detailed(jobs.fetchAgain(id));
    }

    @POST
    @Path("{id}/give-up")
    public JsonObject giveUp(@PathParam("id") String id) {
        return answers.detailed(operations.giveUp(id));
    }

    @DELETE
    @Path("{id}/files")
    public JsonObject deleteFiles(@PathParam("id") String id) {
        return answers.detailed(jobs.deleteFiles(id));
    }

    static Jobs.Filter filterIn(UriInfo address) {
        return Jobs.Filter.of(name -> address.getQueryParameters().getOrDefault(name, List.of()).stream()
                .limit(name.equals("state") ? Long.MAX_VALUE : 1)
                .collect(Collectors.joining(",")));
    }

    static Optional<String> given(@Nullable String parameter) {
        return Optional.ofNullable(parameter).filter(text -> !text.isBlank());
    }

    static int pageSize(@Nullable String limit) {
        return given(limit)
                .map(text -> InvalidInput.naming("limit", () -> Fields.wholeNumber(text, Jobs.LARGEST_PAGE)))
                .orElse(DEFAULT_PAGE);
    }
}
