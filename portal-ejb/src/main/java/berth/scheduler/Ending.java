package berth.scheduler;

public enum Ending {
    /** By itself, with any exit code. */
    EXITED,
    /** A softenv did not load, so the program was not started. */
    SOFTWARE_FAILED,
    TIMED_OUT,
    CANCELLED,
    OUT_OF_MEMORY,
    NODE_FAILED,
    PREEMPTED,
    /** By a signal, for no reason that the scheduler gives. */
    KILLED;

    /** Whether a scheduler may run a restartable job again after it. */
    public boolean mayBeRequeued() {
        return this == NODE_FAILED || this == PREEMPTED;
    }
}
