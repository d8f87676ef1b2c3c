package berth.catalogue;

import berth.text.DataSize;
import berth.text.Json;
import jakarta.json.JsonObject;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Every queue that Berth knows, by id. */
public record Catalogue(List<Queue> queues) {
    public Catalogue {
        queues = queues.stream()
                .map(queue -> Map.entry(queue.id(), queue))
                .sorted(Map.Entry.comparingByKey())
                .map(Map.Entry::getValue)
                .toList();
    }

    /** The queues that {@code cluster} or {@code cluster/queue} names. Case matters only where it tells two apart. */
    public List<Queue> named(String name) {
        List<Queue> alike = queues.stream()
                .filter(queue -> name.regionMatches(
                        true,
                        0,
                        queue.cluster().name(),
                        0,
                        queue.cluster().name().length()))
                .filter(queue -> queue.id().equalsIgnoreCase(name)
                        || queue.cluster().name().equalsIgnoreCase(name))
                .toList();
        List<Queue> exact = alike.stream()
                .filter(queue ->
                        queue.id().equals(name) || queue.cluster().name().equals(name))
                .toList();
        return exact.isEmpty() ? alike : exact;
    }

    public Map<Cluster, List<Queue>> byCluster() {
        return queues.stream().collect(Collectors.groupingBy(Queue::cluster, LinkedHashMap::new, Collectors.toList()));
    }

    public Catalogue staleSince(Instant since) {
        return new Catalogue(queues.stream()
                .map(queue -> queue.with(queue.cluster(), queue.freshness().expiringBy(since)))
                .toList());
    }

    public JsonObject toJson() {
        return toJson(Map.of());
    }

    /** @param pauses the admin's message, by the id of each paused queue */
    public JsonObject toJson(Map<String, String> pauses) {
        return Json.object(
                "queues",
                queues.stream()
                        .map(queue -> toJson(queue, Optional.ofNullable(pauses.get(queue.id()))))
                        .toList());
    }

    private static JsonObject toJson(Queue queue, Optional<String> pause) {
        return Json.object(
                "id",
                queue.id(),
                "sourceId",
                queue.sourceId(),
                "name",
                queue.name(),
                "cluster",
                queue.cluster().name(),
                "state",
                pause.map(any -> "paused").or(queue::state),
                "pauseMessage",
                pause,
                "accessRules",
                queue.access().rules(),
                "maxWalltimeSeconds",
                queue.limits().maxWalltime(),
                "freeSlots",
                queue.load().freeSlots(),
                "nodeTypes",
                queue.nodeTypes().stream().map(Catalogue::toJson).toList(),
                "softenvs",
                queue.softenvs().stream().map(Catalogue::toJson).toList());
    }

    private static JsonObject toJson(NodeType type) {
        return Json.object(
                "name",
                type.name(),
                "nodes",
                type.count(),
                "coresPerNode",
                type.cores(),
                "memoryMiB",
                type.memory().map(DataSize::mebibytesDown),
                "localDiskMiB",
                type.localDisk().map(DataSize::mebibytesDown),
                "architecture",
                type.architecture(),
                "interconnects",
                type.interconnects(),
                "gpus",
                type.gpus().count(),
                "gpuModel",
                type.gpus().model());
    }

    private static JsonObject toJson(Softenv softenv) {
        return Json.object("name", softenv.name(), "version", softenv.version(), "description", softenv.description());
    }
}
