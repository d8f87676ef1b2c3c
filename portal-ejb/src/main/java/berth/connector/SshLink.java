package berth.connector;

import berth.catalogue.Queue;
import berth.placement.Standing;
import berth.scheduler.Lane;
import berth.scheduler.NoLogin;
import berth.scheduler.Scheduler;
import berth.settings.Settings;
import berth.settings.Ssh;
import berth.shell.BatchSystem;
import berth.shell.Credentials;
import berth.shell.Shell;
import berth.shell.ShellScheduler;
import berth.shell.SshKeys;
import berth.shell.SshRoute;
import berth.shell.SshTransport;
import berth.shell.Transport;
import berth.text.Message;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The logins to one cluster over SSH: the portal's own, and one for each user who has used theirs. */
final class SshLink implements Link {
    private record Personal(SshTransport ssh, Shell shell, Scheduler scheduler) {}

    private final SshConnector connector;
    private final Settings.Cluster cluster;
    private final Optional<Keyring> keyring;
    private final SshRoute route;
    private final Shell shell;
    private final Scheduler own;
    private final Map<Lane.Person, Personal> personal = new ConcurrentHashMap<>();

    /** @param keyring empty where no user's job is run */
    SshLink(SshConnector connector, Settings.Cluster cluster, Optional<Keyring> keyring) {
        this.connector = connector;
        this.cluster = cluster;
        this.keyring = keyring;
        route = new SshRoute(cluster.ssh());
        Optional<Ssh.Account> account = cluster.ssh().login().account();
        shell = new Shell(
                account.<Transport>map(each -> new SshTransport(route, Credentials.of(each), false))
                        .orElseGet(NoAccount::new),
                connector.prologue(cluster));
        BatchSystem system = connector.batchSystem(cluster, shell);
        own = new ShellScheduler(
                shell,
                system,
                cluster.ssh().user(),
                cluster.workDirOf(cluster.ssh().user()),
                account.isPresent() ? system::ping : route::probe);
    }

    @Override
    public Survey survey() {
        return connector.survey(shell);
    }

    @Override
    public void check(Checklist list, List<Queue> queues) {
        cluster.ssh()
                .caKeyFile()
                .ifPresent(file -> list.attempt(
                        cluster.name(),
                        "authority",
                        "mend.authority",
                        () -> "TrustedUserCAKeys must hold " + SshKeys.authority(file)));
        if (cluster.ssh().login().account().isPresent()) {
            connector.check(list, cluster, shell, own, queues);
        } else {
            list.attempt(cluster.name(), "host", "mend.login", () -> {
                own.ping();
                return "the first host that users log in to shows its known key. The rest needs an account";
            });
        }
    }

    @Override
    public Scheduler own() {
        return own;
    }

    @Override
    public Scheduler as(Lane.Person person) {
        return of(person).scheduler();
    }

    @Override
    public Standing examine(Lane.Person person) throws IOException {
        Personal login = of(person);
        login.ssh().startAfresh();
        return connector.standing(cluster, login.shell());
    }

    private Personal of(Lane.Person person) {
        return personal.computeIfAbsent(person, any -> {
            SshTransport ssh = new SshTransport(route, keyring.orElseThrow().credentials(cluster, person), true);
            Shell users = shell.ofUser(new Permitted(person, ssh));
            return new Personal(
                    ssh,
                    users,
                    new ShellScheduler(
                            users,
                            connector.batchSystem(cluster, users),
                            person.account(),
                            cluster.workDirOf(person.account())));
        });
    }

    @Override
    public void rest() {
        personal.values().forEach(each -> each.ssh().closeIfIdle());
    }

    @Override
    public void close() {
        personal.values().forEach(each -> each.scheduler().close());
        own.close();
    }

    /** A connection outlasts the key or certificate that opened it, so each call asks whether it may still be used. */
    private final class Permitted implements Transport {
        private final Lane.Person person;
        private final SshTransport ssh;
        private volatile Optional<String> lastKey = Optional.empty();

        Permitted(Lane.Person person, SshTransport ssh) {
            this.person = person;
            this.ssh = ssh;
        }

        @Override
        public Channel open(boolean login) throws IOException {
            try {
                Optional<String> key =
                        keyring.orElseThrow().permit(cluster, person).publicKey();
                if (!key.equals(lastKey)) {
                    ssh.disconnect();
                    lastKey = key;
                }
            } catch (NoLogin e) {
                ssh.disconnect();
                throw e;
            }
            return ssh.open(login);
        }

        @Override
        public void close() {
            ssh.close();
        }
    }

    /** Only the jobs from a time when the cluster had {@code login: shared} come this way. */
    private final class NoAccount implements Transport {
        @Override
        public Channel open(boolean login) throws IOException {
            throw new NoLogin(
                    Message.of("refusal.no-own-account", cluster.name()).text());
        }

        @Override
        public void close() {
            route.close();
        }
    }
}
