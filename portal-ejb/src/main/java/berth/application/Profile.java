package berth.application;

import berth.identity.ApiToken;
import berth.identity.AuditEvent;
import berth.identity.ClusterAccount;
import berth.identity.ClusterAccountStore;
import berth.identity.Preferences;
import berth.identity.User;
import berth.identity.UserStore;
import berth.settings.Limits;
import berth.settings.LoginMethod;
import berth.settings.Settings;
import berth.text.BadValue;
import berth.text.Fields;
import berth.text.InvalidInput;
import berth.text.Message;
import berth.text.Node;
import berth.text.Times;
import jakarta.annotation.Resource;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.SessionContext;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The caller's own password, tokens and cluster accounts. */
@Stateless
@RolesAllowed(User.USER)
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class Profile {
    public static final int SHORTEST_PASSWORD = 12;
    private static final int LONGEST_NAME = 100;
    private static final int MOST_TOKENS = 100;

    @Inject
    UserStore users;

    @Inject
    ClusterAccountStore accounts;

    @Inject
    Passwords passwords;

    @Inject
    Logins logins;

    @Inject
    Quotas quotas;

    @Inject
    Trail trail;

    @Inject
    Client client;

    @Inject
    Site site;

    @Inject
    Settings settings;

    @Resource
    SessionContext caller;

    public User me() {
        return users.find(id()).orElseThrow();
    }

    public Quotas.Usage usage() {
        return quotas.usage(id());
    }

    public Limits limits() {
        return settings.limits();
    }

    public boolean sendsMail() {
        return settings.mail().isPresent();
    }

    /** @param changes a mapping of some of {@link Preferences#KEYS} */
    public Preferences prefer(Node changes) {
        Fields fields = Fields.of(changes, Preferences.KEYS, Map.of("timezone", "zone"));
        Preferences wanted = me().preferences().with(fields);
        if (fields.has("email") && !wanted.email().isEmpty()) {
            settings.mail()
                    .ifPresentOrElse(
                            mail -> {
                                if (!mail.reaches(wanted.email())) {
                                    fields.error("email", "value.mail-domain", mail.domains());
                                }
                            },
                            () -> fields.error("email", "value.no-mail"));
        }
        fields.throwIfInvalid();
        return users.update(id(), current -> current.prefer(wanted)).preferences();
    }

    public void signOut() {
        trail.done(id(), AuditEvent.Action.SIGN_OUT, "", "");
    }

    /** Ends all the user's sessions. */
    public User changePassword(String old, String wanted) {
        User me = me();
        if (!me.isLocal()) {
            throw new Refusal(Refusal.Kind.CONFLICT, "refusal.not-local", me.name());
        } else if (wanted.strip().length() < SHORTEST_PASSWORD) {
            throw InvalidInput.of(Message.of("form.new-password").text(), "value.short-password", SHORTEST_PASSWORD);
        } else if (passwords
                .guess(
                        me.name(),
                        client.address(),
                        () -> Optional.of(me).filter(any -> passwords.matches(Optional.of(me), old)))
                .isEmpty()) {
            throw InvalidInput.of(Message.of("form.present-password").text(), "value.wrong-password");
        }
        String hash = passwords.hash(wanted);
        User changed = users.update(me.id(), current -> current.changePassword(hash));
        trail.done(id(), AuditEvent.Action.PASSWORD_CHANGE, me.name(), "");
        return changed;
    }

    public List<ApiToken> tokens() {
        return users.tokens(id());
    }

    /** @return its secret, which cannot be had again */
    public String createToken(String typedName, String typedLifetime) {
        String name = InvalidInput.naming("name", () -> Fields.oneLine(typedName));
        Duration lifetime = InvalidInput.naming("lifetime", () -> Times.parse(typedLifetime));
        List<ApiToken> existing = tokens();
        if (name.length() > LONGEST_NAME) {
            throw InvalidInput.of("name", "value.too-long", LONGEST_NAME);
        } else if (existing.stream().anyMatch(token -> token.name().equals(name))) {
            throw InvalidInput.of("name", "settings.name-taken", name);
        } else if (lifetime.compareTo(limits().tokenLifetime()) > 0) {
            throw InvalidInput.of("lifetime", "value.at-most", limits().tokenLifetime());
        } else if (existing.size() >= MOST_TOKENS) {
            throw new Refusal(Refusal.Kind.TOO_MANY, "refusal.tokens", MOST_TOKENS);
        }
        String secret = ApiToken.newSecret();
        users.addToken(new ApiToken(
                secret, me(), name, Instant.now(), Optional.of(Instant.now().plus(lifetime))));
        trail.done(id(), AuditEvent.Action.TOKEN_CREATE, name, "for " + Times.format(lifetime));
        return secret;
    }

    public void revokeToken(String tokenId) {
        ApiToken token = tokens().stream()
                .filter(each -> each.id().equals(tokenId))
                .findFirst()
                .orElseThrow(() -> new Refusal(Refusal.Kind.NOT_FOUND, "refusal.no-token", tokenId));
        users.removeToken(token);
        trail.done(id(), AuditEvent.Action.TOKEN_REVOKE, token.name(), "");
    }

    public List<ClusterLogin> logins() {
        return logins.of(me());
    }

    /** Names the caller's account on a cluster with {@code login: key}, and makes a key for it if there is none, or if asked to. */
    public ClusterLogin claim(String name, String account, boolean newKey) throws IOException {
        Settings.Cluster cluster = logins.cluster(name, LoginMethod.KEY);
        ClusterAccount fresh = InvalidInput.naming("account", () -> new ClusterAccount(id(), cluster, account));
        Optional<ClusterAccount> known = accounts.find(fresh.id());
        boolean making = known.isEmpty() || newKey;
        if (making) {
            site.giveKey(fresh);
            accounts.put(fresh);
        } else {
            accounts.update(fresh.id(), current -> current.rename(account));
        }
        if (making || !known.get().account().equals(fresh.account())) {
            trail.done(
                    id(),
                    making ? AuditEvent.Action.KEY_CREATE : AuditEvent.Action.ACCOUNT_SET,
                    me().name(),
                    fresh.lane().toString());
        }
        return logins.of(me(), cluster);
    }

    /** Stores the caller's proxy or token for a cluster with {@code login: credential}, in the place of any other, and tests it. */
    public ClusterLogin giveCredential(String name, String credential) throws IOException {
        Settings.Cluster cluster = logins.cluster(name, LoginMethod.CREDENTIAL);
        ClusterAccount account;
        try {
            account = site.holding(id(), cluster, credential);
        } catch (BadValue e) {
            throw InvalidInput.of("credential", "value", e.message());
        }
        accounts.put(account);
        trail.done(
                id(),
                AuditEvent.Action.CREDENTIAL_SET,
                me().name(),
                account.lane() + ", until " + account.expiresAt().orElseThrow());
        return logins.testIfAllowed(me(), cluster);
    }

    public void removeCredential(String name) {
        accounts.remove(ClusterAccount.idOf(id(), logins.cluster(name, LoginMethod.CREDENTIAL)));
        trail.done(id(), AuditEvent.Action.ACCOUNT_REMOVE, me().name(), name);
    }

    /** The line for {@code authorized_keys} on an SFTP server, if the caller has a key for those. */
    public Optional<String> transferKey() {
        return accounts.find(ClusterAccount.forTransfers(id()).id())
                .flatMap(ClusterAccount::publicKey)
                .map(key -> "restrict,command=\"internal-sftp\" " + key + " berth-transfers");
    }

    /** In the place of the one that there was. */
    public String newTransferKey() throws IOException {
        ClusterAccount holder = ClusterAccount.forTransfers(id());
        site.giveKey(holder);
        accounts.put(holder);
        trail.done(id(), AuditEvent.Action.KEY_CREATE, me().name(), "for transfers");
        return transferKey().orElseThrow();
    }

    public List<String> transferHosts() {
        return settings.transfers().hosts();
    }

    public ClusterLogin test(String cluster) {
        return logins.test(me(), cluster);
    }

    private String id() {
        return caller.getCallerPrincipal().getName();
    }
}
