package berth.description;

import berth.catalogue.Queue;
import java.util.List;
import java.util.Optional;

/** The queue that the user asks for, and the options that go to the scheduler as they are. */
public record Routing(
        Optional<String> queue,
        Optional<String> account,
        Optional<String> qos,
        boolean restartable,
        boolean movable,
        List<String> schedulerOptions) {
    /** Whether {@code queue} names this very queue, and not only its cluster. */
    public boolean names(Queue candidate) {
        return queue.isPresent() && queue.get().equalsIgnoreCase(candidate.id());
    }
}
