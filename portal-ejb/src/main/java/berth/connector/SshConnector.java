package berth.connector;

import berth.batch.BatchSystem;
import berth.batch.modules.Modules;
import berth.catalogue.findings.Finding;
import berth.cluster.RemoteShell;
import berth.cluster.Reply;
import berth.placement.AccountRights;
import berth.placement.SchedulerLimitations;
import berth.scheduler.AccountReports;
import berth.settings.Home;
import berth.settings.Settings;
import berth.settings.cluster.BatchSettings;
import berth.settings.cluster.ConnectionSettings;
import berth.settings.cluster.LoginMethod;
import berth.settings.cluster.SshReader;
import berth.shell.Bash;
import berth.text.format.FieldReader;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The base for a scheduler that runs bash scripts behind an SSH login node. It provides the logins, the listing budget,
 * staging, the claim, fetching and most of {@code berth check}.
 *
 * <p>The scheduler's message bundle needs {@code NAME.mend-scheduler} and {@code NAME.mend-trial}, which say what to do
 * when {@link #checkCommands} or {@link #testSubmission} fails.
 */
public abstract class SshConnector implements Connector {
    /** Returns the scheduler's commands, which run as the account that {@code shell} is logged in to. */
    protected abstract BatchSystem batchSystem(Settings.Cluster cluster, RemoteShell shell, Duration listingInterval);

    /** Does the same as a {@link Survey}, through one account's shell. */
    public interface ShellSurvey {
        /** @param area the directory whose free space is published */
        Survey.Found take(Survey.Request request, Optional<String> area, Consumer<Finding> findings) throws IOException;

        /** Returns the modules that it found last, with which a user's own are compared. */
        Modules.Found software();
    }

    protected abstract ShellSurvey survey(RemoteShell shell);

    /** Returns the command by which {@code berth add} knows that a cluster has this scheduler. */
    protected abstract String characteristicCommand();

    /** Returns what plans must know of the requests that this scheduler cannot express. */
    protected SchedulerLimitations caveats(Settings.Cluster cluster) {
        return SchedulerLimitations.NONE;
    }

    /** Returns what the scheduler says of allocations, waiting jobs, and the jobs that Berth did not send. */
    protected AccountReports reports(RemoteShell shell) {
        return AccountReports.NONE;
    }

    /** Returns bash that runs before each of the scheduler's commands. */
    protected String prologue(Settings.Cluster cluster) {
        return "";
    }

    /** Asks what a user's account may use. It must make a remote call, since it is also the test of their login. */
    protected AccountRights accountRights(Settings.Cluster cluster, RemoteShell shell) throws IOException {
        batchSystem(cluster, shell, BatchSystem.LISTING_INTERVAL).ping();
        return AccountRights.UNKNOWN;
    }

    /** Checks that the scheduler's commands answer, and returns its version. */
    protected abstract String checkCommands(RemoteShell shell) throws IOException;

    /** Has the scheduler judge a batch script without running it, and returns the answer. */
    protected abstract String testSubmission(RemoteShell shell, String batchScript) throws IOException;

    /**
     * Runs commands in a login shell, and returns what they print.
     *
     * @throws IOException if they fail
     */
    protected static String outputOf(RemoteShell shell, String commands) throws IOException {
        return shell.runAfterLogin(Bash.attempt(commands), Reply::succeeded).strip();
    }

    /** Settings that {@code berth check} tries when the scheduler refuses a job, and the lines of {@code berth.yaml} that give them. */
    public record Alternative(BatchSettings batch, AccountRights rights, List<String> lines) {}

    /** Returns the alternatives to the cluster's settings, with the smallest change first. */
    protected List<Alternative> alternatives(BatchSettings batch, AccountRights rights, boolean forGpus) {
        return List.of();
    }

    @Override
    public List<LoginMethod> logins() {
        return List.of(LoginMethod.values());
    }

    @Override
    public List<String> keys() {
        return Stream.concat(
                        Stream.of("ssh", "workDir", "accountAttribute", "browse", "sessions"),
                        BatchSettings.KEYS.stream())
                .toList();
    }

    @Override
    public Optional<ConnectionSettings> read(FieldReader cluster, Home home, Optional<LoginMethod> login) {
        return new SshReader(home).read(cluster, login);
    }

    @Override
    public ClusterAdapter connect(Settings.Cluster cluster, ConnectorContext surroundings) {
        return new SshClusterAdapter(this, cluster, surroundings);
    }
}
