package berth.identity;

import berth.placement.Standing;
import berth.scheduler.Lane;
import berth.scheduler.NoLogin;
import berth.settings.LoginMethod;
import berth.settings.Settings;
import berth.text.BadValue;
import berth.text.Causes;
import berth.text.Fields;
import berth.text.Json;
import berth.text.Log;
import berth.text.Message;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import java.io.IOException;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The Unix account of one user on one cluster. */
@Entity
@SuppressWarnings("UnusedVariable") // Queries read some of the fields.
public class ClusterAccount {
    private static final int LONGEST_IDENTITY = 255;

    @Id
    private String id;

    private String userId;
    private String cluster;

    @Enumerated(EnumType.STRING)
    private LoginMethod method;

    private String account;
    /** What may be shown of the secret: of a key its public half, and of a credential when it expires. */
    private @Nullable String publicKey;

    private @Nullable String sealedKey;
    private @Nullable String standing;
    private @Nullable String problem;
    private @Nullable Instant testedAt;

    protected ClusterAccount() {}

    public ClusterAccount(String userId, Settings.Cluster cluster, String account) {
        this(idOf(userId, cluster), userId, cluster.name(), cluster.login(), checkedName(account));
    }

    private ClusterAccount(String id, String userId, String cluster, LoginMethod method, String account) {
        this.id = id;
        this.userId = userId;
        this.cluster = cluster;
        this.method = method;
        this.account = account;
    }

    /** For a cluster with {@code login: credential}, where the account is whom the credential names. */
    public static ClusterAccount holding(
            String userId, Settings.Cluster cluster, Bearer bearer, String credential, Vault vault) throws IOException {
        if (bearer.identity().length() > LONGEST_IDENTITY) {
            throw new BadValue("value.too-long", LONGEST_IDENTITY);
        }
        ClusterAccount held = new ClusterAccount(
                idOf(userId, cluster), userId, cluster.name(), cluster.login(), Fields.oneLine(bearer.identity()));
        held.holdKey(bearer.expiresAt().toString(), credential, vault);
        return held;
    }

    /** Holds the user's one key for SFTP servers, where each URL names the account. No cluster can have its id. */
    public static ClusterAccount forTransfers(String userId) {
        return new ClusterAccount(userId + "/sftp:", userId, "", LoginMethod.KEY, "");
    }

    /** With the method, so that a name which a user typed for a key never becomes one that certificates are signed for. */
    public static String idOf(String userId, Settings.Cluster cluster) {
        return userId + "/" + cluster.name() + "/" + cluster.login();
    }

    /** An account with another name and the uid 0 is stopped on the cluster. */
    public static String checkedName(String typed) {
        String name = typed.strip();
        if (!name.matches("\\w[\\w.@-]{0,63}")) {
            throw new BadValue("value.account", typed);
        } else if (name.equalsIgnoreCase("root")) {
            throw new BadValue("value.root");
        }
        return name;
    }

    public void rename(String typed) {
        String name = checkedName(typed);
        if (!name.equals(account)) {
            account = name;
            untest();
        }
    }

    public void holdKey(String newPublicKey, String privateKey, Vault vault) throws IOException {
        publicKey = newPublicKey;
        sealedKey = vault.seal(privateKey, id);
        untest();
    }

    private void untest() {
        standing = null;
        problem = null;
        testedAt = null;
    }

    public String privateKey(Vault vault) throws IOException {
        return vault.open(Objects.requireNonNullElse(sealedKey, ""), id);
    }

    public void passed(Standing found, Instant now) {
        standing = found.toJson().toString();
        problem = null;
        testedAt = now;
    }

    /** What was known stays, unless the login itself was refused. */
    public void failed(IOException failure, Instant now) {
        standing = failure instanceof NoLogin ? null : standing;
        problem = Log.line(Causes.of(failure));
        testedAt = now;
    }

    /** Only the cluster can confirm a name that a user has typed. */
    public boolean isUsable() {
        return method != LoginMethod.KEY || standing != null;
    }

    public String id() {
        return id;
    }

    public String account() {
        return account;
    }

    public Lane lane() {
        return Lane.of(cluster, userId, account);
    }

    public Optional<String> publicKey() {
        return Optional.ofNullable(publicKey);
    }

    /** Of a credential. */
    public Optional<Instant> expiresAt() {
        return publicKey().filter(any -> method == LoginMethod.CREDENTIAL).map(Instant::parse);
    }

    /** Says that the credential has run out, if it has. */
    public Optional<String> expiry(Instant now) {
        return expiresAt()
                .filter(now::isAfter)
                .map(any -> Message.of("refusal.credential-expired").text());
    }

    public Optional<Standing> standing() {
        return Optional.ofNullable(standing)
                .map(json -> Standing.fromJson(Json.parse(json).asJsonObject()));
    }

    public Optional<String> problem() {
        return Optional.ofNullable(problem);
    }

    public Optional<Instant> testedAt() {
        return Optional.ofNullable(testedAt);
    }
}
