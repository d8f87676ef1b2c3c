package berth.persistence;

import berth.job.HistoryEntry;
import jakarta.persistence.EntityManager;
import java.util.Collection;

/** Stores what a change of jobs or sweeps brings with it besides their own rows: timeline events, closed legs and used storage. */
final class EntryChanges {
    private EntryChanges() {}

    static void store(EntityManager entities, Collection<? extends HistoryEntry> changed) {
        for (HistoryEntry entry : changed) {
            entry.takeNewEvents().forEach(entities::persist);
            entry.asJob().ifPresent(job -> job.takeClosedLegs().forEach(entities::persist));
        }
        UsedStorage.count(entities, changed);
    }
}
