package berth.cli;

import berth.text.DataSize;
import berth.text.Json;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine;

@CommandLine.Command(name = "files")
final class ListFiles extends Subcommand {
    @CommandLine.Parameters(paramLabel = "ID", descriptionKey = "job-id")
    String id;

    @Override
    int run() throws IOException, InterruptedException {
        print(
                new Api().get(Api.jobRoute(id) + "/work"),
                listing -> Json.objects(listing, "files").isEmpty()
                        ? Texts.of("work.none")
                        : Columns.of(Json.objects(listing, "files").stream()
                                .map(file -> List.of(
                                        new DataSize(Json.number(file, "size").orElse(0L)).toString(),
                                        file.getString("path")))
                                .toList()));
        return 0;
    }
}
