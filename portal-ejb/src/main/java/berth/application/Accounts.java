package berth.application;

import berth.identity.AuditEvent;
import berth.identity.PeopleDirectory;
import berth.identity.Provider;
import berth.identity.User;
import berth.identity.UserStore;
import berth.identity.Vouched;
import berth.text.Causes;
import berth.text.Log;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Finds out who a caller is. It has no roles of its own, since it is called before anyone has any. */
@Stateless
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class Accounts {
    private static final Log LOG = new Log(Accounts.class);

    @Inject
    UserStore users;

    @Inject
    Passwords passwords;

    @Inject
    Outsiders outsiders;

    @Inject
    Trail trail;

    @Inject
    Site site;

    /** A name that a local user has is never tried in the directory. */
    public User withPassword(String typedName, String password, String address) {
        String name = typedName.strip().toLowerCase(Locale.ROOT);
        Optional<User> local = users.named(name).filter(User::isLocal);
        Optional<Supplier<User>> proven = passwords.guess(
                name,
                address,
                () -> passwords.matches(local, password)
                        ? local.map(user -> () -> user)
                        : local.isPresent()
                                ? Optional.empty()
                                : inDirectory(name, password).map(word -> () -> admit(word, address)));
        if (proven.isEmpty()) {
            // A name that nobody has is not recorded, since it is often a password.
            trail.write(
                    "",
                    address,
                    AuditEvent.Action.SIGN_IN_FAILED,
                    users.named(name).map(User::name).orElse(""),
                    "wrong name or password");
            throw new Refusal(Refusal.Kind.FORBIDDEN, "refusal.password");
        }
        return enter(proven.get().get(), address);
    }

    private Optional<Vouched> inDirectory(String name, String password) {
        Optional<PeopleDirectory> directory = site.directory();
        try {
            return directory.isPresent() ? directory.get().signIn(name, password) : Optional.empty();
        } catch (IOException e) {
            LOG.warn("The directory of users does not answer: {}", Causes.of(e));
            throw new Refusal(Refusal.Kind.UNAVAILABLE, "refusal.directory");
        }
    }

    /** Where to send a browser that is to sign in through the provider, and that keeps {@code secret} meanwhile. */
    public URI toProvider(String secret) {
        try {
            return provider().start(secret);
        } catch (IOException e) {
            LOG.warn("The OpenID provider does not answer: {}", Causes.of(e));
            throw new Refusal(Refusal.Kind.UNAVAILABLE, "refusal.provider");
        }
    }

    public User fromProvider(String secret, Map<String, List<String>> answer, String address) {
        Provider provider = provider();
        Vouched word = passwords
                .guess(secret, address, () -> {
                    try {
                        return Optional.of(provider.finish(secret, answer));
                    } catch (IOException e) {
                        trail.write("", address, AuditEvent.Action.SIGN_IN_FAILED, "", Causes.of(e));
                        return Optional.empty();
                    }
                })
                .orElseThrow(() -> new Refusal(Refusal.Kind.FORBIDDEN, "refusal.provider"));
        return enter(admit(word, address), address);
    }

    private Provider provider() {
        return site.provider().orElseThrow(() -> new Refusal(Refusal.Kind.NOT_FOUND, "refusal.provider"));
    }

    private User admit(Vouched word, String address) {
        return outsiders.admit(word).orElseThrow(() -> {
            trail.write("", address, AuditEvent.Action.SIGN_IN_FAILED, word.name(), "in no group that may sign in");
            return new Refusal(Refusal.Kind.FORBIDDEN, "refusal.no-group");
        });
    }

    private User enter(User user, String address) {
        if (user.isDisabled()) {
            trail.write("", address, AuditEvent.Action.SIGN_IN_FAILED, user.name(), "disabled");
            throw new Refusal(Refusal.Kind.FORBIDDEN, "refusal.disabled");
        }
        trail.write(
                user.id(),
                address,
                AuditEvent.Action.SIGN_IN,
                user.name(),
                user.origin().toString());
        return user;
    }

    public Optional<User> withToken(String secret) {
        return users.withToken(secret, Instant.now()).flatMap(this::stillAdmitted);
    }

    /** As they are now, unless the session has been ended. */
    public Optional<User> inSession(String id, int epoch) {
        return users.find(id).flatMap(this::stillAdmitted).filter(user -> user.sessionEpoch() == epoch);
    }

    private Optional<User> stillAdmitted(User user) {
        return user.isDisabled() ? Optional.empty() : user.isLocal() ? Optional.of(user) : outsiders.confirm(user);
    }
}
