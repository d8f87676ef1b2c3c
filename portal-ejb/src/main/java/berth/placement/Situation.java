package berth.placement;

import berth.catalogue.Queue;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What planning needs to know that no directory publishes.
 *
 * @param usableClusters those that the user has a way into; empty when access is not checked
 * @param ownJobs Berth's unfinished jobs, whoever owns them
 */
public record Situation(Instant now, Optional<Set<String>> usableClusters, List<OwnJob> ownJobs) {
    public record OwnJob(
            String cluster, String queue, Optional<String> nodeType, long cores, Optional<Instant> startedAt) {
        /** Queues that share nodes also share the jobs on them. */
        boolean isMissingFrom(Queue published) {
            return cluster.equals(published.cluster().name())
                    && startedAt
                            .filter(published.freshness().takenAt()::isAfter)
                            .isEmpty()
                    && (queue.equals(published.name())
                            || (nodeType.isPresent()
                                    && published.nodeTypes().stream()
                                            .anyMatch(type -> type.name().equals(nodeType))));
        }
    }

    public static Situation offline(Instant now) {
        return new Situation(now, Optional.empty(), List.of());
    }

    Optional<Long> freeSlots(Queue queue) {
        return queue.load()
                .freeSlots()
                .map(free -> free
                        - ownJobs.stream()
                                .filter(job -> job.isMissingFrom(queue))
                                .mapToLong(OwnJob::cores)
                                .sum());
    }
}
