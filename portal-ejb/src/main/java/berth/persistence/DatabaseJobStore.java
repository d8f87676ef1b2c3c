package berth.persistence;

import berth.dispatch.Job;
import berth.dispatch.JobEvent;
import berth.dispatch.JobRecord;
import berth.dispatch.JobState;
import berth.dispatch.JobStore;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

@ApplicationScoped
@InTurn
@Transactional
public class DatabaseJobStore implements JobStore {
    private static final List<JobState> ACTIVE =
            List.of(JobState.ACCEPTED, JobState.STAGING_IN, JobState.QUEUED, JobState.RUNNING);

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
        Map<String, Object> conditions = new LinkedHashMap<>();
        search.ownerId().ifPresent(owner -> conditions.put("ownerId = ?", owner));
        if (!search.states().isEmpty()) {
            conditions.put("state in ?", search.states());
        }
        search.text()
                .ifPresent(text -> conditions.put(
                        "searchText like ? escape '!'",
                        "%" + text.toLowerCase(Locale.ROOT).replaceAll("[!%_]", "!$0") + "%"));
        search.parentId().ifPresent(parent -> conditions.put("parentId = ?", parent));
        search.before().ifPresent(position -> conditions.put("seq < ?", position));
        List<String> clauses = List.copyOf(conditions.keySet());
        TypedQuery<Job> query = jobs(IntStream.range(0, clauses.size())
                .mapToObj(i -> clauses.get(i).replace("?", "?" + (i + 1)))
                .collect(Collectors.joining(" and ", clauses.isEmpty() ? "" : "where ", " order by seq desc")));
        IntStream.range(0, clauses.size()).forEach(i -> query.setParameter(i + 1, conditions.get(clauses.get(i))));
        return query.setMaxResults(search.limit()).getResultList();
    }

    @Override
    public List<Job> active() {
        return jobs("where state in :states").setParameter("states", ACTIVE).getResultList();
    }

    @Override
    public List<Job> unfinished() {
        return jobs("where outputs = PENDING order by seq").getResultList();
    }

    @Override
    public Map<JobState, Long> countByState() {
        return entities
                .createQuery("select state, count(*) from Job group by state", Object[].class)
                .getResultList()
                .stream()
                .collect(Collectors.toMap(row -> (JobState) row[0], row -> (Long) row[1]));
    }

    @Override
    public List<Job> abandoned(String cluster) {
        return jobs("where abandoned = true and cluster = :cluster")
                .setParameter("cluster", cluster)
                .getResultList();
    }

    @Override
    public List<Job> expired(String cluster, Instant endedBefore, Instant now, int limit) {
        return jobs("where directory = PRESENT and cluster = :cluster and endedAt <= :before and dueAt <= :now and outputs = COMPLETE and state <> LOST order by endedAt")
                .setParameter("cluster", cluster)
                .setParameter("before", endedBefore)
                .setParameter("now", now)
                .setMaxResults(limit)
                .getResultList();
    }

    @Override
    public List<Job> tracked(String cluster) {
        return jobs("where state in :states and cluster = :cluster and (schedulerId is not null or cancelRequested = true) order by seq")
                .setParameter("states", ACTIVE)
                .setParameter("cluster", cluster)
                .getResultList();
    }

    @Override
    public List<Job> lease(String cluster, Work work, int limit, String holder, Instant now, Instant until) {
        String due = " and state in :states and cluster = :cluster and dueAt <= :now"
                + switch (work) {
                    case SUBMIT -> " and cancelRequested = false and heavy = false";
                    case SUBMIT_HEAVY -> " and cancelRequested = false and heavy = true";
                    case FETCH -> " and outputs = PENDING";
                };
        Map<String, Object> parameters = Map.of(
                "cluster",
                cluster,
                "now",
                now,
                "states",
                work == Work.FETCH
                        ? EnumSet.range(JobState.STAGING_OUT, JobState.LOST)
                        : List.of(JobState.ACCEPTED, JobState.STAGING_IN));
        TypedQuery<String> oldest =
                entities.createQuery("select publicId from Job where 1 = 1" + due + " order by seq", String.class);
        parameters.forEach(oldest::setParameter);
        List<Job> leased = new ArrayList<>();
        for (String id : oldest.setMaxResults(limit).getResultList()) {
            // Asked again under the lock, since another worker or a cancel may have come first.
            TypedQuery<Job> stillDue = jobs("where publicId = :id" + due)
                    .setParameter("id", id)
                    .setLockMode(LockModeType.PESSIMISTIC_WRITE);
            parameters.forEach(stillDue::setParameter);
            stillDue.getResultList()
                    .forEach(job -> leased.add(changed(job, current -> current.lease(holder, now, until))));
        }
        return leased;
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
