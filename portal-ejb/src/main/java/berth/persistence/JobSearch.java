package berth.persistence;

import berth.job.HistoryEntry;
import berth.job.JobStore;
import berth.job.SearchText;
import jakarta.persistence.EntityManager;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Searches the history. Runs and retried sweeps are not listed there, and are found only by their ids, labels and notes. Each of the three queries has
 * an index of its own.
 */
record JobSearch(EntityManager entities, JobStore.Search search) {
    List<HistoryEntry> results() {
        Conditions listed = common();
        listed.add("j.listed = true");
        boolean byText = !search.words().isEmpty() || search.label().isPresent();
        return Stream.of(page(listed), byText ? byRemarks() : List.<HistoryEntry>of(), byId())
                .flatMap(List::stream)
                .distinct()
                .sorted(Comparator.comparing(
                        HistoryEntry::position, search.cursor().order()))
                .limit(search.limit())
                .toList();
    }

    private List<HistoryEntry> byRemarks() {
        Conditions unlisted = common();
        unlisted.add("j.unlistedRemarks = true");
        List<String> words = search.words();
        if (search.label().isEmpty()) {
            unlisted.add(
                    "(" + String.join(" or ", Collections.nCopies(words.size(), "j.text.lowerCase like ? escape '!'"))
                            + ")",
                    words.stream()
                            .map(word -> "%" + SearchText.REMARKS + Conditions.containing(word))
                            .toArray());
        }
        // A retry has the labels and notes of the round before it, and is the one to show.
        Conditions later = text("k");
        later.add("k.firstSweep = j.firstSweep and k.runNumber = 0 and k.sweepRound > j.sweepRound");
        unlisted.add(
                "(j.runNumber > 0 or not exists (select 1 from HistoryEntry k where " + later.text() + "))",
                later.values());
        return page(unlisted);
    }

    private List<HistoryEntry> byId() {
        return search.words().isEmpty()
                ? List.of()
                : entities
                        .createQuery("from HistoryEntry where publicId in :ids", HistoryEntry.class)
                        .setParameter("ids", search.words())
                        .getResultList()
                        .stream()
                        .filter(job -> !job.isDeleted() && search.finds(job))
                        .toList();
    }

    private Conditions common() {
        Conditions conditions = text("j");
        search.ownerId().ifPresent(owner -> conditions.add("j.ownerId = ?", owner));
        search.project().ifPresent(project -> conditions.add("j.project = ?", project));
        if (!search.states().isEmpty()) {
            conditions.add("j.state in ?", search.states());
        }
        return conditions;
    }

    private Conditions text(String alias) {
        Conditions conditions = new Conditions();
        search.words().forEach(word -> conditions.contains(alias + ".text.lowerCase", word));
        search.label().map(label -> "\n" + label + "\n").ifPresent(line -> {
            // This condition uses the index, but also finds a line of the notes.
            conditions.contains(alias + ".text.lowerCase", line);
            // SQL's lower() may know only ASCII, so the labels are cut out of the search text. They have the same
            // length there, except that the lower case of a dotted capital I is two characters.
            conditions.add(
                    "substring(@.text.lowerCase, locate(?, @.text.lowerCase), length(replace(@.text.labels, 'İ', 'ii')) + 1) like ? escape '!'"
                            .replace("@", alias),
                    SearchText.REMARKS,
                    Conditions.containing(line));
        });
        return conditions;
    }

    private List<HistoryEntry> page(Conditions conditions) {
        return conditions.page(entities, HistoryEntry.class, search.cursor(), search.limit());
    }
}
