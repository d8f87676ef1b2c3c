package berth.description;

import berth.text.InputError;
import berth.text.Message;
import berth.text.Node;
import berth.text.Yaml;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A valid job description.
 *
 * @param written the fields as the user wrote them, under Berth's spelling of each key
 * @param tie the cluster that another job's files tie it to
 */
public record JobDescription(
        String name,
        Layout layout,
        Program program,
        Needs needs,
        List<Input> inputs,
        List<Output> outputs,
        Routing routing,
        Map<String, Node.Pair> written,
        Optional<String> tie) {

    public static final List<String> FIELDS = List.of(
            "name",
            "jobType",
            "count",
            "nodes",
            "ranksPerNode",
            "threads",
            "executable",
            "script",
            "arguments",
            "stdin",
            "environment",
            "walltime",
            "memory",
            "memoryPerCore",
            "disk",
            "localDisk",
            "gpusPerNode",
            "gpuModel",
            "architecture",
            "interconnect",
            "mpiType",
            "softenv",
            "input",
            "output",
            "queue",
            "account",
            "qos",
            "restartable");

    /** @throws InvalidInput with every error in the YAML or JSON text */
    public static JobDescription parse(String text) {
        return parse(text, Yaml.Bounds.around(text));
    }

    public static JobDescription parse(String text, Yaml.Bounds bounds) {
        return DescriptionReader.read(Yaml.parse(text, bounds));
    }

    public static JobDescription of(Map<String, ?> fields) {
        return DescriptionReader.read(Node.of(fields));
    }

    /** The written fields as maps, lists and strings. {@link #of} reads them back. */
    public Map<String, Object> fields() {
        Map<String, Object> fields = new LinkedHashMap<>();
        written.forEach((key, pair) -> {
            if (!(pair.value() instanceof Node.Absent)) {
                fields.put(key, pair.value().plain());
            }
        });
        return fields;
    }

    /** This description after a merge patch, in which an empty {@code Optional} removes a field. */
    public JobDescription with(Map<String, Object> change) {
        Map<String, Object> fields = fields();
        fields.putAll(change);
        return of(fields).tied(tie);
    }

    public JobDescription tied(Optional<String> cluster) {
        return new JobDescription(name, layout, program, needs, inputs, outputs, routing, written, cluster);
    }

    /** The key as this description spells it, which a patch must use so as not to repeat it. */
    public String spelling(String field) {
        return Optional.ofNullable(written.get(field)).map(Node.Pair::key).orElse(field);
    }

    public InputError error(String field, String code, Object... arguments) {
        return new InputError(
                field, Optional.ofNullable(written.get(field)).flatMap(Node.Pair::line), Message.of(code, arguments));
    }

    /** The cluster that a {@code cluster:/path} ties the job to. */
    public Optional<String> tiedTo() {
        for (Input input : inputs) {
            if (input.from() instanceof Place.OnCluster remote) {
                return Optional.of(remote.cluster());
            }
        }
        for (Output output : outputs) {
            if (output.to().orElse(null) instanceof Place.OnCluster remote) {
                return Optional.of(remote.cluster());
            }
        }
        return tie;
    }

    /** The outputs that go elsewhere than to the portal. */
    public List<Output> keptElsewhere() {
        return outputs.stream()
                .filter(output ->
                        output.to().filter(to -> !(to instanceof Place.Portal)).isPresent())
                .toList();
    }

    /** Whether an input brings this name into the working directory. */
    public boolean stages(String name) {
        return inputs.stream().anyMatch(input -> WorkPath.isWithin(name, input.to()));
    }
}
