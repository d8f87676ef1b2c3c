package berth.catalogue;

import berth.text.DataSize;
import java.util.List;
import java.util.Optional;

/** Nodes that are alike. Cores, memory, disk and GPUs are those of one node; {@code constraint} is the scheduler feature that selects them. */
public record NodeType(
        Optional<String> name,
        Optional<Long> count,
        Optional<Long> cores,
        Optional<DataSize> memory,
        Optional<DataSize> localDisk,
        Optional<String> architecture,
        List<String> interconnects,
        Gpus gpus,
        Optional<String> constraint,
        List<Softenv> softenvs,
        Origin origin) {
    static NodeType unknown(List<Softenv> softenvs) {
        return new NodeType(
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                List.of(),
                Gpus.NONE,
                Optional.empty(),
                softenvs,
                Origin.NONE);
    }

    public Optional<Long> totalCores() {
        return count.flatMap(nodes -> cores.map(each -> nodes * each));
    }
}
