package berth.scheduler;

import berth.description.JobDescription;
import berth.placement.Candidate;
import berth.placement.Plan;
import java.util.Optional;

/** A job in the place chosen for it: all that a batch script is made from. */
public record Launch(Ticket ticket, JobDescription job, Candidate place) {
    /** @param plan one that has a queue */
    public static Launch of(Plan plan, String area, String jobId, String token) {
        Candidate chosen = plan.chosen().orElseThrow();
        return new Launch(
                new Ticket(
                        jobId,
                        token,
                        area,
                        Optional.empty(),
                        chosen.reservation().orElseThrow(),
                        plan.job().routing().restartable()),
                plan.job(),
                chosen);
    }

    /** Of a sweep, its run with this number. */
    public Launch run(int number, JobDescription run, String runId) {
        return new Launch(
                new Ticket(
                        runId,
                        Ticket.tokenOfRun(ticket.token(), number),
                        ticket.area(),
                        Optional.empty(),
                        ticket.reservation(),
                        ticket.restartable()),
                run,
                place);
    }
}
