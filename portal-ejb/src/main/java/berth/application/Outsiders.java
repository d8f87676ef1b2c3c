package berth.application;

import berth.identity.AuditEvent;
import berth.identity.ClusterAccount;
import berth.identity.ClusterAccountStore;
import berth.identity.Throttle;
import berth.identity.User;
import berth.identity.UserStore;
import berth.identity.Vouched;
import berth.settings.Settings;
import berth.text.BadValue;
import berth.text.Causes;
import berth.text.Log;
import berth.text.Spelling;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;

/** Keeps the users who come from the directory or the provider in step with what those say. */
@ApplicationScoped
public class Outsiders {
    private static final Log LOG = new Log(Outsiders.class);
    private static final int LONGEST_NAME = 200;

    @Inject
    UserStore users;

    @Inject
    ClusterAccountStore accounts;

    @Inject
    Site site;

    @Inject
    Settings settings;

    @Inject
    Trail trail;

    private Optional<Throttle> rechecks;

    @PostConstruct
    void prepare() {
        rechecks = settings.signIn().ldap().map(ldap -> new Throttle(1, ldap.recheck(), Clock.systemUTC()));
    }

    /** A person is made a user at their first sign-in. They never become one who is there already, whatever their name. */
    public synchronized Optional<User> admit(Vouched word) {
        Optional<User> known = users.vouchedFor(word.authority(), word.subject());
        if (known.isEmpty() && word.admitted()) {
            String wanted = Log.line(word.name()).replaceAll("[\\s/]", "_").toLowerCase(Locale.ROOT);
            User user = User.of(
                    word,
                    Spelling.numbered(
                            wanted.substring(0, Math.min(LONGEST_NAME, wanted.length())),
                            name -> users.named(name).isPresent()),
                    Instant.now());
            users.add(user);
            known = Optional.of(user);
        }
        return known.flatMap(user -> follow(user, Optional.of(word)));
    }

    /** Asks the directory again now and then. While it does not answer, its last word stands. */
    public Optional<User> confirm(User user) {
        if (user.origin() == User.Authority.OIDC) {
            return Optional.of(user).filter(any -> settings.signIn().oidc().isPresent() && !user.isWithdrawn());
        } else if (rechecks.isEmpty()) {
            return Optional.empty();
        } else if (rechecks.get().take(user.id()).isEmpty()) {
            try {
                return follow(user, site.directory().orElseThrow().find(user.subject()));
            } catch (IOException e) {
                LOG.warn("The directory could not confirm {}: {}", user.name(), Causes.of(e));
            }
        }
        return Optional.of(user).filter(any -> !user.isWithdrawn());
    }

    private Optional<User> follow(User before, Optional<Vouched> word) {
        User user = users.update(before.id(), current -> current.follow(word));
        if (user.isAdmin() != before.isAdmin() || user.isWithdrawn() != before.isWithdrawn()) {
            trail.write(
                    "",
                    "",
                    AuditEvent.Action.USER_CHANGE,
                    user.name(),
                    user.origin() + " says admin=" + user.isAdmin() + " admitted=" + !user.isWithdrawn());
        }
        if (user.origin() == User.Authority.LDAP && !user.isWithdrawn()) {
            settings.clusters()
                    .forEach(cluster -> cluster.accountAttribute()
                            .ifPresent(attribute -> map(
                                    user,
                                    cluster,
                                    word.map(each -> each.attributes().get(attribute)))));
        }
        return Optional.of(user).filter(any -> !user.isWithdrawn());
    }

    private void map(User user, Settings.Cluster cluster, Optional<String> published) {
        String id = ClusterAccount.idOf(user.id(), cluster);
        Optional<ClusterAccount> wanted;
        try {
            wanted = published.map(name -> new ClusterAccount(user.id(), cluster, name));
        } catch (BadValue e) {
            LOG.warn("The directory's account for {} on {} is not used: {}", user.name(), cluster.name(), e.message());
            wanted = Optional.empty();
        }
        Optional<String> name = wanted.map(ClusterAccount::account);
        if (!accounts.find(id).map(ClusterAccount::account).equals(name)) {
            wanted.ifPresentOrElse(accounts::put, () -> accounts.remove(id));
            trail.write(
                    "",
                    "",
                    name.isPresent() ? AuditEvent.Action.ACCOUNT_SET : AuditEvent.Action.ACCOUNT_REMOVE,
                    user.name(),
                    name.orElse("") + "@" + cluster.name() + ", from the directory");
        }
    }
}
