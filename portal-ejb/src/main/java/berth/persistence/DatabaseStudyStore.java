package berth.persistence;

import berth.dispatch.Job;
import berth.dispatch.JobRecord;
import berth.dispatch.JobState;
import berth.dispatch.Outputs;
import berth.dispatch.StudyStore;
import berth.dispatch.Tally;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import jakarta.persistence.PersistenceContext;
import jakarta.persistence.TypedQuery;
import jakarta.transaction.Transactional;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

@ApplicationScoped
@InTurn
@Transactional
public class DatabaseStudyStore implements StudyStore {
    private static final String RUNS = """
        from Job j where j.firstSweep = :first and j.runs = 0 and j.sweepRound = (select max(k.sweepRound) from Job k
          where k.firstSweep = :first and k.runNumber = j.runNumber and k.sweepRound <= :round)
        """;

    @PersistenceContext
    EntityManager entities;

    @Override
    public void add(Map<Job, JobRecord> jobs, Optional<String> retried) {
        retried.ifPresent(id -> entities.createQuery("from Job where publicId = :id", Job.class)
                .setParameter("id", id)
                .setLockMode(LockModeType.PESSIMISTIC_WRITE)
                .getSingleResult()
                .retried());
        jobs.forEach((job, record) -> {
            entities.persist(job);
            entities.persist(record);
            job.takeNewEvents().forEach(entities::persist);
        });
    }

    @Override
    public List<Job> runs(Job sweep) {
        return of(sweep, RUNS + "order by j.runNumber", Job.class).getResultList();
    }

    @Override
    public Progress progress(Job sweep) {
        List<Object[]> groups = of(
                        sweep,
                        "select j.state, j.outputs, count(*) " + RUNS + "group by j.state, j.outputs",
                        Object[].class)
                .getResultList();

        return new Progress(
                new Tally(groups.stream()
                        .collect(Collectors.toMap(row -> (JobState) row[0], row -> (Long) row[2], Long::sum))),
                groups.stream().map(row -> (Outputs) row[1]).collect(Collectors.toSet()),
                of(sweep, RUNS + "and j.waiting.code is not null order by j.runNumber", Job.class)
                        .setMaxResults(1)
                        .getResultList()
                        .stream()
                        .findFirst()
                        .flatMap(Job::waitingFor));
    }

    private <T> TypedQuery<T> of(Job sweep, String query, Class<T> type) {
        return entities.createQuery(query, type)
                .setParameter("first", sweep.firstSweep())
                .setParameter("round", sweep.round());
    }

    @Override
    public Job latest(Job member) {
        return entities.createQuery(
                        "from Job where firstSweep = :first and runNumber = 0 order by sweepRound desc", Job.class)
                .setParameter("first", member.firstSweep())
                .setMaxResults(1)
                .getSingleResult();
    }

    @Override
    public List<Job> family(Job member) {
        return entities.createQuery("from Job where firstSweep = :first order by seq", Job.class)
                .setParameter("first", member.firstSweep())
                .getResultList();
    }

    @Override
    public List<Job> openSweeps() {
        return entities.createQuery("from Job where outputs = PENDING and runs > 0 order by seq", Job.class)
                .getResultList();
    }

    @Override
    public List<Job> held() {
        return entities.createQuery("from Job where held = true order by seq", Job.class)
                .getResultList();
    }
}
