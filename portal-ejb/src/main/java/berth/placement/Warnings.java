package berth.placement;

import berth.catalogue.NodeType;
import berth.description.Checkpoint;
import berth.description.JobDescription;
import berth.placement.checks.Check;
import berth.placement.checks.SoftwareSelection;
import berth.placement.checks.Verdict;
import berth.text.DataSize;
import berth.text.Message;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Collects what a user should know about the chosen queue before submitting. */
final class Warnings {
    private Warnings() {}

    /** @param sizes how many sizes the runs of a sweep have */
    static List<Message> about(int sizes, Candidate chosen, List<Candidate> candidates, Instant now) {
        JobDescription job = chosen.job();
        Reservation reservation = chosen.reservation().orElseThrow();
        String queue = chosen.queue().id();
        List<Message> warnings = new ArrayList<>();
        if (sizes > 1) {
            warnings.add(Message.of("warning.sizes", sizes));
        }
        job.program().checkpoint().ifPresent(checkpoint -> warnings.addAll(aboutLegs(checkpoint, reservation)));
        if (reservation.promoted()) {
            warnings.add(Message.of(
                    "warning.promoted",
                    promotionCause(job, chosen.nodeType()),
                    reservation.nodes().orElseThrow(),
                    reservation.idleCores(),
                    reservation.leastCores()));
        } else if ((chosen.queue().limits().wholeNodes() || chosen.caveats().needsWholeNodes(job))
                && reservation.idleCores() > 0) {
            warnings.add(Message.of("warning.whole-nodes", queue, reservation.idleCores(), reservation.leastCores()));
        } else if (!reservation.wholeNodes()
                && reservation.spread().isPresent()
                && reservation.leastCores() > reservation.ranks() * chosen.coresPerRank()) {
            warnings.add(Message.of(
                    "warning.uneven",
                    reservation.ranks(),
                    reservation.nodes().orElseThrow(),
                    queue,
                    reservation.leastCores(),
                    reservation.idleCores()));
        }
        chosen.limits()
                .memoryPerCore()
                .filter(any -> !reservation.wholeNodes()
                        && chosen.coresPerRank()
                                > Math.max(
                                        reservation.threads(),
                                        Packing.of(job, chosen.nodeType()).weight()))
                .ifPresent(most ->
                        warnings.add(Message.of("warning.cores-for-memory", queue, most, chosen.coresPerRank())));
        if (chosen.isPreemptible()
                && !job.routing().restartable()
                && job.program().checkpoint().isEmpty()) {
            warnings.add(Message.of("warning.preemptible", queue));
        }
        if (!chosen.software().otherMpis().isEmpty()) {
            warnings.add(Message.of(
                    "warning.mpi-guessed",
                    queue,
                    chosen.software().mpi().orElseThrow().label(),
                    chosen.software().otherMpis()));
        }
        List<String> allowed = chosen.queue().access().allowedQos();
        if (allowed.size() > 1 && chosen.limits().qosIsBerthsChoice()) {
            warnings.add(Message.of(
                    "warning.qos-chosen",
                    queue,
                    chosen.limits().qos().orElseThrow().name()));
        } else if (allowed.size() > 1 && chosen.limits().qos().isEmpty()) {
            warnings.add(Message.of("warning.qos", queue, allowed));
        }
        if (job.requirements().walltime().isEmpty()) {
            warnings.add(Message.of(
                    "warning.no-walltime",
                    reservation
                            .walltime()
                            .map(time -> Message.of("walltime.granted", queue, time))
                            .orElse(Message.of("walltime.open", queue))));
        }
        if (chosen.verdict() == Verdict.UNKNOWN) {
            warnings.add(Message.of(
                    "warning.unknown",
                    queue,
                    chosen.failedChecks().stream().map(Check::requirement).toList()));
        }
        if (chosen.stale()) {
            warnings.add(Message.of(
                    "warning.stale", queue, chosen.queue().freshness().age(now)));
        }
        if (chosen.mayRunOnOtherNodeType()) {
            warnings.add(Message.of("warning.mixed-nodes", queue));
        }
        warnings.addAll(chosen.caveats().warnings(job, chosen));
        chosen.outage()
                .ifPresent(cause -> warnings.add(Message.of(
                        "warning.unreachable", chosen.queue().cluster().name(), cause)));
        List<String> versions = requested(job, chosen);
        Set<SoftwareSelection> compared = Collections.newSetFromMap(new IdentityHashMap<>());
        candidates.stream()
                .filter(other -> other.verdict() == Verdict.FITS && compared.add(other.software()))
                .filter(other -> !requested(job, other).equals(versions))
                .findFirst()
                .ifPresent(other -> warnings.add(Message.of(
                        "warning.versions-differ",
                        queue,
                        versions,
                        other.queue().id(),
                        requested(job, other))));
        return List.copyOf(warnings);
    }

    private static List<Message> aboutLegs(Checkpoint checkpoint, Reservation reservation) {
        List<Message> warnings = new ArrayList<>();
        reservation.walltime().ifPresent(walltime -> {
            warnings.add(Message.of(
                    "warning.legs",
                    checkpoint.legs(),
                    walltime,
                    Packing.divideRoundingUp(
                            walltime.multipliedBy(checkpoint.legs() * reservation.leastCores())
                                    .toMinutes(),
                            60)));
            if (checkpoint.signal().isPresent()
                    && !checkpoint.warningTime(walltime).equals(checkpoint.before())) {
                warnings.add(Message.of("warning.signal-halfway", checkpoint.before()));
            }
        });
        return warnings;
    }

    /**
     * Lists the versions of the job's MPI and of the software that it names. The default environment is left out, since
     * it always differs between clusters.
     */
    private static List<String> requested(JobDescription job, Candidate candidate) {
        return candidate.software().softenvs().stream()
                .filter(softenv ->
                        candidate.software().mpi().filter(softenv::equals).isPresent()
                                || job.requirements().softenvs().stream()
                                        .anyMatch(name -> softenv.matches(name)
                                                || softenv.hasAlias(name)
                                                || softenv.matchesLastPart(name)))
                .map(softenv -> softenv.label()
                        .substring(softenv.name().lastIndexOf('/') + 1)
                        .toLowerCase(Locale.ROOT))
                .sorted()
                .toList();
    }

    private static Message promotionCause(JobDescription job, NodeType node) {
        Optional<DataSize> memory = job.requirements().memoryFor(1);
        boolean byMemory = Packing.weight(memory, node.memory(), node) > 1;
        DataSize capacity = (byMemory ? node.memory() : node.localDisk()).orElseThrow();
        return Message.of(
                byMemory ? "promotion.memory" : "promotion.local-disk",
                (byMemory ? memory : job.requirements().localDisk()).orElseThrow(),
                DataSize.mebibytes(capacity.mebibytesDown() / node.cores().orElseThrow()));
    }
}
