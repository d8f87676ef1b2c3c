package berth.web.api.routes;

import berth.application.results.Results;
import berth.job.JobId;
import berth.job.results.Cell;
import berth.job.results.ResultTable;
import berth.text.format.Json;
import berth.text.format.Yaml;
import berth.web.api.Body;
import berth.web.api.ExportServlet;
import berth.wire.jobs.ResultsJson;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The routes that read the results of a job or a sweep, and add results to it. */
@Path("jobs")
@RequestScoped
@Produces(MediaType.APPLICATION_JSON)
public class ResultRoutes {
    @Inject
    Results results;

    @GET
    @Path("{id}/results")
    public ResultsJson table(
            @PathParam("id") JobId id,
            @QueryParam("filter") @DefaultValue("") String filter,
            @QueryParam("sort") @DefaultValue("") String sort) {
        return answer(results.table(id, new Results.View(filter, sort)));
    }

    @GET
    @Path("{id}/results.csv")
    @Produces(ExportServlet.TYPE)
    public String export(
            @PathParam("id") JobId id,
            @QueryParam("filter") @DefaultValue("") String filter,
            @QueryParam("sort") @DefaultValue("") String sort) {
        return results.table(id, new Results.View(filter, sort)).csv();
    }

    @POST
    @Path("{id}/results")
    public ResultsJson change(@PathParam("id") JobId id, InputStream body) throws IOException {
        results.change(id, Yaml.parse(Body.text(body)));
        return answer(results.table(id, Results.View.ALL));
    }

    private static ResultsJson answer(ResultTable table) {
        return new ResultsJson(
                table.columns().stream().map(ResultTable.Column::name).toList(),
                table.rows().stream()
                        .map(row -> new ResultsJson.Row(
                                row.id(),
                                Optional.of(row.number()).filter(number -> number > 0),
                                row.state().toString(),
                                new LinkedHashMap<>(row.parameters()),
                                cells(row.results()),
                                Optional.of(cells(row.scaling())).filter(cells -> !cells.isEmpty())))
                        .toList());
    }

    private static JsonObject cells(Map<String, Cell> cells) {
        Map<String, JsonValue> values = new LinkedHashMap<>();
        cells.forEach((name, cell) -> values.put(name, cell.toJson()));
        return Json.value(values).asJsonObject();
    }
}
