package berth.persistence;

import berth.cluster.ClusterLogin;
import berth.job.HistoryEntry;
import berth.job.Job;
import berth.job.JobEvent;
import berth.job.JobRecord;
import berth.job.JobState;
import berth.job.JobStore;
import berth.job.attempt.ClosedAttempt;
import berth.job.attempt.NextAttempt;
import berth.persistence.schema.ReadsOnly;
import berth.persistence.schema.UsesDatabase;
import berth.placement.Reservation;
import berth.placement.Situation;
import berth.text.Batches;
import berth.text.format.Json;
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
import java.util.stream.Collectors;

@ApplicationScoped
@UsesDatabase
@Transactional
public class DatabaseJobStore implements JobStore {
    private static final List<JobState> ACTIVE =
            List.of(JobState.ACCEPTED, JobState.STAGING_IN, JobState.QUEUED, JobState.RUNNING);

    static final String EXPIRED =
            "directory = PRESENT and endedAt <= :before and dueAt <= :now and outputs = COMPLETE and state <> LOST";

    private static final List<JobState> UNSUBMITTED = List.of(JobState.ACCEPTED, JobState.STAGING_IN);

    /**
     * Whether nothing keeps an unsubmitted job {@code j} back. The cancel of a large sweep reaches its runs in batches, and none of them may be
     * submitted meanwhile.
     */
    static final String MAY_BE_SUBMITTED = """
        cancelRequested = false and moveTo is null and held = false and throttled = false
        and ownerId not in (select id from User where disabled = true or withdrawn = true)
        and (j.firstSweep is null or not exists (select 1 from Sweep s
          where s.firstSweep = j.firstSweep and s.runNumber = 0 and s.sweepRound >= j.sweepRound and s.cancelRequested = true))""";

    private static final int RUNS_AT_ONCE = 1000;

    @PersistenceContext
    EntityManager entities;

    @Override
    public void add(Job job, JobRecord record) {
        entities.persist(job);
        EntryChanges.store(entities, List.of(job));
        entities.persist(record);
    }

    @Override
    @ReadsOnly
    public Optional<HistoryEntry> find(String id) {
        return byId(HistoryEntry.class, id).getResultList().stream().findFirst();
    }

    @Override
    @ReadsOnly
    public Optional<Job> findJob(String id) {
        return byId(Job.class, id).getResultList().stream().findFirst();
    }

    @Override
    @ReadsOnly
    public Optional<HistoryEntry> findByKey(String ownerId, String idempotencyKey) {
        return entities
                .createQuery("from HistoryEntry where ownerId = :owner and idempotencyKey = :key", HistoryEntry.class)
                .setParameter("owner", ownerId)
                .setParameter("key", idempotencyKey)
                .getResultList()
                .stream()
                .findFirst();
    }

    @Override
    @ReadsOnly
    public JobRecord record(String id) {
        return entities.find(JobRecord.class, id);
    }

    @Override
    @ReadsOnly
    public Map<String, JobRecord> records(Collection<String> ids) {
        return Batches.of(ids).stream()
                .flatMap(batch -> entities
                        .createQuery("from JobRecord where jobId in :ids", JobRecord.class)
                        .setParameter("ids", batch)
                        .getResultList()
                        .stream())
                .collect(Collectors.toMap(JobRecord::jobId, record -> record));
    }

    @Override
    @ReadsOnly
    public List<JobEvent> events(String id) {
        return entities.createQuery("from JobEvent where jobId = :id order by seq", JobEvent.class)
                .setParameter("id", id)
                .getResultList();
    }

    @Override
    @ReadsOnly
    public List<ClosedAttempt> closedAttempts(String id) {
        return entities.createQuery("from ClosedAttempt where jobId = :id order by attemptNumber", ClosedAttempt.class)
                .setParameter("id", id)
                .getResultList();
    }

    @Override
    @ReadsOnly
    public boolean isMember(String project, String userId) {
        return entities.createQuery(
                                "select count(*) from Project p join p.memberIds m where p.name = :name and m = :user",
                                Long.class)
                        .setParameter("name", project)
                        .setParameter("user", userId)
                        .getSingleResult()
                > 0;
    }

    @Override
    @ReadsOnly
    public List<HistoryEntry> search(Search search) {
        return new JobSearch(entities, search).results();
    }

    @Override
    @ReadsOnly
    public List<Situation.OwnJob> load() {
        return entities.createQuery("""
        select attempt.destination.cluster, attempt.destination.queue, attempt.destination.reservationJson, startedAt, count(*), state, max(dueAt) from Job
                        where outputs = PENDING and held = false and throttled = false and endedAt is null
                        group by attempt.destination.cluster, attempt.destination.queue, attempt.destination.reservationJson, startedAt, state""", Object[].class).getResultList().stream()
                .map(row -> {
                    Reservation each =
                            Reservation.fromJson(Json.parse((String) row[2]).asJsonObject());
                    return new Situation.OwnJob(
                            (String) row[0],
                            (String) row[1],
                            each.nodeType(),
                            each.leastCores() * (Long) row[4],
                            Optional.ofNullable((Instant) row[3]),
                            Optional.of((Instant) row[6])
                                    .filter(any -> !((JobState) row[5]).isBefore(JobState.QUEUED)));
                })
                .toList();
    }

    @Override
    @ReadsOnly
    public List<Job> possiblyStuck(Set<String> clusters, Set<String> faults) {
        return jobs("""
                where outputs = PENDING and (attempt.destination.cluster not in :clusters or waiting.code in :faults
                  or (waiting.code is null and state <> QUEUED)) order by seq""")
                .setParameter("clusters", clusters)
                .setParameter("faults", faults)
                .getResultList();
    }

    @Override
    @ReadsOnly
    public Optional<Instant> oldestUnsubmitted() {
        return Optional.ofNullable(entities.createQuery(
                        "select min(acceptedAt) from Job where state in :states and throttled = false", Instant.class)
                .setParameter("states", UNSUBMITTED)
                .getSingleResult());
    }

    @Override
    @ReadsOnly
    public List<Job> unsubmittedOf(String ownerId) {
        return jobs("where ownerId = :owner and state in :states")
                .setParameter("owner", ownerId)
                .setParameter("states", UNSUBMITTED)
                .getResultList();
    }

    @Override
    @ReadsOnly
    public Map<JobState, Long> countByState() {
        return entities
                .createQuery("select state, count(*) from Job group by state", Object[].class)
                .getResultList()
                .stream()
                .collect(Collectors.toMap(row -> (JobState) row[0], row -> (Long) row[1]));
    }

    @Override
    @ReadsOnly
    public List<Job> abandoned(ClusterLogin login) {
        return in(login, "from Job", "abandoned = true", Map.of(), Job.class).getResultList();
    }

    @Override
    @ReadsOnly
    public List<Job> expired(ClusterLogin login, Instant endedBefore, Instant now, int limit) {
        return in(
                        login,
                        "from Job",
                        EXPIRED + " order by endedAt",
                        Map.of("before", endedBefore, "now", now),
                        Job.class)
                .setMaxResults(limit)
                .getResultList();
    }

    @Override
    @ReadsOnly
    public List<Job> tracked(ClusterLogin login) {
        return in(
                        login,
                        "from Job",
                        "state in :states and (attempt.schedulerId is not null or cancelRequested = true or moveTo is not null) order by seq",
                        Map.of("states", ACTIVE),
                        Job.class)
                .getResultList();
    }

    @Override
    @ReadsOnly
    public List<Job> newestTracked(ClusterLogin login, int limit) {
        // Ordered by seq, the query would read the whole table along its primary key.
        String clauses =
                "state in (QUEUED, RUNNING) and runNumber = 0 and cancelRequested = false order by acceptedAt desc";
        return in(login, "from Job", clauses, Map.of(), Job.class)
                .setMaxResults(limit)
                .getResultList();
    }

    @Override
    @ReadsOnly
    public List<Job> movable(int jobs, int runsOfEachSweep) {
        String waiting =
                "movable = true and endedAt is null and state in (ACCEPTED, STAGING_IN, QUEUED) and cancelRequested = false and held = false and throttled = false";
        List<Job> found = new ArrayList<>(jobs("where " + waiting + " and parentId is null order by seq")
                .setMaxResults(jobs)
                .getResultList());
        entities.createQuery(
                        "select distinct parentId from Job where " + waiting + " and parentId is not null",
                        String.class)
                .getResultList()
                .forEach(sweep -> found.addAll(jobs("where " + waiting + " and parentId = :sweep order by seq desc")
                        .setParameter("sweep", sweep)
                        .setMaxResults(runsOfEachSweep)
                        .getResultList()));
        return found;
    }

    @Override
    @ReadsOnly
    public List<Job> unmeasured(ClusterLogin login, int limit) {
        return in(login, "from Job", "attempt.usage.pending = true order by endedAt", Map.of(), Job.class)
                .setMaxResults(limit)
                .getResultList();
    }

    @Override
    @ReadsOnly
    public long unfinishedOf(String ownerId) {
        return entities.createQuery("select count(*) from Job where ownerId = :owner and state in :states", Long.class)
                .setParameter("owner", ownerId)
                .setParameter("states", EnumSet.range(JobState.ACCEPTED, JobState.STAGING_OUT))
                .getSingleResult();
    }

    @Override
    @ReadsOnly
    public long bytesOf(String ownerId) {
        return UsedStorage.of(entities, ownerId);
    }

    @Override
    public List<Job> lease(ClusterLogin login, Work work, int limit, String holder, Instant now, Instant until) {
        String ready = "state in :states and "
                + (work == Work.FETCH
                        ? "outputs = PENDING"
                        : MAY_BE_SUBMITTED + " and heavy = " + (work == Work.SUBMIT_HEAVY));
        String due = ready + " and dueAt <= :now";
        Map<String, Object> parameters = Map.of(
                "now",
                now,
                "states",
                work == Work.FETCH ? EnumSet.range(JobState.STAGING_OUT, JobState.LOST) : UNSUBMITTED);
        List<String> owners = in(
                        login,
                        "select ownerId from Job",
                        due + " group by ownerId order by count(*), min(seq)",
                        parameters,
                        String.class)
                .setMaxResults(limit)
                .getResultList();
        List<Job> leased = new ArrayList<>();
        for (int i = 0; i < owners.size(); i++) {
            List<String> oldest = in(
                            login,
                            "select publicId from Job",
                            due + " and ownerId = :whose order by seq",
                            parameters,
                            String.class)
                    .setParameter("whose", owners.get(i))
                    .setMaxResults((limit - leased.size()) / (owners.size() - i))
                    .getResultList();
            // Asked again under the lock, since another worker or a cancel may have come first.
            in(login, "from Job", due + " and publicId in :ids order by seq", parameters, Job.class)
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
                                    login,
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
            ClusterLogin login, String select, String clauses, Map<String, Object> parameters, Class<T> type) {
        String whose = login.person().isPresent()
                ? "attempt.destination.personal = true and ownerId = :owner and attempt.destination.account = :account"
                : "attempt.destination.personal = false";
        TypedQuery<T> query = entities.createQuery(
                        select + " j where attempt.destination.cluster = :cluster and " + whose + " and " + clauses,
                        type)
                .setParameter("cluster", login.cluster());
        login.person()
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
        return changed(locked(Job.class, id), change);
    }

    @Override
    public HistoryEntry updateEntry(String id, Consumer<HistoryEntry> change) {
        return changed(locked(HistoryEntry.class, id), change);
    }

    @Override
    public List<Job> updateAll(Collection<String> ids, Consumer<Job> change) {
        return updateAll(Job.class, ids, change);
    }

    @Override
    public List<HistoryEntry> updateEntries(Collection<String> ids, Consumer<HistoryEntry> change) {
        return updateAll(HistoryEntry.class, ids, change);
    }

    private <T extends HistoryEntry> List<T> updateAll(Class<T> type, Collection<String> ids, Consumer<T> change) {
        List<T> locked = Batches.of(ids).stream()
                .flatMap(batch -> entities
                        .createQuery("from " + type.getSimpleName() + " where publicId in :ids order by seq", type)
                        .setParameter("ids", batch)
                        .setLockMode(LockModeType.PESSIMISTIC_WRITE)
                        .getResultList()
                        .stream())
                .toList();
        locked.forEach(change);
        EntryChanges.store(entities, locked);
        return locked;
    }

    @Override
    public boolean startNextAttempt(String id, NextAttempt next, Instant now) {
        Job job = locked(Job.class, id);
        Optional<ClosedAttempt> closed = job.startNextAttempt(next, now);
        if (closed.isPresent()) {
            entities.persist(closed.get());
            entities.find(JobRecord.class, id).replaceScript(next.script());
            EntryChanges.store(entities, List.of(job));
        }
        return closed.isPresent();
    }

    private <T extends HistoryEntry> T changed(T entry, Consumer<T> change) {
        change.accept(entry);
        EntryChanges.store(entities, List.of(entry));
        return entry;
    }

    private <T extends HistoryEntry> T locked(Class<T> type, String id) {
        return byId(type, id).setLockMode(LockModeType.PESSIMISTIC_WRITE).getSingleResult();
    }

    private <T extends HistoryEntry> TypedQuery<T> byId(Class<T> type, String id) {
        return entities.createQuery("from " + type.getSimpleName() + " where publicId = :id", type)
                .setParameter("id", id);
    }

    private TypedQuery<Job> jobs(String clauses) {
        return entities.createQuery("from Job " + clauses, Job.class);
    }
}
