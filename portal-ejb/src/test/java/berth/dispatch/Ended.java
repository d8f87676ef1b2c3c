package berth.dispatch;

import berth.catalogue.Catalogue;
import berth.description.JobDescription;
import berth.placement.Plan;
import berth.scheduler.Consumption;
import berth.scheduler.Delivery;
import berth.scheduler.Ending;
import berth.scheduler.Observation;
import berth.support.Example;
import berth.text.Yaml;
import java.util.List;
import java.util.Optional;

/** Jobs that have run to an end on the example's cluster alpha, with no store and no scheduler. */
public final class Ended {
    private static final Catalogue CATALOGUE = Example.catalogue();

    private Ended() {}

    public static Job job(JobDescription description, Ending ending, Consumption used) {
        Job job = new Job(
                new Job.Request("owner", Optional.empty(), ""),
                Example.launch(plan(description), "~"),
                new Job.Passage("account", false, 0, false),
                Example.NOW);
        job.ends(
                new Observation.Ended("1", ending, Optional.of(ending == Ending.EXITED ? 0 : 137), "", true, List.of()),
                Example.NOW);
        job.delivered(new Delivery(List.of(), List.of()), 0, Example.NOW);
        if (used.settled()) {
            job.measured(used);
        }
        return job;
    }

    public static Plan plan(JobDescription description) {
        return Example.plan(CATALOGUE, Yaml.write(description.fields()));
    }
}
