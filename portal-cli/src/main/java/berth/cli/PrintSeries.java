package berth.cli;

import berth.description.WorkPath;
import berth.text.Json;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.util.stream.Collectors;
import picocli.CommandLine;

@CommandLine.Command(
        name = "series",
        description =
                "Prints the numbers that a column or a pattern picks from a job's log, as x and y for a plotting program.")
final class PrintSeries extends Subcommand {
    @CommandLine.Parameters(paramLabel = "ID")
    String id;

    @CommandLine.Option(
            names = "--file",
            paramLabel = "NAME",
            description = "A file of the job, in the place of stdout.txt.")
    String file = WorkPath.STDOUT;

    @CommandLine.Option(
            names = "--column",
            description =
                    "A name in a header line, or a number from 1. With no column and no pattern, the names are listed.")
    String column = "";

    @CommandLine.Option(
            names = "--pattern",
            description = "The text before the number, or a regular expression with a group for y, or for x and y.")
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
