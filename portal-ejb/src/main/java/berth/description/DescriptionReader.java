package berth.description;

import berth.catalogue.Gpus;
import berth.catalogue.Synonyms;
import berth.text.BadValue;
import berth.text.DataSize;
import berth.text.Fields;
import berth.text.InvalidInput;
import berth.text.Node;
import berth.text.SchedulerWord;
import berth.text.Times;
import berth.text.Yaml;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Turns a YAML or JSON document into a {@link JobDescription}, or into the list of all that is wrong with it. */
final class DescriptionReader {
    private static final List<String> EXPANDED = List.of("name", "arguments", "input", "output");
    private static final Map<String, String> FOREIGN_KEYS = inverted(Map.ofEntries(
            Map.entry("count", "ntasks cpus ncpus cores np ranks tasks"),
            Map.entry("walltime", "time timelimit wallclock"),
            Map.entry("queue", "partition cluster"),
            Map.entry("gpusPerNode", "gpus gpu gres"),
            Map.entry("gpuModel", "gputype"),
            Map.entry("ranksPerNode", "ntaskspernode taskspernode ppn countpernode"),
            Map.entry("threads", "cpuspertask ompthreads"),
            Map.entry("memory", "mem ram"),
            Map.entry("memoryPerCore", "mempercpu"),
            Map.entry("localDisk", "tmp"),
            Map.entry("name", "jobname title"),
            Map.entry("jobType", "type"),
            Map.entry("executable", "command cmd program exe"),
            Map.entry("arguments", "args"),
            Map.entry("environment", "env export"),
            Map.entry("softenv", "module modules software runtimeenvironment"),
            Map.entry("architecture", "arch platform"),
            Map.entry("mpiType", "mpi"),
            Map.entry("input", "inputfiles"),
            Map.entry("output", "outputfiles"),
            Map.entry("account", "project"),
            Map.entry("parameters", "array sweep params"),
            Map.entry("after", "dependency dependson afterok"),
            Map.entry("restartable", "requeue")));
    private static final DataSize LARGEST_SWEEP = DataSize.mebibytes(64);
    private static final int MOST_GPUS = 1000;
    private static final int LONGEST_NAME = 500;

    private DescriptionReader() {}

    /** @param files gives the content of one that is sent with the job */
    static JobDescription read(Node root, Function<String, Optional<byte[]>> files) {
        Fields fields = Fields.of(root, JobDescription.FIELDS, FOREIGN_KEYS);
        fields.replace("parameters", node -> inlined(node, files));
        Parameters parameters =
                fields.value("parameters", ParametersReader::read).orElse(Parameters.NONE);
        Map<String, Node.Pair> written = Collections.unmodifiableMap(new LinkedHashMap<>(fields.written()));
        Optional<String> name = fields.text("name", DescriptionReader::name).filter(text -> !text.isEmpty());
        if (sizeOfRuns(written, parameters) > LARGEST_SWEEP.bytes()) {
            fields.error("parameters", "sweep.too-large", LARGEST_SWEEP);
            fields.throwIfInvalid();
        } else if (!parameters.runs().isEmpty()) {
            EXPANDED.forEach(key ->
                    fields.replace(key, node -> expanded(node, parameters.runs().get(0))));
        }
        Program program = ProgramReader.read(fields);
        StagingReader staging = new StagingReader(fields);
        JobDescription job = new JobDescription(
                name.orElseGet(() -> nameOf(program)),
                new LayoutReader(fields).read(),
                program,
                needs(fields),
                staging.inputs(),
                staging.outputs(),
                new Routing(
                        fields.word("queue"),
                        fields.text("account", DescriptionReader::schedulerWord),
                        fields.text("qos", DescriptionReader::schedulerWord),
                        fields.text("restartable", Fields::flag).orElse(false)),
                parameters,
                chain(fields),
                written,
                Optional.empty());
        parameters.names().stream()
                .filter(program.environment()::containsKey)
                .forEach(both -> fields.error("environment", "sweep.in-environment", both));
        Stream.of("executable", "script", "stdin", "environment")
                .forEach(key -> fields.node(key).stream()
                        .flatMap(Placeholders::in)
                        .filter(parameters.names()::contains)
                        .findFirst()
                        .ifPresent(unexpanded -> fields.error(key, "sweep.not-here", unexpanded, EXPANDED)));
        Gpus gpus = job.needs().gpus();
        if (gpus.count() > 0 && job.layout().topology() instanceof Layout.Anywhere) {
            fields.error("gpusPerNode", "layout.gpus");
        }
        if (gpus.model().isPresent() && !fields.has("gpusPerNode")) {
            fields.error("gpuModel", "needs.model-alone");
        }
        fields.throwIfInvalid();
        return job;
    }

    /** A table is kept in the description, so that this is whole without the file. */
    private static Node inlined(Node node, Function<String, Optional<byte[]>> files) {
        try {
            return node instanceof Node.Text name && Parameters.mayBeIn(name.value())
                    ? files.apply(WorkPath.checked(name.value().strip()))
                            .<Node>map(table -> new Node.Text(Yaml.decode(table), node.line()))
                            .orElse(node)
                    : node;
        } catch (InvalidInput e) {
            throw InvalidInput.of("parameters", "yaml.encoding");
        }
    }

    /** At most this, once they are written out. */
    private static double sizeOfRuns(Map<String, Node.Pair> written, Parameters parameters) {
        if (parameters.runs().isEmpty()) {
            return 0;
        }
        double longest = parameters.runs().stream()
                .flatMap(run -> run.values().stream())
                .mapToInt(String::length)
                .max()
                .orElse(0);
        return parameters.runs().size()
                * written.entrySet().stream()
                        .filter(field -> !field.getKey().equals("parameters"))
                        .map(field -> field.getValue().value())
                        .mapToDouble(node -> node.plain().toString().length()
                                + longest * Placeholders.in(node).count())
                        .sum();
    }

    private static Node expanded(Node node, Map<String, String> values) {
        Placeholders.in(node)
                .filter(name -> !values.containsKey(name))
                .findFirst()
                .ifPresent(name -> {
                    throw new BadValue("sweep.unknown", name, values.keySet());
                });
        return Placeholders.filled(node, values);
    }

    /** One run of a sweep, as a job of its own. */
    static JobDescription run(JobDescription sweep, Map<String, String> values) {
        Map<String, Node.Pair> pairs = new LinkedHashMap<>(sweep.written());
        Map<String, String> environment = new LinkedHashMap<>(sweep.program().environment());
        environment.putAll(values);
        pairs.remove("parameters");
        pairs.put("environment", new Node.Pair("environment", Node.of(environment), Optional.empty()));
        EXPANDED.forEach(key -> pairs.computeIfPresent(
                key, (same, pair) -> new Node.Pair(key, Placeholders.filled(pair.value(), values), pair.line())));
        return read(new Node.Mapping(List.copyOf(pairs.values()), Optional.empty()), name -> Optional.empty());
    }

    private static Chain chain(Fields fields) {
        return new Chain(
                fields.list("after", node -> jobId(node.text())).stream()
                        .distinct()
                        .toList(),
                fields.text("continues", DescriptionReader::jobId));
    }

    private static String jobId(String typed) {
        if (!typed.strip().matches("[\\w-]{1,64}")) {
            throw new BadValue("place.no-job", typed);
        }
        return typed.strip();
    }

    private static Needs needs(Fields fields) {
        if (fields.has("memory") && fields.has("memoryPerCore")) {
            fields.error("memoryPerCore", "needs.both-memories");
        }
        return new Needs(
                fields.text("walltime", Times::parse),
                fields.text("memory", DataSize::parse),
                fields.text("memoryPerCore", DataSize::parse),
                fields.text("disk", DataSize::parse),
                fields.text("localDisk", DataSize::parse),
                fields.word("architecture").map(Synonyms::canonical),
                fields.word("interconnect").map(Synonyms::canonical),
                fields.word("mpiType"),
                fields.list("softenv", node -> Fields.oneLine(node.text())),
                new Gpus(
                        fields.text(
                                        "gpusPerNode",
                                        text -> text.strip().equals("0") ? 0 : Fields.wholeNumber(text, MOST_GPUS))
                                .orElse(0),
                        fields.text("gpuModel", DescriptionReader::schedulerWord)));
    }

    private static String name(String text) {
        if (text.length() > LONGEST_NAME) {
            throw new BadValue("value.too-long", LONGEST_NAME);
        }
        return text.strip();
    }

    private static String nameOf(Program program) {
        String name = program.command() instanceof Program.Executable executable
                ? WorkPath.baseName(executable.path())
                : "script";
        return name.substring(0, Math.min(name.length(), LONGEST_NAME));
    }

    /** These go into {@code #SBATCH} lines, which have quoting rules of their own. */
    private static String schedulerWord(String typed) {
        String text = typed.strip();
        if (!SchedulerWord.is(text)) {
            throw new BadValue("value.scheduler-word", typed);
        }
        return text;
    }

    private static Map<String, String> inverted(Map<String, String> foreignKeysByOurs) {
        Map<String, String> ours = new HashMap<>();
        foreignKeysByOurs.forEach(
                (key, foreign) -> Stream.of(foreign.split(" ")).forEach(each -> ours.put(each, key)));
        return Map.copyOf(ours);
    }
}
