package berth.cli.jobs;

import berth.cli.Assignments;
import berth.cli.Subcommand;
import berth.cli.Texts;
import berth.cli.client.ApiClient;
import berth.cli.client.Reply;
import berth.cli.print.TextTable;
import berth.description.ResultPattern;
import berth.description.WorkPath;
import berth.text.format.Json;
import berth.wire.jobs.ResultsJson;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine;

@CommandLine.Command(name = "results")
public final class ResultsCommand extends Subcommand {
    @CommandLine.Parameters(paramLabel = "ID", descriptionKey = "job-id")
    String id;

    @CommandLine.Option(names = "--add", paramLabel = "NAME=PATTERN")
    List<String> added = new ArrayList<>();

    @CommandLine.Option(names = "--file", paramLabel = "NAME")
    String file = WorkPath.STDOUT;

    @CommandLine.Option(names = "--remove", paramLabel = "NAME")
    List<String> removed = new ArrayList<>();

    @CommandLine.Option(names = "--filter", paramLabel = "CONDITIONS")
    String filter = "";

    @CommandLine.Option(names = "--sort", paramLabel = "COLUMN")
    String sort = "";

    @CommandLine.Option(names = "--csv")
    boolean csv;

    @Override
    protected int run() throws IOException, InterruptedException {
        exclude("--csv", "--json");
        Map<String, Object> change = new LinkedHashMap<>();
        removed.forEach(name -> change.put(name, Optional.empty()));
        Assignments.read("--add", added)
                .forEach((name, pattern) -> change.put(name, new ResultPattern(pattern, file).fields()));
        ApiClient api = connect();
        String route = ApiClient.jobRoute(id) + "/results";
        if (!change.isEmpty()) {
            api.perform(route, Json.object("results", change).toString());
        }
        String query = "?filter=" + ApiClient.encoded(filter) + "&sort=" + ApiClient.encoded(sort);
        if (csv) {
            printFile(api.text(route + ".csv" + query));
        } else {
            Reply reply = api.get(route + query);
            print(reply, () -> table(reply.as(ResultsJson.class)));
        }
        return 0;
    }

    private static String table(ResultsJson table) {
        List<List<String>> rows = new ArrayList<>(List.of(table.columns()));
        table.rows().forEach(row -> rows.add(cells(row)));
        return TextTable.of(rows)
                + (table.rows().stream().anyMatch(ResultsCommand::isDoubtful)
                        ? "\n\n" + Texts.of("results.failed")
                        : "");
    }

    private static List<String> cells(ResultsJson.Row row) {
        List<String> cells = new ArrayList<>(List.of(row.run().orElse(1).toString()));
        cells.addAll(row.parameters().values());
        row.results()
                .values()
                .forEach(value -> cells.add(text(value) + (isDoubtful(row) && !isNull(value) ? " *" : "")));
        row.scaling().ifPresent(scaling -> scaling.values().forEach(value -> cells.add(text(value))));
        cells.add(Texts.state(row.state()));
        return cells;
    }

    private static boolean isDoubtful(ResultsJson.Row row) {
        return !row.state().equals("succeeded")
                && !row.results().values().stream().allMatch(ResultsCommand::isNull);
    }

    private static boolean isNull(JsonValue value) {
        return value.getValueType() == JsonValue.ValueType.NULL;
    }

    private static String text(JsonValue value) {
        return value instanceof JsonString text ? text.getString() : isNull(value) ? "-" : value.toString();
    }
}
