package berth.application;

import berth.identity.ClusterAccount;
import berth.identity.User;
import berth.placement.Standing;
import berth.settings.LoginMethod;
import berth.settings.Settings;
import berth.text.Json;
import jakarta.json.JsonObject;
import java.time.Instant;
import java.util.Optional;

/** One user's way into one cluster, as pages and routes show it. It never holds a private key or a credential. */
public record ClusterLogin(
        String cluster,
        String host,
        LoginMethod method,
        String account,
        boolean usable,
        boolean fromDirectory,
        Optional<String> authorizedKey,
        Optional<Standing> standing,
        Optional<String> problem,
        Optional<Instant> testedAt,
        Optional<Instant> expiresAt) {
    static ClusterLogin of(User user, Settings.Cluster cluster, Optional<ClusterAccount> own) {
        boolean shared = !cluster.login().isPersonal();
        Optional<Instant> expiresAt = own.flatMap(ClusterAccount::expiresAt);
        return new ClusterLogin(
                cluster.name(),
                cluster.reach().host(),
                cluster.login(),
                shared
                        ? cluster.reach().user()
                        : own.map(ClusterAccount::account).orElse(""),
                shared || own.filter(ClusterAccount::isUsable).isPresent(),
                cluster.accountAttribute().isPresent() && user.origin() == User.Authority.LDAP,
                own.flatMap(ClusterAccount::publicKey)
                        .filter(any -> cluster.login() == LoginMethod.KEY)
                        .map(key -> (cluster.ssh().usersJump() ? "restrict,port-forwarding " : "restrict ") + key
                                + " berth"),
                own.flatMap(ClusterAccount::standing).filter(any -> expiresAt.isEmpty()),
                own.flatMap(account -> account.expiry(Instant.now()).or(account::problem)),
                own.flatMap(ClusterAccount::testedAt),
                expiresAt);
    }

    public JsonObject toJson() {
        return Json.object(
                "cluster",
                cluster,
                "login",
                method,
                "account",
                Optional.of(account).filter(name -> !name.isEmpty()),
                "usable",
                usable,
                "authorizedKey",
                authorizedKey,
                "groups",
                standing.map(Standing::groups),
                "schedulerAccounts",
                standing.filter(known -> known.associations().isPresent()).map(Standing::accounts),
                "problem",
                problem,
                "testedAt",
                testedAt,
                "expiresAt",
                expiresAt);
    }
}
