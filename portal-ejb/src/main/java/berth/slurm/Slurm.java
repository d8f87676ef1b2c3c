package berth.slurm;

import berth.batch.BatchSystem;
import berth.batch.JobNames;
import berth.batch.area.StderrPatterns;
import berth.cluster.RemoteShell;
import berth.cluster.Reply;
import berth.scheduler.Ending;
import berth.scheduler.Launch;
import berth.scheduler.RemoteJob;
import berth.scheduler.ResourceUsage;
import berth.scheduler.SubmitResult;
import berth.settings.cluster.BatchSettings;
import berth.shell.Bash;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Slurm's commands, run in a login shell of the cluster's account. A job is found by its name, which carries its token. */
public final class Slurm implements BatchSystem {
    /**
     * Unsets the profile's defaults. SBATCH_PARTITION would override the script's directives, and others would change
     * replies.
     */
    public static final String UNSET_DEFAULTS =
            "profile_account=${SBATCH_ACCOUNT-}; unset \"${!SBATCH_@}\" \"${!SQUEUE_@}\" \"${!SACCT_@}\" \"${!SCANCEL_@}\"\n";

    /** Unlike Slurm's other commands, sacct does not read SLURM_CLUSTERS. */
    private static final String SACCT =
            "sacct ${SLURM_CLUSTERS:+--clusters=\"$SLURM_CLUSTERS\"} --noheader --parsable2";

    static final String SBATCH = Bash.resource(Slurm.class, "sbatch.sh");

    private static final String SUBMIT = SBATCH + Bash.resource(Slurm.class, "submit.sh");

    private static final String FAILED_START = "Error running slurm prolog|Failed to load current user environment";

    private final RemoteShell shell;
    private final BatchSettings batch;
    private final Duration listingInterval;
    private final ArraySubmitter arrays;

    /** @param shell must have the {@link #prologue} of the same settings */
    public Slurm(RemoteShell shell, BatchSettings batch, Duration listingInterval) {
        this.listingInterval = listingInterval;
        this.shell = shell;
        this.batch = batch;
        arrays = new ArraySubmitter(
                shell, run -> Objects.requireNonNull(submitEach(List.of(run)).get(run.token())));
    }

    /** Where one login node serves several clusters, this points every command at the one that gets the jobs. */
    static String prologue(BatchSettings batch) {
        return SbatchOptions.valueOf("clusters", batch)
                .map(name -> "export SLURM_CLUSTERS=" + Bash.quote(name) + "\n")
                .orElse("");
    }

    @Override
    public Dialect dialect(Launch launch) {
        return SlurmScript.dialect(launch, batch);
    }

    @Override
    public Map<String, SubmitResult> submit(List<RemoteJob> jobs) throws IOException {
        Map<String, SubmitResult> admissions = arrays.submit(
                jobs.stream().filter(job -> job.isRun() && job.leg().isEmpty()).toList());
        List<RemoteJob> rest = jobs.stream()
                .filter(job -> !admissions.containsKey(job.token()))
                .toList();
        if (!rest.isEmpty()) {
            admissions.putAll(submitEach(rest));
        }
        return admissions;
    }

    private Map<String, SubmitResult> submitEach(List<RemoteJob> jobs) throws IOException {
        String script = jobs.stream()
                .map(job -> "submit " + Bash.path(job.controlDirectory()) + " " + Bash.path(job.jobDirectory())
                        + job.leg()
                                .map(leg -> " " + leg.number() + " " + leg.limit())
                                .orElse("") + "\n")
                .collect(Collectors.joining());
        String patterns = "limit=" + Bash.quote(SlurmReplies.SUBMIT_LIMIT + "|" + SlurmReplies.PARTITION_STOPPED)
                + " transient=" + Bash.quote(SlurmReplies.TRANSIENT_FAILURE) + "\n";
        return shell.runAfterLogin(UNSET_DEFAULTS + patterns + SUBMIT + script, reply -> {
            Map<String, SubmitResult> admissions = new HashMap<>();
            for (RemoteJob job : jobs) {
                String status = reply.next();
                SubmitResult admission = SlurmReplies.admission(status.equals("0"), reply.next());
                admissions.put(
                        job.token(),
                        status.equals("untried") && admission instanceof SubmitResult.Unknown unknown
                                ? new SubmitResult.Later(unknown.reason())
                                : admission);
            }
            return admissions;
        });
    }

    @Override
    public List<Copy> list() throws IOException {
        // The option --array is avoided, because with it Slurm 22.05 leaves out the last element of a stepped range.
        return SlurmReplies.queue(shell.runAfterLogin(
                UNSET_DEFAULTS
                        + "SLURM_BITSTR_LEN=0 SLURM_TIME_FORMAT=%s attempt squeue --user=\"$UID\" --all --states=all --noheader --Format='JobArrayID:0|,State:0|,exit_code:0|,Reason:0|,Name:0|,StartTime:0'",
                Reply::succeeded));
    }

    @Override
    public Duration listingInterval() {
        return listingInterval;
    }

    @Override
    public void ping() throws IOException {
        // "scontrol ping" ignores SLURM_CLUSTERS, but the configuration ends with the same line.
        String answer = shell.runAfterLogin(
                "say \"$(if [ -n \"$SLURM_CLUSTERS\" ]; then scontrol show config | tail -n 3; else scontrol ping; fi 2>&1)\"",
                Reply::next);
        if (!answer.contains(" is UP")) {
            throw new IOException(answer.lines().findFirst().orElse("slurmctld does not answer"));
        }
    }

    @Override
    public List<Copy> history(List<String> ids) throws IOException {
        // sacct fails on a cluster without accounting, and must not delay the round while slurmdbd hangs.
        return SlurmReplies.accounting(shell.runAfterLogin(
                UNSET_DEFAULTS
                        + "attempt timeout 10 " + SACCT + " --format=JobID,State,ExitCode,JobName --jobs="
                        + Bash.quote(String.join(",", ids)),
                reply -> reply.next().equals("0") ? reply.next() : ""));
    }

    @Override
    public void cancel(List<RemoteJob> jobs) throws IOException {
        scancel(jobs.stream()
                .filter(job -> !job.isRun())
                .map(job -> "--user=\"$UID\" --name=" + JobNames.of(job))
                .toList());
    }

    @Override
    public void cancelWaitingLegs(List<RemoteJob> jobs) throws IOException {
        scancel(jobs.stream().map(Slurm::waitingLegsOf).toList());
    }

    /** Returns the options of {@code scancel} that select them. */
    static String waitingLegsOf(RemoteJob job) {
        return "--state=PENDING --user=\"$UID\" --name=" + JobNames.of(job);
    }

    @Override
    public void cancelListed(List<Copy> copies) throws IOException {
        List<String> ids = copies.stream()
                .filter(copy -> !(copy.status() instanceof Over))
                .map(Copy::id)
                .toList();
        // With a filter such as --user, scancel would send a request for each element.
        scancel(ids.isEmpty() ? List.of() : List.of(Bash.words(JobArray.joined(ids))));
    }

    private void scancel(List<String> choices) throws IOException {
        if (!choices.isEmpty()) {
            String commands =
                    choices.stream().map(choice -> "scancel --quiet " + choice).collect(Collectors.joining(" &&\n"));
            shell.runAfterLogin(UNSET_DEFAULTS + Bash.attempt(commands), Reply::succeeded);
        }
    }

    @Override
    public Optional<Map<String, ResourceUsage>> accounted(List<RemoteJob> jobs) throws IOException {
        String ids = jobs.stream().flatMap(job -> job.schedulerId().stream()).collect(Collectors.joining(","));
        return shell.runAfterLogin(
                UNSET_DEFAULTS + "attempt timeout 30 " + SACCT + " --duplicates --noconvert --format="
                        + Accounting.FORMAT + " --jobs=" + Bash.quote(ids),
                reply -> {
                    reply.next();
                    String output = reply.next();
                    return output.contains("accounting storage is disabled")
                            ? Optional.empty()
                            : Optional.of(Accounting.read(output, jobs));
                });
    }

    @Override
    public boolean isJobId(String text) {
        return text.matches("\\d{1,20}(_\\d{1,9})?");
    }

    /** An element has an id such as {@code 12_3}. */
    @Override
    public Optional<String> arrayOf(String id) {
        return Optional.of(id.indexOf('_')).filter(end -> end > 0).map(end -> id.substring(0, end));
    }

    /** A range has an id such as {@code 12_[3-9]}. */
    @Override
    public boolean isRangeOfElements(String id) {
        return id.contains("[");
    }

    @Override
    public StderrPatterns stderrPatterns() {
        return new StderrPatterns("CANCELLED AT|oom.kill|exceeded memory limit|" + FAILED_START, "^srun: error: ");
    }

    @Override
    public Optional<Ending> killIn(String stderr, String id) {
        return SlurmReplies.killIn(stderr, id);
    }

    @Override
    public boolean reportsFailedStart(String stderr) {
        return Pattern.compile(FAILED_START).matcher(stderr).find();
    }

    @Override
    public List<String> failuresIn(String stderr) {
        return SlurmReplies.failuresIn(stderr);
    }
}
