package berth.batch;

import berth.description.JobDescription;
import berth.description.Program;
import berth.shell.Bash;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The file {@code program} of a job's control directory, and the lines that run it. Modules for containers define their
 * commands as shell functions. These reach the program through the file {@code functions}, because exporting them would
 * also change every other bash script, such as a launcher.
 */
record ProgramScript(JobDescription job, Environment environment) {
    private static final Pattern BASH = Pattern.compile("(\\S*/env\\s+(-S\\s*)?)?(\\S*/)?bash(\\s.*)?");

    private static final String SAVE_FUNCTIONS = """
            (
              unset -f finish
              echo 'shopt -s extglob' && declare -f && echo 'shopt -u extglob'
              echo '[ -z "${BERTH_FUNCTIONS-}" ] || { unset BERTH_FUNCTIONS BASH_ENV;' "$(declare -p BASH_ENV 2>/dev/null)"; echo '}'
            ) >|"$berth_control/functions" || finish 1""";

    /** Bash expands the value of {@code BASH_ENV}, so the path is in a variable of its own. */
    private static final String WITH_FUNCTIONS =
            "BERTH_FUNCTIONS=\"$berth_control/functions\" BASH_ENV='$BERTH_FUNCTIONS' ";

    private static final String CALL_IF_FUNCTION = """
            . "${0%/*}/functions"
            ! declare -F -- "$1" >/dev/null || { "$@"; exit; }
            """;

    /** An image may have no bash. */
    private static final String SHELL_IN_CONTAINER =
            "/bin/sh -c 'exec \"$(command -v bash || echo /bin/sh)\" \"$@\"' sh";

    private boolean hasContainer() {
        return job.program().container().isPresent();
    }

    /** The launcher stays outside the container. So a script that may call it runs outside too, and only its ranks inside. */
    private boolean launchesIntoContainer() {
        return hasContainer() && job.layout().type().usesMpi() && job.program().command() instanceof Program.Script;
    }

    /** Returns the value of {@code BERTH_LAUNCH}. */
    String launch(Launcher launcher) {
        return launcher.command() + (launchesIntoContainer() ? " " + ProgramSetUp.IN_CONTAINER : "");
    }

    /** Returns the lines that the batch script runs before the start script. */
    List<String> prepare() {
        return job.program().command() instanceof Program.Executable executable && job.stages(name(executable))
                ? List.of("chmod u+x \"$work\"/" + Bash.quote(name(executable)))
                : List.of();
    }

    String text() {
        if (job.program().command() instanceof Program.Script script) {
            return script.text();
        }
        Program.Executable executable = (Program.Executable) job.program().command();
        String path = job.stages(name(executable)) ? "./" + name(executable) : executable.path();
        String word = path.startsWith("~/") ? Bash.path(path) : Bash.quote(path);
        // The arguments stay in this file, because launchers give some, such as ":", a meaning of their own.
        return ("set +p -- " + word + " " + Bash.words(executable.arguments())).strip()
                + "\nexport -n SHELLOPTS BASHOPTS\n" + (path.contains("/") || hasContainer() ? "" : CALL_IF_FUNCTION)
                + "exec -- " + (hasContainer() ? ProgramSetUp.IN_CONTAINER + " " : "") + "\"$@\"";
    }

    /**
     * Returns the lines of the start script that run the program.
     *
     * @param ownVariables Berth's assignments for the program alone, each followed by a space
     */
    List<String> run(String ownVariables) {
        Program program = job.program();
        String functions = "";
        String command = "$BERTH_LAUNCH \"$BASH\" -p \"$berth_control/program\"";
        if (program.command() instanceof Program.Script script) {
            String first = script.text().lines().findFirst().orElse("");
            String shebang = first.startsWith("#!") ? first.substring(2).strip() : "";
            boolean inContainer = hasContainer() && !launchesIntoContainer();
            if (!inContainer && (shebang.isEmpty() || BASH.matcher(shebang).matches())) {
                functions = WITH_FUNCTIONS;
            }
            String interpreter = inContainer
                    ? ProgramSetUp.IN_CONTAINER + " " + (shebang.isEmpty() ? SHELL_IN_CONTAINER : interpreter(shebang))
                    : interpreter(shebang);
            command = (interpreter + " \"$berth_control/program\" " + Bash.words(script.arguments())).strip();
        }
        String variables = program.environment().entrySet().stream()
                .map(each -> Bash.quote(each.getKey() + "=" + each.getValue()) + " ")
                .collect(Collectors.joining());
        return List.of(
                SAVE_FUNCTIONS,
                "/usr/bin/env " + functions + ownVariables + variables + command + " <"
                        + program.stdin().map(name -> Bash.quote("./" + name)).orElse("/dev/null"));
    }

    /** Berth reads the {@code #!} line itself, so that scripts also run in a working area that is mounted noexec. */
    private String interpreter(String shebang) {
        if (shebang.isEmpty()) {
            return "\"$BASH\"";
        }
        List<String> words = new ArrayList<>(List.of(shebang.split("\\s+", 2)));
        if (environment.needsLoginShell() && words.size() == 2 && words.get(0).matches("(\\S*/)?bash")) {
            // The -l is dropped, because reading the login files again could undo the modules or change the directory.
            words.set(1, words.get(1).replaceFirst("^(-[a-zA-Z]*)l([a-zA-Z]*)$", "$1$2"));
            words.removeIf(word -> word.equals("-") || word.equals("--login"));
        }
        return Bash.words(words);
    }

    private static String name(Program.Executable executable) {
        return executable.path().replaceFirst("^(\\./)+", "");
    }
}
