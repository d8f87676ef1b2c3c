package berth.placement;

import berth.catalogue.Gpus;
import berth.description.JobDescription;
import berth.description.JobType;
import berth.placement.checks.Suggestion;
import berth.text.DataSize;
import berth.text.Message;
import berth.text.format.Json;
import berth.wire.plans.PlanJson;
import berth.wire.plans.ReservationJson;
import berth.wire.plans.WarningJson;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Converts plans and reservations to the API's records, for the routes and for {@code berth plan --ldif}. The stored
 * formats are separate code, in {@link Plan} and {@link Reservation}.
 */
public final class PlanAnswers {
    private PlanAnswers() {}

    public static PlanJson of(Plan plan) {
        return new PlanJson(
                plan.chosen().map(candidate -> candidate.queue().id()),
                plan.candidates().stream()
                        .map(candidate -> candidate(plan, candidate))
                        .toList(),
                plan.warnings().stream()
                        .map(warning -> new WarningJson(warning.code().replace("warning.", ""), warning.text()))
                        .toList(),
                plan.suggestions().stream()
                        .map(suggestion -> suggestion(plan.job(), suggestion))
                        .toList());
    }

    /** Returns a plan that has only the warnings and suggestions of this advice. */
    public static PlanJson of(FillAdvice advice) {
        return of(advice.addedTo(new Plan(advice.job(), Optional.empty(), List.of(), List.of(), List.of())));
    }

    /** Adds what only the sender of the files can know to the portal's plan. */
    public static PlanJson with(PlanJson plan, FillAdvice advice) {
        PlanJson added = of(advice);
        return new PlanJson(
                plan.chosen(),
                plan.candidates(),
                Stream.concat(added.warnings().stream(), plan.warnings().stream())
                        .toList(),
                Stream.concat(added.suggestions().stream(), plan.suggestions().stream())
                        .toList());
    }

    private static PlanJson.Candidate candidate(Plan plan, Candidate candidate) {
        return new PlanJson.Candidate(
                candidate.queue().id(),
                candidate.queue().sourceId(),
                candidate.verdict().toString(),
                candidate.stale(),
                candidate.expectedStart(),
                plan.passedOver(candidate).map(Message::text),
                candidate.reservation().map(PlanAnswers::reservation),
                candidate.checks().stream()
                        .map(check -> new PlanJson.Check(
                                check.requirement(),
                                check.verdict().toString(),
                                check.asked().text(),
                                check.offered().text()))
                        .toList());
    }

    /** The change spells each key as the user did, since a merge patch matches keys exactly. */
    private static PlanJson.Suggestion suggestion(JobDescription job, Suggestion suggestion) {
        Map<String, Object> change = new LinkedHashMap<>();
        suggestion.change().forEach((field, value) -> change.put(job.spelling(field), value));
        return new PlanJson.Suggestion(
                suggestion.text().text(), Json.value(change).asJsonObject());
    }

    public static ReservationJson reservation(Reservation reservation) {
        return new ReservationJson(
                reservation.jobType().toString(),
                reservation.promoted(),
                reservation.wholeNodes(),
                reservation.nodeType(),
                reservation.coresPerNode(),
                reservation.nodes(),
                reservation.cores(),
                reservation.ranks(),
                reservation.ranksPerNode(),
                reservation.threads(),
                reservation.memoryPerRank().map(DataSize::mebibytesUp),
                reservation.walltime().map(Duration::toSeconds),
                reservation.softenvs(),
                reservation.gpus().count(),
                reservation.gpus().model());
    }

    /** Converts back, so that a command can describe a reservation in the same words as the pages. */
    public static Reservation toReservation(ReservationJson json) {
        return new Reservation(
                JobType.parse(json.jobType()),
                json.promoted(),
                json.wholeNodes(),
                json.nodeType(),
                json.coresPerNode(),
                json.nodes(),
                json.cores(),
                json.ranks(),
                json.ranksPerNode(),
                json.threads(),
                json.memoryPerRankMiB().map(DataSize::mebibytes),
                json.walltimeSeconds().map(Duration::ofSeconds),
                json.softenvs(),
                new Gpus(json.gpusPerNode(), json.gpuModel()));
    }
}
