package berth.identity;

import berth.text.Log;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.time.Instant;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Who did what, to what, from where. */
@Entity
public class AuditEvent {
    public enum Action {
        SIGN_IN,
        SIGN_IN_FAILED,
        SIGN_OUT,
        PASSWORD_CHANGE,
        TOKEN_CREATE,
        TOKEN_REVOKE,
        ACCOUNT_SET,
        ACCOUNT_REMOVE,
        KEY_CREATE,
        CREDENTIAL_SET,
        JOB_SUBMIT,
        JOB_CANCEL,
        JOB_FETCH,
        JOB_DELETE_FILES,
        JOB_DELETE,
        JOB_VIEW,
        JOB_DOWNLOAD,
        JOB_GIVE_UP,
        USER_CREATE,
        USER_CHANGE,
        PASSWORD_RESET,
        QUEUE_PAUSE,
        QUEUE_RESUME,
        TEMPLATE_SHARE,
        TEMPLATE_WITHDRAW,
        SOURCE_REFRESH,
        DATABASE_COPY,
        AUDIT_EXPORT;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private @Nullable Long seq;

    private Instant happenedAt;
    private String actor;
    private String address;
    private String action;
    private String subject;
    private String detail;

    protected AuditEvent() {}

    /** @param actor a user's name, or empty text */
    public AuditEvent(Instant now, String actor, String address, Action action, String subject, String detail) {
        this.happenedAt = now;
        this.actor = actor;
        this.address = address;
        this.action = action.toString();
        this.subject = Log.line(subject);
        this.detail = Log.line(detail);
    }

    /** Rises with each event. */
    public long position() {
        return Objects.requireNonNull(seq);
    }

    public Instant time() {
        return happenedAt;
    }

    public String actor() {
        return actor;
    }

    public String address() {
        return address;
    }

    public String action() {
        return action;
    }

    public String subject() {
        return subject;
    }

    public String detail() {
        return detail;
    }
}
