package berth.persistence;

import berth.job.HistoryEntry;
import jakarta.persistence.EntityManager;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import org.hibernate.action.spi.BeforeTransactionCompletionProcess;
import org.hibernate.engine.spi.SessionImplementor;

/** Keeps the table {@code used_storage}, which has the bytes that each user's jobs take on the portal. */
final class UsedStorage {
    private UsedStorage() {}

    static long of(EntityManager entities, String ownerId) {
        return ((Number) entities.createNativeQuery(
                                "select coalesce(sum(bytes), 0) from used_storage where owner_id = :owner")
                        .setParameter("owner", ownerId)
                        .getSingleResult())
                .longValue();
    }

    /** Adds what the files of these entries have grown by, in the current transaction. */
    static void count(EntityManager entities, Collection<? extends HistoryEntry> entries) {
        Map<String, Long> growth = new TreeMap<>();
        entries.forEach(entry -> growth.merge(entry.ownerId(), entry.takeStorageGrowth(), Long::sum));
        growth.values().removeIf(bytes -> bytes == 0);
        if (growth.isEmpty()) {
            return;
        }
        // The user's row is locked last. A transaction that held it while it waited for a job's row could deadlock.
        BeforeTransactionCompletionProcess update = session -> session.doWork(connection -> add(connection, growth));
        entities.unwrap(SessionImplementor.class).getActionQueue().registerProcess(update);
    }

    private static void add(Connection connection, Map<String, Long> growth) throws SQLException {
        try (PreparedStatement add = connection.prepareStatement("""
                insert into used_storage (owner_id, bytes) values (?, ?)
                on conflict (owner_id) do update set bytes = used_storage.bytes + excluded.bytes""")) {
            for (Map.Entry<String, Long> each : growth.entrySet()) {
                add.setString(1, each.getKey());
                add.setLong(2, each.getValue());
                add.executeUpdate();
            }
        }
    }
}
