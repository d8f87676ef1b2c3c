package berth.web.pages.results;

import berth.application.Permission;
import berth.application.Refusal;
import berth.application.files.Upload;
import berth.application.jobs.Jobs;
import berth.application.results.Results;
import berth.application.submit.Repeats;
import berth.application.submit.Submissions;
import berth.description.ResultPattern;
import berth.dispatch.steps.Tracker;
import berth.job.Outputs;
import berth.job.results.ResultRow;
import berth.job.results.ResultTable;
import berth.job.sweep.Sweep;
import berth.text.Causes;
import berth.text.InvalidInput;
import berth.text.Secrets;
import berth.text.format.YamlNode;
import berth.web.pages.Feedback;
import berth.web.pages.Query;
import berth.web.pages.Slice;
import berth.web.pages.submit.ParametersField;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Shows a sweep's table of results with its plot, and runs the buttons that remove a result or add runs. */
@Named
@RequestScoped
public class ResultsPage {
    private static final int PAGE_SIZE = 100;

    /** A plot needs all rows, so that of a larger sweep is drawn only on request. */
    private static final int MAX_RUNS_PLOTTED_UNASKED = 1000;

    @Inject
    Jobs jobs;

    @Inject
    Results results;

    @Inject
    Repeats repeats;

    @Inject
    Submissions submissions;

    @Inject
    Feedback feedback;

    @Inject
    ExternalContext external;

    private @Nullable Sweep sweep;
    private List<ResultTable.Column> columns = List.of();
    private Slice<ResultRow> rows = new Slice<>(List.of(), 0, 0, 0, "", "");
    private Optional<ResultsPlot> plot = Optional.empty();
    private String problem = "";

    @PostConstruct
    void load() {
        Query query = new Query(external);
        try {
            sweep = jobs.find(query.jobId("id")).asSweep().orElse(null);
        } catch (Refusal e) {
            sweep = null;
        }
        if (sweep == null) {
            external.setResponseStatus(HttpServletResponse.SC_NOT_FOUND);
            return;
        }
        try {
            loadTable(sweep, new Results.View(query.text("filter"), query.text("sort")));
        } catch (InvalidInput e) {
            problem = Causes.of(e);
            loadTable(sweep, Results.View.ALL);
        }
    }

    private void loadTable(Sweep shown, Results.View view) {
        Query query = new Query(external);
        if (shown.runs() <= MAX_RUNS_PLOTTED_UNASKED || !query.text("y").isEmpty()) {
            ResultTable table = results.table(shown.jobId(), view);
            columns = table.columns();
            rows = query.slice(table.rows(), PAGE_SIZE);
            plot = ResultsPlot.of(table, query::text);
        } else {
            int from = query.from(shown.runs(), PAGE_SIZE);
            Results.Page page = results.page(shown.jobId(), view, from, PAGE_SIZE);
            if (from > 0 && from >= page.total()) {
                page = results.page(shown.jobId(), view, query.from(page.total(), PAGE_SIZE), PAGE_SIZE);
            }
            columns = page.table().columns();
            rows = query.slice(page.table().rows(), page.total(), PAGE_SIZE);
        }
    }

    public void extend() throws IOException {
        Query query = new Query(external);
        feedback.run("extend", "", () -> {
            Object added = InvalidInput.naming(
                    "parameters", () -> ParametersField.parseAdded(query.text("parameters"), getParameterNames()));
            // The key includes the values, so that after Back other values are not taken for a second click.
            Optional<String> key = Optional.of(Secrets.sha256(query.text("once") + added));
            try (Upload upload = submissions.newUpload()) {
                redirectTo(repeats.extend(query.jobId("id"), YamlNode.of(Map.of("parameters", added)), upload, key)
                        .id());
            }
        });
    }

    public void removeResult() throws IOException {
        Query query = new Query(external);
        feedback.run("patterns", "", () -> {
            results.change(
                    query.jobId("id"), YamlNode.of(Map.of("results", Map.of(query.text("result"), Optional.empty()))));
            external.redirect("results.xhtml?id=" + query.jobId("id").value());
        });
    }

    private void redirectTo(String id) throws IOException {
        external.redirect(
                "results.xhtml?" + new Query(external).passOn("sort", "x", "y", "series", "logx", "logy") + "id=" + id);
    }

    public Map<String, String> getAxes() {
        Map<String, String> axes = new LinkedHashMap<>();
        columns.stream()
                .filter(column -> column.kind() != ResultTable.Kind.STATE)
                .forEach(column -> axes.put(column.name(), column.name()));
        return axes;
    }

    public Map<String, String> getSeriesChoices() {
        Map<String, String> choices = new LinkedHashMap<>(Map.of("", "–"));
        choices.putAll(getAxes());
        return choices;
    }

    public List<String> getParameterNames() {
        return columns.stream()
                .filter(column -> column.kind() == ResultTable.Kind.PARAMETER)
                .map(ResultTable.Column::name)
                .toList();
    }

    public List<Map.Entry<String, ResultPattern>> getPatterns() {
        return sweep == null
                ? List.of()
                : sweep.resultPatterns().entrySet().stream()
                        .map(Map.Entry::copyOf)
                        .toList();
    }

    /** Returns a run in whose log a number can be picked: one that has succeeded, or else any that has ended. */
    public @Nullable ResultRow getExampleRun() {
        return rows.items().stream()
                .filter(row -> row.state().isDone())
                .min(Comparator.comparing(ResultRow::hasFailed))
                .orElse(null);
    }

    public boolean isAnyFailed() {
        return rows.items().stream().anyMatch(ResultRow::hasFailed);
    }

    /** The run times of a scaling study come some seconds after its runs have ended. */
    public boolean isLive() {
        return sweep != null
                && (sweep.outputs() == Outputs.PENDING
                        || (!sweep.coreParameters().isEmpty()
                                && sweep.endedAt()
                                        .filter(end -> end.plus(Tracker.GRACE).isAfter(Instant.now()))
                                        .isPresent()));
    }

    public @Nullable Sweep getSuccessor() {
        return sweep == null ? null : jobs.successor(sweep.jobId()).orElse(null);
    }

    public boolean isOwn() {
        return sweep != null && jobs.allows(sweep, Permission.EDIT);
    }

    public String getExportQuery() {
        return problem.isEmpty()
                ? new Query(external).passOn("id", "filter", "sort")
                : new Query(external).passOn("id");
    }

    public String getIdempotencyKey() {
        return Secrets.random(26);
    }

    public @Nullable Sweep getSweep() {
        return sweep;
    }

    public List<ResultTable.Column> getColumns() {
        return columns;
    }

    public Slice<ResultRow> getRows() {
        return rows;
    }

    public @Nullable ResultsPlot getPlot() {
        return plot.orElse(null);
    }

    public String getProblem() {
        return problem;
    }
}
