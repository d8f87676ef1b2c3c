package berth.placement;

import berth.catalogue.Queue;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the planner needs to know besides the catalogue.
 *
 * @param logins the user's logins by cluster, or empty if access is not checked
 * @param ownJobs the unfinished jobs of all Berth's users, by cluster
 * @param pauses the admin's message, by the id of each paused queue
 */
public record Situation(
        Instant now,
        Optional<Map<String, Login>> logins,
        Map<String, List<OwnJob>> ownJobs,
        Map<String, String> pauses) {
    /**
     * The user's login to one cluster.
     *
     * @param vos the virtual organisations of the account. If the list is empty, rules about them are not checked
     * @param outage the reason why the cluster does not answer, if it is down
     */
    public record Login(
            List<String> vos,
            Optional<String> outage,
            AccountRights standing,
            SchedulerLimitations caveats,
            boolean servesSessions) {
        public Login(List<String> vos, Optional<String> outage, AccountRights standing, SchedulerLimitations caveats) {
            this(vos, outage, standing, caveats, true);
        }

        public Login(List<String> vos, Optional<String> outage, AccountRights standing) {
            this(vos, outage, standing, SchedulerLimitations.NONE);
        }

        public Login(List<String> vos, Optional<String> outage) {
            this(vos, outage, AccountRights.UNKNOWN);
        }
    }

    public record OwnJob(
            String cluster,
            String queue,
            Optional<String> nodeType,
            long cores,
            Optional<Instant> startedAt,
            Optional<Instant> submittedAt) {
        /** For a job that no scheduler has yet, or whose submission is of no interest. */
        public OwnJob(
                String cluster, String queue, Optional<String> nodeType, long cores, Optional<Instant> startedAt) {
            this(cluster, queue, nodeType, cores, startedAt, startedAt);
        }

        /**
         * Whether this job takes cores that the queue still publishes as free. That includes a job in another queue on
         * the same nodes.
         */
        boolean isNotCountedIn(Queue published) {
            return startedAt.filter(published.freshness().takenAt()::isAfter).isEmpty() && sharesNodesWith(published);
        }

        boolean sharesNodesWith(Queue published) {
            return queue.equals(published.name())
                    || (nodeType.isPresent()
                            && published.nodeTypes().stream()
                                    .anyMatch(type -> type.name().equals(nodeType)));
        }
    }

    public static Situation offline(Instant now) {
        return new Situation(now, Optional.empty(), Map.of(), Map.of());
    }

    Situation withOwnJobs(Map<String, List<OwnJob>> others) {
        return new Situation(now, logins, others, pauses);
    }

    public Optional<Login> login(Queue queue) {
        return logins.map(all -> all.get(queue.cluster().name()));
    }

    public AccountRights rights(Queue queue) {
        return login(queue).map(Login::standing).orElse(AccountRights.UNKNOWN);
    }

    public SchedulerLimitations caveats(Queue queue) {
        return login(queue).map(Login::caveats).orElse(SchedulerLimitations.NONE);
    }

    public Optional<String> pause(Queue queue) {
        return pauses.isEmpty() ? Optional.empty() : Optional.ofNullable(pauses.get(queue.id()));
    }

    /** Returns the cores of Berth's jobs on the queue's nodes that the scheduler did not have at that time. */
    long ownCoresSince(Queue queue, Instant time) {
        return ownJobs.getOrDefault(queue.cluster().name(), List.of()).stream()
                .filter(job -> job.submittedAt().filter(time::isAfter).isEmpty() && job.sharesNodesWith(queue))
                .mapToLong(OwnJob::cores)
                .sum();
    }

    Optional<Long> freeSlots(Queue queue) {
        List<OwnJob> here = ownJobs.get(queue.cluster().name());
        return here == null
                ? queue.load().freeSlots()
                : queue.load()
                        .freeSlots()
                        .map(free -> free
                                - here.stream()
                                        .filter(job -> job.isNotCountedIn(queue))
                                        .mapToLong(OwnJob::cores)
                                        .sum());
    }
}
