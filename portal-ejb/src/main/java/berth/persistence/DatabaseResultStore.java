package berth.persistence;

import berth.job.HistoryEntry;
import berth.job.JobState;
import berth.job.Outputs;
import berth.job.results.ResultStore;
import berth.job.results.ResultValues;
import berth.persistence.schema.ReadsOnly;
import berth.persistence.schema.UsesDatabase;
import berth.placement.Reservation;
import berth.text.format.Json;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.persistence.TypedQuery;
import jakarta.transaction.Transactional;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

@ApplicationScoped
@UsesDatabase
@Transactional
public class DatabaseResultStore implements ResultStore {
    private static final String COLUMNS = """
            select j.publicId, j.runNumber, j.state, j.outputs, j.filesDeleted, j.runValues, j.resultValues,
              j.attempt.destination.reservationJson, j.attempt.usage.seconds + coalesce(j.earlierLegs.seconds, 0)
            """;

    @PersistenceContext
    EntityManager entities;

    @Override
    @ReadsOnly
    public List<Run> runs(HistoryEntry entry, int firstNumber, int lastNumber) {
        TypedQuery<Object[]> query = entry.isSweep()
                ? entities.createQuery(
                                COLUMNS + DatabaseSweepStore.RUNS
                                        + "and j.runNumber between :low and :high order by j.runNumber",
                                Object[].class)
                        .setParameter("first", entry.firstSweep())
                        .setParameter("round", entry.round())
                        .setParameter("low", firstNumber)
                        .setParameter("high", lastNumber)
                : entities.createQuery(COLUMNS + "from Job j where j.publicId = :id", Object[].class)
                        .setParameter("id", entry.id());
        Map<String, Long> cores = new HashMap<>();
        return query.getResultList().stream()
                .map(row -> new Run(
                        (String) row[0],
                        (Integer) row[1],
                        (JobState) row[2],
                        row[3] != Outputs.PENDING && !(Boolean) row[4],
                        Json.textsByName((String) row[5]),
                        ResultValues.parse((String) row[6]),
                        cores.computeIfAbsent((String) row[7], DatabaseResultStore::coresInUse),
                        Optional.ofNullable((Long) row[8])))
                .toList();
    }

    private static long coresInUse(String json) {
        Reservation reservation = Reservation.fromJson(Json.parse(json).asJsonObject());
        return reservation.ranks() * reservation.threads();
    }
}
