package berth.shell;

import java.io.IOException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a job has left in its control directory.
 *
 * @param claim the scheduler id of the copy that runs the program, or {@link #SEAL}
 * @param failedSoftenv the one that did not load, or empty
 * @param stderr the lines near the end of stderr that may be the scheduler's
 */
public record Trace(
        Optional<String> claim, Optional<Integer> exitCode, String failedSoftenv, boolean signalled, String stderr) {
    public static final String SEAL = "sealed";
    private static final Pattern EXIT = Pattern.compile("(\\d{1,3}) ?(.*)");
    private static final int FIRST_SIGNAL_CODE = 128;

    static Trace read(Reply reply) throws IOException {
        String claim = reply.next();
        Matcher exit = EXIT.matcher(reply.next());
        boolean ended = exit.matches();
        return new Trace(
                Optional.of(claim).filter(id -> id.matches("[\\w;.-]{1,100}")),
                ended ? Optional.of(Integer.parseInt(exit.group(1))) : Optional.empty(),
                ended ? exit.group(2) : "",
                !reply.next().isEmpty(),
                reply.next());
    }

    boolean isSealed() {
        return claim.equals(Optional.of(SEAL));
    }

    /** Whether the exit code alone tells how the job ended. */
    boolean endedByItself() {
        return !signalled && exitCode.filter(code -> code < FIRST_SIGNAL_CODE).isPresent();
    }
}
