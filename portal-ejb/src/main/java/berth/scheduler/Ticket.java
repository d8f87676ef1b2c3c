package berth.scheduler;

import berth.placement.Reservation;
import java.util.Locale;
import java.util.Optional;

/** What a cluster knows a job by. The token is stored before the first attempt, and every copy of the job carries it. */
public record Ticket(
        String jobId,
        String token,
        String area,
        Optional<String> schedulerId,
        Reservation reservation,
        boolean restartable) {
    public static final int RUN_DIGITS = 4;

    /** Stands in the area of a scheduler that makes a directory for each job, which then has no other way in. */
    public static final String SCHEDULER_ID = "{schedulerId}";

    public String workingDirectory() {
        return schedulerId.map(id -> area.replace(SCHEDULER_ID, id)).orElse(area) + "/jobs/" + jobId;
    }

    /** Whether its files can be copied to another job without leaving the cluster. */
    public boolean sharesArea() {
        return !area.contains(SCHEDULER_ID);
    }

    /** Apart from the working directory, because users' scripts run {@code rm -rf *}. */
    public String controlDirectory() {
        return area + "/control/" + token;
    }

    /** The runs of a sweep share the start of their tokens and count from 0 at the end, so that a scheduler's array can stand for them. */
    public static String tokenOfRun(String sweepToken, int number) {
        return sweepToken + "-" + String.format(Locale.ROOT, "%0" + RUN_DIGITS + "d", number - 1);
    }

    public boolean isRun() {
        return token.contains("-");
    }
}
