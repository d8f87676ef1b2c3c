package berth.settings;

import berth.text.BadValue;
import berth.text.Fields;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the admin adds to each job of one cluster.
 *
 * @param launcher starts the ranks of an MPI job, in the place of the MPI's own launcher
 * @param preamble bash, run before any software is loaded
 * @param options long options of {@code sbatch}
 * @param requestMemory false where the site refuses a job that asks for memory
 */
public record Batch(Optional<String> launcher, Optional<String> preamble, List<String> options, boolean requestMemory) {
    public static final Batch PLAIN = new Batch(Optional.empty(), Optional.empty(), List.of(), true);

    public static final List<String> KEYS = List.of("launcher", "preamble", "options", "requestMemory");

    private static final List<String> FIGURES = List.of("{ranks}", "{threads}", "{nodes}");
    private static final Pattern OPTION = Pattern.compile("--([a-z][a-z0-9_-]*)(=([^\\s\"'#\\\\]+|\"[^\"\\\\]*\"))?");

    /** These would make the reservation untrue, or hide the job from the portal. */
    private static final List<String> RESERVED = List.of(
            "array",
            "chdir",
            "cpus-per-task",
            "dependency",
            "error",
            "exclusive",
            "job-name",
            "mem",
            "mem-per-cpu",
            "no-requeue",
            "nodes",
            "ntasks",
            "ntasks-per-node",
            "open-mode",
            "output",
            "oversubscribe",
            "partition",
            "quiet",
            "requeue",
            "test-only",
            "time",
            "wait",
            "wrap");

    static Batch read(Fields fields) {
        return new Batch(
                fields.text("launcher", Batch::launcher),
                fields.text("preamble", String::strip).filter(text -> !text.isEmpty()),
                fields.list("options", node -> checkedOption(Fields.oneLine(node.text()))),
                fields.text("requestMemory", Fields::flag).orElse(true));
    }

    /** The launcher with a job's figures in it. */
    public Optional<String> launcherFor(long ranks, long threads, long nodes) {
        return launcher.map(text -> text.replace("{ranks}", Long.toString(ranks))
                .replace("{threads}", Long.toString(threads))
                .replace("{nodes}", Long.toString(nodes)));
    }

    /** The value of the last option of this name. */
    public Optional<String> option(String name) {
        String start = "--" + name + "=";
        return options.stream()
                .filter(option -> option.startsWith(start))
                .map(option -> option.substring(start.length()).replace("\"", ""))
                .reduce((earlier, later) -> later);
    }

    /** A job's script expands it without quotes, so it can only be plain words. */
    private static String launcher(String typed) {
        String text = Fields.oneLine(typed);
        if (!FIGURES.stream()
                .reduce(text, (rest, figure) -> rest.replace(figure, "1"))
                .matches("[\\w ./:=,+@%-]+")) {
            throw new BadValue("settings.launcher", text, FIGURES);
        }
        return text;
    }

    private static String checkedOption(String text) {
        Matcher option = OPTION.matcher(text);
        if (!option.matches()) {
            throw new BadValue("settings.option", text);
        }
        // sbatch takes any start of a name for the name.
        String name = option.group(1);
        if (RESERVED.stream().anyMatch(reserved -> reserved.startsWith(name))) {
            throw new BadValue("settings.option-reserved", text);
        }
        if ("clusters".startsWith(name) && !text.matches("--clusters=(?!all$)[\\w.-]+")) {
            throw new BadValue("settings.option-clusters", text);
        }
        return text;
    }
}
