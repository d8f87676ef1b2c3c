package berth.importing;

import berth.importing.DescriptionBuilder.Amount;
import berth.text.BadValue;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the options of {@code qsub} in Grid Engine. */
final class GridEngineOptions {
    private static final Pattern ONE_NODE =
            Pattern.compile("(?i).*(smp|omp(?!i)|openmp(?!i)|thread|shared|shm|local|serial|multicore).*");

    private GridEngineOptions() {}

    static void read(String option, List<String> values, DescriptionBuilder builder) {
        String value = String.join(" ", values);
        switch (option) {
            case "-N" -> builder.verbatimFields.put("name", value);
            case "-A", "-P" -> builder.verbatimFields.put("account", value);
            case "-pe" -> slots(values, builder);
            case "-l" ->
                Stream.of(value.split("[,\\s]+", -1))
                        .filter(item -> !item.isEmpty())
                        .forEach(item -> resource(item, builder));
            case "-r" -> builder.verbatimFields.put("restartable", Boolean.toString(value.matches("(?i)y.*")));
            case "-S" -> builder.shell = Optional.of(value);
            case "-v" -> builder.putVariables(value);
            case "-V" -> builder.note("import.environment");
            case "-t" -> builder.putArray(value);
            case "-tc" -> builder.putMaxRunning(value);
            case "-i" -> builder.stdin = StandardInput.ofGridEngine(value, builder);
            case "-wd" -> builder.putDirectory(value);
            case "-q" -> builder.note("import.queue", value);
            case "-o", "-e", "-j" -> builder.note("import.logs");
            case "-m", "-M" -> builder.note("import.mail");
            case "-cwd" -> {}
            default -> builder.note("import.dropped");
        }
    }

    /**
     * Reads {@code -pe}. Each site names its own parallel environments, so the name only hints at whether the slots are
     * threads or ranks.
     */
    private static void slots(List<String> values, DescriptionBuilder builder) {
        if (values.size() != 2) {
            throw new BadValue("import.slots");
        }
        boolean threads = ONE_NODE.matcher(values.get(0)).matches();
        builder.threadsAreSlots = threads;
        String minSlots = values.get(1).split("-", 2)[0];
        builder.put(threads ? Amount.THREADS : Amount.RANKS, minSlots);
        builder.note(threads ? "import.slots-threads" : "import.slots-ranks", minSlots);
    }

    private static void resource(String item, DescriptionBuilder builder) {
        String value = item.substring(item.indexOf('=') + 1);
        switch (item.split("=", 2)[0].toLowerCase(Locale.ROOT)) {
            case "h_rt" -> builder.putTime(DescriptionBuilder.parseClockTime(value));
            case "h_vmem", "h_rss", "h_data", "mem", "m_mem_free", "mem_free", "mem_per_core", "virtual_free" -> {
                builder.putSize(Amount.MEMORY_PER_CORE, value, "B");
                builder.note("import.memory-of-slot", item);
            }
            case "excl", "exclusive" ->
                builder.verbatimFields.put("wholeNodes", Boolean.toString(!value.matches("(?i)false|0")));
            case "gpu", "gpus", "ngpus", "gpu_card", "cuda" ->
                builder.putGpus(Amount.GPUS_PER_NODE, item.contains("=") ? value : "1");
            default -> builder.note("import.part-dropped", item);
        }
    }
}
