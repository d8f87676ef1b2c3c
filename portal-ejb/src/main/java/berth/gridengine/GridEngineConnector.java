package berth.gridengine;

import berth.batch.BatchSystem;
import berth.batch.qsub.QsubOptions;
import berth.cluster.RemoteShell;
import berth.connector.QsubConnector;
import berth.connector.QueueSurvey;
import berth.placement.SchedulerLimitations;
import berth.scheduler.AccountReports;
import berth.settings.Settings;
import berth.shell.Bash;
import java.io.IOException;
import java.time.Duration;

/** Connects the portal to clusters with {@code scheduler: gridengine}. */
public final class GridEngineConnector extends QsubConnector {
    public GridEngineConnector() {
        super(new QsubOptions(
                "-P +|-ar +|-binding +",
                "[hs]_rt|s_vmem|slots|s|q|qname|excl|exclusive|" + String.join("|", Inventory.MEMORY_NAMES) + "|"
                        + String.join("|", Inventory.GPU_NAMES)));
    }

    @Override
    public String name() {
        return "gridengine";
    }

    @Override
    protected BatchSystem batchSystem(Settings.Cluster cluster, RemoteShell shell, Duration listingInterval) {
        return new GridEngine(shell, cluster.batch(), listingInterval);
    }

    @Override
    protected ShellSurvey survey(RemoteShell shell) {
        return new QueueSurvey(shell, new Inventory.Source());
    }

    @Override
    protected AccountReports reports(RemoteShell shell) {
        return new GridEngineReports(shell);
    }

    @Override
    protected String characteristicCommand() {
        return "qconf";
    }

    @Override
    protected SchedulerLimitations caveats(Settings.Cluster cluster) {
        return new GridEngineCaveats();
    }

    @Override
    protected String checkCommands(RemoteShell shell) throws IOException {
        return outputOf(shell, "qstat >/dev/null && qstat -help | head -n 1");
    }

    @Override
    protected String testSubmission(RemoteShell shell, String batchScript) throws IOException {
        return outputOf(shell, GridEngineReports.VERIFY + "verify v " + Bash.quote(batchScript));
    }
}
