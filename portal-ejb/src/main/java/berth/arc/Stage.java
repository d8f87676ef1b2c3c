package berth.arc;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How far a job has come on a compute element. */
enum Stage {
    /** It waits for its files. */
    AT_THE_GATE("ACCEPTING", "ACCEPTED", "PREPARING"),
    ON_ITS_WAY("PREPARED", "SUBMITTING"),
    /** Queued or running. The compute element's own records do not tell which. */
    IN_BATCH_SYSTEM("QUEUING", "RUNNING", "HELD", "EXITINGLRMS", "OTHER"),
    ENDING("EXECUTED", "FINISHING", "KILLING"),
    FINISHED("FINISHED"),
    FAILED("FAILED", "KILLED"),
    /** Its directory has been removed for its age. */
    WIPED("WIPED");

    private final String states;

    Stage(String... states) {
        this.states = String.join(",", states);
    }

    static String everyState() {
        return Stream.of(values()).map(stage -> stage.states).collect(Collectors.joining(","));
    }

    static Optional<Stage> of(String state) {
        return Stream.of(values())
                .filter(stage -> List.of(stage.states.split(",", -1)).contains(state))
                .findFirst();
    }
}
