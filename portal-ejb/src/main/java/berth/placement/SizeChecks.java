package berth.placement;

import berth.catalogue.Queue;
import berth.description.Layout;
import berth.text.DataSize;
import berth.text.Message;
import java.util.Optional;

/** Requirements on amounts: cores, nodes, memory and disk. */
final class SizeChecks {
    private SizeChecks() {}

    static Optional<Check> cores(Trial trial) {
        Packing packing = trial.packing();
        Optional<Long> perNode = trial.node().cores();
        if (perNode.isPresent() && packing.coresTogether() > perNode.get()) {
            return Optional.of(Check.of(
                    "cores",
                    false,
                    Message.of("asked.cores-together", packing.coresTogether()),
                    Message.of("offered.cores-a-node", perNode.get())));
        }
        Message asked = packing.threads().isEmpty()
                ? Message.of("asked.all-cores")
                : Message.of(
                        packing.promoted() || trial.queue().limits().wholeNodes()
                                ? "asked.cores-promoted"
                                : "asked.cores",
                        packing.leastCores());
        // A process that no node holds has no weight to count; the resource at fault takes the blame.
        long cores = isTooHeavy(trial) ? packing.ranks() * packing.threads().orElse(1L) : packing.leastCores();
        Optional<Check> beyond = beyond(
                "cores",
                cores,
                asked,
                trial.queue().limits().maxCores(),
                trial.node().totalCores());
        if (beyond.isPresent()) {
            return beyond;
        }
        if (perNode.isPresent()) {
            return Optional.of(Check.of("cores", true, asked, Message.of("offered.cores-a-node", perNode.get())));
        }
        boolean anyNodeWillDo = packing.cores().equals(Optional.of(1L))
                && packing.memory().isEmpty()
                && trial.job().needs().localDisk().isEmpty();
        return Optional.of(
                anyNodeWillDo
                        ? Check.of("cores", true, asked, Message.of("offered.unpublished"))
                        : Check.unpublished("cores", asked));
    }

    static Optional<Check> nodes(Trial trial) {
        boolean fixed = trial.job().layout().topology() instanceof Layout.Fixed;
        long nodes = isTooHeavy(trial) && !fixed ? 1 : trial.packing().nodes().orElse(1L);
        Message asked = Message.of(
                trial.packing().promoted() && !isTooHeavy(trial) ? "asked.nodes-promoted" : "asked.nodes", nodes);
        Optional<Long> limit = trial.queue().limits().maxNodes();
        Message offered = Queue.Limits.tighter(limit, trial.node().count())
                .map(most -> Message.of("offered.at-most", most))
                .orElse(Message.of("offered.no-limit"));
        return beyond("nodes", nodes, asked, limit, trial.node().count())
                .or(() -> Optional.of(Check.of("nodes", true, asked, offered)));
    }

    static Optional<Check> memory(Trial trial) {
        return trial.packing()
                .memory()
                .map(memory -> trial.queue()
                        .limits()
                        .maxMemory()
                        .filter(memory::exceeds)
                        .map(limit -> Check.of(
                                "memory", false, Message.of("value", memory), Message.of("offered.at-most", limit)))
                        .orElseGet(() ->
                                onNode("memory", trial, memory, trial.node().memory())));
    }

    static Optional<Check> localDisk(Trial trial) {
        return trial.job()
                .needs()
                .localDisk()
                .map(disk -> onNode("localDisk", trial, disk, trial.node().localDisk()));
    }

    static Optional<Check> disk(Trial trial) {
        return trial.job().needs().disk().map(disk -> {
            Message asked = Message.of("value", disk);
            return trial.queue()
                    .limits()
                    .maxDisk()
                    .filter(disk::exceeds)
                    .map(limit -> Check.of("disk", false, asked, Message.of("offered.at-most", limit)))
                    .or(() -> trial.queue()
                            .cluster()
                            .freeDisk()
                            .map(free ->
                                    Check.of("disk", !disk.exceeds(free), asked, Message.of("offered.free", free))))
                    .orElseGet(() -> Check.unpublished("disk", asked));
        });
    }

    private static boolean isTooHeavy(Trial trial) {
        return trial.overflows(trial.packing().memory(), trial.node().memory())
                || trial.overflows(trial.job().needs().localDisk(), trial.node().localDisk());
    }

    private static Optional<Check> beyond(
            String requirement, long amount, Message asked, Optional<Long> forOneJob, Optional<Long> inAll) {
        return forOneJob
                .filter(most -> amount > most)
                .map(most -> Message.of("offered.for-one-job", most))
                .or(() -> inAll.filter(all -> amount > all).map(all -> Message.of("offered.in-all", all)))
                .map(offered -> Check.of(requirement, false, asked, offered));
    }

    private static Check onNode(String requirement, Trial trial, DataSize perProcess, Optional<DataSize> capacity) {
        long together = trial.packing().together();
        Message asked = together == 1
                ? Message.of("value", perProcess)
                : Message.of("asked.times", together, perProcess, perProcess.times(together));
        return capacity.map(all -> Check.of(
                        requirement,
                        !trial.overflows(Optional.of(perProcess), capacity),
                        asked,
                        Message.of("offered.a-node", all)))
                .orElseGet(() -> Check.unpublished(requirement, asked));
    }
}
