package berth.pbs;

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

/** Connects the portal to clusters with {@code scheduler: pbs}. */
public final class PbsConnector extends QsubConnector {
    public PbsConnector() {
        super(new QsubOptions("-P +|-W +group_list=", "select|place|nodes|ncpus|mem|ngpus|mpiprocs|walltime"));
    }

    @Override
    public String name() {
        return "pbs";
    }

    @Override
    protected BatchSystem batchSystem(Settings.Cluster cluster, RemoteShell shell, Duration listingInterval) {
        return new Pbs(shell, cluster.batch(), listingInterval);
    }

    @Override
    protected ShellSurvey survey(RemoteShell shell) {
        return new QueueSurvey(shell, Inventory::ask);
    }

    @Override
    protected AccountReports reports(RemoteShell shell) {
        return new PbsReports(shell);
    }

    @Override
    protected String characteristicCommand() {
        return "pbsnodes";
    }

    @Override
    protected SchedulerLimitations caveats(Settings.Cluster cluster) {
        return new PbsCaveats();
    }

    @Override
    protected String checkCommands(RemoteShell shell) throws IOException {
        return outputOf(
                shell,
                "qstat -Bf | grep -o 'pbs_version = .*' || { qstat -B >/dev/null && echo 'This is Torque, and neither OpenPBS nor PBS Professional'; return 1; }");
    }

    /** PBS has no trial submission, so a job that would do nothing is submitted on hold, and deleted. */
    @Override
    protected String testSubmission(RemoteShell shell, String batchScript) throws IOException {
        return outputOf(
                shell,
                "id=$({ sed -n '/^#/!q; p' <<<" + Bash.quote(batchScript)
                        + "; echo true; } | qsub -h -N berth-check -j oe -o /dev/null) && qdel \"$id\" && echo \"would be queued, as $id was\"");
    }
}
