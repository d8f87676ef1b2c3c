package berth.cli;

import berth.catalogue.Catalogue;
import berth.text.DataSize;
import berth.text.Json;
import berth.text.Times;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import picocli.CommandLine;

@CommandLine.Command(name = "queues")
final class Queues extends CatalogueCommand {
    @Override
    int run() throws IOException, InterruptedException {
        Optional<Catalogue> offline = offlineCatalogue();
        print(offline.isPresent() ? offline.get().toJson() : new Api().get("/queues"), Queues::table);
        return 0;
    }

    private static String table(JsonObject catalogue) {
        List<List<String>> rows = new ArrayList<>(List.of(Texts.columns("queues.columns")));
        for (JsonObject queue : Json.objects(catalogue, "queues")) {
            rows.add(List.of(
                    queue.getString("id"),
                    Texts.word(queue.getString("state", "?")),
                    Json.number(queue, "maxWalltimeSeconds")
                            .map(Duration::ofSeconds)
                            .map(Times::inWords)
                            .orElse(Texts.of("room.no-limit")),
                    Integer.toString(Json.objects(queue, "softenvs").size()),
                    Json.objects(queue, "nodeTypes").stream().map(Queues::nodes).collect(Collectors.joining("; "))));
        }
        return rows.size() == 1 ? Texts.of("queues.none") : Columns.of(rows);
    }

    private static String nodes(JsonObject type) {
        return Texts.of(
                "queues.nodes",
                Json.number(type, "nodes").map(String::valueOf).orElse("?"),
                Json.number(type, "coresPerNode").map(String::valueOf).orElse("?"),
                Json.number(type, "memoryMiB")
                        .map(DataSize::mebibytes)
                        .map(String::valueOf)
                        .orElse("? GiB"),
                type.getString("architecture", "?"));
    }
}
