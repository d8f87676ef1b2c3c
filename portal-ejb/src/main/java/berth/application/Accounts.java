package berth.application;

import berth.identity.User;
import berth.identity.UserStore;
import berth.settings.Home;
import berth.text.Secrets;
import jakarta.annotation.PostConstruct;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import jakarta.security.enterprise.identitystore.Pbkdf2PasswordHash;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Finds out who a caller is. It has no roles of its own, since it is called before anyone has any. */
@Stateless
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class Accounts {
    private static final String FIRST_USER = "admin";

    @Inject
    UserStore users;

    @Inject
    Pbkdf2PasswordHash hash;

    @PostConstruct
    void chooseHash() {
        hash.initialize(Map.of(
                "Pbkdf2PasswordHash.Algorithm", "PBKDF2WithHmacSHA512", "Pbkdf2PasswordHash.Iterations", "210000"));
    }

    public Optional<User> withPassword(String name, String password) {
        Optional<User> user =
                name.indexOf(0) < 0 ? users.named(name.strip().toLowerCase(Locale.ROOT)) : Optional.empty();
        Optional<String> stored = user.flatMap(User::passwordHash);
        if (stored.isEmpty()) {
            // An unknown name takes as long as a wrong password.
            hash.generate(password.toCharArray());
            return Optional.empty();
        }
        return hash.verify(password.toCharArray(), stored.get()) ? user : Optional.empty();
    }

    public Optional<User> withToken(String secret) {
        return users.withToken(secret);
    }

    /** Creates the first admin. A secret goes to its file before the database, so that a crash cannot leave one that nobody knows. */
    public void ensureAdmin(Home home, boolean newPassword, String node, boolean newHome) throws IOException {
        Optional<User> existing = users.named(FIRST_USER);
        User admin = existing.orElseGet(() -> new User(FIRST_USER, true, Instant.now()));
        if (existing.isEmpty() || newPassword) {
            String password = Secrets.random(20);
            Home.writeSecret(home.newAdminPassword(), password);
            admin.changePassword(hash.generate(password.toCharArray()));
            try {
                users.save(admin);
            } catch (RuntimeException e) {
                // Another node that started at the same moment may have made the admin.
                Files.delete(home.newAdminPassword());
                admin = users.named(FIRST_USER)
                        .filter(other -> existing.isEmpty())
                        .orElseThrow(() -> e);
            }
        }
        ensureToken(home, admin, node, newHome);
    }

    /** Each node has a token of its own. A home that is older than that rule knows its token by the bare name. */
    private void ensureToken(Home home, User admin, String node, boolean newHome) throws IOException {
        String file = home.adminToken().getFileName().toString();
        String token = Files.exists(home.adminToken())
                ? Files.readString(home.adminToken()).strip()
                : "";
        if (users.withToken(token).map(User::id).filter(admin.id()::equals).isEmpty()) {
            token = "berth_" + Secrets.random(40);
            Home.writeSecret(home.adminToken(), token);
        }
        users.replaceToken(
                token, admin, newHome ? List.of(file + "@" + node) : List.of(file + "@" + node, file), Instant.now());
    }
}
