package berth.scheduler;

import berth.description.ClusterPath;
import berth.description.JobDescription;
import berth.placement.Candidate;
import berth.placement.Plan;
import java.util.Optional;

/** A job with the queue and nodes that were chosen for it, which is all that a batch script is made from. */
public record Launch(RemoteJob remoteJob, JobDescription job, Candidate place) {
    /** @param plan must have chosen a queue */
    public static Launch of(Plan plan, String area, String jobId, String token) {
        return of(plan.job(), plan.chosen().orElseThrow(), area, jobId, token);
    }

    public static Launch of(JobDescription job, Candidate place, String area, String jobId, String token) {
        Optional<Leg> leg = job.program().checkpoint().map(checkpoint -> new Leg(1, checkpoint.legs()));
        return new Launch(
                new RemoteJob(
                        jobId,
                        token,
                        area,
                        Optional.empty(),
                        place.reservation().orElseThrow(),
                        // A leg that is preempted is followed by the next, and so is never requeued.
                        job.routing().restartable() && leg.isEmpty(),
                        job.workIn().map(ClusterPath::path),
                        leg),
                job,
                place);
    }

    /** Returns the launch of this sweep's run with this number, in the sweep's queue or in another. */
    public Launch run(int number, JobDescription run, String runId, Candidate queue, String area) {
        // The queue of a sweep that spreads was checked with exact software versions, which the run does not name.
        Candidate sized = queue.queue().id().equals(place.queue().id()) ? place.forRun(run) : queue;
        return of(run, sized, area, runId, RemoteJob.tokenOfRun(remoteJob.token(), number));
    }
}
