package berth.connector;

import berth.catalogue.Queue;
import berth.placement.Standing;
import berth.scheduler.Scheduler;
import berth.settings.Batch;
import berth.settings.Home;
import berth.settings.LoginMethod;
import berth.settings.Reach;
import berth.settings.Settings;
import berth.settings.SshReader;
import berth.shell.BatchSystem;
import berth.shell.Shell;
import berth.text.Fields;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A scheduler that runs bash scripts behind an SSH login node. Logins, staging, the claim and fetching are there already. */
public abstract class SshConnector implements Connector {
    /** Its commands, as the account that {@code shell} is logged in to. */
    protected abstract BatchSystem batchSystem(Settings.Cluster cluster, Shell shell);

    protected abstract Survey survey(Shell shell);

    /** Run before every command. */
    protected String prologue(Settings.Cluster cluster) {
        return "";
    }

    /** What a user's account may use. It must log in, since it is also the test of their login. */
    protected Standing standing(Settings.Cluster cluster, Shell shell) throws IOException {
        batchSystem(cluster, shell).ping();
        return Standing.UNKNOWN;
    }

    /** Its part of {@code berth check}, as the portal's own account. */
    protected abstract void check(
            Checklist list, Settings.Cluster cluster, Shell shell, Scheduler scheduler, List<Queue> queues);

    @Override
    public List<LoginMethod> logins() {
        return List.of(LoginMethod.SHARED, LoginMethod.KEY, LoginMethod.CERTIFICATE);
    }

    @Override
    public List<String> keys() {
        return Stream.concat(Stream.of("ssh", "workDir", "accountAttribute"), Batch.KEYS.stream())
                .toList();
    }

    @Override
    public Optional<Reach> read(Fields cluster, Home home, Optional<LoginMethod> login) {
        return new SshReader(home).read(cluster, login);
    }

    @Override
    public Link connect(Settings.Cluster cluster, Surroundings surroundings) {
        return new SshLink(this, cluster, surroundings.keyring());
    }
}
