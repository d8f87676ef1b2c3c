package berth.job.results;

import berth.description.ResultPattern;
import berth.job.sweep.RunTable;
import berth.text.InvalidInput;
import berth.text.format.Csv;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The parameters and results of a sweep's runs, or of some of them. */
public record ResultTable(List<Column> columns, List<ResultRow> rows) {
    private static final Pattern CONDITION =
            Pattern.compile("\\G\\s*+([^\\s<>=!,]++)\\s*+(<=|>=|!=|==?|<|>)\\s*+([^\\s<>=]++)\\s*+");

    public enum Kind {
        RUN,
        PARAMETER,
        RESULT,
        SCALING,
        STATE
    }

    /** @param name the heading. Where one of Berth's columns has the name of a parameter or a result, it gets a prefix */
    public record Column(String name, Kind kind, String key) {
        public Cell cellOf(ResultRow row) {
            return switch (kind) {
                case RUN -> Cell.of(BigDecimal.valueOf(Math.max(1, row.number())));
                case PARAMETER -> Cell.of(row.parameters().getOrDefault(key, ""));
                case RESULT -> row.results().getOrDefault(key, Cell.EMPTY);
                case SCALING -> row.scaling().getOrDefault(key, Cell.EMPTY);
                case STATE -> new Cell(row.state().toString(), Optional.empty());
            };
        }
    }

    /** @param coreParameters those of a scaling study, whose runs must then all be given */
    public static ResultTable of(
            List<ResultStore.Run> runs, Map<String, ResultPattern> patterns, List<String> coreParameters) {
        Map<String, Map<String, Cell>> results = new HashMap<>();
        runs.forEach(run -> results.put(run.id(), resultsOf(run, patterns)));
        Optional<Scaling> scaling =
                coreParameters.isEmpty() ? Optional.empty() : Optional.of(new Scaling(coreParameters, runs, results));
        List<String> parameters = runs.stream()
                .limit(1)
                .flatMap(run -> run.parameters().keySet().stream())
                .toList();
        List<String> taken =
                Stream.concat(parameters.stream(), patterns.keySet().stream()).toList();
        List<Column> columns = new ArrayList<>(List.of(new Column(RunTable.unique("run", taken), Kind.RUN, "")));
        parameters.forEach(name -> columns.add(new Column(name, Kind.PARAMETER, name)));
        patterns.keySet().forEach(name -> columns.add(new Column(name, Kind.RESULT, name)));
        scaling.ifPresent(any -> Scaling.COLUMNS.forEach(
                name -> columns.add(new Column(RunTable.unique(name, taken), Kind.SCALING, name))));
        columns.add(new Column(RunTable.unique("state", taken), Kind.STATE, ""));
        return new ResultTable(
                columns,
                runs.stream()
                        .map(run -> new ResultRow(
                                run.id(),
                                run.number(),
                                run.state(),
                                run.parameters(),
                                results.getOrDefault(run.id(), Map.of()),
                                scaling.map(each -> each.of(run)).orElse(Map.of())))
                        .toList());
    }

    private static Map<String, Cell> resultsOf(ResultStore.Run run, Map<String, ResultPattern> patterns) {
        Map<String, Cell> cells = new LinkedHashMap<>();
        patterns.forEach((name, pattern) -> cells.put(
                name,
                Cell.of(run.values().byPattern().getOrDefault(ResultValues.keyOf(pattern, run.parameters()), ""))));
        return cells;
    }

    /** @param field the request's field that an error names */
    public Column column(String field, String name) {
        return columns.stream()
                .filter(column -> column.name().equals(name))
                .findFirst()
                .orElseThrow(() -> InvalidInput.of(
                        field,
                        "results.no-column",
                        name,
                        columns.stream().map(Column::name).toList()));
    }

    /** @param order a column's name, with a minus before it for the largest first, or empty text. Empty cells come last */
    public ResultTable sorted(String order) {
        if (order.isEmpty()) {
            return this;
        }
        Column column = column("sort", order.replaceFirst("^-", ""));
        Comparator<Cell> cells = Comparator.comparing(Cell::isEmpty)
                .thenComparing(
                        order.startsWith("-") ? Comparator.<Cell>reverseOrder() : Comparator.<Cell>naturalOrder());
        return new ResultTable(
                columns,
                rows.stream()
                        .map(row -> Map.entry(column.cellOf(row), row))
                        .sorted(Map.Entry.comparingByKey(cells))
                        .map(Map.Entry::getValue)
                        .toList());
    }

    /** Keeps the rows that meet all conditions, such as {@code T>=300 state=succeeded}. */
    public ResultTable filtered(String conditions) {
        String text = conditions.strip().replaceAll("(?i),\\s|\\sand\\s", " ");
        Matcher condition = CONDITION.matcher(text);
        List<ResultRow> kept = rows;
        int end = 0;
        for (; condition.find(); end = condition.end()) {
            Column column = column("filter", condition.group(1));
            String operator = condition.group(2);
            Cell wanted = Cell.of(condition.group(3));
            if (wanted.number().isEmpty() && !operator.matches("!=|==?")) {
                throw InvalidInput.of("filter", "results.not-a-number", wanted.text());
            }
            kept = kept.stream()
                    .filter(row -> meets(column.cellOf(row), operator, wanted))
                    .toList();
        }
        if (end < text.length()) {
            throw InvalidInput.of("filter", "results.filter", text.substring(end));
        }
        return new ResultTable(columns, kept);
    }

    private static boolean meets(Cell cell, String operator, Cell wanted) {
        if (cell.number().isEmpty() || wanted.number().isEmpty()) {
            return operator.equals("!=")
                    ? !cell.text().equals(wanted.text())
                    : operator.startsWith("=") && cell.text().equals(wanted.text());
        }
        int order = cell.number().get().compareTo(wanted.number().get());
        return switch (operator) {
            case "<" -> order < 0;
            case "<=" -> order <= 0;
            case ">" -> order > 0;
            case ">=" -> order >= 0;
            case "!=" -> order != 0;
            default -> order == 0;
        };
    }

    public String csv() {
        List<String> names = columns.stream().map(Column::name).toList();
        StringBuilder text = new StringBuilder(Csv.MARK)
                .append(Csv.row(Stream.concat(names.stream(), Stream.of(RunTable.unique("id", names)))
                        .toArray()));
        rows.forEach(row -> text.append(Csv.row(Stream.concat(
                        columns.stream()
                                .map(column -> column.kind() == Kind.PARAMETER
                                        ? column.cellOf(row).text()
                                        : column.cellOf(row).forExport()),
                        Stream.of(row.id()))
                .toArray())));
        return text.toString();
    }
}
