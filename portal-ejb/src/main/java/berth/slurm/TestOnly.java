package berth.slurm;

import berth.cluster.RemoteShell;
import berth.placement.Forecast;
import berth.scheduler.SubmitResult;
import berth.shell.Bash;
import berth.text.Message;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Runs {@code sbatch --test-only}, and reads its answers. */
final class TestOnly {
    static final String FUNCTIONS = Slurm.SBATCH + Bash.resource(TestOnly.class, "test-only.sh");

    private static final Pattern START = Pattern.compile("Job \\d+ to start at (\\d{1,12})\\s");

    /** With these words Slurm only says that it cannot work out a start. It would take the job. */
    private static final Pattern NO_GUESS =
            Pattern.compile("(?i)nodes are busy|node not available|Immediate execution impossible|to start at");

    private TestOnly() {}

    static List<Forecast> forecasts(RemoteShell shell, List<String> batchScripts) throws IOException {
        Instant askedAt = Instant.now();
        String calls = batchScripts.stream()
                .map(script -> "forecast " + Bash.quote(script) + "\n")
                .collect(Collectors.joining());
        return shell.runAfterLogin(Slurm.UNSET_DEFAULTS + FUNCTIONS + calls, reply -> {
            List<Forecast> answers = new ArrayList<>();
            while (answers.size() < batchScripts.size()) {
                answers.add(read(askedAt, reply.next(), reply.next()));
            }
            return answers;
        });
    }

    /** The wait is taken by the cluster's own clock, which may differ from the portal's. */
    static Forecast read(Instant askedAt, String clusterTime, String output) {
        Matcher start = START.matcher(output);
        if (start.find() && clusterTime.matches("\\d{1,12}")) {
            return Forecast.starting(
                    askedAt, Duration.ofSeconds(Long.parseLong(start.group(1)) - Long.parseLong(clusterTime)));
        }
        boolean refused = output.contains("allocation failure: ")
                && !NO_GUESS.matcher(output).find()
                && SlurmReplies.admission(false, output) instanceof SubmitResult.Refused;
        return refused
                ? Forecast.refusing(
                        askedAt,
                        Message.of(
                                "offered.refusal",
                                output.replaceAll("sbatch: error: |allocation failure: ", "")
                                        .strip()
                                        .replaceAll("\\s*\\n\\s*", "; ")))
                : Forecast.unknown(askedAt);
    }
}
