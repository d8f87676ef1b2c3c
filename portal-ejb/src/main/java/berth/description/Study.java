package berth.description;

import java.util.Map;
import java.util.Optional;

/**
 * What a description asks of the portal, and no cluster is told.
 *
 * @param results where to find each result, by its name
 * @param maxRunning the most runs of a sweep that may be on a cluster at once
 * @param project the project whose members may see the job
 */
public record Study(Map<String, ResultPattern> results, Optional<Integer> maxRunning, Optional<String> project) {}
