package berth.placement;

import berth.text.InvalidInput;
import berth.text.format.SchedulerNames;

/** Checks the names of queues, QOSs and GPU models that a plan takes from the catalogue into a batch script. */
public final class PublishedNames {
    private PublishedNames() {}

    /** @throws InvalidInput if the name could add an option or a line to the script */
    public static String checked(String name) {
        if (!SchedulerNames.is(name)) {
            throw InvalidInput.of("queue", "value.scheduler-word", name);
        }
        return name;
    }
}
