package berth.scheduler;

import berth.description.JobDescription;
import berth.placement.Candidate;

/** A job in the place chosen for it: all that a batch script is made from. */
public record Launch(Ticket ticket, JobDescription job, Candidate place) {}
