package berth.placement;

import berth.description.JobDescription;
import berth.placement.checks.CheckContext;
import berth.text.Message;
import java.util.List;
import java.util.Optional;

/**
 * Tells the planner where a scheduler cannot deliver what its cluster publishes. A scheduler's package overrides only
 * the methods that apply to it.
 */
public interface SchedulerLimitations {
    SchedulerLimitations NONE = new SchedulerLimitations() {};

    /** Returns the reason why the job's paths on the cluster cannot be reached, if that is so. */
    default Optional<Message> whyFilesAreUnreachable(JobDescription job) {
        return Optional.empty();
    }

    /** Returns the reason why the scheduler cannot be asked for this reservation in this queue, if that is so. */
    default Optional<Message> whyNotExpressible(CheckContext context) {
        return Optional.empty();
    }

    /** Returns the number of cores that the scheduler reserves for these ranks on shared nodes. */
    default long coresFor(RankDistribution spread) {
        return spread.ranks();
    }

    /** Whether these {@code schedulerOptions} are all this scheduler's. */
    default boolean takesOptions(List<String> options) {
        return false;
    }

    /** Whether discovery sees only the software of a login node, which may be less than the compute nodes have. */
    default boolean listsSoftwareOnLoginNode() {
        return false;
    }

    /** Whether the scheduler is told the queue. If not, the site chooses one, and mostly its default. */
    default boolean isToldTheQueue() {
        return true;
    }

    /** Whether a job can go on in further legs, in the same working directory. */
    default boolean runsLegs() {
        return true;
    }

    /** Whether the job can get what it needs only with whole nodes. */
    default boolean needsWholeNodes(JobDescription job) {
        return false;
    }

    /** Warns of the parts of the job or its reservation that the scheduler will not be told. */
    default List<Message> warnings(JobDescription job, Candidate chosen) {
        return List.of();
    }
}
