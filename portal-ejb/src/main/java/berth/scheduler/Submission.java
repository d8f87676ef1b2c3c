package berth.scheduler;

import berth.description.Input;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A job to hand over.
 *
 * @param files those sent with the job, by their name in the working directory
 * @param restoredFrom the time of the backup that the job came from, if it did
 */
public record Submission(
        Ticket ticket,
        String script,
        Map<String, Path> files,
        List<Input> inputs,
        Before before,
        Optional<Instant> restoredFrom) {
    /** How far earlier attempts may have come. */
    public enum Before {
        NOTHING,
        STAGED,
        SUBMITTED
    }
}
