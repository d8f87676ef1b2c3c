package berth.batch;

import berth.description.Checkpoint;
import berth.placement.Reservation;
import berth.scheduler.Launch;
import berth.scheduler.RemoteJob;
import berth.shell.Bash;
import berth.shell.LoginShell;
import berth.text.Secrets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Writes the batch script from its {@link Directives}, {@link Environment} and {@link Launcher}. The script takes the
 * claim, runs the start script in a shell of its own, and records how that ended. The start script loads the software
 * and runs the program, so that login files and modules cannot affect the other steps.
 */
public final class BatchScript {
    /** With {@code -p}, bash takes no options, functions or {@code BASH_ENV} from the job's environment. */
    public static final String SHEBANG = "#!/bin/bash -p";

    private static final String OWN_ENVIRONMENT = """
            export -n SHELLOPTS BASHOPTS id control work
            job_path=$(/usr/bin/printenv PATH) || job_path=/usr/local/bin:/usr/bin:/bin
            export PATH=/usr/bin:/bin:$job_path
            """;
    private static final String CLAIM = """
            # Only the copy that gets the claim runs the program.
            mine=$(mktemp "$control/claim.XXXXXX") && echo "$id" >"$mine" || exit 1
            ln "$mine" "$control/claim" 2>/dev/null""";
    private static final String CLAIM_ONCE = "[ \"$control/claim\" -ef \"$mine\" ] || exit 0";
    private static final String CLAIM_OR_RESUME = """
            [ "$(cat "$control/claim")" = "$id" ] || exit 0
            # A requeued job has the same id, and goes on unless it had ended by itself, and not by SIGKILL or SIGTERM.
            [ ! -e "$control/exit" ] || [ -e "$control/signal" ] || grep -qxE '(137|143) *' "$control/exit" || exit 0
            rm -f "$control/exit" "$control/signal\"""";
    private static final String FINISH = """
            # Its room is taken now, since the program may fill the disk.
            printf '%200s\\n' '' >"$control/exit.new"
            finish() {
              { echo "$SECONDS"; times; } 2>/dev/null >"$control/times"
              echo "$*" 1<>"$control/exit.new" && /bin/mv -f "$control/exit.new" "$control/exit"
              exit "$1"
            }
            trap ': >"$control/signal"' TERM
            """;
    private static final String STARTED = """
            started() { ! read -r result <"$control/exit.new" || [ -n "$result" ] || [ -e "$control/signal" ]; } 2>/dev/null""";

    /**
     * The start script reports its status through a file, since the EXIT trap of a login shell can change the real one.
     */
    private static final String REPORT = """
            export -n berth_control berth_work
            finish() { printf '%-199s\\n' "$*" 1<>"$berth_control/exit.new"; exit "$1"; }
            trap ': >|"$berth_control/signal"' TERM
            echo started 1<>"$berth_control/exit.new" || exit 1""";

    private static final String READ_REPORT = """
            read -r -a report 2>/dev/null <"$control/exit.new" || exit "$status"
            case ${report[0]} in
              started) exit "$status" ;;
              '') [ ! -e "$control/signal" ] || finish 143; finish 1 login-files ;;
              *) finish "${report[@]}" ;;
            esac""";

    private BatchScript() {}

    public static String write(Launch launch, BatchSystem.Dialect dialect) {
        RemoteJob job = launch.remoteJob();
        ProgramScript program = new ProgramScript(launch.job(), dialect.environment());
        Directives directives = dialect.directives();
        List<String> lines = new ArrayList<>(directives.header());
        lines.addAll(List.of(
                "",
                "id=" + directives.jobId(),
                "control=" + Bash.path(job.controlDirectory()),
                "work=" + Bash.path(job.workingDirectory()),
                OWN_ENVIRONMENT));
        Optional<LegScript> legs = LegScript.of(launch, dialect);
        legs.ifPresent(each -> lines.addAll(each.beforeClaim()));
        lines.addAll(List.of(CLAIM, job.restartable() ? CLAIM_OR_RESUME : CLAIM_ONCE, FINISH));
        legs.ifPresent(each -> lines.addAll(each.afterClaim()));
        lines.addAll(directives.beforeProgram());
        ProgramSetUp setUp = new ProgramSetUp(launch);
        lines.addAll(setUp.workIn());
        lines.addAll(program.prepare());
        lines.addAll(setUp.noteStart());
        lines.addAll(programAndStart(launch, dialect, program));
        String variables = "PATH=$job_path berth_control=$control berth_work=$work ";
        if (dialect.environment().needsLoginShell()) {
            lines.addAll(List.of(LoginShell.FUNCTION + STARTED, variables + "login_shell \"$control/start\""));
        } else {
            lines.add(variables + "\"$BASH\" \"$control/start\" 27</dev/null 28>&1 29>&2");
        }
        lines.add("status=$?");
        lines.addAll(directives.afterProgram());
        legs.ifPresent(any -> lines.add("finish_leg"));
        lines.add(READ_REPORT);
        return String.join("\n", lines) + "\n";
    }

    private static List<String> programAndStart(Launch launch, BatchSystem.Dialect dialect, ProgramScript program) {
        String start = start(launch, dialect, program);
        Optional<ProgramScript> later = launch.job()
                .program()
                .checkpoint()
                .flatMap(Checkpoint::arguments)
                .map(arguments ->
                        new ProgramScript(launch.job().with(Map.of("arguments", arguments)), dialect.environment()));
        return List.of(
                writeFile("program", program.text(), later.orElse(program).text()), "",
                writeFile(
                                "start",
                                start,
                                later.map(each -> start(launch, dialect, each)).orElse(start)),
                        "");
    }

    private static String start(Launch launch, BatchSystem.Dialect dialect, ProgramScript program) {
        Reservation reservation = launch.remoteJob().reservation();
        List<String> lines = new ArrayList<>(List.of(LoginShell.RESET + REPORT, ""));
        lines.addAll(dialect.environment().setUp());
        lines.addAll(dialect.launcher().setUp());
        lines.add("export OMP_NUM_THREADS=%d BERTH_RANKS=%d BERTH_JOB_ID=%s"
                .formatted(
                        reservation.threads(),
                        reservation.ranks(),
                        Bash.quote(launch.remoteJob().jobId())));
        lines.add("cd \"$berth_work\" || finish 1");
        lines.addAll(new ProgramSetUp(launch).environmentAndSession());
        lines.addAll(List.of(
                "export BERTH_LAUNCH=\"" + program.launch(dialect.launcher()) + "\"",
                "[ ! -e \"$berth_control/signal\" ] || finish 143"));
        Optional<LegScript> legs = LegScript.of(launch, dialect);
        legs.ifPresent(each -> lines.addAll(each.beforeProgram()));
        lines.addAll(program.run(legs.map(LegScript::marker).orElse("")));
        lines.add("finish $?");
        return String.join("\n", lines);
    }

    private static String writeFile(String name, String ofFirstLeg, String ofLaterLegs) {
        return ofFirstLeg.equals(ofLaterLegs)
                ? writeFile(name, ofFirstLeg)
                : String.join(
                        "\n",
                        "if ((BERTH_LEG == 1)); then",
                        writeFile(name, ofFirstLeg),
                        "else",
                        writeFile(name, ofLaterLegs),
                        "fi");
    }

    static String writeFile(String name, String text) {
        String target = ">\"$control/" + name + "\"";
        // Bash's reading of a here-document is not safe for every control character.
        if (text.chars().anyMatch(c -> Character.isISOControl(c) && c != '\n' && c != '\t')) {
            return "printf '%s\\n' " + Bash.quote(text) + " " + target + " || finish 1";
        }
        String end = "END_" + Secrets.sha256(text).substring(0, 12);
        return "cat " + target + " <<'" + end + "' || finish 1\n" + text + (text.endsWith("\n") ? "" : "\n") + end;
    }
}
