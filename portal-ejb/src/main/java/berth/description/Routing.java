package berth.description;

import java.util.Optional;

/** Which queues to consider, and what to tell the scheduler. */
public record Routing(Optional<String> queue, Optional<String> account, Optional<String> qos, boolean restartable) {}
