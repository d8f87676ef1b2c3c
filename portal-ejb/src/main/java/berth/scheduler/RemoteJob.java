package berth.scheduler;

import berth.placement.Reservation;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Identifies a job on its cluster. The token is stored before the first attempt to submit it, and every copy of the job
 * carries that token.
 *
 * @param workIn the user's own directory that the job runs in
 * @param leg the leg that is meant, if the job has legs. They all carry the one token
 */
public record RemoteJob(
        String jobId,
        String token,
        String area,
        Optional<String> schedulerId,
        Reservation reservation,
        boolean restartable,
        Optional<String> workIn,
        Optional<Leg> leg) {
    public static final int RUN_DIGITS = 4;

    /**
     * A placeholder in {@code area} for the scheduler's job id. Some schedulers name each job's directory after that
     * id, so the path is known only after submission.
     */
    public static final String SCHEDULER_ID = "{schedulerId}";

    public RemoteJob(
            String jobId,
            String token,
            String area,
            Optional<String> schedulerId,
            Reservation reservation,
            boolean restartable) {
        this(jobId, token, area, schedulerId, reservation, restartable, Optional.empty(), Optional.empty());
    }

    /** Returns the directory that Berth makes for the job, and stages its inputs into. Berth removes files only there. */
    public String jobDirectory() {
        return resolvedArea() + "/jobs/" + jobId;
    }

    /** Returns the directory that the program runs in. */
    public String workingDirectory() {
        return workIn.orElseGet(this::jobDirectory);
    }

    /**
     * Returns the working directory for the scripts that read it. They follow no link in its place, since a job may have
     * put that there. A user's own directory may well be a link, so it gets a slash.
     */
    public String directoryToRead() {
        return workIn.map(path -> path + "/").orElseGet(this::jobDirectory);
    }

    private String resolvedArea() {
        return schedulerId.map(id -> area.replace(SCHEDULER_ID, id)).orElse(area);
    }

    /** Whether its files can be copied to another job without leaving the cluster. */
    public boolean sharesArea() {
        return !area.contains(SCHEDULER_ID);
    }

    /** The control directory lies outside the working directory, because users' scripts run {@code rm -rf *}. */
    public String controlDirectory() {
        return resolvedArea() + "/control/" + token;
    }

    /** Returns the directory with the claim and the exit code. A later leg has its own, within the control directory. */
    public String claimDirectory() {
        return controlDirectory() + (isLaterLeg() ? "/leg." + leg.orElseThrow().number() : "");
    }

    public RemoteJob withSchedulerId(String id) {
        return new RemoteJob(jobId, token, area, Optional.of(id), reservation, restartable, workIn, leg);
    }

    public boolean isLaterLeg() {
        return leg.filter(each -> each.number() > 1).isPresent();
    }

    /** Returns this leg and those that may follow it, in order. For a job without legs it returns just the job. */
    public List<RemoteJob> remainingLegs() {
        return leg.map(first -> Stream.iterate(first, each -> each.number() <= each.limit(), Leg::next)
                        .map(each -> new RemoteJob(
                                jobId, token, area, schedulerId, reservation, restartable, workIn, Optional.of(each)))
                        .toList())
                .orElse(List.of(this));
    }

    /**
     * The tokens of a sweep's runs share a prefix and end in a number from 0, so that they can be the indices of a job
     * array.
     */
    public static String tokenOfRun(String sweepToken, int number) {
        return sweepToken + "-" + String.format(Locale.ROOT, "%0" + RUN_DIGITS + "d", number - 1);
    }

    public boolean isRun() {
        return token.contains("-");
    }
}
