package berth.slurm;

import berth.scheduler.Admission;
import berth.scheduler.Consumption;
import berth.scheduler.Ending;
import berth.scheduler.Launch;
import berth.scheduler.Ticket;
import berth.settings.Batch;
import berth.shell.Bash;
import berth.shell.BatchSystem;
import berth.shell.Reply;
import berth.shell.Shell;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Slurm's commands, run in a login shell of the cluster's account. A job is found by its name, which carries its token. */
public final class Slurm implements BatchSystem {
    static final String NAME_PREFIX = "berth-";
    /** A profile's SBATCH_PARTITION would outrank the script's directives, and the others would filter or reshape replies. */
    static final String CLEAN = "unset \"${!SBATCH_@}\" \"${!SQUEUE_@}\" \"${!SACCT_@}\" \"${!SCANCEL_@}\"\n";

    /** Unlike the other commands, it does not read SLURM_CLUSTERS. */
    private static final String SACCT =
            "sacct ${SLURM_CLUSTERS:+--clusters=\"$SLURM_CLUSTERS\"} --noheader --parsable2";

    private static final String SUBMIT = Bash.resource(Slurm.class, "submit.sh");

    private final Shell shell;
    private final Batch batch;
    private final ArraySubmitter arrays;

    public Slurm(Shell shell) {
        this(shell, Batch.PLAIN);
    }

    /** @param shell one with the {@link #prologue} of the same settings */
    public Slurm(Shell shell, Batch batch) {
        this.shell = shell;
        this.batch = batch;
        arrays = new ArraySubmitter(shell);
    }

    /** Where one login node serves several clusters, this points every command at the one that gets the jobs. */
    public static String prologue(Batch batch) {
        return batch.option("clusters")
                .map(name -> "export SLURM_CLUSTERS=" + Bash.quote(name) + "\n")
                .orElse("");
    }

    @Override
    public Dialect dialect(Launch launch) {
        return SlurmScript.dialect(launch, batch);
    }

    @Override
    public Map<String, Admission> submit(List<Ticket> tickets) throws IOException {
        Map<String, Admission> admissions =
                arrays.submit(tickets.stream().filter(Ticket::isRun).toList());
        List<Ticket> rest = tickets.stream()
                .filter(ticket -> !admissions.containsKey(ticket.token()))
                .toList();
        if (!rest.isEmpty()) {
            admissions.putAll(submitEach(rest));
        }
        return admissions;
    }

    private Map<String, Admission> submitEach(List<Ticket> tickets) throws IOException {
        String script = tickets.stream()
                .map(ticket -> "submit " + Bash.path(ticket.controlDirectory()) + " "
                        + Bash.path(ticket.workingDirectory()) + "\n")
                .collect(Collectors.joining());
        String patterns = "limit=" + Bash.quote(SlurmReplies.SUBMIT_LIMIT) + " passing="
                + Bash.quote(SlurmReplies.PASSING) + "\n";
        return shell.runAfterLogin(CLEAN + patterns + SUBMIT + script, reply -> {
            Map<String, Admission> admissions = new HashMap<>();
            for (Ticket ticket : tickets) {
                String status = reply.next();
                Admission admission = SlurmReplies.admission(status.equals("0"), reply.next());
                admissions.put(
                        ticket.token(),
                        status.equals("untried") && admission instanceof Admission.Unknown unknown
                                ? new Admission.Later(unknown.reason())
                                : admission);
            }
            return admissions;
        });
    }

    @Override
    public List<Copy> list() throws IOException {
        // Not with --array, by which Slurm 22.05 leaves out the last of elements at even steps.
        return SlurmReplies.queue(shell.runAfterLogin(
                CLEAN
                        + "SLURM_BITSTR_LEN=0 SLURM_TIME_FORMAT=%s attempt squeue --user=\"$UID\" --all --states=all --noheader --Format='JobArrayID:0|,State:0|,exit_code:0|,Reason:0|,Name:0|,StartTime:0'",
                Reply::succeeded));
    }

    @Override
    public Duration listingInterval() {
        return Duration.ofMillis(10_100);
    }

    @Override
    public void ping() throws IOException {
        // "ping" asks the login node's own controller whatever SLURM_CLUSTERS says. The configuration ends with the
        // same line.
        String answer = shell.runAfterLogin(
                "say \"$(if [ -n \"$SLURM_CLUSTERS\" ]; then scontrol show config | tail -n 3; else scontrol ping; fi 2>&1)\"",
                Reply::next);
        if (!answer.contains(" is UP")) {
            throw new IOException(answer.lines().findFirst().orElse("slurmctld does not answer"));
        }
    }

    @Override
    public List<Copy> history(List<String> ids) throws IOException {
        // It fails on a cluster without accounting, and must not hold the round up while slurmdbd hangs.
        return SlurmReplies.accounting(shell.runAfterLogin(
                CLEAN
                        + "attempt timeout 10 " + SACCT + " --format=JobID,State,ExitCode,JobName --jobs="
                        + Bash.quote(String.join(",", ids)),
                reply -> reply.next().equals("0") ? reply.next() : ""));
    }

    @Override
    public void cancel(List<Ticket> tickets) throws IOException {
        scancel(tickets.stream()
                .filter(ticket -> !ticket.isRun())
                .map(ticket -> "--user=\"$UID\" --name=" + NAME_PREFIX + ticket.token())
                .toList());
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
            shell.runAfterLogin(CLEAN + "cancel() {\n" + commands + "\n}\nattempt cancel", Reply::succeeded);
        }
    }

    @Override
    public Optional<Map<String, Consumption>> accounted(List<Ticket> tickets) throws IOException {
        String ids = tickets.stream()
                .flatMap(ticket -> ticket.schedulerId().stream())
                .collect(Collectors.joining(","));
        return shell.runAfterLogin(
                CLEAN + "attempt timeout 30 " + SACCT + " --noconvert --format=" + Accounting.FORMAT + " --jobs="
                        + Bash.quote(ids),
                reply -> {
                    reply.next();
                    String output = reply.next();
                    return output.contains("accounting storage is disabled")
                            ? Optional.empty()
                            : Optional.of(Accounting.read(output, tickets));
                });
    }

    @Override
    public Optional<Ending> killIn(String stderr, String id) {
        return SlurmReplies.killIn(stderr, id);
    }

    @Override
    public List<String> failuresIn(String stderr) {
        return SlurmReplies.failuresIn(stderr);
    }
}
