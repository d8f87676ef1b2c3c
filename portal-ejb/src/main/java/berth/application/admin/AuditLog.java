package berth.application.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.application.AuditRecorder;
import berth.audit.AuditEvent;
import berth.audit.AuditStore;
import berth.identity.User;
import berth.text.Cursor;
import berth.text.InvalidInput;
import berth.text.format.Csv;
import berth.text.format.FieldReader;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.io.OutputStream;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOConsumer;

/** Lets admins search and export the audit log. */
@Stateless
@RolesAllowed(User.ADMIN)
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class AuditLog {
    private static final int BATCH_SIZE = 1000;
    private static final int MAX_WORDS = 20;

    /** @param next the cursor of the following page, if there is one */
    public record Page(List<AuditEvent> events, Optional<String> next) {}

    @Inject
    AuditStore store;

    @Inject
    AuditRecorder audit;

    /**
     * Builds a search from the request parameters {@code q}, {@code user}, {@code action}, {@code from}, {@code to} and
     * {@code cursor}. An absent parameter is an empty string.
     */
    public static AuditStore.Search search(UnaryOperator<String> parameters, ZoneId zone) {
        Function<String, Optional<String>> given =
                name -> Optional.of(parameters.apply(name).strip()).filter(text -> !text.isEmpty());
        List<String> actions = Stream.of(AuditEvent.Action.values())
                .map(AuditEvent.Action::toString)
                .toList();
        return new AuditStore.Search(
                Stream.of(parameters.apply("q").split("[\\s\0]+"))
                        .filter(word -> !word.isEmpty())
                        .limit(MAX_WORDS)
                        .toList(),
                given.apply("user").map(name -> name.replace("\0", "").toLowerCase(Locale.ROOT)),
                given.apply("action")
                        .map(text -> InvalidInput.naming("action", () -> FieldReader.oneOf(text, actions))),
                given.apply("from")
                        .map(text -> day("from", text).atStartOfDay(zone).toInstant()),
                given.apply("to")
                        .map(text ->
                                day("to", text).plusDays(1).atStartOfDay(zone).toInstant()),
                Cursor.parse(given.apply("cursor")));
    }

    private static LocalDate day(String field, String text) {
        try {
            if (text.length() == "2000-01-01".length()) {
                return LocalDate.parse(text);
            }
        } catch (DateTimeParseException e) {
            throw InvalidInput.of(field, "value.day", text);
        }
        throw InvalidInput.of(field, "value.day", text);
    }

    public Page page(AuditStore.Search search, int limit) {
        List<AuditEvent> found = store.search(search, limit + 1);
        return found.size() > limit
                ? new Page(
                        found.subList(0, limit),
                        Optional.of(Long.toString(found.get(limit - 1).position())))
                : new Page(found, Optional.empty());
    }

    /** Returns a writer of all matching events as CSV. It reads them in batches, after this call has returned. */
    public IOConsumer<OutputStream> export(AuditStore.Search search) {
        audit.recordRead(
                AuditEvent.Action.AUDIT_EXPORT,
                "",
                Stream.concat(search.user().map(name -> "user=" + name).stream(), search.words().stream())
                        .collect(Collectors.joining(" ")));
        AuditStore source = store;
        return out -> {
            out.write((Csv.MARK + Csv.row("time", "user", "address", "action", "subject", "detail")).getBytes(UTF_8));
            for (List<AuditEvent> batch = source.search(search, BATCH_SIZE);
                    !batch.isEmpty();
                    batch = source.search(
                            search.from(search.cursor()
                                    .after(batch.get(batch.size() - 1).position())),
                            BATCH_SIZE)) {
                for (AuditEvent event : batch) {
                    out.write(Csv.row(
                                    event.time(),
                                    event.actor(),
                                    event.address(),
                                    event.action(),
                                    event.subject(),
                                    event.detail())
                            .getBytes(UTF_8));
                }
            }
        };
    }
}
