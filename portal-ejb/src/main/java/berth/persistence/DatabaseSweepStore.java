package berth.persistence;

import berth.job.HistoryEntry;
import berth.job.Job;
import berth.job.JobRecord;
import berth.job.JobState;
import berth.job.Outputs;
import berth.job.sweep.RunCounts;
import berth.job.sweep.Sweep;
import berth.job.sweep.SweepStore;
import berth.persistence.schema.ReadsOnly;
import berth.persistence.schema.UsesDatabase;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import jakarta.persistence.PersistenceContext;
import jakarta.persistence.TypedQuery;
import jakarta.transaction.Transactional;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;

@ApplicationScoped
@UsesDatabase
@Transactional
public class DatabaseSweepStore implements SweepStore {
    static final String RUNS = """
        from Job j where j.firstSweep = :first  and j.sweepRound = (select max(k.sweepRound) from Job k
          where k.firstSweep = :first and k.runNumber = j.runNumber and k.sweepRound <= :round)
        """;

    @PersistenceContext
    EntityManager entities;

    @Override
    public void add(Sweep sweep, JobRecord record, Map<Job, JobRecord> runs, Optional<String> retried) {
        retried.ifPresent(id -> update(id, Sweep::retried));
        List<HistoryEntry> entries = new ArrayList<>(List.of(sweep));
        entries.addAll(runs.keySet());
        entries.forEach(entities::persist);
        EntryChanges.store(entities, entries);
        // The records come last, since each insert with a generated key would end their JDBC batch.
        entities.persist(record);
        runs.values().forEach(entities::persist);
        if (retried.isPresent()) {
            // The runs that are kept must be seen by the same users as the new ones.
            DatabaseProjectStore.assign(entities, sweep, sweep.project());
        }
    }

    @Override
    public Sweep update(String id, Consumer<Sweep> change) {
        Sweep sweep = entities.createQuery("from Sweep where publicId = :id", Sweep.class)
                .setParameter("id", id)
                .setLockMode(LockModeType.PESSIMISTIC_WRITE)
                .getSingleResult();
        change.accept(sweep);
        EntryChanges.store(entities, List.of(sweep));
        return sweep;
    }

    @Override
    @ReadsOnly
    public List<String> cancellableRuns(Sweep sweep, int limit) {
        return of(
                        sweep,
                        "select j.publicId " + RUNS
                                + "and j.endedAt is null and j.cancelRequested = false order by j.runNumber",
                        String.class)
                .setMaxResults(limit)
                .getResultList();
    }

    @Override
    @ReadsOnly
    public List<Job> runs(Sweep sweep) {
        return of(sweep, RUNS + "order by j.runNumber", Job.class).getResultList();
    }

    @Override
    @ReadsOnly
    public List<Job> runs(Sweep sweep, Selection which, int skipped, int limit) {
        return of(sweep, RUNS + "and " + conditionOf(which) + " order by j.runNumber", Job.class)
                .setFirstResult(skipped)
                .setMaxResults(limit)
                .getResultList();
    }

    private static String conditionOf(Selection which) {
        if (which instanceof Selection.InState wanted) {
            return "j.state = " + wanted.state().name();
        } else if (which instanceof Selection.WithFiles) {
            return "j.outputs <> PENDING and j.filesDeleted = false";
        } else if (which instanceof Selection.PartlyFetched) {
            return "j.outputs = PARTIAL and j.filesDeleted = false";
        }
        return which instanceof Selection.FilesDeleted ? "j.filesDeleted = true" : "j.runNumber > 0";
    }

    @Override
    @ReadsOnly
    public List<String> runsWhoseTurnItIs(Sweep sweep, int maxRunning) {
        String unfinished = RUNS + "and j.endedAt is null and j.held = false and j.throttled = ";
        long underWay =
                of(sweep, "select count(*) " + unfinished + "false", Long.class).getSingleResult();
        return underWay >= maxRunning
                ? List.of()
                : of(sweep, "select j.publicId " + unfinished + "true order by j.runNumber", String.class)
                        .setMaxResults((int) (maxRunning - underWay))
                        .getResultList();
    }

    @Override
    @ReadsOnly
    public List<Job> jobsOf(HistoryEntry entry) {
        return entry.asSweep()
                .map(this::runs)
                .orElseGet(() -> entry.asJob().stream().toList());
    }

    @Override
    @ReadsOnly
    public Progress progress(Sweep sweep) {
        List<Object[]> groups = of(
                        sweep,
                        "select j.state, j.outputs, count(*) " + RUNS + "group by j.state, j.outputs",
                        Object[].class)
                .getResultList();

        return new Progress(
                new RunCounts(groups.stream()
                        .collect(Collectors.toMap(row -> (JobState) row[0], row -> (Long) row[2], Long::sum))),
                groups.stream().map(row -> (Outputs) row[1]).collect(Collectors.toSet()),
                of(sweep, RUNS + "and j.waiting.code is not null order by j.runNumber", Job.class)
                        .setMaxResults(1)
                        .getResultList()
                        .stream()
                        .findFirst()
                        .flatMap(Job::waitingFor));
    }

    private <T> TypedQuery<T> of(HistoryEntry sweep, String query, Class<T> type) {
        return entities.createQuery(query, type)
                .setParameter("first", sweep.firstSweep())
                .setParameter("round", sweep.round());
    }

    @Override
    @ReadsOnly
    public Sweep latest(HistoryEntry member) {
        return entities.createQuery(
                        "from Sweep where firstSweep = :first and runNumber = 0 order by sweepRound desc", Sweep.class)
                .setParameter("first", member.firstSweep())
                .setMaxResults(1)
                .getSingleResult();
    }

    @Override
    @ReadsOnly
    public List<HistoryEntry> family(HistoryEntry member) {
        return entities.createQuery("from HistoryEntry where firstSweep = :first order by seq", HistoryEntry.class)
                .setParameter("first", member.firstSweep())
                .getResultList();
    }

    @Override
    @ReadsOnly
    public List<Sweep> rounds(HistoryEntry member) {
        return entities.createQuery(
                        "from Sweep where firstSweep = :first and runNumber = 0 and deleted = false order by sweepRound",
                        Sweep.class)
                .setParameter("first", member.firstSweep())
                .getResultList();
    }

    @Override
    @ReadsOnly
    public Optional<Job> replacement(Job run) {
        return of(
                        run,
                        "from Job where firstSweep = :first and runNumber = :number and sweepRound > :round order by sweepRound",
                        Job.class)
                .setParameter("number", run.runNumber())
                .setMaxResults(1)
                .getResultList()
                .stream()
                .findFirst();
    }

    @Override
    @ReadsOnly
    public List<HistoryEntry> withPendingTask(int limit) {
        return entities.createQuery(
                        "from HistoryEntry where pendingTask in (REMOVE_FILES, FILL_NAME)", HistoryEntry.class)
                .setMaxResults(limit)
                .getResultList();
    }

    @Override
    @ReadsOnly
    public List<Sweep> openSweeps() {
        return entities.createQuery("from Sweep where outputs = PENDING order by seq", Sweep.class)
                .getResultList();
    }

    @Override
    @ReadsOnly
    public List<Job> held() {
        return entities.createQuery("from Job where held = true order by seq", Job.class)
                .getResultList();
    }
}
