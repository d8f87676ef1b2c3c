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
            sections.add("Runs on " + plan.getString("chosen") + "\n"
                    + reservation(candidates.get(0).getJsonObject("reservation")));
        } else {
            sections.add(candidates.isEmpty() ? "No queue is published." : "No queue can run this job.");
        }
        Json.objects(plan, "warnings").forEach(warning -> sections.add("Warning: " + warning.getString("text")));
        List<List<String>> rows = new ArrayList<>();
        int shown = Math.min(MOST_QUEUES, candidates.size());
        for (JsonObject candidate : candidates.subList(chosen ? 1 : 0, shown)) {
            List<String> reasons = Stream.concat(
                            Json.string(candidate, "passedOver").stream(),
                            Json.objects(candidate, "checks").stream()
                                    .filter(check -> !check.getString("verdict").equals("fits"))
                                    .map(check -> check.getString("requirement") + ": asked " + check.getString("asked")
                                            + "; offered " + check.getString("offered")))
                    .toList();
            rows.add(List.of(
                    "  " + candidate.getString("queue"),
                    candidate.getString("verdict"),
                    reasons.isEmpty() ? "" : reasons.get(0)));
            reasons.stream().skip(1).forEach(reason -> rows.add(List.of("", "", reason)));
        }
        candidates.subList(shown, candidates.size()).stream()
                .collect(Collectors.groupingBy(PlanText::reason, LinkedHashMap::new, Collectors.counting()))
                .forEach((reason, count) ->
                        rows.add(List.of("  " + count + " more", reason.getKey(), reason.getValue())));
        if (!rows.isEmpty()) {
            sections.add((chosen ? "Other queues\n" : "Queues\n") + Columns.of(rows));
        }
        Json.objects(plan, "suggestions")
                .forEach(suggestion -> sections.add("Suggestion: " + suggestion.getString("text")));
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
                List.of("  reservation", reservation.summary().text()),
                List.of(
                        "  memory",
                        reservation
                                .memoryPerRank()
                                .map(memory -> memory + " a process")
                                .orElse("the scheduler's default")),
                List.of("  walltime", reservation.walltime().map(Times::format).orElse("no limit")),
                List.of(
                        "  software",
                        reservation.softenvs().isEmpty() ? "none" : String.join(", ", reservation.softenvs()))));
    }
}
