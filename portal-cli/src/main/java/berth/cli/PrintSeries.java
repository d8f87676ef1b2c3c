package berth.cli;

import berth.description.WorkPath;
import berth.text.Json;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.util.stream.Collectors;
import picocli.CommandLine;

@CommandLine.Command(name = "series")
final class PrintSeries extends Subcommand {
    @CommandLine.Parameters(paramLabel = "ID", descriptionKey = "job-id")
    String id;

    @CommandLine.Option(names = "--file", paramLabel = "NAME")
    String file = WorkPath.STDOUT;

    @CommandLine.Option(names = "--column")
    String column = "";

    @CommandLine.Option(names = "--pattern")
    String pattern = "";

    @Override
    int run() throws IOException, InterruptedException {
        Api api = new Api();
        JsonObject series;
        do {
            series = api.get(Api.jobRoute(id) + "/series?path=" + Api.encoded(file) + "&column=" + Api.encoded(column)
                    + "&pattern=" + Api.encoded(pattern));
        } while (!series.getBoolean("complete"));
        print(
                series,
                found -> (column + pattern).isEmpty()
                        ? String.join("\n", Json.strings(found, "columns"))
                        : found.getJsonArray("points").stream()
                                .map(point -> point.asJsonArray().get(0) + " "
                                        + point.asJsonArray().get(1))
                                .collect(Collectors.joining("\n")));
        return 0;
    }
}
