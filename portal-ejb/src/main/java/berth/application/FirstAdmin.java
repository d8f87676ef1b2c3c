package berth.application;

import berth.identity.ApiToken;
import berth.identity.AuditEvent;
import berth.identity.User;
import berth.identity.UserStore;
import berth.settings.Home;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Makes sure that there is a way into a portal. A secret goes to its file before the database, so that a crash cannot leave one that nobody knows. */
@ApplicationScoped
public class FirstAdmin {
    @Inject
    UserStore users;

    @Inject
    Passwords passwords;

    @Inject
    Trail trail;

    public void ensure(Home home, boolean newPassword, String node, boolean newHome) throws IOException {
        Optional<User> existing = users.named(User.FIRST);
        User admin = existing.isPresent() ? existing.get() : create(home);
        if (existing.isPresent() && newPassword) {
            String hash = newPassword(home);
            users.update(admin.id(), current -> current.changePassword(hash));
            trail.write("", "", AuditEvent.Action.PASSWORD_RESET, User.FIRST, "--new-admin-password");
        }
        ensureToken(home, admin, node, newHome);
    }

    private String newPassword(Home home) throws IOException {
        String password = Passwords.generate();
        Home.writeSecret(home.newAdminPassword(), password);
        return passwords.hash(password);
    }

    private User create(Home home) throws IOException {
        User admin = new User(User.FIRST, true, Instant.now());
        admin.changePassword(newPassword(home));
        try {
            users.add(admin);
            return admin;
        } catch (RuntimeException e) {
            // Another node that started at the same moment may have made the admin.
            Files.delete(home.newAdminPassword());
            return users.named(User.FIRST).orElseThrow(() -> e);
        }
    }

    /** Each node has a token of its own. A home that is older than that rule knows its token by the bare name. */
    private void ensureToken(Home home, User admin, String node, boolean newHome) throws IOException {
        String file = home.adminToken().getFileName().toString();
        String token = Files.exists(home.adminToken())
                ? Files.readString(home.adminToken()).strip()
                : "";
        if (users.withToken(token, Instant.now())
                .map(User::id)
                .filter(admin.id()::equals)
                .isEmpty()) {
            token = ApiToken.newSecret();
            Home.writeSecret(home.adminToken(), token);
        }
        users.replaceToken(
                token, admin, newHome ? List.of(file + "@" + node) : List.of(file + "@" + node, file), Instant.now());
    }
}
