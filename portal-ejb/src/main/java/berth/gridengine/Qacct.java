package berth.gridengine;

import berth.batch.BatchSystem;
import berth.batch.JobNames;
import berth.batch.qsub.QsubScript;
import berth.batch.qsub.QsubSubmitter;
import berth.scheduler.Ending;
import berth.scheduler.RemoteJob;
import berth.scheduler.ResourceUsage;
import berth.shell.Bash;
import berth.text.DataSize;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads what {@code qacct} has of Berth's jobs. An MPI job has a record for each node, with nothing to mark the script's own. */
record Qacct(Map<String, List<Map<String, String>>> recordsById) {
    /** The whole file may hold years, which qacct would read each time. */
    private static final String SCRIPT = """
            file=${SGE_ROOT:-/var/lib/gridengine}/${SGE_CELL:-default}/common/accounting
            [ -d "${file%/*}" ] && { [ -r "$file" ] || [ ! -e "$file" ]; } && recent=$(mktemp) || { say none ''; exit; }
            tail -n 200000 "$file" 2>/dev/null | grep -F berth- | grep -wF "${ids[@]}" >"$recent"
            say found "$(timeout 20 qacct -f "$recent" -o "$(id -un)" -j 2>/dev/null | grep -E '^(===|(jobname|jobnumber|taskid|failed|ru_wallclock|cpu|maxvmem|category) )')"
            rm -f "$recent"
            """;

    private static final Pattern AMOUNT = Pattern.compile("(\\d{1,15}(?:\\.\\d+)?)([KMGT]?).*");
    private static final Pattern TIME_LIMIT = Pattern.compile("\\bh_rt=([\\d:]+)");

    static String script(List<String> ids) {
        return "ids=("
                + ids.stream()
                        .map(id -> "-e " + Bash.quote(id.replaceFirst("\\..*", "")))
                        .distinct()
                        .collect(Collectors.joining(" "))
                + ")\n" + SCRIPT;
    }

    static Qacct read(String output) {
        return new Qacct(Stream.of(output.split("(?m)^=+$"))
                .map(Qacct::fields)
                .filter(fields -> JobNames.isOfBerth(fields.getOrDefault("jobname", "")))
                .collect(Collectors.groupingBy(fields -> fields.get("jobnumber")
                        + task(fields).map(task -> "." + task).orElse(""))));
    }

    private static Map<String, String> fields(String text) {
        Map<String, String> fields = new HashMap<>();
        text.lines()
                .map(line -> line.strip().split("\\s+", 2))
                .filter(words -> words.length == 2)
                .forEach(words -> fields.put(words[0], words[1]));
        return fields;
    }

    private static Optional<Integer> task(Map<String, String> fields) {
        return Optional.ofNullable(fields.get("taskid"))
                .filter(task -> task.matches("[1-9]\\d{0,6}"))
                .map(Integer::parseInt);
    }

    /** The exit status is left out: it is 0 for some failures, and otherwise that of Berth's own script. */
    List<BatchSystem.Copy> copies(List<String> ids) {
        return ids.stream()
                .filter(recordsById::containsKey)
                .flatMap(id -> {
                    List<Map<String, String>> records = recordsById.getOrDefault(id, List.of());
                    Ending ending = records.stream()
                            .map(Qacct::ending)
                            .min(Comparator.comparingInt(Qacct::rank))
                            .orElseThrow();
                    return QsubSubmitter.tokenOf(
                            records.get(0).getOrDefault("jobname", ""),
                            task(records.get(0)).map(task -> task - 1))
                            .map(token ->
                                    new BatchSystem.Copy(token, id, new BatchSystem.Over(ending, Optional.empty())))
                            .stream();
                })
                .toList();
    }

    /** When one node is stopped at a limit, the others show a plain kill. */
    private static int rank(Ending ending) {
        return List.of(Ending.TIMED_OUT, Ending.OUT_OF_MEMORY, Ending.CANCELLED, Ending.NODE_FAILED, Ending.EXITED)
                .indexOf(ending);
    }

    private static Ending ending(Map<String, String> fields) {
        return switch (fields.getOrDefault("failed", "0").split("\\D", 2)[0]) {
            case "0" -> Ending.EXITED;
            // One code stands for the limits on time and on memory.
            case "37" ->
                TIME_LIMIT
                                .matcher(fields.getOrDefault("category", ""))
                                .results()
                                .findFirst()
                                .flatMap(limit -> QsubScript.readTime(limit.group(1)))
                                .filter(limit -> amount(fields, "ru_wallclock") < limit.toSeconds() - 1)
                                .isPresent()
                        ? Ending.OUT_OF_MEMORY
                        : Ending.TIMED_OUT;
            case "44" -> Ending.TIMED_OUT;
            case "46" -> Ending.OUT_OF_MEMORY;
            case "100", "52" -> Ending.CANCELLED;
            default -> Ending.NODE_FAILED;
        };
    }

    private static double amount(Map<String, String> fields, String name) {
        Matcher amount = AMOUNT.matcher(fields.getOrDefault(name, ""));
        return amount.matches()
                ? Double.parseDouble(amount.group(1))
                        * Math.pow(1024, amount.group(2).isEmpty() ? 0 : "KMGT".indexOf(amount.group(2)) + 1)
                : 0;
    }

    /** The memory is virtual, since that is what the limit counts, and the mean of the ranks. */
    Optional<ResourceUsage> usageOf(RemoteJob job) {
        return job.schedulerId()
                .map(recordsById::get)
                .map(records -> new ResourceUsage(
                        Optional.of(Duration.ofSeconds(Math.round(records.stream()
                                .mapToDouble(fields -> amount(fields, "ru_wallclock"))
                                .max()
                                .orElse(0)))),
                        Optional.of(Duration.ofMillis(Math.round(1000
                                * records.stream()
                                        .mapToDouble(fields -> amount(fields, "cpu"))
                                        .sum()))),
                        Optional.of((long) records.stream()
                                                .mapToDouble(fields -> amount(fields, "maxvmem"))
                                                .sum()
                                        / job.reservation().ranks())
                                .filter(bytes -> bytes > 0)
                                .map(DataSize::new),
                        true));
    }
}
