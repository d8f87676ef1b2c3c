package berth.wire.plans;

import jakarta.json.JsonObject;
import jakarta.json.bind.annotation.JsonbPropertyOrder;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Where a job would run, and why it would not run elsewhere.
 *
 * @param chosen the id of the queue, or empty if no queue fits
 * @param candidates every queue that was considered, the best first
 */
@JsonbPropertyOrder({"chosen", "candidates", "warnings", "suggestions"})
public record PlanJson(
        Optional<String> chosen, List<Candidate> candidates, List<WarningJson> warnings, List<Suggestion> suggestions) {
    /**
     * @param expectedStart the scheduler's guess, if it was asked
     * @param passedOver why this queue was not chosen, although it fits
     */
    @JsonbPropertyOrder({"queue", "sourceId", "verdict", "stale", "expectedStart", "passedOver", "reservation", "checks"
    })
    public record Candidate(
            String queue,
            String sourceId,
            String verdict,
            boolean stale,
            Optional<Instant> expectedStart,
            Optional<String> passedOver,
            Optional<ReservationJson> reservation,
            List<Check> checks) {}

    @JsonbPropertyOrder({"requirement", "verdict", "asked", "offered"})
    public record Check(String requirement, String verdict, String asked, String offered) {}

    /** @param change a merge patch on the job description */
    @JsonbPropertyOrder({"text", "change"})
    public record Suggestion(String text, JsonObject change) {}
}
