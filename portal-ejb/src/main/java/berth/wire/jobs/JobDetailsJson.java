package berth.wire.jobs;

import berth.wire.plans.WarningJson;
import jakarta.json.bind.annotation.JsonbPropertyOrder;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The members that the answer about a single job has in addition to those of {@link JobJson}.
 *
 * @param keptElsewhere the outputs that go to another place than the portal
 * @param retriedAs the id that the sweep has had since a retry
 * @param sweep for a run, the newest id of its sweep that still has it
 */
@JsonbPropertyOrder({"events", "keptElsewhere", "warnings", "retriedAs", "sweep", "owner", "attempts"})
public record JobDetailsJson(
        List<Event> events,
        List<Output> keptElsewhere,
        List<WarningJson> warnings,
        Optional<String> retriedAs,
        Optional<String> sweep,
        String owner,
        List<Attempt> attempts) {
    /** The warning with which a cancel says that it has left the job running. */
    public static final String NOT_CANCELLED = "not-cancelled";

    @JsonbPropertyOrder({"at", "state", "reasonCode", "reason"})
    public record Event(Instant at, String state, String reasonCode, String reason) {}

    /** A leg, or a stay in one queue. */
    @JsonbPropertyOrder({"number", "leg", "queue", "schedulerId", "startedAt", "endedAt", "exitCode"})
    public record Attempt(
            int number,
            Optional<Integer> leg,
            String queue,
            Optional<String> schedulerId,
            Optional<Instant> startedAt,
            Optional<Instant> endedAt,
            Optional<Integer> exitCode) {}

    @JsonbPropertyOrder({"from", "to"})
    public record Output(String from, String to) {}
}
