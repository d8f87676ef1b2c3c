package berth.importing;

import berth.importing.Asked.Amount;
import berth.text.BadValue;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The options of {@code qsub} in Grid Engine. */
final class GridEngineOptions {
    private static final Pattern ONE_NODE =
            Pattern.compile("(?i).*(smp|omp(?!i)|openmp(?!i)|thread|shared|shm|local|serial|multicore).*");

    private GridEngineOptions() {}

    static void read(String option, List<String> values, Asked asked) {
        String value = String.join(" ", values);
        switch (option) {
            case "-N" -> asked.direct.put("name", value);
            case "-A", "-P" -> asked.direct.put("account", value);
            case "-pe" -> slots(values, asked);
            case "-l" ->
                Stream.of(value.split("[,\\s]+", -1))
                        .filter(item -> !item.isEmpty())
                        .forEach(item -> resource(item, asked));
            case "-r" -> asked.direct.put("restartable", Boolean.toString(value.matches("(?i)y.*")));
            case "-S" -> asked.shell = Optional.of(value);
            case "-v" -> asked.putVariables(value);
            case "-V" -> asked.note("import.environment");
            case "-t" -> asked.putArray(value);
            case "-q" -> asked.note("import.queue", value);
            case "-o", "-e", "-j" -> asked.note("import.logs");
            case "-m", "-M" -> asked.note("import.mail");
            case "-cwd" -> {}
            default -> asked.note("import.dropped");
        }
    }

    /** Each site names its own parallel environments, so the name is only a hint. */
    private static void slots(List<String> values, Asked asked) {
        if (values.size() != 2) {
            throw new BadValue("import.slots");
        }
        boolean threads = ONE_NODE.matcher(values.get(0)).matches();
        asked.threadsAreSlots = threads;
        String least = values.get(1).split("-", 2)[0];
        asked.put(threads ? Amount.THREADS : Amount.RANKS, least);
        asked.note(threads ? "import.slots-threads" : "import.slots-ranks", least);
    }

    private static void resource(String item, Asked asked) {
        String value = item.substring(item.indexOf('=') + 1);
        switch (item.split("=", 2)[0].toLowerCase(Locale.ROOT)) {
            case "h_rt" -> asked.putTime(Asked.clock(value));
            case "h_vmem", "h_rss", "h_data", "mem", "m_mem_free", "mem_free", "mem_per_core", "virtual_free" -> {
                asked.putSize(Amount.MEMORY_PER_CORE, value, "B");
                asked.note("import.memory-of-slot", item);
            }
            case "gpu", "gpus" -> asked.putGpus(Amount.GPUS_PER_NODE, item.contains("=") ? value : "1");
            default -> asked.note("import.part-dropped", item);
        }
    }
}
