package berth.description;

import berth.catalogue.Gpus;
import berth.catalogue.Synonyms;
import berth.text.BadValue;
import berth.text.DataSize;
import berth.text.Fields;
import berth.text.Node;
import berth.text.SchedulerWord;
import berth.text.Times;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Turns a YAML or JSON document into a {@link JobDescription}, or into the list of all that is wrong with it. */
final class DescriptionReader {
    private static final List<String> NOT_SUPPORTED = List.of("parameters", "after");
    private static final List<String> KEYS = Stream.concat(JobDescription.FIELDS.stream(), NOT_SUPPORTED.stream())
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
            Map.entry("input", "inputfiles"),
            Map.entry("output", "outputfiles"),
            Map.entry("account", "project"),
            Map.entry("restartable", "requeue")));
    private static final int MOST_GPUS = 1000;
    private static final int LONGEST_NAME = 500;

    private DescriptionReader() {}

    static JobDescription read(Node root) {
        Fields fields = Fields.of(root, KEYS, FOREIGN_KEYS);
        NOT_SUPPORTED.stream().filter(fields::has).forEach(key -> fields.error(key, "key.not-supported", key));
        Program program = ProgramReader.read(fields);
        StagingReader staging = new StagingReader(fields);
        JobDescription job = new JobDescription(
                fields.text("name", DescriptionReader::name)
                        .filter(name -> !name.isEmpty())
                        .orElseGet(() -> nameOf(program)),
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
                fields.written(),
                Optional.empty());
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
