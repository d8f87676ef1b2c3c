package berth.dispatch;

/** What is to become of a job's working directory. */
public enum Directory {
    /** For good, as for every job from before there was a retention time. */
    KEPT,
    /** Until its results are safe and the retention time has passed. */
    PRESENT,
    REMOVED
}
