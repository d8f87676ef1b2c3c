package berth.arc;

import berth.description.Input;
import berth.description.JobDescription;
import berth.description.Place;
import berth.placement.Candidate;
import berth.placement.Caveats;
import berth.placement.Reservation;
import berth.settings.Batch;
import berth.text.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What cannot be asked for through a compute element. */
record ArcCaveats(Batch batch) implements Caveats {
    @Override
    public Optional<Message> againstFiles(JobDescription job) {
        return Stream.concat(
                        job.inputs().stream().map(Input::from),
                        job.outputs().stream().flatMap(output -> output.to().stream()))
                .filter(Place.OnCluster.class::isInstance)
                .findFirst()
                .map(any -> Message.of("arc.no-paths"));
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
        if (job.needs().localDisk().isPresent()) {
            warnings.add(Message.of("arc.local-disk", queue));
        }
        if (chosen.nodeType().constraint().isPresent()
                && chosen.queue().nodeTypes().size() > 1) {
            warnings.add(Message.of("arc.node-type", queue));
        }
        long slots = Slots.of(reservation, chosen.nodeType()).count();
        if (!reservation.wholeNodes() && slots > reservation.leastCores()) {
            warnings.add(Message.of("arc.more-cores", queue, slots, reservation.leastCores()));
        }
        if (reservation.wholeNodes()
                && reservation.jobType().usesMpi()
                && batch.launcher().isEmpty()
                && !Mpirun.isSrun(chosen)
                && Mpirun.placing(chosen, reservation).isEmpty()) {
            warnings.add(Message.of("arc.placing", queue));
        }
        return warnings;
    }
}
