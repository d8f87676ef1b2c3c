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
    private static final int MAX_SOFTWARE_NAMES = 3000;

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
                "softenv",
                software(softenvs),
                "features",
                sorted(nodeTypes.stream().flatMap(type -> type.details().features().stream())),
                "gpuModel",
                sorted(nodeTypes.stream().flatMap(type -> type.gpuModels().keySet().stream())),
                "ranksPerNode",
                List.of("auto"),
                "checkpoint-signal",
                List.of("USR1", "USR2", "TERM", "INT"));
    }

    /** A large module tree is offered by name alone, so that the list does not end in the middle of the alphabet. */
    private static List<String> software(List<Softenv> softenvs) {
        boolean withVersions = softenvs.size() <= MAX_CHOICES;
        return softenvs.stream()
                .flatMap(softenv ->
                        withVersions ? Stream.of(softenv.name(), softenv.label()) : Stream.of(softenv.name()))
                .distinct()
                .sorted()
                .limit(MAX_SOFTWARE_NAMES)
                .toList();
    }

    private static List<String> sorted(Stream<String> names) {
        return names.distinct().sorted().limit(MAX_CHOICES).toList();
    }
}
