package berth.description;

import java.util.List;
import java.util.Optional;

/**
 * The other jobs that a job builds on.
 *
 * @param after those that must succeed first
 * @param continues the one whose working directory this job starts with a copy of
 */
public record Chain(List<String> after, Optional<String> continues) {}
