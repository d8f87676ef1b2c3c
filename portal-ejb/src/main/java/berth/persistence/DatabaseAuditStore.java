package berth.persistence;

import berth.audit.AuditEvent;
import berth.audit.AuditStore;
import berth.persistence.schema.ReadsOnly;
import berth.persistence.schema.UsesDatabase;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.Transactional;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

@ApplicationScoped
@UsesDatabase
@Transactional
public class DatabaseAuditStore implements AuditStore {
    /** No real word has more distinct letters outside ASCII. The limit bounds how deep the query is nested. */
    private static final int MOST_OTHER_LETTERS = 33;

    @PersistenceContext
    EntityManager entities;

    @Override
    public void add(AuditEvent event) {
        entities.persist(event);
    }

    @Override
    @ReadsOnly
    public List<AuditEvent> search(Search search, int limit) {
        Conditions conditions = new Conditions();
        search.words().forEach(word -> addWord(conditions, word.toLowerCase(Locale.ROOT)));
        search.user().ifPresent(name -> conditions.add(byOrAbout(name), name));
        search.action().ifPresent(action -> conditions.add("action = ?", action));
        search.since().ifPresent(time -> conditions.add("happenedAt >= ?", time));
        search.until().ifPresent(time -> conditions.add("happenedAt < ?", time));
        return conditions.page(entities, AuditEvent.class, search.cursor(), limit);
    }

    /** SQLite's lower() knows only ASCII, so each other letter of the word is lowered by a replace() of its own. */
    private static void addWord(Conditions conditions, String word) {
        String text = "lower(concat(actor, ' ', address, ' ', action, ' ', subject, ' ', detail))";
        for (int letter : word.codePoints()
                .filter(c -> c > Byte.MAX_VALUE && Character.isLowerCase(c))
                .distinct()
                .limit(MOST_OTHER_LETTERS)
                .toArray()) {
            text = "replace(%s, '%c', '%c')".formatted(text, Character.toUpperCase(letter), letter);
        }
        conditions.contains(text, word);
    }

    /** What is done to another's job or token has a detail that is "of NAME", or starts with "of NAME:". A job's own name is no such detail. */
    private static String byOrAbout(String name) {
        return "(actor = ? or (subject = ? and action in (%s)) or (action <> '%s' and substring(concat(detail, ':'), 1, %s) = concat('of ', ?, ':')))"
                .formatted(
                        AuditEvent.Action.aboutUser().stream()
                                .map(action -> "'" + action + "'")
                                .collect(Collectors.joining(", ")),
                        AuditEvent.Action.JOB_SUBMIT,
                        "of :".length() + name.codePointCount(0, name.length()));
    }
}
