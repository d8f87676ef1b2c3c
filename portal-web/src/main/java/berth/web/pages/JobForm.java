package berth.web.pages;

import berth.description.JobDescription;
import berth.description.JobType;
import berth.description.Program;
import berth.text.BadValue;
import berth.text.InputError;
import berth.text.Node;
import berth.text.Spelling;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The form's boxes as text, and their translation to and from the fields of a job description. */
public final class JobForm {
    private static final String ARROW = " -> ";
    private static final String DIGEST = " sha256=";

    /** A pasted value is kept as it came for as long as its box is not edited, since not every value survives being shown as text. */
    private record Loaded(String text, Object value) {}

    private final Map<String, @Nullable String> values =
            new HashMap<>(Map.of("jobType", "single", "kind", "executable"));
    private final Map<String, Loaded> loaded = new HashMap<>();

    public Map<String, @Nullable String> getValues() {
        return values;
    }

    /** Boxes that do not apply are hidden and left out, but keep their text. */
    public boolean shows(String box) {
        JobType type = JobType.parse(text("jobType"));
        return switch (box) {
            case "count" -> type != JobType.SINGLE;
            case "nodes", "ranksPerNode" -> type.usesMpi();
            case "mpiType" -> type.usesMpi() || loaded.containsKey(box);
            case "continues" -> !text(box).isBlank() || loaded.containsKey(box);
            case "threads" -> type == JobType.MIX;
            case "executable", "script" -> box.equals(text("kind"));
            default -> true;
        };
    }

    boolean hasProgram() {
        return !text(text("kind")).isBlank();
    }

    private String text(String box) {
        return Objects.requireNonNullElse(values.get(box), "").replace("\r\n", "\n");
    }

    /** @param errors receives the boxes that cannot be read */
    Map<String, Object> fields(List<InputError> errors) {
        Map<String, Object> fields = new LinkedHashMap<>();
        for (String box : JobDescription.FIELDS) {
            String text = text(box);
            if (shows(box) && !text.isBlank()) {
                try {
                    fields.put(
                            box,
                            Optional.ofNullable(loaded.get(box))
                                    .filter(before -> before.text().equals(text))
                                    .map(Loaded::value)
                                    .orElseGet(() -> value(box, text)));
                } catch (BadValue e) {
                    errors.add(new InputError(box, Optional.empty(), e.message()));
                }
            }
        }
        return fields;
    }

    private static Object value(String box, String text) {
        List<String> lines = text.lines().filter(line -> !line.isBlank()).toList();
        return switch (box) {
            case "script" -> text;
            case "arguments" -> Words.split(text);
            case "parameters" -> SweepBox.value(text);
            case "softenv", "after" -> List.of(text.strip().split("[\\s,]+"));
            case "input", "output" -> lines.stream().map(JobForm::transfer).toList();
            case "environment" -> variables(lines);
            default -> text.strip();
        };
    }

    private static Object transfer(String line) {
        String[] checked = line.split(DIGEST, 2);
        String[] ends = checked[0].split(ARROW, 2);
        Map<String, String> transfer = new TreeMap<>(Map.of("from", ends[0].strip()));
        if (ends.length > 1) {
            transfer.put("to", ends[1].strip());
        }
        if (checked.length > 1) {
            transfer.put("sha256", checked[1].strip());
        }
        return transfer.size() == 1 ? line.strip() : transfer;
    }

    private static Map<String, String> variables(List<String> lines) {
        Map<String, String> variables = new LinkedHashMap<>();
        for (String line : lines) {
            String[] parts = line.split("=", 2);
            if (parts.length < 2) {
                throw new BadValue("form.variable", line);
            }
            if (variables.put(parts[0].strip(), parts[1]) != null) {
                throw new BadValue("key.repeated", parts[0].strip());
            }
        }
        return variables;
    }

    void load(JobDescription job) {
        values.clear();
        loaded.clear();
        job.fields().forEach((box, value) -> {
            String text = shown(box, Node.of(value)).replace("\r\n", "\n");
            values.put(box, text);
            loaded.put(box, new Loaded(text, value));
        });
        values.put("jobType", job.layout().type().toString());
        values.put("kind", job.program().command() instanceof Program.Script ? "script" : "executable");
        values.put("restartable", job.routing().restartable() ? "true" : "");
    }

    private static String shown(String box, Node value) {
        return switch (box) {
            case "arguments" ->
                Words.join(value.items().stream().map(Node::text).toList());
            case "parameters" -> SweepBox.shown(value);
            case "softenv", "after" -> value.items().stream().map(Node::text).collect(Collectors.joining(" "));
            case "input", "output" -> value.items().stream().map(JobForm::line).collect(Collectors.joining("\n"));
            case "environment" ->
                ((Node.Mapping) value)
                        .pairs().stream()
                                .map(pair -> pair.key() + "=" + pair.value().text())
                                .collect(Collectors.joining("\n"));
            default -> value.text();
        };
    }

    private static String line(Node transfer) {
        if (!(transfer instanceof Node.Mapping ends)) {
            return transfer.text();
        }
        return Stream.of(Map.entry("from", ""), Map.entry("to", ARROW), Map.entry("sha256", DIGEST))
                .flatMap(part -> ends.pairs().stream()
                        .filter(pair -> Spelling.key(pair.key()).equals(part.getKey()))
                        .map(pair -> part.getValue() + pair.value().text()))
                .collect(Collectors.joining());
    }

    /** Applies a suggestion's change. */
    void change(Map<String, Object> change) {
        change.forEach((box, value) -> values.put(box, value instanceof Optional ? "" : value.toString()));
    }
}
