package berth.importing;

import berth.importing.Asked.Amount;
import berth.text.DataSize;
import berth.text.InvalidInput;
import berth.text.Spelling;
import berth.text.Times;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The attributes of a job for NorduGrid ARC. */
final class Xrsl {
    private final Asked asked;
    private final List<String> command = new ArrayList<>(List.of(""));
    private final List<Object> inputs = new ArrayList<>();
    private final Set<String> staged = new HashSet<>();
    private final List<Object> outputs = new ArrayList<>();
    private final List<String> softenvs = new ArrayList<>();
    private final List<String> executables = new ArrayList<>();
    private Optional<Duration> cpuTime = Optional.empty();

    private Xrsl(Asked asked) {
        this.asked = asked;
    }

    static void read(String text, Asked asked) {
        Xrsl job = new Xrsl(asked);
        for (XrslSyntax.Relation relation : XrslSyntax.parse(text)) {
            asked.at(relation.line(), relation.name(), () -> job.read(relation));
        }
        job.finish();
    }

    private void read(XrslSyntax.Relation relation) {
        String name = Spelling.key(relation.name());
        String text = relation.text();
        if (!relation.operator().equals("=")) {
            asked.note(relation.operator().equals(">=") ? "import.at-least" : "import.dropped");
            if (!relation.operator().equals(">=")) {
                return;
            }
        }
        switch (name) {
            case "executable" -> command.set(0, text);
            case "arguments" -> command.addAll(relation.words());
            case "executables" -> executables.addAll(relation.words());
            case "jobname" -> asked.direct.put("name", text);
            case "stdin" -> asked.direct.put("stdin", text);
            case "architecture" -> asked.direct.put("architecture", text);
            case "inputfiles" -> relation.values().forEach(this::input);
            case "outputfiles" -> relation.values().forEach(this::output);
            case "environment" ->
                relation.values().forEach(pair -> asked.environment.put(part(pair, 0), part(pair, 1)));
            case "runtimeenvironment" -> softenv(text);
            case "walltime" -> asked.putTime(time(text));
            case "cputime" -> cpuTime = Optional.of(time(text));
            case "memory" -> asked.putSize(Amount.MEMORY_PER_CORE, text, "M");
            case "disk" ->
                asked.direct.put("disk", DataSize.mebibytes(Asked.number(text)).spelled());
            case "count" -> asked.put(Amount.RANKS, text);
            case "countpernode" -> asked.put(Amount.RANKS_PER_NODE, text);
            case "queue" -> asked.note("import.queue", text);
            case "stdout", "stderr", "join", "gmlog" -> asked.note("import.logs");
            case "notify" -> asked.note("import.mail");
            case "exclusiveexecution" -> asked.note("import.exclusive");
            default -> asked.note("import.dropped");
        }
    }

    private static String part(List<String> words, int index) {
        return index < words.size() ? words.get(index) : "";
    }

    private static Duration time(String text) {
        return Times.parse(text.matches("\\d+") ? text + "min" : text);
    }

    private void softenv(String name) {
        String label = name.substring(name.lastIndexOf('/') + 1)
                .replaceFirst("-(?=\\d)", "/")
                .toLowerCase(Locale.ROOT);
        softenvs.add(label);
        asked.note("import.runtime", name, label);
    }

    private void input(List<String> file) {
        String name = part(file, 0);
        String from = part(file, 1);
        staged.add(name);
        if (from.matches("(?i)(https|sftp)://.*")
                || (!from.isEmpty()
                        && !from.equals(name)
                        && from.matches("(?!\\d+(\\.\\d+)?$)(?!.*\\.\\.)[^/:~][^:]*"))) {
            inputs.add(ends(from, name));
        } else {
            inputs.add(name);
            if (from.contains("/") && !from.equals(name)) {
                asked.note("import.input-place", from, name);
            }
        }
    }

    private void output(List<String> file) {
        String name = part(file, 0).equals("/") ? "*" : part(file, 0);
        String to = part(file, 1);
        outputs.add(to.matches("(?i)sftp://.*") ? ends(name, to) : name);
        if (!to.isEmpty() && !to.matches("(?i)sftp://.*")) {
            asked.note("import.output-place", to, name);
        }
    }

    private static Map<String, String> ends(String from, String to) {
        return new TreeMap<>(Map.of("from", from, "to", to));
    }

    private void finish() {
        String program = command.get(0).replaceFirst("^\\./", "");
        if (program.isEmpty()) {
            throw InvalidInput.of("executable", "key.missing");
        }
        // ARC sends these without being told.
        Stream.concat(
                        Stream.of(program),
                        Stream.ofNullable(asked.direct.get("stdin")).map(Object::toString))
                .filter(name -> !name.startsWith("/") && staged.add(name))
                .forEach(inputs::add);
        if (asked.ranks() > 1 || !executables.isEmpty()) {
            // ARC starts the program once, however many slots there are.
            String path = program.startsWith("/") ? program : "./" + program;
            String made = Stream.concat(Stream.of(path).filter(any -> !program.startsWith("/")), executables.stream())
                    .map(Xrsl::quoted)
                    .collect(Collectors.joining(" "));
            asked.direct.put(
                    "script", (made.isEmpty() ? "" : "chmod u+x -- " + made + "\n") + quoted(path) + " \"$@\"\n");
        } else {
            asked.direct.put("executable", program);
        }
        if (asked.ranks() > 1) {
            asked.noteOnAll("import.no-launcher", asked.ranks());
        }
        Map.of("arguments", command.subList(1, command.size()), "input", inputs, "output", outputs, "softenv", softenvs)
                .forEach((field, list) -> {
                    if (!list.isEmpty()) {
                        asked.direct.put(field, list);
                    }
                });
        cpuTime.ifPresent(time -> {
            asked.noteOnAll(
                    "import.cpu-time",
                    asked.direct.computeIfAbsent(
                            "walltime",
                            any -> Times.format(time.dividedBy(asked.ranks())
                                    .plusSeconds(59)
                                    .truncatedTo(ChronoUnit.MINUTES))));
        });
    }

    private static String quoted(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }
}
