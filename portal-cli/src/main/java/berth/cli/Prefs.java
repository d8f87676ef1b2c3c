package berth.cli;

import berth.text.Json;
import berth.text.Yaml;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;

@CommandLine.Command(name = "prefs")
final class Prefs extends Subcommand {
    @CommandLine.Parameters(paramLabel = "KEY=VALUE", arity = "0..*", descriptionKey = "changes")
    List<String> changes = new ArrayList<>();

    @Override
    int run() throws IOException, InterruptedException {
        Map<String, String> wanted = Assignments.read("KEY=VALUE", changes);
        Api api = new Api();
        try {
            print(
                    wanted.isEmpty()
                            ? api.get("/me").getJsonObject("preferences")
                            : api.send("PATCH", "/me/preferences", Yaml.write(wanted)),
                    chosen -> Columns.of(chosen.keySet().stream()
                            .map(key -> List.of(
                                    key,
                                    Json.string(chosen, key)
                                            .filter(value -> !value.isEmpty())
                                            .orElse(Texts.of("prefs.unset"))))
                            .toList()));
        } catch (Failure e) {
            throw e.withoutLines();
        }
        return 0;
    }
}
