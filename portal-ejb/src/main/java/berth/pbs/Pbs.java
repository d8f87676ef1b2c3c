package berth.pbs;

import berth.batch.BatchSystem;
import berth.batch.JobNames;
import berth.batch.area.StderrPatterns;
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
import java.util.stream.Collectors;

/** PBS's commands, run as the cluster's account. A job is found by its name, which carries its token. */
public record Pbs(RemoteShell shell, BatchSettings batch, Duration listingInterval) implements BatchSystem {
    /** PBS accepts only rerunnable arrays. The claim still keeps an element that is not restartable from running twice. */
    private static final String CALL_QSUB = """
            call_qsub() {
              local log=$2
              [ -z "$3" ] || set -- "$1" "$2" "$3" "$4" -r y
              [[ $log != *[!A-Za-z0-9_./+^-]* ]] || log=/dev/null
              qsub -N "$1" -j oe -o "$log" ${3:+-J "$3"} ${4:+-W "depend=afterany:$4"} "${@:5}"
            }
            """;

    static final QsubSubmitter.Syntax SYNTAX = new QsubSubmitter.Syntax(
            CALL_QSUB,
            "would exceed|Maximum number of jobs|Queue is not enabled",
            "cannot connect|Connection (refused|reset|timed out)|[Cc]ommunication failure|End of File|Request timed out|Premature end",
            "PBS_ARRAY_INDEX",
            0,
            (array, index) -> array.replace("[]", "[" + index + "]"));

    @Override
    public Dialect dialect(Launch launch) {
        return PbsScript.dialect(launch, batch);
    }

    @Override
    public Map<String, SubmitResult> submit(List<RemoteJob> jobs) throws IOException {
        return new QsubSubmitter(shell, SYNTAX).submit(jobs);
    }

    @Override
    public List<Copy> list() throws IOException {
        return PbsJobs.copies(shell.runAfterLogin(PbsJobs.SHOW + "attempt own_jobs -t", Reply::succeeded));
    }

    @Override
    public void ping() throws IOException {
        shell.runAfterLogin("attempt qstat -B", Reply::succeeded);
    }

    @Override
    public List<Copy> history(List<String> ids) throws IOException {
        return PbsJobs.copies(finished(ids));
    }

    /** qstat -x fails where the server keeps no job history, which is the default. */
    private String finished(List<String> ids) throws IOException {
        return ids.isEmpty()
                ? ""
                : shell.runAfterLogin(PbsJobs.SHOW + "say \"$(show -x -t " + Bash.words(ids) + ")\"", Reply::next);
    }

    @Override
    public Optional<Map<String, ResourceUsage>> accounted(List<RemoteJob> jobs) throws IOException {
        String output = finished(
                jobs.stream().flatMap(job -> job.schedulerId().stream()).toList());
        Map<String, PbsRecord> byId = PbsRecord.all(output).stream()
                .filter(job -> PbsJobs.status(job) instanceof Over)
                .collect(Collectors.toMap(PbsRecord::name, job -> job, (first, same) -> first));
        Map<String, ResourceUsage> used = new HashMap<>();
        jobs.forEach(job -> job.schedulerId()
                .map(byId::get)
                .ifPresent(record -> used.put(
                        job.token(), PbsJobs.usage(record, job.reservation().ranks()))));
        return output.contains("not configured to maintain job history") ? Optional.empty() : Optional.of(used);
    }

    @Override
    public void cancel(List<RemoteJob> jobs) throws IOException {
        qdelByName(jobs.stream().filter(job -> !job.isRun()).toList(), "");
    }

    @Override
    public void cancelWaitingLegs(List<RemoteJob> jobs) throws IOException {
        qdelByName(jobs, " -s HQW");
    }

    /** The last leg goes first, since deleting one releases the next. */
    private void qdelByName(List<RemoteJob> jobs, String states) throws IOException {
        if (!jobs.isEmpty()) {
            qdel("ids=()\nfor name in "
                    + Bash.words(jobs.stream().map(JobNames::of).toList())
                    + "; do found=$(qselect -u \"$(id -un)\" -N \"$name\"" + states
                    + ") || return; mapfile -t -O ${#ids[@]} ids < <(sort -rn <<<\"$found\" | grep .); done");
        }
    }

    @Override
    public void cancelListed(List<Copy> copies) throws IOException {
        qdel("ids=("
                + Bash.words(copies.stream()
                        .filter(copy -> !(copy.status() instanceof Over))
                        .map(Copy::id)
                        .toList()) + ")");
    }

    /** qdel also fails for a job that has ended or is ending, so only its output shows a real failure. */
    private void qdel(String findIds) throws IOException {
        shell.runAfterLogin(
                Bash.attempt(
                        findIds
                                + "\n[ ${#ids[@]} = 0 ] || output=$(qdel \"${ids[@]}\" 2>&1) || ! grep -vE 'Unknown Job Id|has finished|invalid for state of job|^ *$' <<<\"$output\""),
                Reply::succeeded);
    }

    @Override
    public boolean isJobId(String text) {
        return text.matches("\\d{1,20}(\\[\\d{1,9}])?(\\.[\\w.-]{1,200})?");
    }

    @Override
    public Optional<String> arrayOf(String id) {
        return Optional.of(id.replaceFirst("\\[\\d*]", "[]")).filter(array -> array.contains("[]"));
    }

    @Override
    public StderrPatterns stderrPatterns() {
        return new StderrPatterns("PBS: job killed: ", "");
    }

    @Override
    public Optional<Ending> killIn(String stderr, String id) {
        return stderr.lines()
                .filter(line -> line.contains("PBS: job killed: "))
                .findFirst()
                .map(line -> line.matches(".*killed: (walltime|cput) .*")
                        ? Ending.TIMED_OUT
                        : line.matches(".*killed: v?mem .*")
                                ? Ending.OUT_OF_MEMORY
                                : line.matches(".*killed: node .*") ? Ending.NODE_FAILED : Ending.KILLED);
    }
}
