package berth.application.jobs;

import berth.job.HistoryEntry;
import berth.job.Job;
import berth.job.sweep.Sweep;
import berth.scheduler.RemoteJob;
import berth.text.Message;
import berth.text.format.Json;
import jakarta.json.JsonObject;

/** Writes a job as the JSON of {@code run.json} in its archive. */
public final class JobFacts {
    private JobFacts() {}

    public static JsonObject of(HistoryEntry job) {
        return Json.object(
                "id",
                job.id(),
                "name",
                job.name(),
                "state",
                job.state(),
                "done",
                job.state().isDone(),
                "reasonCode",
                code(job.reason()),
                "reason",
                job.reason(),
                "waitingFor",
                job.waitingFor().map(JobFacts::code),
                "waitingForText",
                job.waitingFor(),
                "expectedStart",
                job.expectedStart(),
                "cancelRequested",
                job.cancelRequested(),
                "queue",
                job.queueId(),
                "reservation",
                job.reservation().toJson(),
                "schedulerId",
                job.asJob().flatMap(Job::schedulerId),
                "runsAs",
                job.clusterAccount(),
                "filesDeleted",
                job.filesDeleted(),
                "workingDirectory",
                job.asJob()
                        .map(each -> each.remoteJob().workingDirectory())
                        .filter(path -> !path.contains(RemoteJob.SCHEDULER_ID)),
                "workingDirectoryRemoved",
                job.asJob().filter(Job::workingDirectoryIsRemoved).isPresent(),
                "exitCode",
                job.asJob().flatMap(Job::exitCode),
                "outputs",
                job.outputs(),
                "acceptedAt",
                job.acceptedAt(),
                "startedAt",
                job.startedAt(),
                "endedAt",
                job.endedAt(),
                "labels",
                job.labels(),
                "notes",
                job.notes(),
                "after",
                job.after(),
                "parent",
                job.parentId(),
                "run",
                job.parentId().map(any -> job.runNumber()),
                "parameters",
                job.asJob().filter(Job::belongsToSweep).map(Job::values),
                "runs",
                job.asSweep()
                        .map(Sweep::runCounts)
                        .map(runCounts -> Json.object(
                                "total", runCounts.total(), "done", runCounts.done(), "states", runCounts.toJson())));
    }

    /** A reason that shows progress has the same code as the one that does not. */
    public static String code(Message message) {
        return message.code().replaceAll("^(reason|waiting)\\.|-progress$", "").replace('.', '-');
    }
}
