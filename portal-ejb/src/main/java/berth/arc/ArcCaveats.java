package berth.arc;

import berth.description.FileLocation;
import berth.description.Input;
import berth.description.JobDescription;
import berth.placement.Candidate;
import berth.placement.RankDistribution;
import berth.placement.Reservation;
import berth.placement.SchedulerLimitations;
import berth.settings.cluster.BatchSettings;
import berth.text.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells the planner what cannot be requested through a compute element. */
record ArcCaveats(BatchSettings batch) implements SchedulerLimitations {
    @Override
    public Optional<Message> whyFilesAreUnreachable(JobDescription job) {
        if (job.needsClusterFileSystem()) {
            return Optional.of(Message.of("arc.no-paths"));
        }
        return Stream.concat(
                        job.inputs().stream().map(Input::from),
                        job.outputs().stream().flatMap(output -> output.to().stream()))
                .filter(FileLocation.OnCluster.class::isInstance)
                .findFirst()
                .map(any -> Message.of("arc.no-paths"));
    }

    /** A compute element makes a new directory for each submission. */
    @Override
    public boolean runsLegs() {
        return false;
    }

    /** ARC takes only the same number of slots on every host. */
    @Override
    public long coresFor(RankDistribution spread) {
        return spread.most() * spread.nodes();
    }

    @Override
    public List<Message> warnings(JobDescription job, Candidate chosen) {
        Reservation reservation = chosen.reservation().orElseThrow();
        String queue = chosen.queue().id();
        List<Message> warnings = new ArrayList<>();
        job.routing().account().ifPresent(account -> warnings.add(Message.of("arc.account", queue, account)));
        job.routing().qos().ifPresent(qos -> warnings.add(Message.of("arc.qos", queue, qos)));
        if (job.routing().restartable()) {
            warnings.add(Message.of("arc.restartable", queue));
        }
        if (reservation.gpus().count() > 0) {
            warnings.add(Message.of("arc.gpus", queue));
        }
        if (job.requirements().localDisk().isPresent()) {
            warnings.add(Message.of("arc.local-disk", queue));
        }
        if (chosen.nodeType().constraint().isPresent()
                && chosen.queue().nodeTypes().size() > 1) {
            warnings.add(Message.of("arc.node-type", queue));
        }
        if (ArcLauncher.mustPlace(reservation)
                && batch.launcher().isEmpty()
                && SlurmBehindArc.launcher(chosen, reservation).isEmpty()
                && ArcLauncher.placementOptions(chosen, reservation).isEmpty()) {
            warnings.add(Message.of("arc.placing", queue));
        }
        return warnings;
    }
}
