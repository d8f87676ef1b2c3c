package berth.importing;

import berth.importing.Asked.Amount;
import berth.text.BadValue;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The options of {@code sbatch}. */
final class SlurmOptions {
    private static final Map<Character, String> SHORT = Map.ofEntries(
            Map.entry('J', "job-name"),
            Map.entry('N', "nodes"),
            Map.entry('n', "ntasks"),
            Map.entry('c', "cpus-per-task"),
            Map.entry('t', "time"),
            Map.entry('p', "partition"),
            Map.entry('A', "account"),
            Map.entry('q', "qos"),
            Map.entry('G', "gpus"),
            Map.entry('a', "array"),
            Map.entry('o', "output"),
            Map.entry('e', "error"),
            Map.entry('i', "input"),
            Map.entry('C', "constraint"),
            Map.entry('D', "chdir"));
    private static final Pattern TIME = Pattern.compile("(?:(\\d{1,6})-)?(\\d{1,8})(?::(\\d{1,4}))?(?::(\\d{1,4}))?");

    private SlurmOptions() {}

    static void read(String option, List<String> values, Asked asked) {
        boolean isShort = option.matches("-[^-].*");
        String[] parts = isShort
                ? new String[] {SHORT.getOrDefault(option.charAt(1), option), option.substring(2)}
                : (option.replaceFirst("^--", "") + (option.contains("=") ? "" : "=")).split("=", 2);
        String value = (parts[1] + String.join(" ", values)).replaceFirst("^=\\s*", "");
        switch (parts[0].toLowerCase(Locale.ROOT)) {
            case "hetjob", "packjob" -> throw new BadValue("import.heterogeneous");
            case "job-name", "job" -> asked.direct.put("name", value);
            case "nodes", "node" -> nodes(value, asked);
            case "ntasks", "ntask", "tasks" -> asked.put(Amount.RANKS, value);
            case "ntasks-per-node", "tasks-per-node" -> asked.put(Amount.RANKS_PER_NODE, value);
            case "cpus-per-task" -> asked.put(Amount.THREADS, value);
            case "time" -> asked.putTime(time(value));
            case "mem" -> asked.putSize(Amount.MEMORY_PER_NODE, value, "M");
            case "mem-per-cpu" -> asked.putSize(Amount.MEMORY_PER_CORE, value, "M");
            case "tmp" -> asked.putSize(Amount.DISK_PER_NODE, value, "M");
            case "gres" -> Stream.of(value.split(",", -1)).forEach(item -> gres(item, asked));
            case "gpus" -> asked.putGpus(Amount.GPUS_PER_JOB, value);
            case "gpus-per-node" -> asked.putGpus(Amount.GPUS_PER_NODE, value);
            case "gpus-per-task" -> asked.putGpus(Amount.GPUS_PER_RANK, value);
            case "account" -> asked.direct.put("account", value);
            case "qos" -> asked.direct.put("qos", value);
            case "requeue" -> asked.direct.put("restartable", "true");
            case "no-requeue" -> asked.direct.remove("restartable");
            case "export" -> asked.putVariables(value);
            case "array" -> asked.putArray(value);
            case "partition" -> asked.note("import.queue", value);
            case "output", "error" -> asked.note("import.logs");
            case "exclusive" -> asked.note("import.exclusive");
            case "constraint" -> asked.note("import.constraint");
            case "mail-type", "mail-user" -> asked.note("import.mail");
            default -> asked.note("import.dropped");
        }
    }

    private static void nodes(String range, Asked asked) {
        String[] ends = range.split("-", 2);
        asked.put(Amount.NODES, ends[0]);
        if (ends.length > 1 && !ends[1].equals(ends[0])) {
            asked.note("import.node-range", ends[0]);
        }
    }

    private static void gres(String item, Asked asked) {
        if (item.matches("(?i)gpu(:.*)?")) {
            asked.putGpus(Amount.GPUS_PER_NODE, item.contains(":") ? item.substring(item.indexOf(':') + 1) : "1");
        } else {
            asked.note("import.part-dropped", item);
        }
    }

    /** Without days, one number is minutes and two are minutes and seconds. Slurm rounds up to whole minutes. */
    private static Duration time(String text) {
        Matcher time = TIME.matcher(text);
        if (text.matches("(?i)unlimited|infinite")) {
            return Duration.ZERO;
        } else if (!time.matches()) {
            throw new BadValue("time.unreadable", text);
        }
        String rest = ":" + Objects.requireNonNullElse(time.group(3), "0");
        Duration exact = Asked.clock(
                time.group(1) == null && time.group(4) == null
                        ? time.group(2) + rest
                        : time.group(2) + rest + ":" + Objects.requireNonNullElse(time.group(4), "0"));
        return exact.plusDays(Long.parseLong(Objects.requireNonNullElse(time.group(1), "0")))
                .plusSeconds(59)
                .truncatedTo(ChronoUnit.MINUTES);
    }
}
