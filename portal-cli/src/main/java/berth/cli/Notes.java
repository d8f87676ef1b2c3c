package berth.cli;

import berth.text.Yaml;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine;

@CommandLine.Command(name = "notes")
final class Notes extends Subcommand {
    @CommandLine.Parameters(index = "0", paramLabel = "ID", descriptionKey = "job-id")
    String id;

    @CommandLine.Parameters(index = "1", paramLabel = "TEXT", arity = "0..1", descriptionKey = "text")
    Optional<String> text = Optional.empty();

    @Override
    int run() throws IOException, InterruptedException {
        Optional<String> notes = text.map(
                typed -> typed.equals("-") ? TextFile.read(Path.of(typed)).text() : typed);
        Api api = new Api();
        print(
                notes.isPresent()
                        ? api.send("PATCH", Api.jobRoute(id), Yaml.write(Map.of("notes", notes.get())))
                        : api.get(Api.jobRoute(id)),
                job -> job.getString("notes"));
        return 0;
    }
}
