package berth.description.reading;

import berth.catalogue.Gpus;
import berth.catalogue.Synonyms;
import berth.description.Chain;
import berth.description.JobDescription;
import berth.description.Layout;
import berth.description.Parameters;
import berth.description.Program;
import berth.description.Requirements;
import berth.description.ResultPattern;
import berth.description.Routing;
import berth.description.SessionKind;
import berth.description.WorkPath;
import berth.settings.cluster.SchedulerKinds;
import berth.text.BadValue;
import berth.text.DataSize;
import berth.text.Durations;
import berth.text.InvalidInput;
import berth.text.TextDecoder;
import berth.text.format.FieldReader;
import berth.text.format.SchedulerNames;
import berth.text.format.YamlNode;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Turns a YAML or JSON document into a {@link JobDescription}, or throws with all its errors. */
public final class DescriptionReader {
    private static final List<String> FIELDS_WITH_PLACEHOLDERS = Stream.concat(
                    Stream.of("name", "arguments", "input", "output", "workIn", "checkpoint"),
                    JobDescription.SIZE_FIELDS.stream())
            .toList();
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
            Map.entry("workIn", "chdir workdir cwd directory"),
            Map.entry("container", "image apptainer singularity containerimage"),
            Map.entry("venv", "virtualenv"),
            Map.entry("input", "inputfiles"),
            Map.entry("output", "outputfiles"),
            Map.entry("checkpoint", "signal legs"),
            Map.entry("maxRunning", "throttle maxconcurrent concurrency"),
            Map.entry("features", "constraint constraints"),
            Map.entry("wholeNodes", "exclusive"),
            Map.entry("schedulerOptions", "options reservation licenses"),
            Map.entry("parameters", "array sweep params"),
            Map.entry("after", "dependency dependson afterok"),
            Map.entry("restartable", "requeue")));
    private static final DataSize MAX_SWEEP_SIZE = DataSize.mebibytes(64);
    private static final int MAX_GPUS = 1000;
    private static final int MAX_NAME_LENGTH = 500;

    private DescriptionReader() {}

    /** @param files returns the content of a file that is sent with the job, by its name */
    public static JobDescription read(YamlNode root, Function<String, Optional<byte[]>> files) {
        FieldReader fields = FieldReader.of(root, JobDescription.FIELDS, FOREIGN_KEYS);
        fields.replace("parameters", node -> withTableInlined(node, files));
        fields.list("schedulerOptions", node -> SchedulerKinds.checkedJobOption(FieldReader.oneLine(node.text())));
        JobDescription job = read(fields, ParametersReader::checkedTable);
        OutputChecks.check(job, fields);
        WorkInChecks.check(job, fields);
        if (job.isSweep() && job.sizes().size() > JobDescription.MAX_SIZES) {
            fields.error("parameters", "sweep.too-many-sizes", JobDescription.MAX_SIZES);
        }
        fields.throwIfInvalid();
        return job;
    }

    /**
     * Reads a stored description. It skips the checks for new jobs, so that adding a check never makes a stored job
     * unreadable.
     */
    public static JobDescription readStored(YamlNode root) {
        return read(FieldReader.of(root, JobDescription.FIELDS, FOREIGN_KEYS), ParametersReader::storedTable);
    }

    private static JobDescription read(FieldReader fields, UnaryOperator<YamlNode> tableReader) {
        Optional<YamlNode> values = fields.value("parameters", tableReader);
        values.ifPresent(node -> fields.replace("parameters", typed -> node));
        Parameters parameters = values.flatMap(node -> fields.value("parameters", ParametersReader::read))
                .orElse(Parameters.NONE);
        Map<String, YamlNode.Pair> written = Collections.unmodifiableMap(new LinkedHashMap<>(fields.written()));
        Optional<String> name = fields.text("name", DescriptionReader::name).filter(text -> !text.isEmpty());
        if (sizeOfRuns(written, parameters) > MAX_SWEEP_SIZE.bytes()) {
            fields.error("parameters", "sweep.too-large", MAX_SWEEP_SIZE);
            fields.throwIfInvalid();
        } else if (!parameters.runs().isEmpty()) {
            FIELDS_WITH_PLACEHOLDERS.forEach(key -> fields.replace(
                    key, node -> checkedAndFilled(key, node, parameters.runs().get(0))));
        }
        StagingReader staging = new StagingReader(fields);
        Program program = ProgramReader.read(fields, staging.environment());
        JobDescription job = new JobDescription(
                name.orElseGet(() -> defaultName(program)),
                new LayoutReader(fields).read(),
                program,
                requirements(fields),
                staging.workIn(),
                staging.inputs(),
                staging.outputs(),
                new Routing(
                        fields.word("queue"),
                        fields.text("account", DescriptionReader::schedulerWord),
                        fields.text("qos", DescriptionReader::schedulerWord),
                        fields.text("restartable", FieldReader::flag).orElse(false),
                        fields.text("movable", FieldReader::flag).orElse(false),
                        fields.list("schedulerOptions", node -> node.text().strip())),
                parameters,
                chain(fields),
                StudyReader.read(fields, parameters),
                written,
                Optional.empty());
        parameters.names().stream()
                .filter(program.environment()::containsKey)
                .forEach(both -> fields.error("environment", "sweep.in-environment", both));
        Stream.of("executable", "script", "stdin", "environment", "conda", "venv", "container")
                .forEach(key -> fields.node(key).stream()
                        .flatMap(Placeholders::in)
                        .filter(parameters.names()::contains)
                        .findFirst()
                        .ifPresent(unexpanded ->
                                fields.error(key, "sweep.not-here", unexpanded, FIELDS_WITH_PLACEHOLDERS)));
        if (program.session().isPresent() && fields.has("parameters")) {
            fields.error("session", "program.session-sweep");
        }
        Gpus gpus = job.requirements().gpus();
        if (gpus.count() > 0 && job.layout().topology() instanceof Layout.Anywhere) {
            fields.error("gpusPerNode", "layout.gpus");
        }
        if (gpus.model().isPresent() && !fields.has("gpusPerNode")) {
            fields.error("gpuModel", "needs.model-alone");
        }
        fields.throwIfInvalid();
        return job;
    }

    /**
     * Replaces the name of a parameter table with its text, so that the description can be repeated without the file.
     */
    static YamlNode withTableInlined(YamlNode node, Function<String, Optional<byte[]>> files) {
        return node instanceof YamlNode.Text name && Parameters.isTableFileName(name.value())
                ? files.apply(WorkPath.checked(name.value().strip()))
                        .<YamlNode>map(file -> new YamlNode.Text(tableText(file), node.line()))
                        .orElse(node)
                : node;
    }

    private static String tableText(byte[] file) {
        String text;
        try {
            text = TextDecoder.decode(file);
        } catch (InvalidInput e) {
            throw InvalidInput.of("parameters", "yaml.encoding");
        }
        if (!ParametersReader.hasSeveralLines(text)) {
            throw InvalidInput.of("parameters", "sweep.no-runs");
        }
        return text;
    }

    /** Estimates from above how many characters the descriptions of all runs take together. */
    private static double sizeOfRuns(Map<String, YamlNode.Pair> written, Parameters parameters) {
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

    private static YamlNode checkedAndFilled(String key, YamlNode node, Map<String, String> values) {
        Placeholders.in(node)
                .filter(name -> !values.containsKey(name))
                .findFirst()
                .ifPresent(name -> {
                    throw new BadValue("sweep.unknown", name, values.keySet());
                });
        return filled(key, node, values);
    }

    private static YamlNode filled(String key, YamlNode node, Map<String, String> values) {
        return key.equals("output")
                ? Placeholders.filledOutputs(node, values, from -> true)
                : Placeholders.filled(node, values);
    }

    /** Makes the description of one run of a sweep, with its parameter values filled in. */
    public static JobDescription run(JobDescription sweep, Map<String, String> values) {
        Map<String, YamlNode.Pair> pairs = new LinkedHashMap<>(sweep.written());
        Map<String, String> environment = new LinkedHashMap<>(sweep.program().environment());
        environment.putAll(values);
        pairs.remove("parameters");
        pairs.remove("maxRunning");
        pairs.computeIfPresent(
                "results", (key, pair) -> new YamlNode.Pair(key, resultsOfRun(sweep, values), pair.line()));
        pairs.put("environment", new YamlNode.Pair("environment", YamlNode.of(environment), Optional.empty()));
        FIELDS_WITH_PLACEHOLDERS.forEach(key -> pairs.computeIfPresent(
                key, (same, pair) -> new YamlNode.Pair(key, filled(key, pair.value(), values), pair.line())));
        return readStored(new YamlNode.Mapping(List.copyOf(pairs.values()), Optional.empty()));
    }

    private static YamlNode resultsOfRun(JobDescription sweep, Map<String, String> values) {
        Map<String, Object> results = new LinkedHashMap<>();
        sweep.study()
                .results()
                .forEach((name, result) ->
                        results.put(name, new ResultPattern(result.pattern(), result.fileOfRun(values)).fields()));
        return YamlNode.of(results);
    }

    private static Chain chain(FieldReader fields) {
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

    private static Requirements requirements(FieldReader fields) {
        if (fields.has("memory") && fields.has("memoryPerCore")) {
            fields.error("memoryPerCore", "needs.both-memories");
        }
        return new Requirements(
                fields.text("walltime", Durations::parse),
                fields.text("memory", DataSize::parse),
                fields.text("memoryPerCore", DataSize::parse),
                fields.text("disk", DataSize::parse),
                fields.text("localDisk", DataSize::parse),
                fields.word("architecture").map(Synonyms::canonical),
                fields.word("interconnect").map(Synonyms::canonical),
                fields.word("mpiType"),
                fields.list("softenv", node -> FieldReader.oneLine(node.text())),
                new Gpus(
                        fields.text(
                                        "gpusPerNode",
                                        text -> text.strip().equals("0") ? 0 : FieldReader.wholeNumber(text, MAX_GPUS))
                                .orElse(0),
                        fields.text("gpuModel", DescriptionReader::schedulerWord)),
                fields.list("features", node -> features(node.text())).stream()
                        .flatMap(List::stream)
                        .distinct()
                        .toList(),
                fields.text("wholeNodes", FieldReader::flag).orElse(false));
    }

    /** People also write several features as one text. A {@code |} stays, and means any one of them. */
    private static List<String> features(String typed) {
        List<String> features =
                List.of(typed.strip().replaceAll("\\s*\\|\\s*", "|").split("[\\s,&]+"));
        if (typed.contains("&") && typed.contains("|")) {
            throw new BadValue("needs.mixed-features", typed);
        } else if (!features.stream()
                .flatMap(choice -> Stream.of(choice.split("\\|", -1)))
                .allMatch(SchedulerNames::isFeature)) {
            throw new BadValue("value.scheduler-word", typed);
        }
        return features;
    }

    private static String name(String text) {
        if (text.length() > MAX_NAME_LENGTH) {
            throw new BadValue("value.too-long", MAX_NAME_LENGTH);
        }
        return text.strip();
    }

    private static String defaultName(Program program) {
        String name = program.command() instanceof Program.Executable executable
                ? WorkPath.baseName(executable.path())
                : program.session()
                        .filter(SessionKind.JUPYTER::equals)
                        .map(any -> "JupyterLab")
                        .orElse("script");
        return name.substring(0, Math.min(name.length(), MAX_NAME_LENGTH));
    }

    /** Checks a value that goes into a directive such as {@code #SBATCH}, where shell quoting does not apply. */
    private static String schedulerWord(String typed) {
        String text = typed.strip();
        if (!SchedulerNames.is(text)) {
            throw new BadValue("value.scheduler-word", typed);
        }
        return text;
    }

    private static Map<String, String> inverted(Map<String, String> foreignKeysByBerthKey) {
        Map<String, String> berthKeys = new HashMap<>();
        foreignKeysByBerthKey.forEach(
                (key, foreign) -> Stream.of(foreign.split(" ")).forEach(each -> berthKeys.put(each, key)));
        return Map.copyOf(berthKeys);
    }
}
