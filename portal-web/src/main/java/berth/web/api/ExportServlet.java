package berth.web.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.application.Refusal;
import berth.application.admin.AuditLog;
import berth.application.jobs.History;
import berth.application.jobs.Jobs;
import berth.application.jobs.SiteUsage;
import berth.application.results.Results;
import berth.job.JobId;
import berth.text.InvalidInput;
import berth.web.Viewer;
import jakarta.inject.Inject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.IOException;
import java.time.ZoneId;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** Serves the CSV exports to the pages, whose users have a session and no API token. */
@WebServlet({"/audit.csv", "/jobs.csv", "/usage.csv", "/accounting.csv", "/results.csv"})
public class ExportServlet extends HttpServlet {
    public static final String TYPE = "text/csv;charset=UTF-8";

    @Inject
    transient AuditLog log;

    @Inject
    transient History history;

    @Inject
    transient SiteUsage siteUsage;

    @Inject
    transient Results results;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        UnaryOperator<String> parameters = name -> Objects.requireNonNullElse(request.getParameter(name), "");
        ZoneId zone = Viewer.of(request).zone();
        try {
            StreamingOutput export = switch (request.getServletPath()) {
                case "/audit.csv" -> log.export(AuditLog.search(parameters, zone))::accept;
                case "/jobs.csv" -> history.export(Jobs.Filter.of(parameters), zone)::writeTo;
                case "/accounting.csv" ->
                    written(siteUsage.of(parameters.apply("month"), zone).csv());
                case "/results.csv" ->
                    written(results.table(
                                    new JobId(parameters.apply("id")),
                                    new Results.View(parameters.apply("filter"), parameters.apply("sort")))
                            .csv());
                default -> written(history.coreHours(zone).csv());
            };
            response.setContentType(TYPE);
            response.setHeader(
                    "Content-Disposition",
                    "attachment; filename=" + request.getServletPath().substring(1));
            export.write(response.getOutputStream());
        } catch (InvalidInput e) {
            response.sendError(HttpServletResponse.SC_BAD_REQUEST);
        } catch (Refusal e) {
            response.sendError(
                    e.kind() == Refusal.Kind.NOT_FOUND
                            ? HttpServletResponse.SC_NOT_FOUND
                            : HttpServletResponse.SC_SERVICE_UNAVAILABLE);
        }
    }

    private static StreamingOutput written(String csv) {
        return out -> out.write(csv.getBytes(UTF_8));
    }
}
