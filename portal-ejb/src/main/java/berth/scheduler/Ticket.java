package berth.scheduler;

import berth.placement.Reservation;
import java.util.Optional;

/** What a cluster knows a job by. The token is stored before the first attempt, and every copy of the job carries it. */
public record Ticket(
        String jobId,
        String token,
        String area,
        Optional<String> schedulerId,
        Reservation reservation,
        boolean restartable) {
    public String workingDirectory() {
        return area + "/jobs/" + jobId;
    }

    /** Apart from the working directory, because users' scripts run {@code rm -rf *}. */
    public String controlDirectory() {
        return area + "/control/" + token;
    }
}
