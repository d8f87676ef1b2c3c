package berth.cli;

import berth.placement.Reservation;
import berth.text.Json;
import berth.text.Times;
import jakarta.json.JsonObject;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A plan, for the terminal. */
final class PlanText {
    private static final int MOST_QUEUES = 20;

    private PlanText() {}

    static String of(JsonObject plan) {
        List<JsonObject> candidates = Json.objects(plan, "candidates");
        List<String> sections = new ArrayList<>();
        boolean chosen = !plan.isNull("chosen");
        if (chosen) {
            sections.add(Texts.of("choice.runs-on", plan.getString("chosen")) + "\n"
                    + reservation(candidates.get(0).getJsonObject("reservation")));
        } else {
            sections.add(candidates.isEmpty() ? Texts.of("queues.none") : Texts.of("choice.none"));
        }
        Json.objects(plan, "warnings")
                .forEach(warning -> sections.add(Texts.of("said.warning", warning.getString("text"))));
        List<List<String>> rows = new ArrayList<>();
        int shown = Math.min(MOST_QUEUES, candidates.size());
        for (JsonObject candidate : candidates.subList(chosen ? 1 : 0, shown)) {
            List<String> reasons = Stream.concat(
                            Json.string(candidate, "passedOver").stream(),
                            Json.objects(candidate, "checks").stream()
                                    .filter(check -> !check.getString("verdict").equals("fits"))
                                    .map(check -> Texts.of(
                                            "choice.check",
                                            Texts.word(check.getString("requirement")),
                                            check.getString("asked"),
                                            check.getString("offered"))))
                    .toList();
            rows.add(List.of(
                    "  " + candidate.getString("queue"),
                    Texts.word(candidate.getString("verdict")),
                    reasons.isEmpty() ? "" : reasons.get(0)));
            reasons.stream().skip(1).forEach(reason -> rows.add(List.of("", "", reason)));
        }
        candidates.subList(shown, candidates.size()).stream()
                .collect(Collectors.groupingBy(PlanText::reason, LinkedHashMap::new, Collectors.counting()))
                .forEach((reason, count) -> rows.add(List.of(
                        "  " + Texts.of("choice.more", count),
                        Texts.word(reason.getKey()),
                        Texts.word(reason.getValue()))));
        if (!rows.isEmpty()) {
            sections.add((chosen ? Texts.of("choice.others") : Texts.of("choice.queues")) + "\n" + Columns.of(rows));
        }
        Json.objects(plan, "suggestions")
                .forEach(suggestion -> sections.add(Texts.of("said.suggestion", suggestion.getString("text"))));
        return String.join("\n\n", sections);
    }

    /** The verdict, and the first requirement that decides it. */
    private static Map.Entry<String, String> reason(JsonObject candidate) {
        String verdict = candidate.getString("verdict");
        return Map.entry(
                verdict,
                Json.objects(candidate, "checks").stream()
                        .filter(check -> !verdict.equals("fits")
                                && check.getString("verdict").equals(verdict))
                        .map(check -> check.getString("requirement"))
                        .findFirst()
                        .orElse(""));
    }

    static String reservation(JsonObject json) {
        Reservation reservation = Reservation.fromJson(json);
        return Columns.of(List.of(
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
                        reservation.walltime().map(Times::inWords).orElse(Texts.of("room.no-limit"))),
                List.of(
                        "  " + Texts.of("room.software"),
                        reservation.softenvs().isEmpty()
                                ? Texts.of("room.none")
                                : String.join(", ", reservation.softenvs()))));
    }
}
