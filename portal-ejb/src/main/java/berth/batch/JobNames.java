package berth.batch;

import berth.job.attempt.Attempt;
import berth.scheduler.RemoteJob;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names of Berth's jobs in Slurm, Grid Engine and PBS. A job is named after its token, and an array after the stem that its runs' tokens share. */
public final class JobNames {
    public static final String PREFIX = "berth-";

    private static final Pattern OF_BERTH =
            Pattern.compile(PREFIX + "([a-z0-9]{" + Attempt.TOKEN_LENGTH + "}(?:-\\d{0,4})?)");

    private JobNames() {}

    public static String of(RemoteJob job) {
        return PREFIX + job.token();
    }

    public static boolean isOfBerth(String name) {
        return OF_BERTH.matcher(name).matches();
    }

    /** Returns the token or the stem in a job's name, if the job is Berth's. */
    public static Optional<String> tokenOrStem(String name) {
        return Optional.of(OF_BERTH.matcher(name)).filter(Matcher::matches).map(own -> own.group(1));
    }

    /** Returns a run's token without the last digits, which are its index in an array. */
    public static String stem(RemoteJob run, int digits) {
        return run.token().substring(0, run.token().length() - digits);
    }

    public static int index(RemoteJob run, int digits) {
        return Integer.parseInt(run.token().substring(run.token().length() - digits));
    }
}
