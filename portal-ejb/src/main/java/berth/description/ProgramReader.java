package berth.description;

import berth.text.BadValue;
import berth.text.Fields;
import berth.text.Node;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads executable or script, arguments, stdin and environment. */
final class ProgramReader {
    private ProgramReader() {}

    static Program read(Fields fields) {
        if (fields.has("executable") == fields.has("script")) {
            fields.error("executable", fields.has("script") ? "program.both" : "program.missing");
        }
        List<String> arguments = fields.list("arguments", Node::text);
        if (fields.node("arguments").orElse(null) instanceof Node.Text lone
                && lone.value().strip().contains(" ")) {
            fields.error("arguments", "program.one-string");
        }
        Optional<String> executable = fields.word("executable");
        Program.Command command = fields.text("script", ProgramReader::script)
                .<Program.Command>map(text -> new Program.Script(text, arguments))
                .orElse(new Program.Executable(executable.orElse(""), arguments));
        return new Program(
                command,
                fields.text("stdin", WorkPath::checked),
                fields.value("environment", node -> environment(fields, node)).orElse(Map.of()));
    }

    /** Browsers and Windows editors add carriage returns and byte-order marks, which bash takes for part of a command. */
    private static String script(String text) {
        if (text.isBlank()) {
            throw new BadValue("value.empty");
        }
        return text.replaceFirst("^\uFEFF", "").replace("\r\n", "\n");
    }

    private static Map<String, String> environment(Fields fields, Node node) {
        if (!(node instanceof Node.Mapping mapping)) {
            throw new BadValue("value.not-mapping", "NAME");
        }
        Map<String, String> variables = new LinkedHashMap<>();
        Set<String> seen = new HashSet<>();
        for (Node.Pair pair : mapping.pairs()) {
            String name = pair.key();
            fields.attempt("environment", pair.line(), () -> {
                        checkVariable(name, seen);
                        return pair.value() instanceof Node.Absent
                                ? Optional.<String>empty()
                                : Optional.of(pair.value().text());
                    })
                    .flatMap(value -> value)
                    .ifPresent(value -> variables.put(name, value));
        }
        return Collections.unmodifiableMap(variables);
    }

    /** @param seen the names so far, which this one joins */
    static String checkVariable(String name, Set<String> seen) {
        if (!name.matches("[A-Za-z_][A-Za-z0-9_]*")) {
            throw new BadValue("program.variable-name", name);
        }
        if (name.matches("BERTH_.*|SLURM_.*|OMP_NUM_THREADS")) {
            throw new BadValue("program.variable-reserved", name);
        }
        if (!seen.add(name)) {
            throw new BadValue("key.repeated", name);
        }
        return name;
    }
}
