package berth.application.users;

import berth.application.AuditRecorder;
import berth.audit.AuditEvent;
import berth.identity.DirectoryEntry;
import berth.identity.ExternalIdentity;
import berth.identity.Throttle;
import berth.identity.User;
import berth.identity.UserStore;
import berth.identity.keys.ClusterAccount;
import berth.identity.keys.ClusterAccountStore;
import berth.settings.CurrentSettings;
import berth.settings.Settings;
import berth.text.BadValue;
import berth.text.Batches;
import berth.text.Causes;
import berth.text.Log;
import berth.text.Spelling;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * Keeps the users who sign in through LDAP or OpenID in step with what the directory or the provider says about them.
 */
@Singleton
public class ExternalUsers {
    private static final Log LOG = new Log(ExternalUsers.class);
    private static final int MAX_NAME_LENGTH = 200;
    private static final int USERS_PER_CONNECTION = 100;

    private final Throttle warnings;
    private final Throttle rechecks;

    private final UserStore users;
    private final ClusterAccountStore accounts;
    private final IdentityProviders providers;
    private final CurrentSettings settings;
    private final AuditRecorder audit;
    private final UserChanges changes;
    private final Clock clock;

    @Inject
    ExternalUsers(
            UserStore users,
            ClusterAccountStore accounts,
            IdentityProviders providers,
            CurrentSettings settings,
            AuditRecorder audit,
            UserChanges changes,
            Clock clock) {
        this.users = users;
        this.accounts = accounts;
        this.providers = providers;
        this.settings = settings;
        this.audit = audit;
        this.changes = changes;
        this.clock = clock;
        warnings = new Throttle(1, Duration.ofDays(1), clock);
        rechecks = new Throttle(() -> 1, () -> settings.get().signIn().recheck(), clock);
    }

    /**
     * Returns the user for an identity, and creates one at the first sign-in. An identity never takes over an existing
     * user just because the names match.
     */
    public synchronized Optional<User> admit(ExternalIdentity identity) {
        List<User> known = identity.entry()
                .map(users::ofEntry)
                .orElseGet(() -> users.findBySubject(identity.authority(), identity.subject()).stream()
                        .toList());
        if (known.isEmpty() && !identity.admitted()) {
            return Optional.empty();
        }
        User user = known.stream()
                .filter(each -> each.subject().equals(identity.name()))
                .findFirst()
                .or(() -> known.stream().findFirst())
                .orElseGet(() -> create(identity));
        return Optional.of(synchronize(user, Optional.of(identity))).filter(updated -> !updated.isWithdrawn());
    }

    private User create(ExternalIdentity identity) {
        String wanted = Log.line(identity.name()).replaceAll("[\\s/]", "_").toLowerCase(Locale.ROOT);
        User user = User.of(
                identity,
                Spelling.numbered(
                        wanted.substring(0, Math.min(MAX_NAME_LENGTH, wanted.length())),
                        name -> users.named(name).isPresent()),
                clock.instant());
        users.add(user);
        return user;
    }

    /**
     * Returns the user's current state if they are still admitted. It asks the directory at most once per {@code
     * recheck} period.
     */
    public Optional<User> confirm(User user) {
        User updated = user;
        if (user.origin() == User.Authority.OIDC
                ? providers.oidc().isEmpty()
                : providers.ldap().isEmpty()) {
            return Optional.empty();
        } else if (user.origin() == User.Authority.LDAP
                && rechecks.take(user.id()).isEmpty()) {
            try {
                updated = recheck(List.of(user)).get(0);
            } catch (IOException e) {
                LOG.warn("The directory could not confirm {}: {}", user.name(), Causes.of(e));
            }
        }
        return Optional.of(updated).filter(each -> !each.isWithdrawn() && !each.isDisabled());
    }

    /**
     * Asks the directory about all its users. Without this, Berth would keep logging in to clusters for a locked user
     * who sends no request.
     */
    public void recheckAll(BooleanSupplier keepRunning) throws IOException {
        List<User> all = users.all();
        all.stream()
                .filter(user -> !user.isLocal() && user.confirmedUntil().isEmpty())
                .forEach(user -> users.update(user.id(), current -> current.startConfirmationPeriod(clock.instant())));
        List<User> due = all.stream()
                .filter(user ->
                        user.origin() == User.Authority.LDAP && providers.ldap().isPresent())
                .toList();
        for (List<User> batch : Batches.of(due, USERS_PER_CONNECTION)) {
            if (keepRunning.getAsBoolean()) {
                recheck(batch);
            }
        }
    }

    private List<User> recheck(List<User> due) throws IOException {
        Map<String, ExternalIdentity> found = providers
                .ldap()
                .orElseThrow(() -> new IOException("signIn.ldap has left the settings"))
                .findAll(due);
        return due.stream()
                .map(user -> synchronize(user, Optional.ofNullable(found.get(user.id()))))
                .toList();
    }

    /** Applies what the directory or provider says to this user, and to any other user of the same entry. */
    private User synchronize(User user, Optional<ExternalIdentity> identity) {
        Optional<DirectoryEntry> entry = identity.flatMap(ExternalIdentity::entry);
        List<User> before = Stream.concat(
                        Stream.of(user),
                        entry.map(users::ofEntry).orElse(List.of()).stream()
                                .filter(other -> !other.id().equals(user.id())))
                .toList();
        // Users that turn out to be one person are all disabled if one of them is.
        boolean disable = before.size() > 1
                && before.stream().anyMatch(each -> each.entryId().isEmpty())
                && before.stream().anyMatch(User::isDisabled);
        return changes.changeEach(before, each -> update(each, identity, disable));
    }

    private User update(User before, Optional<ExternalIdentity> identity, boolean disable) {
        Optional<String> lock = identity.flatMap(ExternalIdentity::lockedBy).map(attribute -> "locked by " + attribute);
        String cause = before.origin() + ": " + lock.orElse(identity.isEmpty() ? "no such entry" : "groups");
        User user = changes.apply(
                before.id(),
                current -> {
                    current.follow(identity, clock.instant());
                    if (disable && !current.isDisabled()) {
                        current.disable(true);
                    }
                },
                (action, subject, detail) -> audit.recordSystemChange(
                        action,
                        subject,
                        detail + " (" + (disable ? "another user of the same entry is disabled" : cause) + ")"));
        lock.ifPresent(reason -> changes.revokeTokens(user, any -> true, reason, audit::recordSystemChange));
        if (user.origin() == User.Authority.LDAP && !user.isWithdrawn()) {
            settings.get()
                    .clusters()
                    .forEach(cluster -> cluster.accountAttribute()
                            .ifPresent(attribute -> updateClusterAccount(
                                    user,
                                    cluster,
                                    identity.map(each -> each.attributes().get(attribute)))));
        }
        return user;
    }

    private void updateClusterAccount(User user, Settings.Cluster cluster, Optional<String> published) {
        String id = ClusterAccount.idOf(user.id(), cluster);
        Optional<ClusterAccount> wanted;
        try {
            wanted = published.map(name -> new ClusterAccount(user.id(), cluster, name));
        } catch (BadValue e) {
            if (warnings.take(id).isEmpty()) {
                LOG.warn(
                        "The directory's account for {} on {} is not used: {}",
                        user.name(),
                        cluster.name(),
                        e.message());
            }
            wanted = Optional.empty();
        }
        Optional<String> name = wanted.map(ClusterAccount::account);
        if (!accounts.find(id).map(ClusterAccount::account).equals(name)) {
            wanted.ifPresentOrElse(accounts::put, () -> accounts.remove(id));
            audit.recordSystemChange(
                    name.isPresent() ? AuditEvent.Action.ACCOUNT_SET : AuditEvent.Action.ACCOUNT_REMOVE,
                    user.name(),
                    name.orElse("") + "@" + cluster.name() + ", from the directory");
        }
    }
}
