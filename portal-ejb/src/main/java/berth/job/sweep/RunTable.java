package berth.job.sweep;

import berth.job.Job;
import berth.text.format.Csv;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The file {@code runs.csv} of a sweep: each run's number, values, state and id. */
public record RunTable(SweepFiles tree) {
    /** Keeps every value as it was typed. */
    public String forPrograms() {
        return text(row -> row.stream()
                .map(cell -> '"' + cell.replace("\"", "\"\"") + '"')
                .collect(Collectors.joining(",", "", "\r\n")));
    }

    /** Escapes values that a spreadsheet would read as formulas. */
    public String forSpreadsheets() {
        return text(row -> Csv.row(row.toArray()));
    }

    private String text(Function<List<String>, String> line) {
        List<String> parameters = tree.runs().stream()
                .flatMap(run -> run.values().keySet().stream())
                .distinct()
                .toList();
        boolean filesMissing = tree.runs().stream().anyMatch(SweepFiles::lacksFiles);
        List<String> header = new ArrayList<>(List.of(unique("run", parameters)));
        header.addAll(parameters);
        header.addAll(List.of(unique("state", parameters), unique("id", parameters)));
        if (filesMissing) {
            header.add(unique("files", parameters));
        }
        return Stream.concat(Stream.of(header), tree.runs().stream().map(run -> row(run, parameters, filesMissing)))
                .map(line)
                .collect(Collectors.joining());
    }

    private List<String> row(Job run, List<String> parameters, boolean withFiles) {
        List<String> row = new ArrayList<>(List.of(tree.directoryOf(run)));
        parameters.forEach(name -> row.add(run.values().getOrDefault(name, "")));
        row.addAll(List.of(run.state().toString(), run.id()));
        if (withFiles) {
            row.add(run.filesDeleted() ? "deleted" : run.outputs().toString());
        }
        return row;
    }

    /** If a parameter has the name of one of Berth's columns, Berth's column gets a prefix. */
    public static String unique(String column, List<String> parameters) {
        return parameters.contains(column) ? unique("berth_" + column, parameters) : column;
    }
}
