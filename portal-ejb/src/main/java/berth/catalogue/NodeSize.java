package berth.catalogue;

import berth.text.DataSize;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The size of one node, as a scheduler without node features gives it.
 *
 * @param constraint the scheduler's words that select such nodes
 */
public record NodeSize(
        long cores, Optional<DataSize> memory, Gpus gpus, String architecture, Optional<String> constraint) {
    private static final long GIB = 1L << 30;

    /** Nodes of one model differ by some MiB of memory, and the smallest stands for all. */
    public static List<NodeType> typesOf(List<NodeSize> nodes, List<Softenv> softenvs) {
        List<NodeType> types = new ArrayList<>();
        nodes.stream()
                .sorted(Comparator.comparingLong(NodeSize::bytes))
                .collect(Collectors.groupingBy(
                        node -> List.of(node.cores, node.gpus, node.architecture, node.constraint, node.bytes() / GIB),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .forEach(alike -> types.add(alike.get(0).asType(alike.size(), softenvs)));
        return types;
    }

    private long bytes() {
        return memory.map(DataSize::bytes).orElse(0L);
    }

    private NodeType asType(long count, List<Softenv> softenvs) {
        String name = cores + "-core"
                + memory.map(any -> "-" + bytes() / GIB + "g").orElse("")
                + (gpus.count() > 0 ? "-" + gpus.count() + "gpu" : "")
                + constraint.map(words -> "-" + words.replaceFirst(".*=", "")).orElse("");
        return new NodeType(
                Optional.of(name),
                Optional.of(count),
                Optional.of(cores),
                memory.map(size -> DataSize.mebibytes(size.mebibytesDown())),
                Optional.empty(),
                Optional.of(Synonyms.canonical(architecture)),
                List.of(),
                gpus,
                constraint,
                NodeDetails.NONE,
                softenvs,
                Origin.NONE);
    }
}
