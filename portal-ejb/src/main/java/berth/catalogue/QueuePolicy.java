package berth.catalogue;

import java.util.List;
import java.util.regex.Pattern;

/**
 * The rules of a queue for which GLUE has no attribute.
 *
 * @param limits those that hold whatever the job's QOS
 * @param qosLimits those of the queue's own QOS, which outrank those of the job's QOS and account
 * @param preemptible whether a more urgent job can take the nodes of a job here
 * @param onlyByName whether Berth chooses it only for a job that names it
 * @param isDefault whether the scheduler puts a job here that names no queue
 * @param hasUnlistedSoftware whether its nodes may have modules that the catalogue lacks
 * @param schedulerFacts what else the scheduler's package must know to write a job for this queue. Only that package reads them
 */
public record QueuePolicy(
        JobLimits limits,
        JobLimits qosLimits,
        boolean preemptible,
        boolean onlyByName,
        boolean isDefault,
        boolean hasUnlistedSoftware,
        List<String> schedulerFacts) {
    private static final Pattern FOR_TESTS = Pattern.compile(
            "(?i)(^|[-_.]|[gc]pu)(debug|dev|devel|develop|development|test|testing|interactive)(q|[gc]pu)?\\d*($|[-_.])");

    /** Returns the policy of a queue that publishes none. */
    public static QueuePolicy ofName(String queue) {
        return new QueuePolicy(JobLimits.NONE, JobLimits.NONE, false, isForTests(queue), false, false, List.of());
    }

    /** Whether the name of a queue or a QOS says that it is for tests. Sites suspend accounts that run production there. */
    public static boolean isForTests(String name) {
        return FOR_TESTS.matcher(name).find();
    }

    public QueuePolicy withOnlyByName(boolean only) {
        return new QueuePolicy(limits, qosLimits, preemptible, only, isDefault, hasUnlistedSoftware, schedulerFacts);
    }
}
