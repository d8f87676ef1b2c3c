package berth.importing;

import berth.description.reading.CheckpointReader;
import berth.importing.DescriptionBuilder.Amount;
import berth.text.BadValue;
import berth.text.Durations;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the options of {@code sbatch}. */
final class SlurmOptions {
    private static final Map<Character, String> LONG_NAMES = Map.ofEntries(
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
            Map.entry('d', "dependency"),
            Map.entry('L', "licenses"),
            Map.entry('w', "nodelist"),
            Map.entry('x', "exclude"),
            Map.entry('m', "distribution"),
            Map.entry('b', "begin"),
            Map.entry('D', "chdir"));
    private static final Pattern TIME = Pattern.compile("(?:(\\d{1,6})-)?(\\d{1,8})(?::(\\d{1,4}))?(?::(\\d{1,4}))?");

    private SlurmOptions() {}

    static void read(String option, List<String> values, DescriptionBuilder builder) {
        boolean isShort = option.matches("-[^-].*");
        String[] parts = isShort
                ? new String[] {LONG_NAMES.getOrDefault(option.charAt(1), option), option.substring(2)}
                : (option.replaceFirst("^--", "") + (option.contains("=") ? "" : "=")).split("=", 2);
        String value = (parts[1] + String.join(" ", values)).replaceFirst("^=\\s*", "");
        switch (parts[0].toLowerCase(Locale.ROOT)) {
            case "hetjob", "packjob" -> throw new BadValue("import.heterogeneous");
            case "job-name", "job" -> builder.verbatimFields.put("name", value);
            case "nodes", "node" -> nodes(value, builder);
            case "ntasks", "ntask", "tasks" -> builder.put(Amount.RANKS, value);
            case "ntasks-per-node", "tasks-per-node" -> builder.put(Amount.RANKS_PER_NODE, value);
            case "cpus-per-task" -> builder.put(Amount.THREADS, value);
            case "time" -> builder.putTime(time(value));
            case "mem" -> builder.putSize(Amount.MEMORY_PER_NODE, value, "M");
            case "mem-per-cpu" -> builder.putSize(Amount.MEMORY_PER_CORE, value, "M");
            case "tmp" -> builder.putSize(Amount.DISK_PER_NODE, value, "M");
            case "gres" -> Stream.of(value.split(",", -1)).forEach(item -> gres(item, builder));
            case "gpus" -> builder.putGpus(Amount.GPUS_PER_JOB, value);
            case "gpus-per-node" -> builder.putGpus(Amount.GPUS_PER_NODE, value);
            case "gpus-per-task" -> builder.putGpus(Amount.GPUS_PER_RANK, value);
            case "account" -> builder.verbatimFields.put("account", value);
            case "qos" -> builder.verbatimFields.put("qos", value);
            case "requeue" -> builder.verbatimFields.put("restartable", "true");
            case "no-requeue" -> builder.verbatimFields.remove("restartable");
            case "export" -> builder.putVariables(value);
            case "array" -> builder.putArray(value);
            case "input" -> builder.stdin = StandardInput.ofSlurm(value, builder);
            case "partition" -> builder.note("import.queue", value);
            case "output", "error" -> builder.note("import.logs");
            case "cpus-per-gpu" -> builder.put(Amount.CORES_PER_GPU, value);
            case "ntasks-per-gpu" -> builder.put(Amount.RANKS_PER_GPU, value);
            case "mem-per-gpu" -> builder.putSize(Amount.MEMORY_PER_GPU, value, "M");
            case "exclusive" -> exclusive(value, builder);
            case "constraint" -> constraint(value, builder);
            case "dependency" -> builder.note("import.dependency");
            case "hint", "threads-per-core", "ntasks-per-core" -> {
                // Berth gives each thread a core of its own anyway.
                if (!value.matches("1|nomultithread")) {
                    builder.note("import.dropped");
                }
            }
            case "chdir", "workdir" -> builder.putDirectory(value);
            case "container", "container-image" ->
                container(parts[0].equalsIgnoreCase("container") ? value + "/rootfs" : value, builder);
            case "container-mounts" -> builder.containerMounts = Optional.of(value);
            case "container-workdir" -> builder.environment.put("APPTAINER_PWD", value);
            case "container-mount-home",
                    "container-env",
                    "container-name",
                    "container-writable",
                    "container-remap-root",
                    "container-entrypoint",
                    "no-container-mount-home",
                    "no-container-remap-root",
                    "no-container-entrypoint",
                    "container-readonly",
                    "container-save" -> builder.note("import.dropped");
            case "signal" -> signal(value, builder);
            case "mail-type", "mail-user" -> builder.note("import.mail");
            default ->
                builder.putSchedulerOption(
                        parts[0].startsWith("-")
                                ? option
                                : "--" + parts[0].toLowerCase(Locale.ROOT) + (value.isEmpty() ? "" : "=" + value));
        }
    }

    /** Apptainer runs the squashfs files of Pyxis and the root of an OCI bundle. An image in a registry must be pulled first. */
    private static void container(String image, DescriptionBuilder builder) {
        if (!image.matches("(/|~/|\\./).*")) {
            throw new BadValue(
                    "import.registry", image.replaceFirst("^docker://", "").replace('#', '/'));
        }
        builder.verbatimFields.put("container", image);
        builder.note("import.container");
    }

    /**
     * Reads {@code [B:]signal[@seconds]}. Slurm runs such a script once, and a script that is not written for legs would
     * start from its beginning in each. So the job gets one leg.
     */
    private static void signal(String value, DescriptionBuilder builder) {
        String[] parts = value.replaceFirst("(?i)^[RB]{0,2}:", "").split("@", 2);
        Map<String, Object> checkpoint = new LinkedHashMap<>();
        try {
            checkpoint.put("signal", CheckpointReader.signal(parts[0]));
        } catch (BadValue e) {
            builder.note("import.dropped");
            return;
        }
        long seconds = parts.length == 1 ? 60 : parts[1].matches("0+") ? 1 : DescriptionBuilder.number(parts[1]);
        checkpoint.put("before", Durations.format(Duration.ofSeconds(seconds)));
        checkpoint.put("legs", 1);
        builder.verbatimFields.put("checkpoint", checkpoint);
        builder.note("import.signal");
    }

    private static void exclusive(String value, DescriptionBuilder builder) {
        if (value.matches("user|mcs")) {
            builder.putSchedulerOption("--exclusive=" + value);
        } else {
            builder.verbatimFields.put("wholeNodes", "true");
        }
    }

    /** Brackets and counts say how features are spread over the nodes, which only Slurm can check. */
    private static void constraint(String value, DescriptionBuilder builder) {
        if (value.matches("[\\w.:-]+(([&,][\\w.:-]+)*|(\\|[\\w.:-]+)*)")) {
            builder.verbatimFields.put("features", List.of(value.split("[&,]")));
        } else {
            builder.putSchedulerOption("--constraint=" + (value.matches(".*[\\[(*].*") ? value : "(" + value + ")"));
        }
    }

    private static void nodes(String range, DescriptionBuilder builder) {
        String[] bounds = range.split("-", 2);
        builder.put(Amount.NODES, bounds[0]);
        if (bounds.length > 1 && !bounds[1].equals(bounds[0])) {
            builder.note("import.node-range", bounds[0]);
        }
    }

    private static void gres(String item, DescriptionBuilder builder) {
        if (item.matches("(?i)gpu(:.*)?")) {
            builder.putGpus(Amount.GPUS_PER_NODE, item.contains(":") ? item.substring(item.indexOf(':') + 1) : "1");
        } else {
            builder.putSchedulerOption("--gres=" + item);
        }
    }

    /**
     * Parses {@code --time}. Without days, one number is minutes and two are minutes and seconds. Slurm rounds up to
     * whole minutes.
     */
    private static Duration time(String text) {
        Matcher time = TIME.matcher(text);
        if (text.matches("(?i)unlimited|infinite")) {
            return Duration.ZERO;
        } else if (!time.matches()) {
            throw new BadValue("time.unreadable", text);
        }
        String rest = ":" + Objects.requireNonNullElse(time.group(3), "0");
        Duration exact = DescriptionBuilder.parseClockTime(
                time.group(1) == null && time.group(4) == null
                        ? time.group(2) + rest
                        : time.group(2) + rest + ":" + Objects.requireNonNullElse(time.group(4), "0"));
        return exact.plusDays(Long.parseLong(Objects.requireNonNullElse(time.group(1), "0")))
                .plusSeconds(59)
                .truncatedTo(ChronoUnit.MINUTES);
    }
}
