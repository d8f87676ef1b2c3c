package berth.description;

import berth.text.Fields;
import berth.text.InputError;
import berth.text.Message;
import berth.text.Node;
import berth.text.Yaml;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A valid job description. That of a sweep has the arguments, inputs and outputs of its first run.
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
        Parameters parameters,
        Chain chain,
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
            "restartable",
            "parameters",
            "after",
            "continues");

    /** @throws InvalidInput with every error in the YAML or JSON text */
    public static JobDescription parse(String text) {
        return parse(text, Yaml.Bounds.around(text));
    }

    public static JobDescription parse(String text, Yaml.Bounds bounds) {
        return of(Yaml.parse(text, bounds), name -> Optional.empty());
    }

    public static JobDescription of(Map<String, ?> fields) {
        return of(Node.of(fields), name -> Optional.empty());
    }

    /** @param files gives the content of one that is sent with the job, such as a table of parameters */
    public static JobDescription of(Node root, Function<String, Optional<byte[]>> files) {
        return DescriptionReader.read(root, files);
    }

    public boolean isSweep() {
        return !parameters.runs().isEmpty();
    }

    /**
     * The jobs that this one stands for: each run of a sweep, or else itself.
     *
     * @throws InvalidInput if the values of a run make it invalid
     */
    public List<JobDescription> runs() {
        return isSweep()
                ? parameters.runs().stream()
                        .map(values -> DescriptionReader.run(this, values).tied(tie))
                        .toList()
                : List.of(this);
    }

    /** This description after a merge patch that a user has written, in which null removes a field. */
    public JobDescription patched(Node patch, Function<String, Optional<byte[]>> files) {
        Fields changes = Fields.of(patch, FIELDS, Map.of());
        changes.throwIfInvalid();
        Map<String, Node.Pair> pairs = new LinkedHashMap<>();
        fields().forEach((key, value) -> pairs.put(key, new Node.Pair(key, Node.of(value), Optional.empty())));
        changes.written().forEach((key, change) -> pairs.merge(key, change, JobDescription::merged));
        return of(new Node.Mapping(List.copyOf(pairs.values()), Optional.empty()), files);
    }

    private static Node.Pair merged(Node.Pair old, Node.Pair change) {
        if (!(old.value() instanceof Node.Mapping before && change.value() instanceof Node.Mapping after)) {
            return change;
        }
        Map<String, Node.Pair> pairs = new LinkedHashMap<>();
        Stream.concat(before.pairs().stream(), after.pairs().stream()).forEach(pair -> pairs.put(pair.key(), pair));
        return new Node.Pair(
                change.key(),
                new Node.Mapping(
                        pairs.values().stream()
                                .filter(pair -> !(pair.value() instanceof Node.Absent))
                                .toList(),
                        change.line()),
                change.line());
    }

    /**
     * This job, going on from a copy of the working directory of its run {@code id}. That has the inputs already, as the run left them.
     *
     * @param anew the inputs that are to be brought all the same
     * @param after the jobs that are still to be waited for
     */
    public JobDescription continuing(String id, Predicate<Input> anew, List<String> after) {
        List<Object> kept = IntStream.range(0, inputs.size())
                .filter(i -> anew.test(inputs.get(i)))
                .mapToObj(i -> Objects.requireNonNull(written.get("input"))
                        .value()
                        .items()
                        .get(i)
                        .plain())
                .toList();
        Map<String, Object> change = new HashMap<>(Map.of(
                "continues",
                id,
                "input",
                kept.isEmpty() ? Optional.empty() : kept,
                "after",
                after.isEmpty() ? Optional.empty() : after));
        if (program.command() instanceof Program.Executable executable
                && !executable.path().contains("/")
                && stages(executable.path())) {
            change.put("executable", "./" + executable.path());
        }
        return with(change);
    }

    /** The ids of the jobs that it comes after or takes files from, among the words of its parameters, which may be such ids too. */
    public Stream<String> jobsNamed() {
        return Stream.of(
                        chain.after().stream(),
                        inputs.stream()
                                .flatMap(input -> input.from() instanceof Place.OfJob other
                                        ? Stream.of(other.id())
                                        : Stream.<String>empty()),
                        parameters.runs().stream()
                                .flatMap(run -> run.values().stream())
                                .flatMap(value -> Stream.of(value.split("[:/]", -1))))
                .flatMap(ids -> ids);
    }

    /** Whether an output brings this name, or something under it, to the portal. */
    public boolean returns(String name) {
        return WorkPath.LOGS.contains(name)
                || name.equals(".")
                || outputs.stream().anyMatch(output -> output.mayReturn(name));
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
        return new JobDescription(
                name, layout, program, needs, inputs, outputs, routing, parameters, chain, written, cluster);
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
