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

    public String workingDirectory() {
        return area + "/jobs/" + jobId;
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
