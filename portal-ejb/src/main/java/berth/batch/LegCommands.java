package berth.batch;

/**
 * The scheduler's part of a batch script for a job with legs, as bash.
 *
 * @param number expands to the leg that the running copy was queued for
 * @param endTime prints when the scheduler will stop the leg, in seconds since 1970, or nothing
 * @param interrupted an extended regular expression, within double quotes, for the line in stderr by which the scheduler
 *     reports the time limit or a preemption of this copy
 * @param stopped likewise for a cancel or a kill for memory
 * @param cancelWaiting takes the legs that still wait out of the queue
 * @param onEachNode runs its arguments once on each node of the job. It is empty if the job has only one
 * @param launcher the name of the scheduler's own command that starts ranks, or empty text
 */
public record LegCommands(
        String number,
        String endTime,
        String interrupted,
        String stopped,
        String cancelWaiting,
        String onEachNode,
        String launcher) {}
