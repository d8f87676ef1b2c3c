package berth.scheduler;

import berth.text.Message;

/** What came of handing a job over. */
public sealed interface Admission {
    record Taken(String schedulerId) implements Admission {}

    /** Trying again would not help. */
    record Refused(Message reason) implements Admission {}

    /** This attempt surely did not get through, and a later one may: a submit limit, a full disk, a login node that is down. */
    record Later(Message reason) implements Admission {}

    /** The scheduler may have the job: its reply timed out or was lost. */
    record Unknown(Message reason) implements Admission {}

    /** The job is from a backup, and the cluster no longer has the records that would show whether it ran since. */
    record Untraceable() implements Admission {}
}
