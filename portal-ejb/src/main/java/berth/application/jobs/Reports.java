package berth.application.jobs;

import berth.application.JobAccess;
import berth.application.Permission;
import berth.application.Refusal;
import berth.application.submit.Planning;
import berth.application.submit.Repeat;
import berth.application.submit.Repeats;
import berth.description.JobDescription;
import berth.identity.Caller;
import berth.identity.User;
import berth.job.HistoryEntry;
import berth.job.Job;
import berth.job.JobId;
import berth.job.JobState;
import berth.text.InvalidInput;
import berth.text.Message;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Optional;

/** Reports what a job used, why it failed, and what to change for the next run. */
@Stateless
@RolesAllowed(User.USER)
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class Reports {

    /**
     * @param cause what the exit code usually means
     * @param quote the line of its logs that most likely says what went wrong
     */
    public record Report(
            Optional<Efficiency> use, Optional<Message> cause, Optional<String> quote, List<Advice> advice) {}

    @Inject
    Caller caller;

    @Inject
    JobAccess access;

    @Inject
    RunSummaries summaries;

    @Inject
    SweepLineage lineage;

    @Inject
    FailureHints hints;

    @Inject
    Repeats repeats;

    @Inject
    Planning planning;

    public Report of(JobId id) {
        HistoryEntry job = access.require(caller, id, Permission.READ);
        return report(job, summaries.of(job));
    }

    /** Does as {@link #of}, but returns nothing while the runs of a large sweep are still being summed up. */
    public Optional<Report> forPage(JobId id) {
        HistoryEntry job = access.require(caller, id, Permission.READ);
        return summaries.withoutWaiting(job).map(summary -> report(job, summary));
    }

    private Report report(HistoryEntry job, RunSummary summary) {
        List<Job> runs = summary.examples();
        Optional<Job> failed =
                runs.stream().filter(run -> run.state() == JobState.FAILED).findFirst();
        boolean repeatable = access.allows(caller, job, Permission.EDIT)
                && lineage.successorOf(job).isEmpty()
                && runs.stream().anyMatch(run -> run.state().isDone());
        return new Report(
                summary.use(),
                failed.flatMap(hints::meaningOfExitCode),
                failed.flatMap(hints::errorLine),
                repeatable ? advice(job, summary) : List.of());
    }

    /** Returns the advice with this code, if {@link #of} still offers it. */
    public Advice advice(JobId id, String code) {
        return of(id).advice().stream()
                .filter(each -> each.code().equals(code))
                .findFirst()
                .orElseThrow(() -> new Refusal(Refusal.Kind.CONFLICT, "refusal.no-advice"));
    }

    private List<Advice> advice(HistoryEntry job, RunSummary summary) {
        Repeat again = job.belongsToSweep() ? Repeat.RETRY : Repeat.AGAIN;
        JobDescription description = repeats.description(job.jobId(), again);
        return new Adviser(description, summary, again, change -> {
                    try {
                        return planning.plan(description.with(change)).chosen().isPresent();
                    } catch (InvalidInput | Refusal e) {
                        return false;
                    }
                })
                .advice();
    }
}
