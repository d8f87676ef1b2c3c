package berth.importing;

import berth.importing.Asked.Amount;
import berth.text.BadValue;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The options of {@code qsub} in Torque and PBS Professional. */
final class PbsOptions {
    private PbsOptions() {}

    static void read(String option, List<String> values, Asked asked) {
        String flag = option.substring(0, Math.min(2, option.length()));
        String value = option.substring(flag.length()) + String.join(" ", values);
        switch (flag) {
            case "-N" -> asked.direct.put("name", value);
            case "-A", "-P" -> asked.direct.put("account", value);
            case "-l" ->
                Stream.of(value.replaceAll("\\s*=\\s*", "=").split("[,\\s]+", -1))
                        .filter(item -> !item.isEmpty())
                        .forEach(item -> resource(item, asked));
            case "-r" -> asked.direct.put("restartable", Boolean.toString(value.matches("(?i)y.*")));
            case "-S" -> asked.shell = Optional.of(value);
            case "-v" -> asked.putVariables(value);
            case "-V" -> asked.note("import.environment");
            case "-t", "-J" -> asked.putArray(value);
            case "-q" -> asked.note("import.queue", value);
            case "-o", "-e", "-j", "-k" -> asked.note("import.logs");
            case "-m", "-M" -> asked.note("import.mail");
            default -> asked.note("import.dropped");
        }
    }

    private static void resource(String item, Asked asked) {
        String value = item.substring(item.indexOf('=') + 1);
        switch (item.split("=", 2)[0].toLowerCase(Locale.ROOT)) {
            case "walltime" -> asked.putTime(Asked.clock(value));
            case "nodes" -> chunk(value, false, asked);
            case "select" -> chunk(value, true, asked);
            case "procs", "ncpus", "mppwidth" -> asked.put(Amount.RANKS, value);
            case "mppnppn" -> asked.put(Amount.RANKS_PER_NODE, value);
            case "mppdepth" -> asked.put(Amount.THREADS, value);
            case "mem" -> asked.putSize(Amount.MEMORY_PER_JOB, value, "B");
            case "pmem" -> asked.putSize(Amount.MEMORY_PER_CORE, value, "B");
            case "ngpus", "gpus" -> asked.putGpus(Amount.GPUS_PER_JOB, value);
            default -> asked.note("import.part-dropped", item);
        }
    }

    /** @param selected whether it is a {@code select}, whose chunks hold one process unless they say otherwise, and may share a node */
    private static void chunk(String text, boolean selected, Asked asked) {
        if (text.contains("+")) {
            throw new BadValue("import.heterogeneous");
        }
        List<String> parts = List.of(text.split(":", -1));
        boolean counted = parts.get(0).matches("\\d+");
        long count = counted ? Asked.number(parts.get(0)) : 1;
        Map<String, Long> each = new HashMap<>();
        for (String part : parts.subList(counted ? 1 : 0, parts.size())) {
            String key = part.split("=", 2)[0].toLowerCase(Locale.ROOT);
            String value = part.substring(part.indexOf('=') + 1);
            switch (key) {
                case "ppn", "ncpus", "mpiprocs", "ompthreads" -> each.put(key, Asked.number(value));
                case "mem" -> asked.putSize(Amount.MEMORY_PER_NODE, value, "B");
                case "ngpus", "gpus" -> asked.putGpus(Amount.GPUS_PER_NODE, value);
                case "gpu_model", "gpu_type" -> asked.note("import.gpu-model", value);
                default -> asked.note("import.part-dropped", part);
            }
        }
        long ranks = each.getOrDefault(selected ? "mpiprocs" : "ppn", 1L);
        asked.put(Amount.NODES, count);
        asked.put(Amount.RANKS_PER_NODE, ranks);
        asked.put(Amount.THREADS, each.getOrDefault("ompthreads", Math.max(1, each.getOrDefault("ncpus", 1L) / ranks)));
        if (selected && count > 1) {
            asked.note("import.chunks");
        }
    }
}
