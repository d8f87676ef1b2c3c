package berth.persistence;

import berth.application.HistoryStore;
import berth.dispatch.Job;
import berth.dispatch.JobState;
import berth.placement.Reservation;
import berth.scheduler.CutOff;
import berth.text.Json;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.Transactional;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

@ApplicationScoped
@InTurn
@Transactional
public class DatabaseHistoryStore implements HistoryStore {
    private static final int AT_ONCE = 1000;

    @PersistenceContext
    EntityManager entities;

    @Override
    public List<Stint> stints(String ownerId, Instant since) {
        Map<String, Long> cores = new HashMap<>();
        return entities
                .createQuery("""
                select cluster, reservation, startedAt, endedAt, usedSeconds from Job
                where ownerId = :owner and runs = 0 and startedAt is not null and (endedAt is null or endedAt > :since)""", Object[].class)
                .setParameter("owner", ownerId)
                .setParameter("since", since)
                .getResultList()
                .stream()
                .map(row -> stint(
                        (String) row[0],
                        cores.computeIfAbsent(
                                (String) row[1],
                                json -> Reservation.fromJson(Json.parse(json).asJsonObject())
                                        .leastCores()),
                        (Instant) row[2],
                        Optional.ofNullable((Instant) row[3]),
                        Optional.ofNullable((Long) row[4]).map(Duration::ofSeconds)))
                .toList();
    }

    /** A portal that was stopped sees a start late, and the time that the cluster measured must not then reach past the end. */
    private static Stint stint(
            String cluster, long cores, Instant seen, Optional<Instant> end, Optional<Duration> measured) {
        Optional<Duration> length = measured.or(() -> end.map(time -> Duration.between(seen, time)));
        return new Stint(
                cluster,
                cores,
                end.flatMap(time -> length.map(time::minus))
                        .filter(seen::isAfter)
                        .orElse(seen),
                length);
    }

    @Override
    public void erase(List<String> ids) {
        for (List<String> some : Stream.iterate(0, from -> from < ids.size(), from -> from + AT_ONCE)
                .map(from -> ids.subList(from, Math.min(ids.size(), from + AT_ONCE)))
                .toList()) {
            entities.createQuery("from Job where publicId in :ids", Job.class)
                    .setParameter("ids", some)
                    .setLockMode(LockModeType.PESSIMISTIC_WRITE)
                    .getResultList()
                    .forEach(Job::erase);
            Stream.of("JobEvent", "JobRecord")
                    .forEach(table -> entities.createQuery("delete from " + table + " where jobId in :ids")
                            .setParameter("ids", some)
                            .executeUpdate());
        }
    }

    @Override
    public List<Job> unannounced(Instant since, int limit) {
        return entities.createQuery(
                        "from Job where unannounced = true and endedAt > :since order by endedAt desc", Job.class)
                .setParameter("since", since)
                .setMaxResults(limit)
                .getResultList();
    }

    @Override
    public List<Job> lockedOut() {
        return entities.createQuery("""
        from Job where seq in (select min(seq) from Job
          where state in :states and waiting.code = :code group by ownerId, cluster)""", Job.class)
                .setParameter(
                        "states",
                        Stream.of(JobState.values())
                                .filter(state -> !state.isDone())
                                .toList())
                .setParameter("code", CutOff.CREDENTIAL)
                .getResultList();
    }
}
