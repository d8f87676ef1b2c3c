package berth.text;

import java.util.regex.Pattern;

/** Guards on the names that reach a scheduler. None that passes can add an option or a line. */
public final class SchedulerWord {
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_.@:+/-]*");

    private static final Pattern FEATURE = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_.&|:-]*");
    private static final Pattern MODULE = Pattern.compile("(?!.*\\.\\.)[A-Za-z0-9_][A-Za-z0-9_.+@:/-]*");

    private SchedulerWord() {}

    public static boolean isFeature(String text) {
        return FEATURE.matcher(text).matches();
    }

    /** No path and no option: a module file is a program, so a directory must not choose where it comes from. */
    public static boolean isModule(String text) {
        return MODULE.matcher(text).matches();
    }

    /** For a queue, an account or a QOS in an {@code #SBATCH} line, which has quoting rules of its own. */
    public static boolean is(String text) {
        return WORD.matcher(text).matches();
    }
}
