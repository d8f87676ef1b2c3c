package berth.placement;

import berth.description.JobDescription;
import berth.placement.checks.Suggestion;
import berth.placement.checks.Verdict;
import berth.text.Message;
import berth.text.format.Json;
import jakarta.json.JsonObject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Where a job would run and why, with every queue considered, best first. */
public record Plan(
        JobDescription job,
        Optional<Candidate> chosen,
        List<Candidate> candidates,
        List<Message> warnings,
        List<Suggestion> suggestions) {
    /** Returns this plan with more warnings and suggestions, which come first. */
    public Plan with(List<Message> moreWarnings, List<Suggestion> moreSuggestions) {
        return new Plan(
                job,
                chosen,
                candidates,
                Stream.concat(moreWarnings.stream(), warnings.stream()).toList(),
                Stream.concat(moreSuggestions.stream(), suggestions.stream()).toList());
    }

    /** Whether the schedulers' guesses of the start could change the choice. */
    public boolean hasEqualQueues() {
        return candidates.size() > 1
                && chosen.filter(best -> best.queue()
                                        .id()
                                        .equals(candidates.get(0).queue().id())
                                && Ranking.differOnlyFromStartOn(job, best, candidates.get(1)))
                        .isPresent();
    }

    /** Returns the reason why a queue that fits was not chosen. */
    public Optional<Message> passedOver(Candidate candidate) {
        if (candidate.verdict() == Verdict.FITS && candidate.keptBack().isPresent()) {
            return candidate.keptBack();
        }
        return chosen.filter(winner -> candidate.verdict() == Verdict.FITS
                        && !winner.queue().id().equals(candidate.queue().id()))
                .map(winner -> Ranking.whyRankedLower(job, candidate, winner));
    }

    /** Returns the form in which a plan is stored with its job. Do not rename a member: stored plans have it. */
    public JsonObject toJson() {
        return Json.object(
                "chosen", chosen.map(candidate -> candidate.queue().id()),
                "candidates", candidates.stream().map(this::toJson).toList(),
                "warnings",
                        warnings.stream()
                                .map(warning ->
                                        Json.object("code", warning.code().replace("warning.", ""), "text", warning))
                                .toList(),
                "suggestions", suggestions.stream().map(this::toJson).toList());
    }

    private JsonObject toJson(Candidate candidate) {
        return Json.object(
                "queue", candidate.queue().id(),
                "sourceId", candidate.queue().sourceId(),
                "verdict", candidate.verdict(),
                "stale", candidate.stale(),
                "passedOver", passedOver(candidate),
                "reservation", candidate.reservation().map(Reservation::toJson),
                "checks",
                        candidate.checks().stream()
                                .map(check -> Json.object(
                                        "requirement",
                                        check.requirement(),
                                        "verdict",
                                        check.verdict(),
                                        "asked",
                                        check.asked(),
                                        "offered",
                                        check.offered()))
                                .toList());
    }

    private JsonObject toJson(Suggestion suggestion) {
        Map<String, Object> patch = new LinkedHashMap<>();
        suggestion.change().forEach((field, value) -> patch.put(job.spelling(field), value));
        return Json.object("text", suggestion.text(), "change", patch);
    }
}
