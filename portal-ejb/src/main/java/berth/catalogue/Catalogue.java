package berth.catalogue;

import berth.text.DataSize;
import berth.text.Json;
import jakarta.json.JsonObject;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;

/** Every queue that Berth knows, by id. */
public record Catalogue(List<Queue> queues) {
    public Catalogue {
        queues = queues.stream().sorted(Comparator.comparing(Queue::id)).toList();
    }

    /** The queues that {@code cluster} or {@code cluster/queue} names. Case matters only where it tells two apart. */
    public List<Queue> named(String name) {
        List<Queue> exact = queues.stream()
                .filter(queue ->
                        queue.id().equals(name) || queue.cluster().name().equals(name))
                .toList();
        return exact.isEmpty()
                ? queues.stream()
                        .filter(queue -> queue.id().equalsIgnoreCase(name)
                                || queue.cluster().name().equalsIgnoreCase(name))
                        .toList()
                : exact;
    }

    public Catalogue staleSince(Instant since) {
        return new Catalogue(queues.stream()
                .map(queue -> queue.with(queue.cluster(), queue.freshness().expiringBy(since)))
                .toList());
    }

    public JsonObject toJson() {
        return Json.object("queues", queues.stream().map(Catalogue::toJson).toList());
    }

    private static JsonObject toJson(Queue queue) {
        return Json.object(
                "id", queue.id(),
                "sourceId", queue.sourceId(),
                "name", queue.name(),
                "cluster", queue.cluster().name(),
                "state", queue.state(),
                "maxWalltimeSeconds", queue.limits().maxWalltime(),
                "freeSlots", queue.load().freeSlots(),
                "nodeTypes", queue.nodeTypes().stream().map(Catalogue::toJson).toList(),
                "softenvs", queue.softenvs().stream().map(Catalogue::toJson).toList());
    }

    private static JsonObject toJson(NodeType type) {
        return Json.object(
                "name", type.name(),
                "nodes", type.count(),
                "coresPerNode", type.cores(),
                "memoryMiB", type.memory().map(DataSize::mebibytesDown),
                "localDiskMiB", type.localDisk().map(DataSize::mebibytesDown),
                "architecture", type.architecture(),
                "interconnects", type.interconnects(),
                "gpus", type.gpus());
    }

    private static JsonObject toJson(Softenv softenv) {
        return Json.object("name", softenv.name(), "version", softenv.version(), "description", softenv.description());
    }
}
