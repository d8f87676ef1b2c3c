package berth.identity;

import berth.settings.Mail;
import berth.text.Secrets;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "portal_user")
@SuppressWarnings("UnusedVariable") // Queries read some of the fields.
public class User {
    public static final String USER = "user";
    public static final String ADMIN = "admin";

    /** The name of the local admin that the first start makes. It is the way back in, so it cannot be disabled. */
    public static final String FIRST = "admin";

    /** Who vouches for a user. */
    public enum Authority {
        LOCAL,
        LDAP,
        OIDC;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Id
    private String id;

    private String name;
    private @Nullable String passwordHash;
    private boolean admin;
    private Instant createdAt;

    @Enumerated(EnumType.STRING)
    private Authority origin;

    private @Nullable String subject;
    private boolean disabled;
    private boolean withdrawn;
    private int sessionEpoch;
    private String vos;
    private Preferences prefers = new Preferences();

    protected User() {}

    /** A local one. */
    public User(String name, boolean admin, Instant now) {
        this.id = Secrets.random(16);
        this.name = name;
        this.admin = admin;
        this.createdAt = now;
        this.origin = Authority.LOCAL;
        this.vos = "";
    }

    public static User of(Vouched word, String name, Instant now) {
        User user = new User(name, word.admin(), now);
        user.origin = word.authority();
        user.subject = word.subject();
        return user;
    }

    /** What owns jobs. It stays the same if the name changes. */
    public String id() {
        return id;
    }

    public String name() {
        return name;
    }

    public Instant createdAt() {
        return createdAt;
    }

    public Authority origin() {
        return origin;
    }

    /** What the directory or provider knows the user by. */
    public String subject() {
        return Objects.requireNonNullElse(subject, name);
    }

    public boolean isAdmin() {
        return admin;
    }

    public boolean isLocal() {
        return origin == Authority.LOCAL;
    }

    public boolean isFirst() {
        return isLocal() && name.equals(FIRST);
    }

    public boolean isDisabled() {
        return disabled;
    }

    /** Whether the directory or provider no longer lets the user in. */
    public boolean isWithdrawn() {
        return withdrawn;
    }

    /** A session counts only while it has this number. */
    public int sessionEpoch() {
        return sessionEpoch;
    }

    public List<String> vos() {
        return vos.lines().toList();
    }

    /** @param good whether the news is of a success */
    public boolean getsMail(Mail mail, boolean good) {
        return !isDisabled() && !withdrawn && prefers.wantsMail(good) && mail.reaches(prefers.email());
    }

    public Preferences preferences() {
        return prefers;
    }

    public void prefer(Preferences wanted) {
        prefers = wanted;
    }

    public Set<String> roles() {
        return admin ? Set.of(USER, ADMIN) : Set.of(USER);
    }

    public Optional<String> passwordHash() {
        return Optional.ofNullable(passwordHash);
    }

    /** Ends all sessions. */
    public void changePassword(String hash) {
        passwordHash = hash;
        sessionEpoch++;
    }

    /** The sessions that end do not come back when the user is enabled again. */
    public void disable(boolean wanted) {
        sessionEpoch += wanted ? 1 : 0;
        disabled = wanted;
    }

    public void makeAdmin(boolean wanted) {
        admin = wanted;
    }

    public void joinOnly(List<String> names) {
        vos = String.join("\n", names);
    }

    /** @param word empty if the user is no longer known there */
    public void follow(Optional<Vouched> word) {
        withdrawn = word.filter(Vouched::admitted).isEmpty();
        admin = word.filter(Vouched::admin).isPresent();
        sessionEpoch += withdrawn ? 1 : 0;
    }
}
