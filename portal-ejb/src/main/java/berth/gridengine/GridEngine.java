package berth.gridengine;

import berth.batch.BatchSystem;
import berth.batch.JobNames;
import berth.batch.qsub.QsubSubmitter;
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
import java.util.Optional;

/** Grid Engine's commands, run as the cluster's account. A job is found by its name, which carries its token. */
public record GridEngine(RemoteShell shell, BatchSettings batch, Duration listingInterval) implements BatchSystem {
    /** Without "-w e", a job that is over every limit would be taken, and would wait for ever. */
    private static final String CALL_QSUB = """
            call_qsub() { qsub -terse -w e -b n -N "$1" -j y -o /dev/null ${3:+-t "$3"} ${4:+-hold_jid "$4"}; }
            """;

    static final QsubSubmitter.Syntax SYNTAX = new QsubSubmitter.Syntax(
            CALL_QSUB,
            "[Oo]nly [0-9]+ jobs are allowed",
            "commlib error|unable to (contact|send message to) qmaster|failed receiving gdi|unable to receive",
            "SGE_TASK_ID",
            1,
            (array, task) -> array.replaceFirst("\\..*", "") + "." + task);

    @Override
    public Dialect dialect(Launch launch) {
        return GridEngineScript.dialect(launch, batch);
    }

    @Override
    public Map<String, SubmitResult> submit(List<RemoteJob> jobs) throws IOException {
        return new QsubSubmitter(shell, SYNTAX).submit(jobs);
    }

    @Override
    public List<Copy> list() throws IOException {
        return shell.runAfterLogin("""
                jobs=$(qstat -u "$(id -un)" -s prs -xml 2>&1)
                say $? "$jobs" "$([[ $jobs != *'state="pending"'* ]] || timeout 20 qstat -j 2>/dev/null | sed -n '/^Job/,$p' | head -c 200000)"
                """, reply -> JobList.copies(reply.succeeded(), reply.next()));
    }

    @Override
    public void ping() throws IOException {
        shell.runAfterLogin("attempt qconf -sql", Reply::succeeded);
    }

    @Override
    public List<Copy> history(List<String> ids) throws IOException {
        return qacct(ids).map(records -> records.copies(ids)).orElse(List.of());
    }

    @Override
    public Optional<Map<String, ResourceUsage>> accounted(List<RemoteJob> jobs) throws IOException {
        return qacct(jobs.stream().flatMap(job -> job.schedulerId().stream()).toList())
                .map(records -> {
                    Map<String, ResourceUsage> used = new HashMap<>();
                    jobs.forEach(job -> records.usageOf(job).ifPresent(usage -> used.put(job.token(), usage)));
                    return used;
                });
    }

    private Optional<Qacct> qacct(List<String> ids) throws IOException {
        return shell.runAfterLogin(
                Qacct.script(ids),
                reply -> reply.next().equals("found") ? Optional.of(Qacct.read(reply.next())) : Optional.empty());
    }

    @Override
    public void cancel(List<RemoteJob> jobs) throws IOException {
        qdel(jobs.stream().filter(job -> !job.isRun()).map(JobNames::of).toList());
    }

    @Override
    public void cancelWaitingLegs(List<RemoteJob> jobs) throws IOException {
        qdel(jobs.stream().map(JobNames::of).toList());
    }

    @Override
    public void cancelListed(List<Copy> copies) throws IOException {
        qdel(copies.stream().map(Copy::id).toList());
    }

    /** qdel also exits with 1 for a job that has gone, so only its output shows a real failure. */
    private void qdel(List<String> jobs) throws IOException {
        if (!jobs.isEmpty()) {
            shell.runAfterLogin(
                    Bash.attempt(
                            "output=$(qdel " + Bash.words(jobs)
                                    + " 2>&1) || ! grep -vE 'does not exist|already in deletion|has (deleted|registered)|^ *$' <<<\"$output\""),
                    Reply::succeeded);
        }
    }

    @Override
    public boolean isJobId(String text) {
        return text.matches("\\d{1,20}(\\.\\d{1,9})?");
    }

    @Override
    public Optional<String> arrayOf(String id) {
        return Optional.of(id.indexOf('.')).filter(end -> end > 0).map(end -> id.substring(0, end));
    }

    /** Grid Engine writes nothing to a job's stderr. */
    @Override
    public Optional<Ending> killIn(String stderr, String id) {
        return Optional.empty();
    }
}
