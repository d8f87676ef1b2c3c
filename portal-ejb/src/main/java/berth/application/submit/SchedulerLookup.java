package berth.application.submit;

import berth.application.Clusters;
import berth.application.Refusal;
import berth.cluster.ClusterLogin;
import berth.job.attempt.Destination;
import berth.scheduler.Launch;
import berth.scheduler.Scheduler;
import berth.text.Causes;
import java.io.IOException;

/** Finds the scheduler of a login that a plan has chosen, and the directory in which it puts new jobs. */
record SchedulerLookup(ClusterLogin login, Scheduler scheduler, String area) {
    Destination destinationOf(Launch launch) {
        return new Destination(launch, scheduler.account(), login.person().isPresent());
    }

    /** @throws Refusal if the cluster has just left the settings, or its {@code workDir} cannot be filled in */
    static SchedulerLookup of(Clusters clusters, ClusterLogin login) {
        Scheduler scheduler = clusters.scheduler(login)
                .orElseThrow(() -> new Refusal(Refusal.Kind.UNAVAILABLE, "refusal.not-running"));
        try {
            return new SchedulerLookup(login, scheduler, scheduler.area());
        } catch (IOException e) {
            throw new Refusal(Refusal.Kind.UNAVAILABLE, "refusal.work-dir", login.cluster(), Causes.of(e));
        }
    }
}
