package berth.web.api.answers;

import berth.application.jobs.JobFacts;
import berth.application.jobs.Jobs;
import berth.application.submit.Submissions;
import berth.job.HistoryEntry;
import berth.job.Job;
import berth.job.JobEvent;
import berth.job.JobRecord;
import berth.job.attempt.AttemptSummary;
import berth.job.sweep.RunCounts;
import berth.placement.PlanAnswers;
import berth.scheduler.RemoteJob;
import berth.text.Message;
import berth.text.format.Json;
import berth.wire.MergedJson;
import berth.wire.jobs.BatchJson;
import berth.wire.jobs.JobDetailsJson;
import berth.wire.jobs.JobJson;
import berth.wire.plans.WarningJson;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.core.Response;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Converts jobs and sweeps to the API's records. The archive's {@code run.json} has its own code, in {@link JobFacts}.
 */
@RequestScoped
public class JobAnswers {
    @Inject
    Jobs jobs;

    public Response created(HistoryEntry entry) {
        return Response.created(URI.create("jobs/" + entry.id()))
                .entity(detailed(entry))
                .build();
    }

    /** @param extraWarnings are added after the warnings of the job's plan */
    public MergedJson detailed(HistoryEntry entry, WarningJson... extraWarnings) {
        Jobs.Details details = jobs.details(entry.jobId());
        JobRecord record = details.record();

        JobDetailsJson more = new JobDetailsJson(
                details.events().stream().map(JobAnswers::event).toList(),
                record.job().outputsNotForPortal().stream()
                        .map(output -> new JobDetailsJson.Output(
                                output.from(), output.to().orElseThrow().toString()))
                        .toList(),
                Stream.concat(warningsOf(record), Stream.of(extraWarnings)).toList(),
                details.successor().map(HistoryEntry::id),
                details.sweep().map(HistoryEntry::id),
                details.owner(),
                details.attempts().stream().map(JobAnswers::attempt).toList());
        return MergedJson.of(summary(entry), more);
    }

    public static BatchJson.Accepted accepted(Submissions.Accepted job) {
        return new BatchJson.Accepted(
                summary(job.entry()), warningsOf(job.record()).toList());
    }

    private static Stream<WarningJson> warningsOf(JobRecord record) {
        return Json.objects(record.plan(), "warnings").stream()
                .map(stored -> new WarningJson(stored.getString("code"), stored.getString("text")));
    }

    public static JobJson summary(HistoryEntry entry) {
        Optional<Job> job = entry.asJob();
        return new JobJson(
                entry.id(),
                entry.name(),
                entry.state().toString(),
                entry.state().isDone(),
                JobFacts.code(entry.reason()),
                entry.reason().text(),
                entry.waitingFor().map(JobFacts::code),
                entry.waitingFor().map(Message::text),
                entry.expectedStart(),
                entry.cancelRequested(),
                entry.queueId(),
                PlanAnswers.reservation(entry.reservation()),
                job.flatMap(Job::schedulerId),
                entry.clusterAccount(),
                entry.filesDeleted(),
                job.flatMap(JobAnswers::workingDirectory),
                job.filter(Job::workingDirectoryIsRemoved).isPresent(),
                job.flatMap(Job::exitCode),
                entry.outputs().toString(),
                entry.acceptedAt(),
                entry.startedAt(),
                entry.endedAt(),
                entry.labels(),
                entry.notes(),
                entry.after(),
                entry.parentId(),
                entry.parentId().map(any -> entry.runNumber()),
                job.filter(Job::belongsToSweep).map(run -> new LinkedHashMap<>(run.values())),
                entry.asSweep().map(sweep -> runs(sweep.runCounts())),
                entry.project());
    }

    /** A path that contains the scheduler's job id is not known until the job has been submitted. */
    private static Optional<String> workingDirectory(Job job) {
        return Optional.of(job.remoteJob().workingDirectory()).filter(path -> !path.contains(RemoteJob.SCHEDULER_ID));
    }

    private static JobJson.Runs runs(RunCounts runCounts) {
        LinkedHashMap<String, Long> states = new LinkedHashMap<>();
        runCounts.states().forEach(state -> states.put(state.toString(), runCounts.of(state)));
        return new JobJson.Runs(runCounts.total(), runCounts.done(), states);
    }

    private static JobDetailsJson.Attempt attempt(AttemptSummary each) {
        return new JobDetailsJson.Attempt(
                each.number(),
                each.leg(),
                each.queueId(),
                each.schedulerId(),
                each.startedAt(),
                each.endedAt(),
                each.exitCode());
    }

    private static JobDetailsJson.Event event(JobEvent event) {
        return new JobDetailsJson.Event(
                event.time(),
                event.state().toString(),
                JobFacts.code(event.reason()),
                event.reason().text());
    }
}
