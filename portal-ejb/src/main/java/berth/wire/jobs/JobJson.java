package berth.wire.jobs;

import berth.wire.plans.ReservationJson;
import jakarta.json.bind.annotation.JsonbPropertyOrder;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;

/**
 * A job, a sweep or one run of a sweep, as a list gives it. The answer about a single job also has the members of
 * {@link JobDetailsJson}.
 *
 * @param parent for a run, the id of the sweep that started it
 * @param run for a run, its number, counted from 1
 * @param parameters for a run, its values
 * @param runs present only for a sweep
 */
@JsonbPropertyOrder({
    "id",
    "name",
    "state",
    "done",
    "reasonCode",
    "reason",
    "waitingFor",
    "waitingForText",
    "expectedStart",
    "cancelRequested",
    "queue",
    "reservation",
    "schedulerId",
    "runsAs",
    "filesDeleted",
    "workingDirectory",
    "workingDirectoryRemoved",
    "exitCode",
    "outputs",
    "acceptedAt",
    "startedAt",
    "endedAt",
    "labels",
    "notes",
    "after",
    "parent",
    "run",
    "parameters",
    "runs",
    "project"
})
@SuppressWarnings("NonApiType") // JSON-B reads a plain Map as a HashMap, which loses the order.
public record JobJson(
        String id,
        String name,
        String state,
        boolean done,
        String reasonCode,
        String reason,
        Optional<String> waitingFor,
        Optional<String> waitingForText,
        Optional<Instant> expectedStart,
        boolean cancelRequested,
        String queue,
        ReservationJson reservation,
        Optional<String> schedulerId,
        String runsAs,
        boolean filesDeleted,
        Optional<String> workingDirectory,
        boolean workingDirectoryRemoved,
        Optional<Integer> exitCode,
        String outputs,
        Instant acceptedAt,
        Optional<Instant> startedAt,
        Optional<Instant> endedAt,
        List<String> labels,
        String notes,
        List<String> after,
        Optional<String> parent,
        Optional<Integer> run,
        Optional<LinkedHashMap<String, String>> parameters,
        Optional<Runs> runs,
        Optional<String> project) {
    /** @param states the number of runs in each state that has any */
    @JsonbPropertyOrder({"total", "done", "states"})
    @SuppressWarnings("NonApiType") // JSON-B reads a plain Map as a HashMap, which loses the order.
    public record Runs(long total, long done, LinkedHashMap<String, Long> states) {}

    public boolean endedWithoutSuccess() {
        return done && !state.equals("succeeded");
    }
}
