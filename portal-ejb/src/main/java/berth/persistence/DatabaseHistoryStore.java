package berth.persistence;

import berth.application.jobs.HistoryStore;
import berth.cluster.ClusterLogin;
import berth.job.HistoryEntry;
import berth.job.JobState;
import berth.persistence.schema.ReadsOnly;
import berth.persistence.schema.UsesDatabase;
import berth.placement.Reservation;
import berth.scheduler.ConnectionLoss;
import berth.text.Batches;
import berth.text.format.Json;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.Transactional;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

@ApplicationScoped
@UsesDatabase
@Transactional
public class DatabaseHistoryStore implements HistoryStore {
    private static final String CURRENT_ATTEMPTS = """
        select attempt.destination.cluster, attempt.destination.reservationJson, startedAt, endedAt, attempt.usage.seconds,
        ownerId, attempt.destination.chargedAccount from Job
        where startedAt is not null and (endedAt is null or endedAt > :since)""";

    private static final String CLOSED_ATTEMPTS = """
        select a.destination.cluster, a.destination.reservationJson, a.startedAt, a.endedAt, a.usedSeconds,
        j.ownerId, a.destination.chargedAccount
        from ClosedAttempt a join Job j on j.publicId = a.jobId
        where a.startedAt is not null and a.endedAt > :since""";

    private static final Set<JobState> UNFINISHED = EnumSet.range(JobState.ACCEPTED, JobState.STAGING_OUT);

    @PersistenceContext
    EntityManager entities;

    @Override
    @ReadsOnly
    public List<CoreTime> coreTimes(String ownerId, Instant since) {
        return times(
                        List.of(
                                CURRENT_ATTEMPTS + " and ownerId = :value",
                                CLOSED_ATTEMPTS + " and j.ownerId = :value"),
                        since,
                        ownerId)
                .map(ChargedTime::time)
                .toList();
    }

    @Override
    @ReadsOnly
    public List<ChargedTime> chargedTimes(Instant since, Instant until) {
        return times(
                        List.of(
                                CURRENT_ATTEMPTS + " and startedAt < :value",
                                CLOSED_ATTEMPTS + " and a.startedAt < :value"),
                        since,
                        until)
                .toList();
    }

    @Override
    @ReadsOnly
    public int countJobs(String ownerId, int limit) {
        return entities.createQuery("select 1 from HistoryEntry where ownerId = :owner", Integer.class)
                .setParameter("owner", ownerId)
                .setMaxResults(limit)
                .getResultList()
                .size();
    }

    private Stream<ChargedTime> times(List<String> queries, Instant since, Object value) {
        Map<String, Long> cores = new HashMap<>();
        return queries.stream()
                .flatMap(query -> entities
                        .createQuery(query, Object[].class)
                        .setParameter("value", value)
                        .setParameter("since", since)
                        .getResultList()
                        .stream())
                .map(row -> new ChargedTime(
                        (String) row[5],
                        Objects.requireNonNullElse((String) row[6], ""),
                        coreTime(
                                (String) row[0],
                                cores.computeIfAbsent(
                                        (String) row[1],
                                        json -> Reservation.fromJson(
                                                        Json.parse(json).asJsonObject())
                                                .leastCores()),
                                (Instant) row[2],
                                Optional.ofNullable((Instant) row[3]),
                                Optional.ofNullable((Long) row[4]).map(Duration::ofSeconds))));
    }

    /** A portal that was stopped sees a start late. The start is then moved back, so that the measured time does not reach past the job's end. */
    private static CoreTime coreTime(
            String cluster, long cores, Instant seen, Optional<Instant> end, Optional<Duration> measured) {
        Optional<Duration> length = measured.or(() -> end.map(time -> Duration.between(seen, time)));
        return new CoreTime(
                cluster,
                cores,
                end.flatMap(time -> length.map(time::minus))
                        .filter(seen::isAfter)
                        .orElse(seen),
                length);
    }

    @Override
    public void erase(List<String> ids) {
        for (List<String> some : Batches.of(ids)) {
            entities.createQuery("from HistoryEntry where publicId in :ids", HistoryEntry.class)
                    .setParameter("ids", some)
                    .setLockMode(LockModeType.PESSIMISTIC_WRITE)
                    .getResultList()
                    .forEach(HistoryEntry::erase);
            Stream.of("JobEvent", "JobRecord")
                    .forEach(table -> entities.createQuery("delete from " + table + " where jobId in :ids")
                            .setParameter("ids", some)
                            .executeUpdate());
        }
    }

    @Override
    @ReadsOnly
    public List<HistoryEntry> unannounced(Instant since, int limit) {
        return entities.createQuery(
                        "from HistoryEntry where unannounced = true and endedAt > :since order by endedAt desc",
                        HistoryEntry.class)
                .setParameter("since", since)
                .setMaxResults(limit)
                .getResultList();
    }

    @Override
    @ReadsOnly
    public List<HistoryEntry> lockedOut() {
        return entities.createQuery("""
        from HistoryEntry where publicId in (select coalesce(parentId, publicId) from Job where seq in (select min(seq) from Job
          where state in :states and waiting.code = :code group by ownerId, attempt.destination.cluster))""", HistoryEntry.class)
                .setParameter("states", UNFINISHED)
                .setParameter("code", ConnectionLoss.CREDENTIAL)
                .getResultList();
    }

    @Override
    @ReadsOnly
    public Set<String> lockedOutOn(String ownerId) {
        return Set.copyOf(entities.createQuery(
                        "select distinct attempt.destination.cluster from Job where state in :states and ownerId = :owner and waiting.code = :code",
                        String.class)
                .setParameter("states", UNFINISHED)
                .setParameter("owner", ownerId)
                .setParameter("code", ConnectionLoss.CREDENTIAL)
                .getResultList());
    }

    @Override
    public void resumeLockedOut(ClusterLogin login, Instant now) {
        entities.createQuery("""
        update Job set dueAt = :now where state in :states and waiting.code = :code and lease is null
          and attempt.destination.cluster = :cluster and (attempt.destination.personal = false or ownerId = :owner)""")
                .setParameter("now", now)
                .setParameter("states", UNFINISHED)
                .setParameter("code", ConnectionLoss.CREDENTIAL)
                .setParameter("cluster", login.cluster())
                .setParameter(
                        "owner", login.person().map(ClusterLogin.Person::userId).orElse(""))
                .executeUpdate();
    }
}
