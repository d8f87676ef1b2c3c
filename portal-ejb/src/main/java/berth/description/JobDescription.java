package berth.description;

import berth.description.reading.DescriptionReader;
import berth.description.reading.Placeholders;
import berth.text.InputError;
import berth.text.Message;
import berth.text.format.FieldReader;
import berth.text.format.Yaml;
import berth.text.format.YamlNode;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A valid job description. The description of a sweep has the arguments, inputs and outputs of its first run.
 *
 * @param written the fields as the user wrote them, under Berth's spelling of each key
 * @param clusterOfInputs the cluster that the job must run on, because it takes files from another job there
 */
public record JobDescription(
        String name,
        Layout layout,
        Program program,
        Requirements requirements,
        Optional<ClusterPath> workIn,
        List<Input> inputs,
        List<Output> outputs,
        Routing routing,
        Parameters parameters,
        Chain chain,
        Study study,
        Map<String, YamlNode.Pair> written,
        Optional<String> clusterOfInputs) {

    public static final List<String> FIELDS = List.of(
            "name",
            "jobType",
            "count",
            "nodes",
            "ranksPerNode",
            "threads",
            "wholeNodes",
            "executable",
            "script",
            "session",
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
            "features",
            "mpiType",
            "softenv",
            "conda",
            "venv",
            "container",
            "workIn",
            "input",
            "output",
            "queue",
            "account",
            "qos",
            "schedulerOptions",
            "restartable",
            "movable",
            "checkpoint",
            "parameters",
            "maxRunning",
            "results",
            "project",
            "after",
            "continues");

    /** The fields that say how many cores a job uses. */
    public static final List<String> CORE_FIELDS = List.of("count", "nodes", "ranksPerNode", "threads");

    /** The fields in which a parameter gives each run a reservation of its own. */
    public static final List<String> SIZE_FIELDS = Stream.concat(
                    CORE_FIELDS.stream(), Stream.of("memory", "memoryPerCore", "walltime"))
            .toList();

    /** Each size of a sweep is checked against every queue, so their number is limited. */
    public static final int MAX_SIZES = 200;

    /** @throws InvalidInput with every error in the YAML or JSON text */
    public static JobDescription parse(String text) {
        return parse(text, Yaml.Bounds.generousFor(text));
    }

    public static JobDescription parse(String text, Yaml.Bounds bounds) {
        return of(Yaml.parse(text, bounds), name -> Optional.empty());
    }

    public static JobDescription of(Map<String, ?> fields) {
        return of(YamlNode.of(fields), name -> Optional.empty());
    }

    /** @param files returns the content of a file that is sent with the job, such as a table of parameters */
    public static JobDescription of(YamlNode root, Function<String, Optional<byte[]>> files) {
        return DescriptionReader.read(root, files);
    }

    /** Reads a description that the portal has accepted, perhaps under the rules of an earlier release. */
    public static JobDescription stored(YamlNode root) {
        return DescriptionReader.readStored(root);
    }

    public boolean isSweep() {
        return !parameters.runs().isEmpty();
    }

    /**
     * Returns the description of each run of a sweep. For a single job the list holds just this description.
     *
     * @throws InvalidInput if the values of a run make it invalid
     */
    public List<JobDescription> runs() {
        return isSweep()
                ? parameters.runs().stream()
                        .map(values -> DescriptionReader.run(this, values).withClusterOfInputs(clusterOfInputs))
                        .toList()
                : List.of(this);
    }

    /** Returns the parameters that stand in these fields. */
    public List<String> parametersIn(Collection<String> fields) {
        return fields.stream()
                .flatMap(field -> Stream.ofNullable(written.get(field)))
                .flatMap(pair -> Placeholders.in(pair.value()))
                .filter(parameters.names()::contains)
                .distinct()
                .toList();
    }

    /** Returns one run for each size that the runs of a sweep have, but at most one more than {@link #MAX_SIZES}. */
    public List<JobDescription> sizes() {
        List<String> names = parametersIn(SIZE_FIELDS);
        Set<List<String>> seen = new HashSet<>();
        return names.isEmpty()
                ? List.of(this)
                : parameters.runs().stream()
                        .filter(values -> seen.add(names.stream()
                                .map(name -> values.getOrDefault(name, ""))
                                .toList()))
                        .limit(MAX_SIZES + 1)
                        .map(values -> DescriptionReader.run(this, values).withClusterOfInputs(clusterOfInputs))
                        .toList();
    }

    /** Returns the outputs, and after them the files of results that no output brings back. Those may be missing. */
    public List<Output> outputsWithResultFiles() {
        Stream<Output> resultFiles = study.results().values().stream()
                .map(ResultPattern::file)
                .distinct()
                .filter(file -> !WorkPath.LOGS.contains(file)
                        && outputs.stream().noneMatch(output -> output.returnsAllOf(file)))
                .map(file -> new Output(Output.literal(file), Optional.empty(), true, true));
        return Stream.concat(outputs.stream(), resultFiles).toList();
    }

    /** Applies a user's JSON merge patch, in which null removes a field, and checks the result as a new job. */
    public JobDescription patched(YamlNode patch, Function<String, Optional<byte[]>> files) {
        FieldReader changes = FieldReader.of(patch, FIELDS, Map.of());
        changes.throwIfInvalid();
        Map<String, YamlNode.Pair> pairs = new LinkedHashMap<>();
        fields().forEach((key, value) -> pairs.put(key, new YamlNode.Pair(key, YamlNode.of(value), Optional.empty())));
        changes.written().forEach((key, change) -> pairs.merge(key, change, JobDescription::merged));
        return of(new YamlNode.Mapping(List.copyOf(pairs.values()), Optional.empty()), files);
    }

    private static YamlNode.Pair merged(YamlNode.Pair old, YamlNode.Pair change) {
        if (!(old.value() instanceof YamlNode.Mapping before && change.value() instanceof YamlNode.Mapping after)) {
            return change;
        }
        Map<String, YamlNode.Pair> pairs = new LinkedHashMap<>();
        Stream.concat(before.pairs().stream(), after.pairs().stream()).forEach(pair -> pairs.put(pair.key(), pair));
        return new YamlNode.Pair(
                change.key(),
                new YamlNode.Mapping(
                        pairs.values().stream()
                                .filter(pair -> !(pair.value() instanceof YamlNode.Absent))
                                .toList(),
                        change.line()),
                change.line());
    }

    /**
     * Makes the description of a job that continues job {@code id} in a copy of its working directory. Inputs are
     * dropped, since the copy has them already. A job with {@code workIn} goes on in that same directory.
     *
     * @param stageAgain selects the inputs that are staged all the same
     * @param after the jobs that the new job must wait for
     */
    public JobDescription continuing(String id, Predicate<Input> stageAgain, List<String> after) {
        List<Object> kept = IntStream.range(0, inputs.size())
                .filter(i -> stageAgain.test(inputs.get(i)))
                .mapToObj(i -> Objects.requireNonNull(written.get("input"))
                        .value()
                        .items()
                        .get(i)
                        .plain())
                .toList();
        Map<String, Object> change = new HashMap<>(Map.of(
                "continues",
                workIn.isPresent() ? Optional.empty() : id,
                "input",
                kept.isEmpty() ? Optional.empty() : kept,
                "after",
                after.isEmpty() ? Optional.empty() : after));
        // The first leg of the new job is a later leg of the work.
        program.checkpoint().flatMap(Checkpoint::arguments).ifPresent(later -> change.put("arguments", later));
        if (program.command() instanceof Program.Executable executable
                && !executable.path().contains("/")
                && stages(executable.path())) {
            change.put("executable", "./" + executable.path());
        }
        return with(change);
    }

    /**
     * Returns every word that may be the id of a job that this one depends on. Parameter values are included, since
     * they can fill a {@code job:} input.
     */
    public Stream<String> possibleJobIds() {
        return Stream.of(
                        chain.after().stream(),
                        inputs.stream()
                                .flatMap(input -> input.from() instanceof FileLocation.OfJob other
                                        ? Stream.of(other.id())
                                        : Stream.<String>empty()),
                        parameters.runs().stream()
                                .flatMap(run -> run.values().stream())
                                .flatMap(value -> Stream.of(value.split("[:/]", -1))))
                .flatMap(ids -> ids);
    }

    /** Whether an output may bring this name, or a file under it, back to the portal. */
    public boolean returns(String name) {
        return WorkPath.LOGS.contains(name)
                || name.equals(".")
                || outputs.stream().anyMatch(output -> output.mayReturn(name));
    }

    /** Returns the fields as maps, lists and strings, which {@link #of} reads back. */
    public Map<String, Object> fields() {
        Map<String, Object> fields = new LinkedHashMap<>();
        written.forEach((key, pair) -> {
            if (!(pair.value() instanceof YamlNode.Absent)) {
                fields.put(key, pair.value().plain());
            }
        });
        return fields;
    }

    /** Replaces some fields, without the checks for new jobs. An empty {@code Optional} removes a field. */
    public JobDescription with(Map<String, Object> change) {
        Map<String, Object> fields = fields();
        fields.putAll(change);
        return stored(YamlNode.of(fields)).withClusterOfInputs(clusterOfInputs);
    }

    public JobDescription withClusterOfInputs(Optional<String> cluster) {
        return new JobDescription(
                name,
                layout,
                program,
                requirements,
                workIn,
                inputs,
                outputs,
                routing,
                parameters,
                chain,
                study,
                written,
                cluster);
    }

    /**
     * Returns the key as the user spelled it. A patch must use that spelling, or the patched file would have the key
     * twice.
     */
    public String spelling(String field) {
        return Optional.ofNullable(written.get(field)).map(YamlNode.Pair::key).orElse(field);
    }

    public InputError error(String field, String code, Object... arguments) {
        return new InputError(
                field,
                Optional.ofNullable(written.get(field)).flatMap(YamlNode.Pair::line),
                Message.of(code, arguments));
    }

    /** Whether the job runs in a directory or an environment that its user has on a cluster. */
    public boolean needsClusterFileSystem() {
        return workIn.isPresent() || program.runsIn().isPresent();
    }

    /** Returns the paths that {@code workIn} and an environment name on a cluster, by their fields. */
    public Map<String, ClusterPath> clusterPaths() {
        Map<String, ClusterPath> paths = new LinkedHashMap<>();
        workIn.ifPresent(directory -> paths.put("workIn", directory));
        program.runsIn()
                .filter(each -> !each.place().isRelative())
                .ifPresent(each -> paths.put(each.kind().toString(), each.place()));
        return paths;
    }

    /** Returns the cluster that the job must run on, because it reads or writes files there. */
    public Optional<String> requiredCluster() {
        if (needsClusterFileSystem()) {
            Optional<String> named = clusterPaths().values().stream()
                    .flatMap(path -> path.cluster().stream())
                    .findFirst();
            if (named.isPresent()) {
                return named;
            }
        }
        for (Input input : inputs) {
            if (input.from() instanceof FileLocation.OnCluster remote) {
                return Optional.of(remote.cluster());
            }
        }
        for (Output output : outputs) {
            if (output.to().orElse(null) instanceof FileLocation.OnCluster remote) {
                return Optional.of(remote.cluster());
            }
        }
        return clusterOfInputs;
    }

    /** Returns the outputs whose destination is not the portal. */
    public List<Output> outputsNotForPortal() {
        return outputs.stream()
                .filter(output -> output.to()
                        .filter(to -> !(to instanceof FileLocation.Portal))
                        .isPresent())
                .toList();
    }

    /** Whether an input brings this name into the working directory. */
    public boolean stages(String name) {
        return inputs.stream().anyMatch(input -> WorkPath.isWithin(name, input.to()));
    }
}
