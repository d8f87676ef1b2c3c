package berth.web.pages.results;

import berth.job.results.Cell;
import berth.job.results.ResultRow;
import berth.job.results.ResultTable;
import berth.text.format.Json;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * One column of a results table against another, as the data that {@code results-plot.js} draws.
 *
 * @param series the column whose values each get a line of their own
 */
public record ResultsPlot(
        ResultTable table,
        ResultTable.Column x,
        ResultTable.Column y,
        Optional<ResultTable.Column> series,
        boolean logX,
        boolean logY) {
    private static final int MAX_SERIES = 12;

    /** Chooses what the user has not: the first result against the first parameter that varies, or speed-up against cores. */
    static Optional<ResultsPlot> of(ResultTable table, UnaryOperator<String> chosen) {
        List<ResultTable.Column> varying = table.columns().stream()
                .filter(column -> column.kind() == ResultTable.Kind.PARAMETER
                        && distinct(table, column).size() > 1)
                .toList();
        Optional<ResultTable.Column> x = named(table, chosen.apply("x"))
                .or(() -> ofScaling(table, "cores"))
                .or(() -> varying.stream()
                        .filter(column -> isNumeric(table, column))
                        .findFirst())
                .or(() -> varying.stream().findFirst())
                .or(() -> table.columns().stream().findFirst());
        Optional<ResultTable.Column> y = named(table, chosen.apply("y"))
                .or(() -> ofScaling(table, "speedup"))
                .or(() -> table.columns().stream()
                        .filter(column -> column.kind() == ResultTable.Kind.RESULT)
                        .findFirst());
        Optional<ResultTable.Column> series = chosen.apply("x").isEmpty()
                ? varying.stream()
                        .filter(column -> !isFixedBy(table, column, x.orElseThrow()))
                        .findFirst()
                : named(table, chosen.apply("series"));
        return y.map(values -> new ResultsPlot(
                table,
                x.orElseThrow(),
                values,
                series,
                !chosen.apply("logx").isEmpty(),
                !chosen.apply("logy").isEmpty()));
    }

    private static Optional<ResultTable.Column> named(ResultTable table, String name) {
        return table.columns().stream()
                .filter(column -> column.name().equals(name))
                .findFirst();
    }

    private static Optional<ResultTable.Column> ofScaling(ResultTable table, String key) {
        return table.columns().stream()
                .filter(column -> column.kind() == ResultTable.Kind.SCALING
                        && column.key().equals(key))
                .findFirst();
    }

    private static List<String> distinct(ResultTable table, ResultTable.Column column) {
        return table.rows().stream()
                .map(row -> column.cellOf(row).text())
                .distinct()
                .toList();
    }

    private static boolean isNumeric(ResultTable table, ResultTable.Column column) {
        return table.rows().stream()
                .map(column::cellOf)
                .anyMatch(cell -> cell.number().isPresent());
    }

    /** Whether each x has only one value of this column, which would then give lines of one point. */
    private static boolean isFixedBy(ResultTable table, ResultTable.Column column, ResultTable.Column x) {
        return table.rows().stream()
                        .map(row ->
                                List.of(x.cellOf(row).text(), column.cellOf(row).text()))
                        .distinct()
                        .count()
                == distinct(table, x).size();
    }

    private Map<String, List<ResultRow>> lines() {
        boolean numericX = isNumeric(table, x);
        return table.rows().stream()
                .filter(row -> isDrawable(y.cellOf(row), logY)
                        && (numericX
                                ? isDrawable(x.cellOf(row), logX)
                                : !x.cellOf(row).isEmpty()))
                .collect(Collectors.groupingBy(
                        row -> series.map(column -> column.name() + " = "
                                        + column.cellOf(row).text())
                                .orElse(y.name()),
                        LinkedHashMap::new,
                        Collectors.toList()));
    }

    private static boolean isDrawable(Cell cell, boolean logarithmic) {
        return cell.number()
                .filter(number -> !logarithmic || number.signum() > 0)
                .isPresent();
    }

    public int points() {
        return lines().values().stream().limit(MAX_SERIES).mapToInt(List::size).sum();
    }

    /** Returns how many runs have a value that is not drawn: a text, a number that a log axis lacks, or one of too many series. */
    public long leftOut() {
        return table.rows().stream().filter(row -> !y.cellOf(row).isEmpty()).count() - points();
    }

    public String seriesName() {
        return series.map(ResultTable.Column::name).orElse("");
    }

    public String toJson() {
        boolean numericX = isNumeric(table, x);
        return Json.object(
                        "x",
                                Json.object(
                                        "title",
                                        x.name(),
                                        "type",
                                        !numericX ? "category" : logX ? "logarithmic" : "linear"),
                        "y", Json.object("title", y.name(), "type", logY ? "logarithmic" : "linear"),
                        "lines",
                                lines().entrySet().stream()
                                        .limit(MAX_SERIES)
                                        .map(line -> Json.object(
                                                "label",
                                                line.getKey(),
                                                "points",
                                                line.getValue().stream()
                                                        .sorted(Comparator.comparing(row -> x.cellOf(row)
                                                                .number()
                                                                .orElse(BigDecimal.ZERO)))
                                                        .map(row -> Json.object(
                                                                "x",
                                                                x.cellOf(row).toJson(),
                                                                "y",
                                                                y.cellOf(row).toJson(),
                                                                "run",
                                                                row.number(),
                                                                "failed",
                                                                row.hasFailed()))
                                                        .toList()))
                                        .toList())
                .toString();
    }
}
