package berth.description;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * How a job goes on in further legs, each with the job's walltime.
 *
 * @param signal the name of the signal that warns the program, without {@code SIG}
 * @param before how long before the limit the signal is sent
 * @param legs the most legs that may run
 * @param arguments those of the later legs, if they differ from the first's
 * @param doneFile the file by which the program says that it needs no further leg
 */
public record Checkpoint(
        Optional<String> signal,
        Duration before,
        int legs,
        Optional<List<String>> arguments,
        Optional<String> doneFile) {
    public static final int DEFAULT_LEGS = 10;
    public static final int MAX_LEGS = 100;
    public static final Duration DEFAULT_BEFORE = Duration.ofMinutes(5);

    /** A leg that is no longer than {@code before} gets the signal halfway, since at its start it would kill the program. */
    public Duration warningTime(Duration walltime) {
        return before.compareTo(walltime) < 0 ? before : walltime.dividedBy(2);
    }
}
