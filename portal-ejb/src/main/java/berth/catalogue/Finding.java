package berth.catalogue;

import berth.text.Json;
import berth.text.Message;
import jakarta.json.JsonObject;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/**
 * Something that is missing, contradictory or implausible in what a source publishes.
 *
 * @param subject the cluster, queue or source that it is about
 * @param dn the entry at fault, or empty text
 */
public record Finding(Severity severity, String source, String subject, String dn, Message what) {
    public static final Comparator<Finding> WORST_FIRST =
            Comparator.comparing(Finding::severity).thenComparing(Finding::code).thenComparing(Finding::subject);

    /** An error takes queues or software away from users, a warning may mislead a plan, and a note limits what can be asked for. */
    public enum Severity {
        ERROR,
        WARNING,
        NOTE;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static Finding ofSource(Severity severity, String source, String code, Object... arguments) {
        return new Finding(severity, source, source, "", Message.of(code, arguments));
    }

    public String code() {
        return what.code().replace("finding.", "");
    }

    public Message cost() {
        return Message.of(what.code() + ".cost");
    }

    public Message mend() {
        return Message.of(what.code() + ".mend");
    }

    public JsonObject toJson() {
        return Json.object(
                "severity",
                severity,
                "code",
                code(),
                "source",
                source,
                "subject",
                subject,
                "dn",
                Optional.of(dn).filter(text -> !text.isEmpty()),
                "text",
                what,
                "cost",
                cost(),
                "mend",
                mend());
    }
}
