package berth.application.submit;

import berth.catalogue.Catalogue;
import berth.description.JobDescription;
import berth.placement.Forecasts;
import berth.placement.Plan;
import berth.placement.Planner;
import berth.placement.Situation;
import berth.placement.SweepSpread;
import berth.text.Message;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Everything that planning one job needs, except the load. It is gathered beforehand, so that no query runs under the
 * lock of {@link OwnLoad}.
 *
 * @param onlyQueue the id of the one queue that may be chosen
 * @param pauses the admin's message, by the id of each paused queue
 * @param warnings shown before the planner's own
 */
record PlanInputs(
        JobDescription job,
        Optional<String> onlyQueue,
        Catalogue catalogue,
        Instant now,
        Map<String, Situation.Login> logins,
        Map<String, String> pauses,
        Forecasts forecasts,
        List<Message> warnings) {
    Plan plan(Map<String, List<Situation.OwnJob>> load) {
        return SweepSpread.explained(new Planner(catalogue, new Situation(now, Optional.of(logins), load, pauses))
                        .plan(job, onlyQueue, forecasts))
                .with(warnings, List.of());
    }

    PlanInputs with(Forecasts other) {
        return new PlanInputs(job, onlyQueue, catalogue, now, logins, pauses, other, warnings);
    }

    PlanInputs withWarningsFirst(List<Message> first) {
        List<Message> all = Stream.concat(first.stream(), warnings.stream()).toList();
        return new PlanInputs(job, onlyQueue, catalogue, now, logins, pauses, forecasts, all);
    }
}
