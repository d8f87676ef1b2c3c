package berth.placement.checks;

import berth.text.Message;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A change to a job description that makes the job fit, or waste fewer cores.
 *
 * @param change the new values by field. An empty {@code Optional} removes the field
 */
public record Suggestion(Message text, Map<String, Object> change) {
    public static List<Message> stepsOf(Map<String, Object> change) {
        return change.entrySet().stream()
                .map(entry -> entry.getValue() instanceof Optional
                        ? Message.of("suggestion.remove", entry.getKey())
                        : Message.of(
                                "suggestion.set",
                                entry.getKey(),
                                entry.getValue().toString()))
                .toList();
    }
}
