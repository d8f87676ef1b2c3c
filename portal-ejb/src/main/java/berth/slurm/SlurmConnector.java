package berth.slurm;

import berth.batch.BatchSystem;
import berth.cluster.RemoteShell;
import berth.connector.QueueSurvey;
import berth.connector.SshConnector;
import berth.placement.AccountRights;
import berth.placement.SchedulerLimitations;
import berth.scheduler.AccountReports;
import berth.settings.Settings;
import berth.settings.cluster.BatchSettings;
import berth.shell.Bash;
import berth.slurm.survey.Associations;
import berth.slurm.survey.Inventory;
import berth.text.BadValue;
import berth.text.format.FieldReader;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** Connects the portal to clusters with {@code scheduler: slurm}. */
public final class SlurmConnector extends SshConnector {

    @Override
    public String name() {
        return "slurm";
    }

    @Override
    public List<String> readOptions(FieldReader cluster) {
        return cluster.list("options", node -> SbatchOptions.checked(FieldReader.oneLine(node.text())));
    }

    @Override
    public boolean ownsJobOption(String option) {
        return JobOptions.isOption(option);
    }

    @Override
    public void checkJobOption(String option) {
        JobOptions.check(option);
    }

    /** Slurm reads both characters as part of a pattern in the name of an output file. */
    @Override
    public void checkWorkDir(String path) {
        if (path.contains("%") || path.contains("\\")) {
            throw new BadValue("slurm.work-dir");
        }
    }

    @Override
    public boolean reservesVariable(String name) {
        return name.startsWith("SLURM_");
    }

    @Override
    public boolean wroteLogLine(String line) {
        return line.matches("(srun|slurmstepd)[:-].*");
    }

    @Override
    protected BatchSystem batchSystem(Settings.Cluster cluster, RemoteShell shell, Duration listingInterval) {
        return new Slurm(shell, cluster.batch(), listingInterval);
    }

    @Override
    protected ShellSurvey survey(RemoteShell shell) {
        return new QueueSurvey(shell, Inventory::take);
    }

    @Override
    protected AccountReports reports(RemoteShell shell) {
        return new SlurmReports(shell);
    }

    @Override
    protected String characteristicCommand() {
        return "sbatch";
    }

    @Override
    protected SchedulerLimitations caveats(Settings.Cluster cluster) {
        return new SlurmCaveats(cluster.batch().style());
    }

    @Override
    protected List<Alternative> alternatives(BatchSettings batch, AccountRights rights, boolean forGpus) {
        return SiteRuleAlternatives.of(batch, rights, forGpus);
    }

    @Override
    protected String prologue(Settings.Cluster cluster) {
        return Slurm.prologue(cluster.batch());
    }

    @Override
    protected AccountRights accountRights(Settings.Cluster cluster, RemoteShell shell) throws IOException {
        AccountRights own = Associations.ask(shell);
        AccountRights rights = SbatchOptions.valueOf("qos", cluster.batch())
                .map(own::withDefaultQos)
                .orElse(own);
        return SbatchOptions.valueOf("account", cluster.batch())
                .map(rights::withDefaultAccount)
                .orElse(rights);
    }

    @Override
    protected String checkCommands(RemoteShell shell) throws IOException {
        return outputOf(
                shell, Slurm.UNSET_DEFAULTS + "squeue --user=\"$UID\" --noheader >/dev/null && sbatch --version");
    }

    @Override
    protected String testSubmission(RemoteShell shell, String batchScript) throws IOException {
        return outputOf(shell, Slurm.UNSET_DEFAULTS + TestOnly.FUNCTIONS + "test_only " + Bash.quote(batchScript))
                .replaceFirst("(?s).*sbatch: Job \\d+ to start", "would start");
    }
}
