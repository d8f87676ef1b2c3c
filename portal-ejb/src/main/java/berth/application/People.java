package berth.application;

import berth.dispatch.JobState;
import berth.dispatch.JobStore;
import berth.identity.AuditEvent;
import berth.identity.ClusterAccount;
import berth.identity.ClusterAccountStore;
import berth.identity.User;
import berth.identity.UserStore;
import berth.settings.LoginMethod;
import berth.settings.Settings;
import berth.text.Fields;
import berth.text.InvalidInput;
import jakarta.annotation.Resource;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.SessionContext;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The admin's hold on users, and on the accounts that certificates are signed for. */
@Stateless
@RolesAllowed(User.ADMIN)
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class People {
    /** What is empty stays as it is. */
    public record Change(Optional<Boolean> admin, Optional<Boolean> disabled, Optional<List<String>> vos) {}

    @Inject
    UserStore users;

    @Inject
    ClusterAccountStore accounts;

    @Inject
    JobStore jobs;

    @Inject
    Passwords passwords;

    @Inject
    Logins logins;

    @Inject
    Quotas quotas;

    @Inject
    Trail trail;

    @Resource
    SessionContext caller;

    public List<User> all() {
        return users.all();
    }

    public User find(String name) {
        return users.named(name).orElseThrow(() -> new Refusal(Refusal.Kind.NOT_FOUND, "refusal.no-user", name));
    }

    public Quotas.Usage usage(String name) {
        return quotas.usage(find(name).id());
    }

    public List<ClusterLogin> logins(String name) {
        return logins.of(find(name));
    }

    /** @return the new local user's password, which cannot be had again */
    public String create(String typedName, boolean admin) {
        String name = localName(typedName);
        String password = Passwords.generate();
        User user = new User(name, admin, Instant.now());
        user.changePassword(passwords.hash(password));
        if (users.named(name).isPresent()) {
            throw InvalidInput.of("name", "settings.name-taken", name);
        }
        users.add(user);
        done(AuditEvent.Action.USER_CREATE, user, "admin=" + admin);
        return password;
    }

    /** With no {@code @}, which the provider's names all have. */
    public static String localName(String typed) {
        if (!typed.strip().matches("[A-Za-z0-9][\\w.-]{0,62}")) {
            throw InvalidInput.of("name", "settings.name", typed);
        }
        return typed.strip().toLowerCase(Locale.ROOT);
    }

    /** Disabling ends a user's sessions and tokens, and holds the jobs that have not been handed over. */
    public User change(String name, Change change) {
        User before = find(name);
        boolean demoted = change.admin().equals(Optional.of(false));
        if ((demoted || change.disabled().orElse(false))
                && (before.isFirst() || before.id().equals(callerId()))) {
            throw new Refusal(Refusal.Kind.CONFLICT, "refusal.own-access");
        } else if (!before.isLocal()
                && change.admin().filter(wanted -> wanted != before.isAdmin()).isPresent()) {
            throw new Refusal(Refusal.Kind.CONFLICT, "refusal.not-local", name);
        }
        Optional<List<String>> vos = change.vos()
                .map(typed -> InvalidInput.naming(
                        "vo", () -> typed.stream().map(Fields::vo).toList()));
        User user = users.update(before.id(), current -> {
            change.admin().ifPresent(current::makeAdmin);
            change.disabled().ifPresent(current::disable);
            vos.ifPresent(current::joinOnly);
        });
        done(
                AuditEvent.Action.USER_CHANGE,
                user,
                "admin=%s disabled=%s vo=%s".formatted(user.isAdmin(), user.isDisabled(), user.vos()));
        if (user.isDisabled() != before.isDisabled()) {
            jobs.unfinished().stream()
                    .filter(job ->
                            job.ownerId().equals(user.id()) && job.state().isBefore(JobState.QUEUED))
                    .forEach(job -> jobs.update(job.id(), current -> current.ownerDisabled(user.isDisabled())));
        }
        return user;
    }

    /** Ends the user's sessions. Returns the new password, which cannot be had again. */
    public String resetPassword(String name) {
        User user = find(name);
        if (!user.isLocal()) {
            throw new Refusal(Refusal.Kind.CONFLICT, "refusal.not-local", name);
        }
        String password = Passwords.generate();
        String hash = passwords.hash(password);
        users.update(user.id(), current -> current.changePassword(hash));
        done(AuditEvent.Action.PASSWORD_RESET, user, "");
        return password;
    }

    /** From now on this user gets certificates for this account on the cluster, and for no other. */
    public ClusterLogin assign(String name, String clusterName, String account) {
        User user = find(name);
        Settings.Cluster cluster = assignable(user, logins.cluster(clusterName, LoginMethod.CERTIFICATE));
        ClusterAccount assigned = InvalidInput.naming("account", () -> new ClusterAccount(user.id(), cluster, account));
        if (!logins.of(user, cluster).account().equals(assigned.account())) {
            accounts.put(assigned);
            done(AuditEvent.Action.ACCOUNT_SET, user, assigned.lane().toString());
        }
        return logins.testIfAllowed(user, cluster);
    }

    /** Takes away the account, and with it a key or a credential. */
    public void unassign(String name, String clusterName) {
        User user = find(name);
        accounts.remove(ClusterAccount.idOf(
                user.id(),
                assignable(
                        user,
                        logins.cluster(
                                clusterName, LoginMethod.CERTIFICATE, LoginMethod.KEY, LoginMethod.CREDENTIAL))));
        done(AuditEvent.Action.ACCOUNT_REMOVE, user, clusterName);
    }

    private Settings.Cluster assignable(User user, Settings.Cluster cluster) {
        if (logins.of(user, cluster).fromDirectory()) {
            throw new Refusal(Refusal.Kind.CONFLICT, "refusal.from-directory", cluster.name());
        }
        return cluster;
    }

    private void done(AuditEvent.Action action, User user, String detail) {
        trail.done(callerId(), action, user.name(), detail);
    }

    private String callerId() {
        return caller.getCallerPrincipal().getName();
    }
}
