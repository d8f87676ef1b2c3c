package berth.description.reading;

import berth.description.Program;
import berth.description.SessionKind;
import berth.description.UserEnvironment;
import berth.description.WorkPath;
import berth.settings.cluster.SchedulerKinds;
import berth.text.BadValue;
import berth.text.TextDecoder;
import berth.text.format.FieldReader;
import berth.text.format.YamlNode;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads what a job runs, and what that is given. */
final class ProgramReader {
    private ProgramReader() {}

    static Program read(FieldReader fields, Optional<UserEnvironment> runsIn) {
        Optional<SessionKind> session = fields.text("session", typed -> FieldReader.constant(typed, SessionKind.class));
        boolean isJupyter = session.equals(Optional.of(SessionKind.JUPYTER));
        if (isJupyter) {
            Stream.of("executable", "script").filter(fields::has).forEach(key -> fields.error(key, "program.jupyter"));
        } else if (fields.has("executable") == fields.has("script")
                && (session.isPresent() || !fields.has("session"))) {
            fields.error("executable", fields.has("script") ? "program.both" : "program.missing");
        }
        List<String> arguments = arguments(fields);
        Optional<String> executable = fields.word("executable");
        Program.Command command = fields.text("script", ProgramReader::script)
                .or(() -> Optional.of(SessionKind.JUPYTER_SCRIPT).filter(any -> isJupyter))
                .<Program.Command>map(text -> new Program.Script(text, arguments))
                .orElse(new Program.Executable(executable.orElse(""), arguments));
        return new Program(
                command,
                fields.text("stdin", WorkPath::checked),
                fields.value("environment", node -> environment(fields, node)).orElse(Map.of()),
                runsIn,
                session,
                CheckpointReader.read(fields));
    }

    static List<String> arguments(FieldReader fields) {
        if (fields.node("arguments").orElse(null) instanceof YamlNode.Text scalar
                && scalar.value().strip().contains(" ")) {
            fields.error("arguments", "program.one-string");
        }
        return fields.list("arguments", YamlNode::text);
    }

    /**
     * Removes the carriage returns and the byte-order mark that browsers and Windows editors add, since bash takes them
     * for part of a command.
     */
    private static String script(String text) {
        if (text.isBlank()) {
            throw new BadValue("value.empty");
        }
        return TextDecoder.withoutByteOrderMark(text).replace("\r\n", "\n");
    }

    private static Map<String, String> environment(FieldReader fields, YamlNode node) {
        if (!(node instanceof YamlNode.Mapping mapping)) {
            throw new BadValue("value.not-mapping", "NAME");
        }
        Map<String, String> variables = new LinkedHashMap<>();
        Set<String> seen = new HashSet<>();
        for (YamlNode.Pair pair : mapping.pairs()) {
            String name = pair.key();
            fields.attempt("environment", pair.line(), () -> {
                        checkVariable(name, seen);
                        return pair.value() instanceof YamlNode.Absent
                                ? Optional.<String>empty()
                                : Optional.of(pair.value().text());
                    })
                    .flatMap(value -> value)
                    .ifPresent(value -> variables.put(name, value));
        }
        return Collections.unmodifiableMap(variables);
    }

    /** @param seen the names that were checked before. This name is added to it */
    static String checkVariable(String name, Set<String> seen) {
        if (!name.matches("[A-Za-z_][A-Za-z0-9_]*")) {
            throw new BadValue("program.variable-name", name);
        }
        if (name.matches("BERTH_.*|OMP_NUM_THREADS") || SchedulerKinds.isReservedVariable(name)) {
            throw new BadValue("program.variable-reserved", name);
        }
        if (!seen.add(name)) {
            throw new BadValue("key.repeated", name);
        }
        return name;
    }
}
