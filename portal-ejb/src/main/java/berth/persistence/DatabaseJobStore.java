package berth.persistence;

import berth.dispatch.Job;
import berth.dispatch.JobEvent;
import berth.dispatch.JobRecord;
import berth.dispatch.JobState;
import berth.dispatch.JobStore;
import berth.placement.Reservation;
import berth.placement.Situation;
import berth.scheduler.Lane;
import berth.text.Json;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import jakarta.persistence.PersistenceContext;
import jakarta.persistence.TypedQuery;
import jakarta.transaction.Transactional;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

@ApplicationScoped
@InTurn
@Transactional
public class DatabaseJobStore implements JobStore {
    private static final List<JobState> ACTIVE =
            List.of(JobState.ACCEPTED, JobState.STAGING_IN, JobState.QUEUED, JobState.RUNNING);

    private static final String EXPIRED =
            "directory = PRESENT and endedAt <= :before and dueAt <= :now and outputs = COMPLETE and state <> LOST";

    private static final int RUNS_AT_ONCE = 1000;

    @PersistenceContext
    EntityManager entities;

    @Override
    public void add(Job job, JobRecord record) {
        entities.persist(job);
        entities.persist(record);
        job.takeNewEvents().forEach(entities::persist);
    }

    @Override
    public Optional<Job> find(String id) {
        return byId(id).getResultList().stream().findFirst();
    }

    @Override
    public Optional<Job> findByKey(String ownerId, String idempotencyKey) {
        return jobs("where ownerId = :owner and idempotencyKey = :key")
                .setParameter("owner", ownerId)
                .setParameter("key", idempotencyKey)
                .getResultList()
                .stream()
                .findFirst();
    }

    @Override
    public JobRecord record(String id) {
        return entities.find(JobRecord.class, id);
    }

    @Override
    public List<JobEvent> events(String id) {
        return entities.createQuery("from JobEvent where jobId = :id order by seq", JobEvent.class)
                .setParameter("id", id)
                .getResultList();
    }

    @Override
    public List<Job> search(Search search) {
        Conditions conditions = new Conditions();
        search.ownerId().ifPresent(owner -> conditions.add("ownerId = ?", owner));
        if (!search.states().isEmpty()) {
            conditions.add("state in ?", search.states());
        }
        search.text().ifPresent(text -> conditions.contains("searchText", text));
        search.label().ifPresent(label -> {
            conditions.add("locate(?, labels) > 0", "\n" + label + "\n");
            // This follows from that, and has an index.
            conditions.contains("searchText", "\n" + label + "\n");
        });
        conditions.add("listed = ?", true);
        search.before().ifPresent(position -> conditions.add("seq < ?", position));
        return conditions.newest(entities, Job.class, search.limit());
    }

    @Override
    public List<Situation.OwnJob> load() {
        return entities.createQuery("""
        select cluster, queue, reservation, startedAt, count(*) from Job
                        where outputs = PENDING and runs = 0 and held = false and endedAt is null
                        group by cluster, queue, reservation, startedAt""", Object[].class).getResultList().stream()
                .map(row -> {
                    Reservation each =
                            Reservation.fromJson(Json.parse((String) row[2]).asJsonObject());
                    return new Situation.OwnJob(
                            (String) row[0],
                            (String) row[1],
                            each.nodeType(),
                            each.leastCores() * (Long) row[4],
                            Optional.ofNullable((Instant) row[3]));
                })
                .toList();
    }

    @Override
    public List<Job> unfinished() {
        return jobs("where outputs = PENDING and runs = 0 order by seq").getResultList();
    }

    @Override
    public Map<JobState, Long> countByState() {
        return entities
                .createQuery("select state, count(*) from Job where runs = 0 group by state", Object[].class)
                .getResultList()
                .stream()
                .collect(Collectors.toMap(row -> (JobState) row[0], row -> (Long) row[1]));
    }

    @Override
    public List<Job> abandoned(Lane lane) {
        return in(lane, "from Job", "abandoned = true", Map.of(), Job.class).getResultList();
    }

    @Override
    public List<Job> expired(Lane lane, Instant endedBefore, Instant now, int limit) {
        return in(lane, "from Job", EXPIRED + " order by endedAt", Map.of("before", endedBefore, "now", now), Job.class)
                .setMaxResults(limit)
                .getResultList();
    }

    @Override
    public List<Job> tracked(Lane lane) {
        return in(
                        lane,
                        "from Job",
                        "state in :states and (schedulerId is not null or cancelRequested = true) order by seq",
                        Map.of("states", ACTIVE),
                        Job.class)
                .getResultList();
    }

    @Override
    public List<Job> unmeasured(Lane lane, int limit) {
        return in(lane, "from Job", "unmeasured = true order by endedAt", Map.of(), Job.class)
                .setMaxResults(limit)
                .getResultList();
    }

    @Override
    public Set<Lane> personalLanes(Optional<Instant> endedBefore, Instant now) {
        Function<String, TypedQuery<Object[]>> having = work -> entities.createQuery(
                "select distinct cluster, ownerId, clusterAccount from Job where personal = true and runs = 0 and held = false and "
                        + work,
                Object[].class);
        return Stream.concat(
                        Stream.of("outputs = PENDING", "abandoned = true", "unmeasured = true")
                                .map(having),
                        endedBefore.stream()
                                .map(time -> having.apply(EXPIRED)
                                        .setParameter("before", time)
                                        .setParameter("now", now)))
                .flatMap(query -> query.getResultList().stream())
                .map(row -> Lane.of((String) row[0], (String) row[1], (String) row[2]))
                .collect(Collectors.toSet());
    }

    @Override
    public long unfinishedOf(String ownerId) {
        return entities.createQuery(
                        "select count(*) from Job where ownerId = :owner and state in :states and runs = 0", Long.class)
                .setParameter("owner", ownerId)
                .setParameter("states", EnumSet.range(JobState.ACCEPTED, JobState.STAGING_OUT))
                .getSingleResult();
    }

    @Override
    public long bytesOf(String ownerId) {
        return entities.createQuery(
                        "select coalesce(sum(sentBytes + fetchedBytes), 0) from Job where ownerId = :owner", Long.class)
                .setParameter("owner", ownerId)
                .getSingleResult();
    }

    @Override
    public List<Job> lease(Lane lane, Work work, int limit, String holder, Instant now, Instant until) {
        String ready = "state in :states and "
                + (work == Work.FETCH
                        ? "outputs = PENDING"
                        : "cancelRequested = false and held = false and heavy = " + (work == Work.SUBMIT_HEAVY)
                                + " and ownerId not in (select id from User where disabled = true)");
        String due = ready + " and dueAt <= :now";
        Map<String, Object> parameters = Map.of(
                "now",
                now,
                "states",
                work == Work.FETCH
                        ? EnumSet.range(JobState.STAGING_OUT, JobState.LOST)
                        : List.of(JobState.ACCEPTED, JobState.STAGING_IN));
        List<String> owners = in(
                        lane,
                        "select ownerId from Job",
                        due + " group by ownerId order by count(*), min(seq)",
                        parameters,
                        String.class)
                .setMaxResults(limit)
                .getResultList();
        List<Job> leased = new ArrayList<>();
        for (int i = 0; i < owners.size(); i++) {
            List<String> oldest = in(
                            lane,
                            "select publicId from Job",
                            due + " and ownerId = :whose order by seq",
                            parameters,
                            String.class)
                    .setParameter("whose", owners.get(i))
                    .setMaxResults((limit - leased.size()) / (owners.size() - i))
                    .getResultList();
            // Asked again under the lock, since another worker or a cancel may have come first.
            in(lane, "from Job", due + " and publicId in :ids order by seq", parameters, Job.class)
                    .setParameter("ids", oldest)
                    .setLockMode(LockModeType.PESSIMISTIC_WRITE)
                    .getResultList()
                    .forEach(job -> leased.add(changed(job, current -> current.lease(holder, now, until))));
        }
        if (work != Work.FETCH) {
            // Even those that are not quite due, so that they go out as one array. Those just tried come last, or a
            // sweep that a limit holds would be tried without a pause.
            leased.stream()
                    .flatMap(job -> job.parentId().stream())
                    .findFirst()
                    .ifPresent(sweep -> in(
                                    lane,
                                    "from Job",
                                    ready
                                            + " and parentId = :sweep and (lease is null or dueAt <= :now) order by dueAt, seq",
                                    parameters,
                                    Job.class)
                            .setParameter("sweep", sweep)
                            .setMaxResults(Math.max(0, RUNS_AT_ONCE - leased.size()))
                            .setLockMode(LockModeType.PESSIMISTIC_WRITE)
                            .getResultList()
                            .forEach(job -> leased.add(changed(job, current -> current.lease(holder, now, until)))));
        }
        return leased;
    }

    private <T> TypedQuery<T> in(
            Lane lane, String select, String clauses, Map<String, Object> parameters, Class<T> type) {
        String whose = lane.person().isPresent()
                ? "personal = true and ownerId = :owner and clusterAccount = :account"
                : "personal = false";
        TypedQuery<T> query = entities.createQuery(
                        select + " where cluster = :cluster and runs = 0 and " + whose + " and " + clauses, type)
                .setParameter("cluster", lane.cluster());
        lane.person()
                .ifPresent(person ->
                        query.setParameter("owner", person.userId()).setParameter("account", person.account()));
        parameters.forEach(query::setParameter);
        return query;
    }

    @Override
    public void extendLeases(Collection<String> holders, Instant until) {
        entities.createQuery("update Job set dueAt = :until where lease in :holders")
                .setParameter("until", until)
                .setParameter("holders", holders)
                .executeUpdate();
    }

    @Override
    public void breakLeases(String prefix, Instant now) {
        entities.createQuery("update versioned Job set dueAt = :now, lease = null where lease like :holders")
                .setParameter("now", now)
                .setParameter("holders", prefix + "%")
                .executeUpdate();
    }

    @Override
    public Job update(String id, Consumer<Job> change) {
        return changed(byId(id).setLockMode(LockModeType.PESSIMISTIC_WRITE).getSingleResult(), change);
    }

    @Override
    public List<Job> updateAll(Collection<String> ids, Consumer<Job> change) {
        return jobs("where publicId in :ids order by seq")
                .setParameter("ids", ids)
                .setLockMode(LockModeType.PESSIMISTIC_WRITE)
                .getResultList()
                .stream()
                .map(job -> changed(job, change))
                .toList();
    }

    private Job changed(Job job, Consumer<Job> change) {
        change.accept(job);
        job.takeNewEvents().forEach(entities::persist);
        return job;
    }

    private TypedQuery<Job> byId(String id) {
        return jobs("where publicId = :id").setParameter("id", id);
    }

    private TypedQuery<Job> jobs(String clauses) {
        return entities.createQuery("from Job " + clauses, Job.class);
    }
}
