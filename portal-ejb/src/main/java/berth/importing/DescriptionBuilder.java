package berth.importing;

import berth.description.JobDescription;
import berth.description.Parameters;
import berth.settings.cluster.SchedulerKinds;
import berth.text.BadValue;
import berth.text.DataSize;
import berth.text.Durations;
import berth.text.InputError;
import berth.text.InvalidInput;
import berth.text.Message;
import berth.text.format.FieldReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Collects what a job file asks for, in terms that all batch systems share, and turns it into the fields of a job
 * description. It also gathers the notes and errors of the import.
 */
final class DescriptionBuilder {
    /** The parameter that replaces the scheduler's variable for the index in a job array. */
    static final String TASK_ID = "TASK_ID";

    private static final Pattern VARIABLE = Pattern.compile("(?:\"[^\"]*+\"|'[^']*+'|[^,])++");
    private static final Pattern INDICES = Pattern.compile("(\\d{1,8})(?:-(\\d{1,8})(?::([1-9]\\d{0,7}))?)?");

    /** The amounts that directives set. Memory and disk are in MiB. */
    enum Amount {
        RANKS,
        NODES,
        RANKS_PER_NODE,
        THREADS,
        MEMORY_PER_CORE,
        MEMORY_PER_NODE,
        MEMORY_PER_JOB,
        DISK_PER_NODE,
        GPUS_PER_NODE,
        GPUS_PER_RANK,
        GPUS_PER_JOB,
        CORES_PER_GPU,
        MEMORY_PER_GPU,
        RANKS_PER_GPU,
        VIRTUAL_MEMORY_PER_CORE,
        VIRTUAL_MEMORY_PER_JOB
    }

    private static final int MAX_AMOUNT = 1_000_000_000;

    /** These fields go into the description unchanged. */
    final Map<String, Object> verbatimFields = new HashMap<>();

    final Map<String, String> environment = new LinkedHashMap<>();
    final List<Message> notes = new ArrayList<>();
    private final Map<Amount, Long> amounts = new EnumMap<>(Amount.class);
    private final List<InputError> errors = new ArrayList<>();
    private String currentDirective = "";
    Optional<String> shell = Optional.empty();
    Optional<StandardInput> stdin = Optional.empty();
    Optional<Object> array = Optional.empty();
    final List<Integer> indices = new ArrayList<>();
    final List<String> schedulerOptions = new ArrayList<>();

    /** The value of OMP_NUM_THREADS that a directive gives, where it is not the number of cores. */
    Optional<String> ownThreads = Optional.empty();

    /** The directory on the cluster that the script runs in. */
    Optional<String> directory = Optional.empty();

    Optional<String> containerMounts = Optional.empty();

    boolean usesMpi;

    /** Whether the ranks came from PBS's count of cores. A script on one node with no launcher uses those as threads. */
    boolean ranksAreCores;
    /**
     * Whether the threads came from Grid Engine slots on one node. An MPI launcher in the script turns those into
     * ranks.
     */
    boolean threadsAreSlots;

    /** Runs the reader of one directive. The notes and errors that it adds name the directive's line and text. */
    void readDirective(int line, String directive, Runnable reader) {
        currentDirective = Message.of("import.where", line, directive).text();
        try {
            reader.run();
        } catch (BadValue e) {
            errors.add(new InputError(directive, Optional.of(line), e.message()));
        }
    }

    void note(String code, Object... arguments) {
        notes.add(Message.of("import.at", currentDirective, Message.of(code, arguments)));
    }

    void noteOnWholeJob(String code, Object... arguments) {
        notes.add(Message.of(code, arguments));
    }

    void put(Amount amount, String text) {
        put(amount, number(text));
    }

    void put(Amount amount, long value) {
        amounts.put(amount, value);
    }

    Optional<Long> get(Amount amount) {
        return Optional.ofNullable(amounts.get(amount));
    }

    static long number(String text) {
        return FieldReader.wholeNumber(text, MAX_AMOUNT);
    }

    /** @param unit the unit of a number that has none */
    void putSize(Amount amount, String text, String unit) {
        if (text.matches("0+[A-Za-z]*")) {
            // A memory of 0 asks for all of a node's, and a disk of 0 for none.
            if (amount != Amount.DISK_PER_NODE) {
                verbatimFields.put("wholeNodes", "true");
            }
        } else {
            put(
                    amount,
                    Math.min(
                            MAX_AMOUNT,
                            DataSize.parse(text.matches("[\\d.]+") ? text + unit : text)
                                    .mebibytesUp()));
        }
    }

    /** Reads a request for GPUs, such as {@code 2} or {@code a100:2}. */
    void putGpus(Amount amount, String typed) {
        String text = typed.matches("(?i)true|yes") ? "1" : typed.matches("(?i)false|no") ? "0" : typed;
        Matcher gpus = Pattern.compile("(?:([^:]+):)?(\\d+)")
                .matcher(text.matches(".*\\D") || text.matches("[^:]*[A-Za-z][^:]*") ? text + ":1" : text);
        if (!gpus.matches()) {
            throw new BadValue("number.unreadable", text);
        } else if (!gpus.group(2).matches("0+")) {
            put(amount, gpus.group(2));
            Optional.ofNullable(gpus.group(1)).ifPresent(model -> verbatimFields.put("gpuModel", model));
        }
    }

    void putTime(Duration time) {
        if (time.isZero()) {
            note("import.no-limit");
        } else {
            verbatimFields.put("walltime", Durations.format(time));
        }
    }

    /** Parses a duration in the form {@code [[[days:]hours:]minutes:]seconds}. */
    static Duration parseClockTime(String text) {
        if (!text.matches("\\d{1,8}(:\\d{0,4}){0,3}")) {
            throw new BadValue("time.unreadable", text);
        }
        List<String> parts = List.of(text.split(":", -1));
        List<Integer> seconds = List.of(1, 60, 3600, 86_400);
        return Duration.ofSeconds(IntStream.range(0, parts.size())
                .mapToLong(i -> seconds.get(i) * Long.parseLong("0" + parts.get(parts.size() - 1 - i)))
                .sum());
    }

    /** Reads the indices of a job array, such as {@code 1-9:2,15%4}. Each element becomes a run of a sweep. */
    void putArray(String text) {
        String[] parts = text.split("%", 2);
        indices.clear();
        for (String item : parts[0].split(",", -1)) {
            Matcher range = INDICES.matcher(item);
            if (!range.matches()) {
                throw new BadValue("import.indices", item);
            }
            int first = Integer.parseInt(range.group(1));
            int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
            int step = range.group(3) == null ? 1 : Integer.parseInt(range.group(3));
            if (last < first) {
                throw new BadValue("import.indices", item);
            }
            if (indices.size() + (last - first) / step >= Parameters.MAX_RUNS) {
                throw new BadValue("sweep.too-many", Parameters.MAX_RUNS);
            }
            IntStream.iterate(first, i -> i <= last, i -> i + step).forEach(i -> indices.add(i));
        }
        boolean oneRange = parts[0].matches("[1-9]\\d*-[\\d:]+|0-[\\d:]+");
        array = Optional.of(
                oneRange
                        ? parts[0].replace("-", "..").replace(":", " step ")
                        : indices.stream().map(Object::toString).toList());
        note("import.array", TASK_ID);
        if (parts.length > 1) {
            putMaxRunning(parts[1]);
        }
    }

    /** Schedulers take 0 for no limit. */
    void putMaxRunning(String text) {
        if (!text.matches("0+")) {
            verbatimFields.put("maxRunning", Math.min(Parameters.MAX_RUNS, number(text)));
        }
    }

    /**
     * Reads exported variables, such as {@code A=1,B}. A name without a value is dropped with a note, since it would
     * take its value from the submitting shell.
     */
    void putVariables(String list) {
        for (String quoted :
                VARIABLE.matcher(list).results().map(found -> found.group()).toList()) {
            String item = quoted.replaceAll("\"([^\"]*)\"|'([^']*)'", "$1$2").strip();
            if (item.startsWith("OMP_NUM_THREADS=")) {
                ownThreads = Optional.of(item.substring(item.indexOf('=') + 1));
            } else if (item.matches("(?!SLURM_|BERTH_)[A-Za-z_]\\w*=.*")) {
                environment.put(item.substring(0, item.indexOf('=')), item.substring(item.indexOf('=') + 1));
            } else if (!item.equalsIgnoreCase("none")) {
                note("import.environment");
            }
        }
    }

    /** A relative directory is dropped, since it depends on where the script was submitted from. */
    void putDirectory(String path) {
        if (path.matches("/[^$]*")) {
            directory = Optional.of(path);
        } else if (!path.matches("\\./?")) {
            note("import.relative-directory");
        }
    }

    /** Carries an option that Berth has no field for to the scheduler, if a job may have it. */
    void putSchedulerOption(String option) {
        try {
            schedulerOptions.add(SchedulerKinds.checkedJobOption(option));
        } catch (BadValue e) {
            note("import.dropped");
        }
    }

    /** Whether the file takes whole nodes, and leaves the number of ranks to its launcher. */
    boolean fillsWholeNodes() {
        return verbatimFields.containsKey("wholeNodes")
                && Stream.of(Amount.RANKS, Amount.RANKS_PER_NODE, Amount.THREADS)
                        .noneMatch(amounts::containsKey);
    }

    /** Turns what is given for each GPU into amounts for each rank and node. Call it once all directives are read. */
    void resolveAmountsPerGpu() {
        long nodes = get(Amount.NODES).orElse(1L);
        Optional<Long> all = get(Amount.GPUS_PER_JOB)
                .or(() -> get(Amount.GPUS_PER_NODE).map(each -> each * nodes))
                .or(() -> get(Amount.GPUS_PER_RANK).map(each -> each * ranks()));
        all.map(gpus -> Math.min(gpus, MAX_AMOUNT)).ifPresent(gpus -> {
            get(Amount.RANKS_PER_GPU).ifPresent(each -> amounts.putIfAbsent(Amount.RANKS, each * gpus));
            get(Amount.CORES_PER_GPU)
                    .ifPresent(each -> amounts.putIfAbsent(Amount.THREADS, divideRoundingUp(each * gpus, ranks())));
            get(Amount.MEMORY_PER_GPU)
                    .ifPresent(each -> amounts.putIfAbsent(Amount.MEMORY_PER_JOB, Math.min(MAX_AMOUNT, each * gpus)));
        });
    }

    long ranks() {
        return get(Amount.RANKS)
                .orElse(get(Amount.NODES).orElse(1L)
                        * get(Amount.RANKS_PER_NODE).orElse(1L));
    }

    long threads() {
        return get(Amount.THREADS).orElse(1L);
    }

    boolean isMpi() {
        return ranks() > 1 || usesMpi;
    }

    private Optional<Long> ranksPerNode() {
        Optional<Long> spread = get(Amount.NODES).map(nodes -> divideRoundingUp(ranks(), nodes));
        return ranks() == 1
                ? Optional.of(1L)
                : spread.or(() -> get(Amount.RANKS_PER_NODE).map(max -> Math.min(max, ranks())));
    }

    Map<String, Object> fields() {
        Map<String, Object> all = new HashMap<>(verbatimFields);
        layout(all);
        get(Amount.MEMORY_PER_CORE)
                .map(each -> each * threads())
                .or(() -> get(Amount.MEMORY_PER_JOB).map(total -> divideRoundingUp(total, ranks())))
                .or(() -> sharePerRank(Amount.MEMORY_PER_NODE))
                .or(() -> get(Amount.VIRTUAL_MEMORY_PER_CORE).map(each -> each * threads()))
                .or(() -> get(Amount.VIRTUAL_MEMORY_PER_JOB).map(total -> divideRoundingUp(total, ranks())))
                .ifPresent(size -> all.put("memory", DataSize.mebibytes(size).inDescriptionSyntax()));
        sharePerRank(Amount.DISK_PER_NODE)
                .ifPresent(size -> all.put("localDisk", DataSize.mebibytes(size).inDescriptionSyntax()));
        gpus(all);
        array.ifPresent(values -> all.put("parameters", Map.of(TASK_ID, values)));
        // The runs of a sweep cannot share a workIn, so the script of an array changes to the directory itself.
        directory.filter(any -> array.isEmpty()).ifPresent(path -> all.put("workIn", path));
        containerMounts.ifPresent(mounts -> environment.put("APPTAINER_BIND", mounts));
        if (!schedulerOptions.isEmpty()) {
            all.put("schedulerOptions", schedulerOptions.stream().distinct().toList());
        }
        if (!environment.isEmpty()) {
            all.put("environment", environment);
        }
        Map<String, Object> ordered = new LinkedHashMap<>();
        JobDescription.FIELDS.stream().filter(all::containsKey).forEach(key -> ordered.put(key, all.get(key)));
        return ordered;
    }

    private void layout(Map<String, Object> all) {
        all.put("jobType", isMpi() ? (threads() > 1 ? "mix" : "mpi") : threads() > 1 ? "omp" : "single");
        if (!isMpi()) {
            get(Amount.THREADS).filter(threads -> threads > 1).ifPresent(threads -> all.put("count", threads));
            return;
        }
        all.put("count", ranks());
        get(Amount.NODES).ifPresent(nodes -> all.put("nodes", Math.min(nodes, ranks())));
        all.put("ranksPerNode", ranksPerNode().<Object>map(count -> count).orElse("auto"));
        if (threads() > 1) {
            all.put("threads", threads());
            if (!verbatimFields.containsKey("wholeNodes")) {
                noteOnWholeJob("import.whole-nodes");
            }
        }
    }

    private Optional<Long> sharePerRank(Amount perNode) {
        if (get(perNode).isPresent() && ranksPerNode().isEmpty()) {
            noteOnWholeJob("import.per-node", DataSize.mebibytes(get(perNode).get()), ranks());
        }
        return get(perNode).map(size -> divideRoundingUp(size, ranksPerNode().orElse(ranks())));
    }

    private void gpus(Map<String, Object> all) {
        long perNode = ranksPerNode().orElse(ranks());
        Optional<Long> derived = get(Amount.GPUS_PER_RANK)
                .map(each -> each * perNode)
                .or(() -> get(Amount.GPUS_PER_JOB)
                        .map(total -> divideRoundingUp(total, divideRoundingUp(ranks(), perNode))));
        get(Amount.GPUS_PER_NODE).or(() -> derived).ifPresent(gpus -> all.put("gpusPerNode", gpus));
        if (get(Amount.GPUS_PER_NODE).isEmpty()
                && derived.isPresent()
                && ranksPerNode().isEmpty()) {
            all.put("ranksPerNode", perNode);
            noteOnWholeJob("import.gpus-on-one-node", derived.get(), ranks());
        }
    }

    private static long divideRoundingUp(long total, long parts) {
        return (total + parts - 1) / parts;
    }

    void throwIfInvalid() {
        if (!errors.isEmpty()) {
            throw new InvalidInput(errors);
        }
    }
}
