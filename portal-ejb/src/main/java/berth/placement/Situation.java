package berth.placement;

import berth.catalogue.Queue;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What planning needs to know that no directory publishes.
 *
 * @param logins by cluster, for those that the user has a way into; empty when access is not checked
 * @param ownJobs by cluster, Berth's unfinished jobs, whoever owns them
 * @param pauses the admin's message, by the id of each paused queue
 */
public record Situation(
        Instant now,
        Optional<Map<String, Login>> logins,
        Map<String, List<OwnJob>> ownJobs,
        Map<String, String> pauses) {
    /**
     * @param vos those that the account belongs to; if none is known, rules about VOs are not checked
     * @param outage why the cluster does not answer, if it does not
     */
    public record Login(List<String> vos, Optional<String> outage, Standing standing, Caveats caveats) {
        public Login(List<String> vos, Optional<String> outage, Standing standing) {
            this(vos, outage, standing, Caveats.NONE);
        }

        public Login(List<String> vos, Optional<String> outage) {
            this(vos, outage, Standing.UNKNOWN);
        }
    }

    public record OwnJob(
            String cluster, String queue, Optional<String> nodeType, long cores, Optional<Instant> startedAt) {
        /** Queues that share nodes also share the jobs on them. */
        boolean isMissingFrom(Queue published) {
            return startedAt.filter(published.freshness().takenAt()::isAfter).isEmpty()
                    && (queue.equals(published.name())
                            || (nodeType.isPresent()
                                    && published.nodeTypes().stream()
                                            .anyMatch(type -> type.name().equals(nodeType))));
        }
    }

    public static Situation offline(Instant now) {
        return new Situation(now, Optional.empty(), Map.of(), Map.of());
    }

    Optional<Login> login(Queue queue) {
        return logins.map(all -> all.get(queue.cluster().name()));
    }

    Caveats caveats(Queue queue) {
        return login(queue).map(Login::caveats).orElse(Caveats.NONE);
    }

    Optional<String> pause(Queue queue) {
        return pauses.isEmpty() ? Optional.empty() : Optional.ofNullable(pauses.get(queue.id()));
    }

    Optional<Long> freeSlots(Queue queue) {
        List<OwnJob> here = ownJobs.get(queue.cluster().name());
        return here == null
                ? queue.load().freeSlots()
                : queue.load()
                        .freeSlots()
                        .map(free -> free
                                - here.stream()
                                        .filter(job -> job.isMissingFrom(queue))
                                        .mapToLong(OwnJob::cores)
                                        .sum());
    }
}
