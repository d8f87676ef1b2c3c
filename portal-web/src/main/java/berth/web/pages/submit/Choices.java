package berth.web.pages.submit;

import berth.catalogue.Catalogue;
import berth.catalogue.NodeType;
import berth.catalogue.Queue;
import berth.catalogue.Softenv;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Collects the names that the clusters publish, which the job form's fields offer as completions. */
final class Choices {
    private static final int MAX_CHOICES = 500;

    private Choices() {}

    static Map<String, List<String>> in(Catalogue catalogue) {
        List<NodeType> nodeTypes = Queue.nodeTypesOf(catalogue.queues());
        List<Softenv> softenvs = Queue.softenvsIn(catalogue.queues());
        return Map.of(
                "queue",
                sorted(catalogue.queues().stream()
                        .flatMap(queue -> Stream.of(queue.cluster().name(), queue.id()))),
                "architecture",
                sorted(nodeTypes.stream().flatMap(type -> type.architecture().stream())),
                "interconnect",
                sorted(nodeTypes.stream().flatMap(type -> type.interconnects().stream())),
                "mpiType",
                sorted(softenvs.stream()
                        .flatMap(softenv -> softenv.mpi().stream())
                        .map(Softenv.Mpi::type)),
                "features",
                sorted(nodeTypes.stream().flatMap(type -> type.details().features().stream())),
                "gpuModel",
                sorted(nodeTypes.stream().flatMap(type -> type.gpuModels().keySet().stream())),
                "ranksPerNode",
                List.of("auto"),
                "checkpoint-signal",
                List.of("USR1", "USR2", "TERM", "INT"));
    }

    private static List<String> sorted(Stream<String> names) {
        return names.distinct().sorted().limit(MAX_CHOICES).toList();
    }
}
