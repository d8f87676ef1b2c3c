package berth.application.users;

import berth.application.AuditRecorder;
import berth.audit.AuditEvent;
import berth.identity.ApiToken;
import berth.identity.User;
import berth.identity.UserStore;
import berth.job.JobStore;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Changes a user's access, and writes the audit events for it. Admins, the LDAP directory and the user all go through
 * here.
 */
@Singleton
class UserChanges {
    /** Writes an audit event in the name of whoever makes the change. */
    interface Recorder {
        void record(AuditEvent.Action action, String subject, String detail);
    }

    private final UserStore users;
    private final JobStore jobs;
    private final AuditRecorder auditRecorder;

    @Inject
    UserChanges(UserStore users, JobStore jobs, AuditRecorder auditRecorder) {
        this.users = users;
        this.jobs = jobs;
        this.auditRecorder = auditRecorder;
    }

    /**
     * Applies a change, within the caller's transaction. The audit event names each value that changed, and there is
     * none if nothing did.
     */
    User apply(String userId, Consumer<User> change, Recorder audit) {
        Map<String, Object> before = new HashMap<>();
        User user = users.update(userId, current -> {
            before.putAll(auditedValues(current));
            change.accept(current);
        });
        List<String> changed = new ArrayList<>();
        auditedValues(user).forEach((name, value) -> {
            if (!Objects.equals(before.get(name), value)) {
                changed.add("%s changed from %s to %s".formatted(name, before.get(name), value));
            }
        });
        if (!changed.isEmpty()) {
            audit.record(AuditEvent.Action.USER_CHANGE, user.name(), String.join("; ", changed));
        }
        return user;
    }

    /**
     * Changes the users in one audited transaction, and returns the first as it is afterwards. It goes by their ids,
     * because transactions that lock rows in the same order cannot deadlock.
     */
    User changeEach(List<User> before, UnaryOperator<User> change) {
        List<User> after = new ArrayList<>(before);
        auditRecorder.runAudited(() -> before.stream()
                .sorted(Comparator.comparing(User::id))
                .forEachOrdered(user -> after.set(before.indexOf(user), change.apply(user))));
        for (int i = 0; i < before.size(); i++) {
            explainWaitingJobs(before.get(i), after.get(i));
        }
        return after.get(0);
    }

    private static Map<String, Object> auditedValues(User user) {
        return new TreeMap<>(Map.of(
                "admin", user.isAdmin(),
                "admitted", !user.isWithdrawn(),
                "disabled", user.isDisabled(),
                "vo", user.vos()));
    }

    /** Revokes tokens within the caller's transaction, and returns how many. */
    int revokeTokens(User owner, Predicate<ApiToken> which, String reason, Recorder audit) {
        List<ApiToken> revoked = users.tokens(owner.id()).stream().filter(which).toList();
        for (ApiToken token : revoked) {
            users.removeToken(token);
            audit.record(AuditEvent.Action.TOKEN_REVOKE, token.name(), "of " + owner.name() + ": " + reason);
        }
        return revoked.size();
    }

    /**
     * Shows on a disabled user's jobs why they wait. It can run after the transaction, because it is the query for due
     * jobs that actually holds them.
     */
    private void explainWaitingJobs(User before, User after) {
        boolean held = holdsJobs(after);
        if (held != holdsJobs(before)) {
            jobs.unsubmittedOf(after.id())
                    .forEach(job -> jobs.update(job.id(), current -> current.ownerDisabled(held)));
        }
    }

    private static boolean holdsJobs(User user) {
        return user.isDisabled() || user.isWithdrawn();
    }
}
