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

@CommandLine.Command(name = "queues", description = "Lists the queues, by id.")
final class Queues extends CatalogueCommand {
    @Override
    int run() throws IOException, InterruptedException {
        Optional<Catalogue> offline = offlineCatalogue();
        print(offline.isPresent() ? offline.get().toJson() : new Api().get("/queues"), Queues::table);
        return 0;
    }

    private static String table(JsonObject catalogue) {
        List<List<String>> rows = new ArrayList<>(List.of(List.of("QUEUE", "STATE", "WALLTIME", "SOFTENVS", "NODES")));
        for (JsonObject queue : Json.objects(catalogue, "queues")) {
            rows.add(List.of(
                    queue.getString("id"),
                    queue.getString("state", "?"),
                    Json.number(queue, "maxWalltimeSeconds")
                            .map(Duration::ofSeconds)
                            .map(Times::format)
                            .orElse("no limit"),
                    Integer.toString(Json.objects(queue, "softenvs").size()),
                    Json.objects(queue, "nodeTypes").stream().map(Queues::nodes).collect(Collectors.joining("; "))));
        }
        return rows.size() == 1 ? "No queue is published." : Columns.of(rows);
    }

    private static String nodes(JsonObject type) {
        return "%s × %s cores, %s, %s"
                .formatted(
                        Json.number(type, "nodes").map(String::valueOf).orElse("?"),
                        Json.number(type, "coresPerNode").map(String::valueOf).orElse("?"),
                        Json.number(type, "memoryMiB")
                                .map(DataSize::mebibytes)
                                .map(String::valueOf)
                                .orElse("? GiB"),
                        type.getString("architecture", "?"));
    }
}
