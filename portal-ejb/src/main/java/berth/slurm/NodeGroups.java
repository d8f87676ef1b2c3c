package berth.slurm;

import berth.catalogue.NodeType;
import berth.catalogue.Origin;
import berth.catalogue.Softenv;
import berth.text.DataSize;
import berth.text.Spelling;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Sorts a cluster's nodes into types. Nodes that were bought together report slightly different memory, so a type has the least of them. */
final class NodeGroups {
    private static final double SAME_MEMORY = 1.05;

    private record Group(String name, List<SlurmNode> nodes) {
        SlurmNode least() {
            return nodes.get(0);
        }
    }

    private final List<Group> groups = new ArrayList<>();

    NodeGroups(List<SlurmNode> nodes) {
        for (SlurmNode node : nodes.stream()
                .sorted(Comparator.comparingLong(SlurmNode::memoryMib))
                .toList()) {
            groups.stream()
                    .filter(group -> group.least().kind().equals(node.kind())
                            && node.memoryMib() <= group.least().memoryMib() * SAME_MEMORY)
                    .findFirst()
                    .ifPresentOrElse(
                            group -> group.nodes().add(node),
                            () -> groups.add(new Group(freeName(node), new ArrayList<>(List.of(node)))));
        }
    }

    private String freeName(SlurmNode node) {
        String plain = node.kind().features().isEmpty()
                ? node.kind().cores() + "-core"
                : String.join("+", node.kind().features());
        return Spelling.numbered(plain, name -> groups.stream().map(Group::name).anyMatch(name::equals));
    }

    List<NodeType> in(String partition, Row limits, List<Softenv> softenvs) {
        List<Group> present = groups.stream()
                .map(group -> new Group(
                        group.name(),
                        group.nodes().stream()
                                .filter(node -> node.partitions().contains(partition))
                                .toList()))
                .filter(group -> !group.nodes().isEmpty())
                .toList();
        return present.stream()
                .map(group -> {
                    SlurmNode.Kind kind = group.least().kind();
                    long disk = group.nodes().stream()
                                    .mapToLong(SlurmNode::diskMib)
                                    .min()
                                    .orElseThrow()
                            / 1024;
                    return new NodeType(
                            Optional.of(group.name()),
                            Optional.of((long) group.nodes().size()),
                            Optional.of(group.least().coresWithin(limits)),
                            // Slurm's default of 1 MiB says only that the site does not count memory.
                            Optional.of(group.least().memoryMib())
                                    .filter(size -> size > 1)
                                    .map(DataSize::mebibytes),
                            Optional.of(disk).filter(size -> size > 0).map(DataSize::gibibytes),
                            Optional.of(kind.architecture()),
                            List.of(),
                            kind.gpus(),
                            constraint(group, present),
                            softenvs,
                            Origin.NONE);
                })
                .toList();
    }

    /** One feature that no other type of the partition has, else all of them if that is enough. */
    private static Optional<String> constraint(Group group, List<Group> present) {
        List<String> features = group.least().kind().features();
        return Stream.concat(features.stream().map(List::of), Stream.of(features))
                .filter(wanted -> !wanted.isEmpty()
                        && present.stream()
                                        .filter(other ->
                                                other.least().kind().features().containsAll(wanted))
                                        .count()
                                == 1)
                .findFirst()
                .map(wanted -> String.join("&", wanted));
    }
}
