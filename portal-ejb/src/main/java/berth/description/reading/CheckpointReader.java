package berth.description.reading;

import berth.description.Checkpoint;
import berth.description.WorkPath;
import berth.text.BadValue;
import berth.text.Durations;
import berth.text.format.FieldReader;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;

/** Reads {@code checkpoint}. */
public final class CheckpointReader {
    public static final List<String> KEYS = List.of("signal", "before", "legs", "arguments", "doneFile");

    /** The signals that a program can handle and that do not stop it, by their numbers on Linux. */
    private static final Map<String, String> SIGNALS = Map.of(
            "1", "HUP", "2", "INT", "3", "QUIT", "10", "USR1", "12", "USR2", "14", "ALRM", "15", "TERM", "23", "URG",
            "24", "XCPU");

    private CheckpointReader() {}

    static Optional<Checkpoint> read(FieldReader fields) {
        return fields.value("checkpoint", node -> {
            FieldReader parts = fields.nested("checkpoint", node, KEYS);
            if (fields.has("session")) {
                throw new BadValue("checkpoint.session");
            }
            return new Checkpoint(
                    parts.text("signal", CheckpointReader::signal),
                    parts.text("before", Durations::parse).orElse(Checkpoint.DEFAULT_BEFORE),
                    parts.text("legs", text -> FieldReader.wholeNumber(text, Checkpoint.MAX_LEGS))
                            .orElse(Checkpoint.DEFAULT_LEGS),
                    parts.node("arguments").map(any -> ProgramReader.arguments(parts)),
                    parts.text("doneFile", typed -> doneFile(typed.strip())));
        });
    }

    /** Reads a signal as {@code USR1}, {@code SIGUSR1} or {@code 10}. */
    public static String signal(String typed) {
        String text = typed.strip().replaceFirst("(?i)^SIG", "");
        return FieldReader.oneOf(SIGNALS.getOrDefault(text, text), new TreeSet<>(SIGNALS.values()));
    }

    private static String doneFile(String typed) {
        if (typed.contains("*")) {
            throw new BadValue("results.one-file", typed);
        }
        return WorkPath.checked(typed);
    }
}
