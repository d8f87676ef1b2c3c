package berth.scheduler;

import berth.description.Input;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A job to hand over.
 *
 * @param files those sent with the job, by their name in the working directory
 * @param retry whether an earlier attempt may have reached the scheduler
 */
public record Submission(Ticket ticket, String script, Map<String, Path> files, List<Input> inputs, boolean retry) {}
