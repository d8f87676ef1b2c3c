package berth.placement;

import berth.catalogue.Gpus;
import berth.catalogue.NodeType;
import berth.catalogue.Queue;
import berth.catalogue.Softenv;
import berth.description.JobDescription;
import berth.description.JobType;
import berth.text.DataSize;
import java.time.Duration;
import java.util.Optional;

/** One job, tried on one node type of one queue. */
record Trial(JobDescription job, Queue queue, NodeType node, Packing packing, Situation situation) {
    Optional<Duration> walltimeLimit() {
        return queue.limits().walltimeFor(packing.leastCores() > 1);
    }

    /** What the job asks for, else the queue's default, else its limit. */
    Optional<Duration> walltime() {
        return job.needs()
                .walltime()
                .or(() -> Queue.Limits.tighter(queue.limits().defaultWalltime(), walltimeLimit()));
    }

    /** Whether a reservation can be worked out. */
    boolean isPossible() {
        return packing.threads().isPresent()
                && node.cores().filter(cores -> packing.coresTogether() > cores).isEmpty()
                && !overflows(packing.memory(), node.memory())
                && !overflows(job.needs().localDisk(), node.localDisk());
    }

    Optional<Reservation> reservation(Loadout software) {
        return packing.threads()
                .filter(threads -> isPossible())
                .map(threads -> new Reservation(
                        packing.promoted() ? JobType.MIX : job.layout().type(),
                        packing.promoted(),
                        packing.wholeNodes(),
                        node.name(),
                        node.cores(),
                        packing.nodes(),
                        packing.cores(),
                        packing.ranks(),
                        packing.ranksPerNode(),
                        threads,
                        memoryPerRank(),
                        walltime(),
                        software.softenvs().stream().map(Softenv::label).toList(),
                        gpus()));
    }

    /** A model is named only if the job asks for one, and then as the cluster spells it. */
    private Gpus gpus() {
        Gpus asked = job.needs().gpus();
        return new Gpus(
                asked.count(),
                asked.model()
                        .map(model -> node.gpus()
                                .model()
                                .filter(model::equalsIgnoreCase)
                                .orElse(model)));
    }

    boolean overflows(Optional<DataSize> perProcess, Optional<DataSize> capacity) {
        return perProcess.isPresent()
                && capacity.isPresent()
                && perProcess.get().times(packing.together()).exceeds(capacity.get());
    }

    private Optional<DataSize> memoryPerRank() {
        if (packing.wholeNodes()) {
            return node.memory()
                    .map(all -> DataSize.mebibytes(all.mebibytesDown() / packing.together()))
                    .or(packing::memory);
        }
        return packing.memory()
                .map(asked -> DataSize.mebibytes(asked.mebibytesUp()))
                .or(this::shareOfMemory);
    }

    private Optional<DataSize> shareOfMemory() {
        long coresOfRank = packing.leastCores() / packing.ranks();
        return node.memory()
                .flatMap(all -> node.cores()
                        .map(cores -> DataSize.mebibytes(Math.max(1, all.mebibytesDown() * coresOfRank / cores))))
                .map(share -> queue.limits().maxMemory().filter(share::exceeds).orElse(share));
    }
}
