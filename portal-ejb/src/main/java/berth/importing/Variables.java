package berth.importing;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Puts Berth's variables in the place of those that another scheduler would have set. */
final class Variables {
    private static final String DIRECTORY = "PBS_O_WORKDIR|SGE_O_WORKDIR|SGE_CWD_PATH|SLURM_SUBMIT_DIR";
    private static final Pattern USE = Pattern.compile("(\\$\\{?)([A-Z_]+)\\b");
    /** Lines that only do what Berth does anyway. */
    private static final Pattern NEEDLESS = Pattern.compile(
            "cd \"?\\$\\{?(" + DIRECTORY
                    + ")}?\"?( ?\\|\\| ?exit( \\d+)?)?|(export|setenv) OMP_NUM_THREADS[= ]\"?\\$\\{?SLURM_CPUS_PER_TASK(:-1)?}?\"?");

    private static final Pattern THREADS = Pattern.compile("(?:export |setenv )?OMP_NUM_THREADS[= ](\\d{1,6})");

    private Variables() {}

    static String replace(List<ScriptLine> body, Asked asked) {
        return body.stream()
                .filter(statement -> !statement.isCommand()
                        || statement.isNested()
                        || !NEEDLESS.matcher(statement.flat()).matches())
                .map(statement ->
                        statement.isCommand() || statement.isData() ? replace(statement, asked) : statement.text())
                .collect(Collectors.joining("\n"));
    }

    private static String replace(ScriptLine statement, Asked asked) {
        Matcher threads = THREADS.matcher(statement.flat());
        if (threads.matches() && Long.parseLong(threads.group(1)) > asked.threads()) {
            asked.at(statement.line(), statement.flat(), () -> asked.note("import.threads", asked.threads()));
        }
        if (statement.isCommand() && statement.flat().matches("cd \"?(/|~|\\$\\{?HOME).*")) {
            asked.at(statement.line(), statement.flat(), () -> asked.note("import.leaves"));
        }
        return USE.matcher(statement.text()).replaceAll(use -> {
            String name = use.group(2);
            Optional<String> ours = ours(name, asked);
            if (ours.isEmpty() && name.matches("PBS_.*|SGE_.*|PE_HOSTFILE|JOB_NAME|SLURM_ARRAY_.*|SLURM_JOB_NAME")) {
                asked.at(statement.line(), "$" + name, () -> asked.note("import.variable"));
            } else if (ours.equals(Optional.of("PWD"))) {
                asked.at(statement.line(), "$" + name, () -> asked.note("import.present-directory"));
            }
            return Matcher.quoteReplacement(use.group(1) + ours.orElse(name));
        });
    }

    private static Optional<String> ours(String name, Asked asked) {
        return switch (name) {
            case "NSLOTS", "PBS_NP" -> Optional.of(asked.isMpi() ? "BERTH_RANKS" : "OMP_NUM_THREADS");
            case "PBS_JOBID" -> Optional.of("BERTH_JOB_ID");
            case "SLURM_ARRAY_TASK_ID", "PBS_ARRAYID", "PBS_ARRAY_INDEX", "SGE_TASK_ID" ->
                Optional.of(Asked.TASK_ID).filter(any -> asked.array.isPresent());
            case "PBS_O_WORKDIR", "SGE_O_WORKDIR", "SGE_CWD_PATH" -> Optional.of("PWD");
            default -> Optional.empty();
        };
    }
}
