package berth.application;

import berth.identity.ClusterAccount;
import berth.identity.ClusterAccountStore;
import berth.identity.Throttle;
import berth.identity.User;
import berth.identity.UserStore;
import berth.placement.Situation;
import berth.placement.Standing;
import berth.scheduler.Lane;
import berth.scheduler.NoLogin;
import berth.settings.LoginMethod;
import berth.settings.Settings;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedThreadFactory;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Which clusters each user has a way into, and as whom. The callers check who may ask. */
@ApplicationScoped
public class Logins {
    private static final Duration STANDING_LASTS = Duration.ofMinutes(15);
    /** Each failed test is a refused login from the portal's address, and sites ban an address after a few. */
    private static final int FAILED_TESTS = 3;

    private static final Duration TEST_PERIOD = Duration.ofMinutes(6);

    private final Throttle tests = new Throttle(FAILED_TESTS, TEST_PERIOD, Clock.systemUTC());
    private final Throttle refreshes = new Throttle(1, STANDING_LASTS, Clock.systemUTC());

    @Inject
    Site site;

    @Inject
    Settings settings;

    @Inject
    ClusterAccountStore accounts;

    @Inject
    UserStore users;

    @Resource
    ManagedThreadFactory threads;

    public List<ClusterLogin> of(User user) {
        return settings.clusters().stream().map(cluster -> of(user, cluster)).toList();
    }

    public ClusterLogin of(User user, Settings.Cluster cluster) {
        return ClusterLogin.of(user, cluster, accounts.find(ClusterAccount.idOf(user.id(), cluster)));
    }

    /** @param methods those that it may have */
    public Settings.Cluster cluster(String name, LoginMethod... methods) {
        Settings.Cluster cluster = settings.cluster(name)
                .orElseThrow(() -> new Refusal(Refusal.Kind.NOT_FOUND, "refusal.no-cluster", name));
        if (!List.of(methods).contains(cluster.login())) {
            throw new Refusal(Refusal.Kind.CONFLICT, "refusal.other-login", name, cluster.login());
        }
        return cluster;
    }

    /** By cluster. What a cluster said of the account long ago is asked again in the background. */
    public Map<String, Situation.Login> usableBy(String userId) {
        Map<String, Situation.Login> usable = new HashMap<>(site.logins());
        List<Settings.Cluster> personal = settings.clusters().stream()
                .filter(cluster -> cluster.login().isPersonal())
                .toList();
        if (personal.isEmpty()) {
            return usable;
        }
        List<String> vos = users.find(userId).map(User::vos).orElse(List.of());
        Map<String, ClusterAccount> own = accounts.of(userId).stream()
                .filter(ClusterAccount::isUsable)
                .collect(Collectors.toMap(ClusterAccount::id, each -> each));
        for (Settings.Cluster cluster : personal) {
            Situation.Login common = usable.remove(cluster.name());
            ClusterAccount account = own.get(ClusterAccount.idOf(userId, cluster));
            if (common != null && account != null) {
                refreshIfOld(account);
                usable.put(
                        cluster.name(),
                        new Situation.Login(
                                vos.isEmpty() ? common.vos() : vos,
                                common.outage()
                                        .or(() -> account.expiry(Instant.now()))
                                        .or(() -> account.problem()
                                                .filter(any ->
                                                        account.standing().isEmpty())),
                                account.standing().orElse(Standing.UNKNOWN),
                                common.caveats()));
            }
        }
        return usable;
    }

    private void refreshIfOld(ClusterAccount account) {
        if (account.testedAt()
                        .filter(Instant.now().minus(STANDING_LASTS)::isBefore)
                        .isEmpty()
                && refreshes.take(account.id() + account.account()).isEmpty()) {
            threads.newThread(() -> examine(account)).start();
        }
    }

    /** The login that a new job of this user takes. */
    public Lane lane(String userId, String cluster) {
        return settings.cluster(cluster)
                .filter(each -> each.login().isPersonal())
                .map(each -> account(userId, each).lane())
                .orElse(Lane.shared(cluster));
    }

    private ClusterAccount account(String userId, Settings.Cluster cluster) {
        return accounts.find(ClusterAccount.idOf(userId, cluster))
                .orElseThrow(() -> new Refusal(Refusal.Kind.CONFLICT, "refusal.no-account", cluster.name()));
    }

    public ClusterLogin test(User user, String name) {
        Settings.Cluster cluster = cluster(name, LoginMethod.KEY, LoginMethod.CERTIFICATE, LoginMethod.CREDENTIAL);
        ClusterAccount account = account(user.id(), cluster);
        tests.take(account.id()).ifPresent(wait -> {
            throw new Refusal(Refusal.Kind.TOO_MANY, "refusal.tests", wait);
        });
        if (!examine(account)) {
            tests.giveBack(account.id());
        }
        return of(user, cluster);
    }

    /** For an account that is stored even if its test has to wait. */
    public ClusterLogin testIfAllowed(User user, Settings.Cluster cluster) {
        try {
            return test(user, cluster.name());
        } catch (Refusal e) {
            return of(user, cluster);
        }
    }

    /** @return whether the login was refused */
    private boolean examine(ClusterAccount account) {
        try {
            Standing standing = site.examine(account.lane());
            record(account, current -> current.passed(standing, Instant.now()));
            site.wake(account.lane());
            return false;
        } catch (IOException e) {
            record(account, current -> current.failed(e, Instant.now()));
            return e instanceof NoLogin;
        }
    }

    /** Unless the name or the key has changed meanwhile. */
    private void record(ClusterAccount tested, Consumer<ClusterAccount> result) {
        accounts.update(tested.id(), current -> {
            if (current.lane().equals(tested.lane()) && current.publicKey().equals(tested.publicKey())) {
                result.accept(current);
            }
        });
    }
}
