package berth.cli;

import berth.placement.Reservation;
import berth.text.Json;
import berth.text.Times;
import jakarta.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A plan, for the terminal. */
final class PlanText {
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
        for (JsonObject candidate : candidates.subList(chosen ? 1 : 0, candidates.size())) {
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
        if (!rows.isEmpty()) {
            sections.add((chosen ? "Other queues\n" : "Queues\n") + Columns.of(rows));
        }
        Json.objects(plan, "suggestions")
                .forEach(suggestion -> sections.add("Suggestion: " + suggestion.getString("text")));
        return String.join("\n\n", sections);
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
