package berth.application.users;

import berth.application.AuditRecorder;
import berth.application.Refusal;
import berth.application.submit.Quotas;
import berth.audit.AuditEvent;
import berth.identity.ApiToken;
import berth.identity.Caller;
import berth.identity.ExternalIdentity;
import berth.identity.User;
import berth.identity.UserId;
import berth.identity.UserStore;
import berth.identity.keys.ClusterAccount;
import berth.identity.keys.ClusterAccountStore;
import berth.settings.Settings;
import berth.settings.cluster.LoginMethod;
import berth.text.InvalidInput;
import berth.text.format.FieldReader;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Lets admins manage users, their tokens, and the cluster accounts that SSH certificates are signed for. */
@Stateless
@RolesAllowed(User.ADMIN)
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class UserAdmin {
    /** A change to a user. An absent value stays as it is. */
    public record Change(Optional<Boolean> admin, Optional<Boolean> disabled, Optional<List<String>> vos) {}

    @Inject
    Caller caller;

    @Inject
    UserStore users;

    @Inject
    ClusterAccountStore accounts;

    @Inject
    UserChanges changes;

    @Inject
    IdentityProviders providers;

    @Inject
    Passwords passwords;

    @Inject
    Logins logins;

    @Inject
    UserKeys keys;

    @Inject
    Quotas quotas;

    @Inject
    AuditRecorder audit;

    @Inject
    Clock clock;

    public List<User> all() {
        return users.all();
    }

    public User find(String name) {
        return users.named(name).orElseThrow(() -> new Refusal(Refusal.Kind.NOT_FOUND, "refusal.no-user", name));
    }

    public Quotas.Usage usage(String name) {
        return quotas.usage(new UserId(find(name).id()));
    }

    public List<LoginView> logins(String name) {
        return logins.retested(find(name));
    }

    /** Creates a local user, and returns the generated password. Only its hash is stored. */
    public String create(String typedName, boolean admin) {
        String name = localName(typedName);
        String password = Passwords.generate();
        User user = new User(name, admin, clock.instant());
        user.changePassword(passwords.hash(password));
        audit.runAudited(() -> {
            if (users.named(name).isPresent()) {
                throw InvalidInput.of("name", "settings.name-taken", name);
            }
            users.add(user);
            audit.recordChange(AuditEvent.Action.USER_CREATE, user.name(), "admin=" + admin);
        });
        return password;
    }

    /**
     * Checks and normalizes a local user's name. It may not contain {@code @}, which keeps it apart from the OpenID
     * provider's names.
     */
    public static String localName(String typed) {
        if (!typed.strip().matches("[A-Za-z0-9][\\w.-]{0,62}")) {
            throw InvalidInput.of("name", "settings.name", typed);
        }
        return typed.strip().toLowerCase(Locale.ROOT);
    }

    /** Disabling a user ends their sessions and tokens, and holds their jobs that no scheduler has yet. */
    public User change(String name, Change change) {
        User before = find(name);
        List<User> samePerson = usersOfSamePerson(before);
        boolean demoted = change.admin().equals(Optional.of(false));
        if ((demoted || change.disabled().orElse(false))
                && (before.isFirst()
                        || samePerson.stream()
                                .map(User::id)
                                .anyMatch(caller.id().value()::equals))) {
            throw new Refusal(Refusal.Kind.CONFLICT, "refusal.own-access");
        } else if (!before.isLocal()
                && change.admin().filter(wanted -> wanted != before.isAdmin()).isPresent()) {
            throw new Refusal(Refusal.Kind.CONFLICT, "refusal.not-local", name);
        }
        Optional<List<String>> vos = change.vos()
                .map(typed -> InvalidInput.naming(
                        "vo", () -> typed.stream().map(FieldReader::vo).toList()));
        Consumer<User> edit = current -> {
            change.disabled().ifPresent(current::disable);
            if (current.id().equals(before.id())) {
                change.admin().ifPresent(current::makeAdmin);
                vos.ifPresent(current::setVos);
            }
        };
        return changes.changeEach(samePerson, user -> changes.apply(user.id(), edit, audit::recordChange));
    }

    /**
     * Returns this user, followed by others of the same directory entry. Earlier releases made one user for each name
     * of an entry.
     */
    private List<User> usersOfSamePerson(User user) {
        return Stream.concat(
                        Stream.of(user),
                        user.entryId().stream()
                                .flatMap(entryId -> users.all().stream())
                                .filter(other -> other.entryId().equals(user.entryId())
                                        && !other.id().equals(user.id())))
                .toList();
    }

    /**
     * Links the user to the directory entry that has their name. It is needed when an entry was recreated, and so has
     * another id.
     */
    public void relink(String name) {
        User user = find(name);
        ExternalIdentity identity;
        try {
            identity = providers
                    .ldap()
                    .filter(any -> user.origin() == User.Authority.LDAP)
                    .orElseThrow(() -> new Refusal(Refusal.Kind.CONFLICT, "refusal.no-entry", name))
                    .find(user.subject())
                    .orElseThrow(() -> new Refusal(Refusal.Kind.CONFLICT, "refusal.no-entry", name));
        } catch (IOException e) {
            throw new Refusal(Refusal.Kind.UNAVAILABLE, "refusal.directory");
        }
        changes.changeEach(List.of(user), any -> {
            User changed = changes.apply(
                    user.id(), current -> current.follow(Optional.of(identity), clock.instant()), audit::recordChange);
            if (!changed.entryId().equals(user.entryId())) {
                audit.recordChange(
                        AuditEvent.Action.USER_CHANGE,
                        user.name(),
                        "entry changed from %s to %s".formatted(user.entryId().orElse("none"), identity.subject()));
            }
            return changed;
        });
    }

    public List<ApiToken> tokens(String name) {
        return users.tokens(find(name).id());
    }

    public void revokeToken(String name, String tokenId) {
        User user = find(name);
        audit.runAudited(() -> {
            if (changes.revokeTokens(user, token -> token.id().equals(tokenId), "by an admin", audit::recordChange)
                    == 0) {
                throw new Refusal(Refusal.Kind.NOT_FOUND, "refusal.no-user-token", name, tokenId);
            }
        });
    }

    /** Ends the user's sessions, revokes their tokens, and returns a new password. Only its hash is stored. */
    public String resetPassword(String name) {
        User user = find(name);
        if (!user.isLocal()) {
            throw new Refusal(Refusal.Kind.CONFLICT, "refusal.not-local", name);
        }
        String password = Passwords.generate();
        String hash = passwords.hash(password);
        audit.runAudited(() -> {
            users.update(user.id(), current -> current.changePassword(hash));
            audit.recordChange(AuditEvent.Action.PASSWORD_RESET, user.name(), "");
            // A node's token was not obtained with the password, and the commands on that machine need it.
            changes.revokeTokens(user, token -> !token.isOfNode(), "password reset", audit::recordChange);
        });
        return password;
    }

    /** Sets the one account on this cluster that the user gets certificates for. */
    public LoginView assign(String name, String clusterName, String account) {
        User user = find(name);
        Settings.Cluster cluster = requireNotFromDirectory(user, logins.cluster(clusterName, LoginMethod.CERTIFICATE));
        ClusterAccount assigned = InvalidInput.naming("account", () -> new ClusterAccount(user.id(), cluster, account));
        if (!logins.of(user, cluster).account().equals(assigned.account())) {
            audit.runAudited(() -> {
                accounts.put(assigned);
                audit.recordChange(
                        AuditEvent.Action.ACCOUNT_SET,
                        user.name(),
                        assigned.login().toString());
            });
        }
        return logins.testIfAllowed(user, cluster);
    }

    /** Removes the user's account on this cluster, with its key or credential. */
    public void unassign(String name, String clusterName) {
        User user = find(name);
        keys.removeAccount(
                user,
                requireNotFromDirectory(
                        user,
                        logins.cluster(
                                clusterName,
                                LoginMethod.CERTIFICATE,
                                LoginMethod.KEY,
                                LoginMethod.CREDENTIAL,
                                LoginMethod.PASSWORD)));
    }

    private Settings.Cluster requireNotFromDirectory(User user, Settings.Cluster cluster) {
        if (logins.of(user, cluster).fromDirectory()) {
            throw new Refusal(Refusal.Kind.CONFLICT, "refusal.from-directory", cluster.name());
        }
        return cluster;
    }
}
