package berth.persistence;

import berth.cluster.ClusterLogin;
import berth.dispatch.DueWork;
import berth.dispatch.Step;
import berth.persistence.schema.ReadsOnly;
import berth.persistence.schema.UsesDatabase;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.persistence.TypedQuery;
import jakarta.transaction.Transactional;
import java.time.Instant;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The conditions here must find every job that the queries of {@link DatabaseJobStore} give to the same step. */
@ApplicationScoped
@UsesDatabase
@Transactional
public class DatabaseDueWork implements DueWork {
    private static final String STEP_OF_UNFINISHED_JOB = """
        case
          when state not in (ACCEPTED, STAGING_IN, QUEUED, RUNNING) then case when dueAt <= :now then 'FETCH' end
          when state in (QUEUED, RUNNING) or cancelRequested = true or moveTo is not null then 'TRACK'
          when dueAt <= :now and %s
            then case when heavy = true then 'UPLOAD' else 'SUBMIT' end
        end""".formatted(DatabaseJobStore.MAY_BE_SUBMITTED);

    @PersistenceContext
    EntityManager entities;

    @Override
    @ReadsOnly
    public Map<ClusterLogin, Set<Step>> dueSteps(String cluster, Instant now) {
        Map<ClusterLogin, Set<Step>> due = new LinkedHashMap<>();
        Stream.of(
                        logins(cluster, STEP_OF_UNFINISHED_JOB, "outputs = PENDING")
                                .setParameter("now", now),
                        logins(cluster, "'TRACK'", "abandoned = true"),
                        // A job is measured after its outputs are fetched, because the scheduler's accounting lags.
                        logins(cluster, "'MEASURE'", "attempt.usage.pending = true and state <> STAGING_OUT"))
                .flatMap(query -> query.getResultList().stream())
                .forEach(row -> {
                    Set<Step> steps = due.computeIfAbsent(login(cluster, row), any -> EnumSet.noneOf(Step.class));
                    if (row[3] instanceof String step) {
                        steps.add(Step.valueOf(step));
                    }
                });
        return due;
    }

    @Override
    @ReadsOnly
    public Set<ClusterLogin> withExpiredDirectories(String cluster, Instant endedBefore, Instant now) {
        return logins(cluster, "'CLEAN'", DatabaseJobStore.EXPIRED)
                .setParameter("before", endedBefore)
                .setParameter("now", now)
                .getResultList()
                .stream()
                .map(row -> login(cluster, row))
                .collect(Collectors.toSet());
    }

    /** Each row has the three columns that make up a login, and the name of a step or null. */
    private TypedQuery<Object[]> logins(String cluster, String step, String condition) {
        return entities.createQuery(
                        "select distinct attempt.destination.personal, ownerId, attempt.destination.account, " + step
                                + " from Job j where attempt.destination.cluster = :cluster and " + condition,
                        Object[].class)
                .setParameter("cluster", cluster);
    }

    private static ClusterLogin login(String cluster, Object[] row) {
        return (Boolean) row[0]
                ? ClusterLogin.of(cluster, (String) row[1], (String) row[2])
                : ClusterLogin.shared(cluster);
    }
}
