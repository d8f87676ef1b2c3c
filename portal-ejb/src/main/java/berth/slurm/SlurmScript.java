package berth.slurm;

import berth.batch.BatchScript;
import berth.batch.BatchSystem;
import berth.batch.Directives;
import berth.batch.LegCommands;
import berth.batch.ModuleEnvironment;
import berth.scheduler.Launch;
import berth.scheduler.RemoteJob;
import berth.settings.cluster.BatchSettings;
import berth.shell.Bash;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Writes Slurm's parts of a batch script. */
final class SlurmScript {
    private static final String REPORT_MEMORY_KILLS = """
# The kernel may have killed a child for memory, of which Slurm would tell only after this script has ended.
for group in $(sed -En "s#^[^/]*(/.*/job_$SLURM_JOB_ID)(/.*)?\\$#\\1#p; t; s#^[^/]*(/.*)/step_batch.*#\\1#p" /proc/self/cgroup 2>/dev/null | sort -u); do
  ! grep -qs '^oom_kill [1-9]' "/sys/fs/cgroup$group/memory.events" "/sys/fs/cgroup/memory$group"/{.,step_batch,step_batch/task_0}/memory.oom_control ||
    echo "berth: oom-kill event in StepId=$id.batch" >&2
done""";

    private static final String STEP_WAS_STOPPED =
            "[ -s \"$control/stderr.txt\" ] && tail -c 1000000 \"$control/stderr.txt\" | grep -aq 'STEP .* CANCELLED AT'";

    private static final String REPORT_PREEMPTION = """
            # When a grace time begins, Slurm signals only the job's steps, and its program may then exit with any code.
            if %stimeout 20 scontrol show job "$SLURM_JOB_ID" 2>/dev/null | grep -q ' PreemptTime=[0-9]'; then
              echo "berth: *** JOB $id ON $HOSTNAME CANCELLED AT $(date +%%FT%%T) DUE TO PREEMPTION ***" >&2
              %s: >"$control/signal"
            fi""";

    /** Before 24.05, Slurm requeues a preempted job only if it is still running when the grace time ends. */
    private static final String AWAIT_REQUEUE =
            "[[ $(scontrol --version) != *\" \"2[0-3].* ]] || until [ -e \"$control/signal\" ]; do sleep 1; done\n  ";

    /**
     * Restores HOME and USER. Slurm takes the job's variables from a login, and gets none if a login file starts
     * another shell.
     */
    private static final String RESTORE_ACCOUNT_VARIABLES = """
            [ -n "$HOME" ] && [ -d %s ] || { unset HOME; export HOME=~; }
            export USER=${USER:-$SLURM_JOB_USER} LOGNAME=${LOGNAME:-$SLURM_JOB_USER}""";

    private static final String ON_EACH_NODE =
            "timeout 60 srun --quiet --overlap --mpi=none --mem=0 --cpus-per-task=1 --ntasks-per-node=1"
                    + " --nodes=\"$SLURM_JOB_NUM_NODES\" --ntasks=\"$SLURM_JOB_NUM_NODES\"";

    private SlurmScript() {}

    static BatchSystem.Dialect dialect(Launch launch, BatchSettings batch) {
        return new BatchSystem.Dialect(
                directives(launch, batch),
                new ModuleEnvironment(batch.preamble(), launch.place().software()),
                SlurmLauncher.of(launch, batch),
                Optional.of(legCommands(launch.remoteJob())));
    }

    private static LegCommands legCommands(RemoteJob job) {
        return new LegCommands(
                "${1:-1}",
                "echo \"${SLURM_JOB_END_TIME:-$(SLURM_TIME_FORMAT=%s timeout 20 squeue --noheader --jobs=\"$id\" --format=%e 2>/dev/null)}\"",
                "(JOB $id|STEP $id[.][a-z0-9]+) ON [^ ]+ CANCELLED AT [^ ]+ DUE TO (TIME LIMIT|PREEMPTION)",
                "oom.kill event.* (StepId=|step )$id[.]|(StepId=|Job )$id([.][a-z0-9]+)? exceeded memory limit"
                        + "|JOB $id ON [^ ]+ CANCELLED AT [^ ]+ (DUE to SIGNAL [A-Za-z ]+)?[*]{3}",
                "timeout 20 scancel --quiet " + Slurm.waitingLegsOf(job),
                job.reservation().jobType().usesMpi() ? ON_EACH_NODE : "",
                "srun");
    }

    private static Directives directives(Launch launch, BatchSettings batch) {
        List<String> header = new ArrayList<>(List.of(BatchScript.SHEBANG));
        SbatchDirectives.of(launch, batch).forEach(option -> header.add("#SBATCH --" + option));
        header.addAll(List.of(
                "",
                RESTORE_ACCOUNT_VARIABLES.formatted(Bash.path(launch.remoteJob().controlDirectory()))));
        if (!launch.remoteJob().isRun()) {
            return new Directives(header, "$SLURM_JOB_ID", List.of(), afterProgram(launch));
        }
        // An element of an array also has a plain job id, which Slurm uses in its messages.
        return new Directives(
                header,
                "${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}${SLURM_ARRAY_TASK_ID:+_$SLURM_ARRAY_TASK_ID}",
                List.of("echo \"" + SlurmReplies.ALIAS + "$SLURM_JOB_ID\" >\"$control/alias\""),
                afterProgram(launch));
    }

    /** Asking Slurm costs a call, so most jobs do it only if one of their steps was stopped. */
    private static List<String> afterProgram(Launch launch) {
        boolean restartable = launch.remoteJob().restartable();
        String condition = restartable || launch.place().isPreemptible() ? "" : STEP_WAS_STOPPED + " &&\n  ";
        return List.of(REPORT_MEMORY_KILLS, REPORT_PREEMPTION.formatted(condition, restartable ? AWAIT_REQUEUE : ""));
    }
}
