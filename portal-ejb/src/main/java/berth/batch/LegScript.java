package berth.batch;

import berth.description.Checkpoint;
import berth.scheduler.Launch;
import berth.scheduler.RemoteJob;
import berth.shell.Bash;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The lines of a batch script that make it one leg of a job. All legs run the same script. */
record LegScript(Checkpoint checkpoint, RemoteJob job, LegCommands commands) {
    private static final String FUNCTIONS = Bash.resourceWithoutLintComments(LegScript.class, "legs.sh");
    private static final String SEND_SIGNAL = Bash.resourceWithoutLintComments(LegScript.class, "send-signal.sh");

    static Optional<LegScript> of(Launch launch, BatchSystem.Dialect dialect) {
        return launch.job()
                .program()
                .checkpoint()
                .map(checkpoint -> new LegScript(
                        checkpoint, launch.remoteJob(), dialect.legs().orElseThrow()));
    }

    List<String> beforeClaim() {
        return List.of(
                "export BERTH_LEG=" + commands.number(),
                "done_file=" + Bash.quote(checkpoint.doneFile().orElse("")),
                "interrupted=\"" + commands.interrupted() + "\"",
                "stopped=\"" + commands.stopped() + "\"",
                FUNCTIONS,
                "enter_leg",
                "");
    }

    List<String> afterClaim() {
        List<String> lines = new ArrayList<>(List.of(
                "# The legs that wait would each get their nodes only to exit.",
                "cancel_waiting_legs() { grep -qs '^next ' \"$control/leg-end\" || " + commands.cancelWaiting() + "; }",
                "trap cancel_waiting_legs EXIT",
                "begin_leg '"
                        + job.reservation()
                                .walltime()
                                .map(time -> Long.toString(time.toSeconds()))
                                .orElse("") + "' \"$(" + commands.endTime() + ")\"",
                "export berth_leg_limit=$leg_limit"));
        checkpoint
                .signal()
                .ifPresent(any -> lines.add(BatchScript.writeFile(
                        "send-signal", "launcher=" + Bash.quote(commands.launcher()) + "\n" + SEND_SIGNAL)));
        return lines;
    }

    /** Returns the lines of the start script that come just before the program. */
    List<String> beforeProgram() {
        Duration warning =
                job.reservation().walltime().map(checkpoint::warningTime).orElse(checkpoint.before());
        return Stream.concat(
                        Stream.of("export -n berth_leg_limit"),
                        checkpoint.signal().stream()
                                .map(signal ->
                                        "[ \"$berth_leg_limit\" = 0 ] || \"$BASH\" -p \"$berth_control/send-signal\" %s %s $((berth_leg_limit - %d)) $$ %s </dev/null &"
                                                .formatted(signal, id(), warning.toSeconds(), commands.onEachNode())))
                .toList();
    }

    /** Returns the variable by which {@code send-signal} knows the program's processes on every node. */
    String marker() {
        return "BERTH_LEG_ID=" + id() + " ";
    }

    private String id() {
        return job.token() + ".\"$BERTH_LEG\"";
    }
}
