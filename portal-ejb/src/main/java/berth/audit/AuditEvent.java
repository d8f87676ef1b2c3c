package berth.audit;

import berth.text.Log;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One entry of the audit log: who did what to which subject, when, and from which address. */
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
        CLUSTER_CONNECT,
        CLUSTER_ADD,
        CLUSTER_FILES,
        JOB_SUBMIT,
        JOB_CANCEL,
        JOB_MOVE,
        JOB_FETCH,
        JOB_DELETE_FILES,
        JOB_DELETE,
        JOB_VIEW,
        JOB_DOWNLOAD,
        JOB_GIVE_UP,
        JOB_SHARE,
        PROJECT_CHANGE,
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

        /** The actions whose subject is the name of a user. */
        public static Set<Action> aboutUser() {
            return EnumSet.of(
                    SIGN_IN,
                    SIGN_IN_FAILED,
                    PASSWORD_CHANGE,
                    PASSWORD_RESET,
                    ACCOUNT_SET,
                    ACCOUNT_REMOVE,
                    KEY_CREATE,
                    CREDENTIAL_SET,
                    USER_CREATE,
                    USER_CHANGE);
        }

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

    /** @param actor a user's name, or an empty string if no user is known */
    public AuditEvent(Instant now, String actor, String address, Action action, String subject, String detail) {
        this.happenedAt = now;
        this.actor = actor;
        this.address = address;
        this.action = action.toString();
        this.subject = Log.line(subject);
        this.detail = Log.line(detail);
    }

    /** Returns the sequence number, which rises with each event. */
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
