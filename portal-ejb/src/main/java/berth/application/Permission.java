package berth.application;

/** What a caller wants to do with a job. {@link JobAccess} decides who may. */
public enum Permission {
    /** See the job and download its files. */
    READ,
    /** Cancel the job, fetch its outputs again, or delete its files. */
    CONTROL,
    /**
     * Change the job's labels, notes, results or project; retry, continue, extend or delete it; or open its session or its
     * {@code workIn} directory.
     */
    EDIT,
    /** Make a job of one's own from it, take the portal's copies of its files as inputs, or wait for it. */
    REUSE
}
