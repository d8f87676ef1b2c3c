package berth.batch.area;

import berth.cluster.Reply;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a job has recorded in its control directory.
 *
 * @param claim the scheduler id of the copy that runs the program, or {@link #SEAL}
 * @param failedSoftenv the softenv that did not load, or empty text
 * @param stderr the lines near the end of stderr that may be the scheduler's
 */
public record ControlFiles(
        Optional<String> claim,
        Optional<Integer> exitCode,
        String failedSoftenv,
        boolean signalled,
        String stderr,
        LegFiles leg) {
    public static final String SEAL = "sealed";
    private static final Pattern EXIT = Pattern.compile("(\\d{1,3}) ?(.*)");
    private static final int FIRST_SIGNAL_CODE = 128;

    static ControlFiles read(Reply reply, boolean hasLegs) throws IOException {
        String claim = reply.next();
        Matcher exit = EXIT.matcher(reply.next());
        boolean ended = exit.matches();
        return new ControlFiles(
                Optional.of(claim).filter(id -> !id.isEmpty()),
                ended ? Optional.of(Integer.parseInt(exit.group(1))) : Optional.empty(),
                ended ? exit.group(2) : "",
                !reply.next().isEmpty(),
                reply.next(),
                hasLegs ? LegFiles.read(reply) : LegFiles.NONE);
    }

    /** The job can write to its control directory, so a claim counts only if it is the seal or a job id. */
    public ControlFiles withClaimOnlyIf(Predicate<String> isJobId) {
        return new ControlFiles(
                claim.filter(isJobId.or(SEAL::equals)), exitCode, failedSoftenv, signalled, stderr, leg);
    }

    public boolean isSealed() {
        return claim.equals(Optional.of(SEAL));
    }

    /** Whether the exit code alone tells how the job ended. */
    public boolean endedByItself() {
        return !signalled && exitCode.filter(code -> code < FIRST_SIGNAL_CODE).isPresent();
    }
}
