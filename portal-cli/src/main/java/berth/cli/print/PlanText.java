package berth.cli.print;

import berth.cli.Texts;
import berth.placement.Forecast;
import berth.placement.PlanAnswers;
import berth.placement.Reservation;
import berth.text.Durations;
import berth.wire.plans.PlanJson;
import berth.wire.plans.ReservationJson;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Formats a plan for the terminal. */
public final class PlanText {
    private static final int MAX_QUEUES_SHOWN = 20;

    private PlanText() {}

    public static String of(PlanJson plan) {
        List<PlanJson.Candidate> candidates = plan.candidates();
        List<String> sections = new ArrayList<>();
        boolean chosen = plan.chosen().isPresent();
        if (chosen) {
            sections.add(Texts.of("choice.runs-on", plan.chosen().get()) + "\n"
                    + reservation(candidates.get(0).reservation().orElseThrow()));
            candidates.get(0).expectedStart().ifPresent(start -> sections.add(expected(start)));
        } else {
            sections.add(candidates.isEmpty() ? Texts.of("queues.none") : Texts.of("choice.none"));
        }
        plan.warnings().forEach(warning -> sections.add(Texts.of("said.warning", warning.text())));
        List<List<String>> rows = new ArrayList<>();
        int shown = Math.min(MAX_QUEUES_SHOWN, candidates.size());
        for (PlanJson.Candidate candidate : candidates.subList(chosen ? 1 : 0, shown)) {
            List<String> reasons = reasonsAgainst(candidate);
            rows.add(List.of(
                    "  " + candidate.queue(),
                    Texts.word(candidate.verdict()),
                    reasons.isEmpty() ? "" : reasons.get(0)));
            reasons.stream().skip(1).forEach(reason -> rows.add(List.of("", "", reason)));
        }
        candidates.subList(shown, candidates.size()).stream()
                .collect(Collectors.groupingBy(
                        PlanText::verdictAndRequirement, LinkedHashMap::new, Collectors.counting()))
                .forEach((reason, count) -> rows.add(List.of(
                        "  " + Texts.of("choice.more", count),
                        Texts.word(reason.getKey()),
                        Texts.word(reason.getValue()))));
        if (!rows.isEmpty()) {
            sections.add((chosen ? Texts.of("choice.others") : Texts.of("choice.queues")) + "\n" + TextTable.of(rows));
        }
        plan.suggestions().forEach(suggestion -> sections.add(Texts.of("said.suggestion", suggestion.text())));
        return String.join("\n\n", sections);
    }

    private static String expected(Instant start) {
        Instant now = Instant.now();
        return Forecast.starting(now, Duration.between(now, start))
                .waitFrom(now)
                .filter(wait -> !wait.isZero())
                .map(wait -> Texts.of("choice.expected", Durations.inWords(wait)))
                .orElseGet(() -> Texts.of("choice.at-once"));
    }

    private static List<String> reasonsAgainst(PlanJson.Candidate candidate) {
        return Stream.concat(
                        candidate.passedOver().stream(),
                        candidate.checks().stream()
                                .filter(check -> !check.verdict().equals("fits"))
                                .map(check -> Texts.of(
                                        "choice.check",
                                        Texts.word(check.requirement()),
                                        check.asked(),
                                        check.offered())))
                .toList();
    }

    /** Gives the candidate's verdict and the first requirement that causes it, by which the remaining queues are counted. */
    private static Map.Entry<String, String> verdictAndRequirement(PlanJson.Candidate candidate) {
        String verdict = candidate.verdict();
        return Map.entry(
                verdict,
                candidate.checks().stream()
                        .filter(check ->
                                !verdict.equals("fits") && check.verdict().equals(verdict))
                        .map(PlanJson.Check::requirement)
                        .findFirst()
                        .orElse(""));
    }

    static String reservation(ReservationJson json) {
        Reservation reservation = PlanAnswers.toReservation(json);
        return TextTable.of(List.of(
                List.of(
                        "  " + Texts.of("room.reservation"),
                        reservation.summary().text()),
                List.of(
                        "  " + Texts.of("room.memory"),
                        reservation
                                .memoryPerRank()
                                .map(memory -> Texts.of("room.a-process", memory))
                                .orElse(Texts.of("room.default"))),
                List.of(
                        "  " + Texts.of("room.walltime"),
                        reservation.walltime().map(Durations::inWords).orElse(Texts.of("room.no-limit"))),
                List.of(
                        "  " + Texts.of("room.software"),
                        reservation.softenvs().isEmpty()
                                ? Texts.of("room.none")
                                : String.join(", ", reservation.softenvs()))));
    }
}
