package berth.arc;

import berth.scheduler.Ticket;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Finds the copies of a job among a caller's jobs on a compute element, by their name. Each job is asked for its name only once. */
final class Copies {
    private final ComputeElement element;
    private final Map<String, String> names = new HashMap<>();

    Copies(ComputeElement element) {
        this.element = element;
    }

    /** The caller's jobs at one moment. */
    record Census(ComputeElement element, Map<String, Stage> stages, Map<String, List<String>> idsByName) {
        List<String> of(Ticket ticket) {
            return idsByName.getOrDefault(Adl.name(ticket), List.of());
        }

        /** The copy that was let through the gate, or that may have been. */
        Optional<String> released(Ticket ticket) throws IOException {
            for (String id : of(ticket)) {
                Stage stage = stages.get(id);
                if (stage == Stage.IN_BATCH_SYSTEM
                        || stage == Stage.WIPED
                        || (element.session(id).has(Session.GATE)
                                && !(stage == Stage.FAILED
                                        && Aftermath.read(element, ticket, id, true)
                                                .waitedInVain()))) {
                    return Optional.of(id);
                }
            }
            return Optional.empty();
        }
    }

    synchronized Census take() throws IOException {
        Map<String, Stage> stages = element.stages();
        names.keySet().retainAll(stages.keySet());
        element.activities(stages.keySet().stream()
                        .filter(id -> !names.containsKey(id))
                        .toList())
                .forEach((id, activity) -> activity.textOf("Name").ifPresentOrElse(name -> names.put(id, name), () -> {
                    // A job that is still being made may yet get one.
                    if (stages.get(id) != Stage.AT_THE_GATE) {
                        names.put(id, "");
                    }
                }));
        return new Census(
                element,
                stages,
                names.entrySet().stream()
                        .collect(Collectors.groupingBy(
                                Map.Entry::getValue, Collectors.mapping(Map.Entry::getKey, Collectors.toList()))));
    }
}
