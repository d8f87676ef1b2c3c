package berth.shell;

import berth.description.JobDescription;
import berth.description.Program;
import berth.placement.Reservation;
import berth.scheduler.Launch;
import berth.scheduler.Ticket;
import berth.text.Secrets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Writes the batch script: take the claim, load the software, run the program, record how it ended. */
public final class BatchScript {
    private static final String CLAIM = """
            # Only the copy that gets the claim runs the program.
            mine=$(mktemp "$control/claim.XXXXXX") && echo "$id" >"$mine" || exit 1
            ln "$mine" "$control/claim" 2>/dev/null""";
    private static final String CLAIM_ONCE = "[ \"$control/claim\" -ef \"$mine\" ] || exit 0";
    private static final String CLAIM_OR_RESUME = """
            [ "$(cat "$control/claim")" = "$id" ] || exit 0
            # A requeued job has the same id, and goes on unless it had ended by itself.
            [ ! -e "$control/exit" ] || [ -e "$control/signal" ] || exit 0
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

    private BatchScript() {}

    public static String write(Launch launch, BatchSystem.Dialect dialect) {
        Ticket ticket = launch.ticket();
        Reservation reservation = ticket.reservation();
        List<String> lines = new ArrayList<>(dialect.header());
        lines.addAll(List.of(
                "",
                "id=" + dialect.jobId(),
                "control=" + Bash.path(ticket.controlDirectory()),
                "work=" + Bash.path(ticket.workingDirectory()),
                "",
                CLAIM,
                ticket.restartable() ? CLAIM_OR_RESUME : CLAIM_ONCE,
                FINISH));
        lines.addAll(dialect.setUp());
        lines.add("export OMP_NUM_THREADS=%d BERTH_RANKS=%d BERTH_JOB_ID=%s"
                .formatted(reservation.threads(), reservation.ranks(), Bash.quote(ticket.jobId())));
        lines.addAll(List.of("export BERTH_LAUNCH=\"" + dialect.launcher() + "\"", "cd \"$work\" || finish 1", ""));
        lines.addAll(run(launch.job()));
        lines.add("status=$?");
        lines.addAll(dialect.afterwards());
        lines.add("finish $status");
        return String.join("\n", lines) + "\n";
    }

    private static List<String> run(JobDescription job) {
        Program program = job.program();
        List<String> lines = new ArrayList<>();
        String command;
        if (program.command() instanceof Program.Script script) {
            lines.add(writeProgram(script.text()));
            command = (interpreter(script.text()) + " \"$control/program\" " + Bash.words(script.arguments())).strip();
        } else {
            Program.Executable executable = (Program.Executable) program.command();
            String path = executable.path();
            String name = path.replaceFirst("^(\\./)+", "");
            boolean staged = job.stages(name);
            String word = path.startsWith("~/") ? Bash.path(path) : Bash.quote(staged ? "./" + name : path);
            if (staged) {
                lines.add("chmod u+x " + word);
            }
            // Launchers give some arguments, such as ":", a meaning of their own, so they never see them.
            lines.add(writeProgram(("exec -- " + word + " " + Bash.words(executable.arguments())).strip()));
            command = "$BERTH_LAUNCH \"$BASH\" \"$control/program\"";
        }
        String variables = program.environment().entrySet().stream()
                .map(each -> Bash.quote(each.getKey() + "=" + each.getValue()) + " ")
                .collect(Collectors.joining());
        lines.add("[ ! -e \"$control/signal\" ] || finish 143");
        lines.add((variables.isEmpty() ? "" : "/usr/bin/env " + variables) + command + " <"
                + program.stdin().map(name -> Bash.quote("./" + name)).orElse("/dev/null"));
        return lines;
    }

    /** Read here and not by the kernel, so that a working area mounted noexec does no harm. */
    private static String interpreter(String script) {
        String first = script.lines().findFirst().orElse("");
        return first.startsWith("#!") && !first.substring(2).isBlank()
                ? Bash.words(List.of(first.substring(2).strip().split("\\s+", 2)))
                : "\"$BASH\"";
    }

    private static String writeProgram(String text) {
        // Bash's reading of a here-document is not safe for every control character.
        if (text.chars().anyMatch(c -> Character.isISOControl(c) && c != '\n' && c != '\t')) {
            return "printf '%s\\n' " + Bash.quote(text) + " >\"$control/program\" || finish 1";
        }
        String end = "END_" + Secrets.sha256(text).substring(0, 12);
        return "cat >\"$control/program\" <<'" + end + "' || finish 1\n" + text + (text.endsWith("\n") ? "" : "\n")
                + end;
    }
}
