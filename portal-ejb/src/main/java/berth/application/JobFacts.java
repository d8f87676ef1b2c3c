package berth.application;

import berth.dispatch.Directory;
import berth.dispatch.Job;
import berth.scheduler.Ticket;
import berth.text.Json;
import berth.text.Message;
import jakarta.json.JsonObject;
import java.util.Optional;

/** A job as the API and the archive give it. */
public final class JobFacts {
    private JobFacts() {}

    public static JsonObject of(Job job) {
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
                job.schedulerId(),
                "runsAs",
                job.clusterAccount(),
                "filesDeleted",
                job.filesDeleted(),
                "workingDirectory",
                Optional.of(job.ticket().workingDirectory())
                        .filter(path -> !job.isSweep() && !path.contains(Ticket.SCHEDULER_ID)),
                "workingDirectoryRemoved",
                job.directory() == Directory.REMOVED,
                "exitCode",
                job.exitCode(),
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
                job.parentId().map(any -> job.values()),
                "runs",
                Optional.of(job)
                        .filter(Job::isSweep)
                        .map(Job::tally)
                        .map(tally ->
                                Json.object("total", tally.total(), "done", tally.done(), "states", tally.toJson())));
    }

    public static String code(Message message) {
        return message.code().replaceFirst("^(reason|waiting)\\.", "").replace('.', '-');
    }
}
