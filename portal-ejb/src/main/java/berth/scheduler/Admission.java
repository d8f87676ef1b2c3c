package berth.scheduler;

import berth.text.Message;

/** What came of handing a job over. */
public sealed interface Admission {
    record Taken(String schedulerId) implements Admission {}

    /** Trying again would not help. */
    record Refused(Message reason) implements Admission {}

    /** Not now, or not known: a submit limit, a full disk, a controller that timed out. */
    record Later(Message reason) implements Admission {}
}
