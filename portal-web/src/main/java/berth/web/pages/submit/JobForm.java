package berth.web.pages.submit;

import berth.description.JobDescription;
import berth.description.JobType;
import berth.description.Program;
import berth.description.SessionKind;
import berth.text.BadValue;
import berth.text.InputError;
import berth.text.Spelling;
import berth.text.format.YamlNode;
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

/** Holds the form's fields as text, and translates them to and from the fields of a job description. */
public final class JobForm {
    private static final String ARROW = " -> ";
    private static final String DIGEST = " sha256=";
    private static final String LINK = " link=";
    private static final String FILL = " fill=";

    /**
     * A value from a loaded description. It is used until its field is edited, since not every value survives being
     * shown as text and read back.
     */
    private record Loaded(String text, Object value) {}

    private final Map<String, @Nullable String> values =
            new HashMap<>(Map.of("jobType", "single", "kind", "executable"));
    private final Map<String, Loaded> loaded = new HashMap<>();

    private Optional<JobDescription> loadedJob = Optional.empty();

    public Map<String, @Nullable String> getValues() {
        return values;
    }

    /** Returns whether a field applies. One that does not is hidden and left out of the job, but keeps its text. */
    public boolean shows(String field) {
        JobType type = JobType.parse(text("jobType"));
        return switch (field) {
            case "count" -> type != JobType.SINGLE;
            case "nodes", "ranksPerNode" -> type.usesMpi();
            case "mpiType" -> type.usesMpi() || loaded.containsKey(field);
            case "continues" -> !text(field).isBlank() || loaded.containsKey(field);
            case "threads" -> type == JobType.MIX;
            case "executable", "script" -> field.equals(text("kind")) && !isJupyter();
            default -> true;
        };
    }

    public boolean isJupyter() {
        return text("session").equals(SessionKind.JUPYTER.toString());
    }

    boolean hasProgram() {
        return isJupyter() || !text(text("kind")).isBlank();
    }

    private String text(String field) {
        return Objects.requireNonNullElse(values.get(field), "").replace("\r\n", "\n");
    }

    /** @param errors receives an error for each field that cannot be read */
    Map<String, Object> fields(List<InputError> errors) {
        Map<String, Object> fields = new LinkedHashMap<>();
        for (String field : JobDescription.FIELDS) {
            String text = text(field);
            if (shows(field) && !text.isBlank()) {
                try {
                    fields.put(
                            field,
                            Optional.ofNullable(loaded.get(field))
                                    .filter(before -> before.text().equals(text))
                                    .map(Loaded::value)
                                    .orElseGet(() -> parse(field, text)));
                } catch (BadValue e) {
                    errors.add(new InputError(field, Optional.empty(), e.message()));
                }
            }
        }
        try {
            Map<String, Object> checkpoint = CheckpointFields.parse(this::text);
            if (!checkpoint.isEmpty()) {
                fields.put("checkpoint", checkpoint);
            }
        } catch (BadValue e) {
            errors.add(new InputError("checkpoint-arguments", Optional.empty(), e.message()));
        }
        return fields;
    }

    private static Object parse(String field, String text) {
        List<String> lines = text.lines().filter(line -> !line.isBlank()).toList();
        return switch (field) {
            case "script" -> text;
            case "arguments" -> ArgumentsField.split(text);
            case "parameters" -> ParametersField.parse(text);
            case "results" -> ResultsField.parse(lines);
            case "softenv", "after" -> List.of(text.strip().split("[\\s,]+"));
            case "schedulerOptions" -> lines.stream().map(String::strip).toList();
            case "input", "output" -> lines.stream().map(JobForm::parseTransfer).toList();
            case "environment" -> parseVariables(lines);
            default -> text.strip();
        };
    }

    private static Object parseTransfer(String line) {
        String[] withFill = line.split(FILL, 2);
        String[] withLink = withFill[0].split(LINK, 2);
        String[] withDigest = withLink[0].split(DIGEST, 2);
        String[] ends = withDigest[0].split(ARROW, 2);
        Map<String, String> transfer = new TreeMap<>(Map.of("from", ends[0].strip()));
        if (ends.length > 1) {
            transfer.put("to", ends[1].strip());
        }
        if (withDigest.length > 1) {
            transfer.put("sha256", withDigest[1].strip());
        }
        if (withLink.length > 1) {
            transfer.put("link", withLink[1].strip());
        }
        if (withFill.length > 1) {
            transfer.put("fill", withFill[1].strip());
        }
        return transfer.size() == 1 ? line.strip() : transfer;
    }

    private static Map<String, String> parseVariables(List<String> lines) {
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
        loadedJob = Optional.of(job);
        values.clear();
        loaded.clear();
        job.fields().forEach((field, value) -> {
            if (field.equals("checkpoint")) {
                values.putAll(CheckpointFields.format(YamlNode.of(value)));
                return;
            }
            String text = field.equals("results")
                    ? ResultsField.format(job.study().results())
                    : format(field, YamlNode.of(value)).replace("\r\n", "\n");
            values.put(field, text);
            loaded.put(field, new Loaded(text, value));
        });
        values.put("jobType", job.layout().type().toString());
        values.put("kind", job.program().command() instanceof Program.Script ? "script" : "executable");
        values.put("session", job.program().session().map(SessionKind::toString).orElse(""));
        values.put("wholeNodes", job.requirements().wholeNodes() ? "true" : "");
        values.put("restartable", job.routing().restartable() ? "true" : "");
        values.put("movable", job.routing().movable() ? "true" : "");
    }

    private static String format(String field, YamlNode value) {
        return switch (field) {
            case "arguments" ->
                ArgumentsField.join(value.items().stream().map(YamlNode::text).toList());
            case "parameters" -> ParametersField.format(value);
            case "schedulerOptions" ->
                value.items().stream().map(YamlNode::text).collect(Collectors.joining("\n"));
            case "softenv", "after", "features" ->
                value.items().stream().map(YamlNode::text).collect(Collectors.joining(" "));
            case "input", "output" ->
                value.items().stream().map(JobForm::formatTransfer).collect(Collectors.joining("\n"));
            case "environment" ->
                ((YamlNode.Mapping) value)
                        .pairs().stream()
                                .map(pair -> pair.key() + "=" + pair.value().text())
                                .collect(Collectors.joining("\n"));
            default -> value.text();
        };
    }

    private static String formatTransfer(YamlNode transfer) {
        if (!(transfer instanceof YamlNode.Mapping ends)) {
            return transfer.text();
        }
        return Stream.of(
                        Map.entry("from", ""),
                        Map.entry("to", ARROW),
                        Map.entry("sha256", DIGEST),
                        Map.entry("link", LINK),
                        Map.entry("fill", FILL))
                .flatMap(part -> ends.pairs().stream()
                        .filter(pair -> Spelling.key(pair.key()).equals(part.getKey()))
                        .map(pair -> part.getValue() + pair.value().text()))
                .collect(Collectors.joining());
    }

    Optional<JobDescription> loadedJob() {
        return loadedJob;
    }

    /** Returns whether the field still holds what {@link #load} put there. */
    boolean isAsLoaded(String field) {
        return Optional.ofNullable(loaded.get(field))
                .filter(before -> before.text().equals(text(field)))
                .isPresent();
    }

    /** Sets these fields. An empty {@code Optional} as the value clears its field. */
    void change(Map<String, Object> change) {
        change.forEach((field, value) -> {
            if (field.equals("checkpoint") && value instanceof Map) {
                values.putAll(CheckpointFields.format(YamlNode.of(value)));
            } else if (value instanceof List) {
                values.put(field, format(field, YamlNode.of(value)));
            } else {
                values.put(field, value instanceof Optional ? "" : value.toString());
            }
        });
    }
}
