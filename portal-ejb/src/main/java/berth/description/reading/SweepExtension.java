package berth.description.reading;

import berth.description.JobDescription;
import berth.description.Parameters;
import berth.text.BadValue;
import berth.text.format.FieldReader;
import berth.text.format.YamlNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Adds runs to a sweep. The old runs keep their numbers, and a run that the sweep has is not added again. */
public final class SweepExtension {
    private SweepExtension() {}

    /**
     * Returns the sweep with the added runs at its end.
     *
     * @param request has {@code parameters}. A list of values is combined with all values of the other parameters, and
     *     rows are added as they are
     */
    public static JobDescription of(JobDescription sweep, YamlNode request, Function<String, Optional<byte[]>> files) {
        FieldReader fields = FieldReader.of(request, List.of("parameters"), Map.of());
        fields.require("parameters");
        Optional<List<Map<String, String>>> runs = fields.value(
                "parameters", node -> extended(sweep.parameters(), DescriptionReader.withTableInlined(node, files)));
        fields.throwIfInvalid();
        Map<String, Object> all = sweep.fields();
        all.put("parameters", written(runs.orElseThrow()));
        return JobDescription.of(all);
    }

    private static List<Map<String, String>> extended(Parameters old, YamlNode node) {
        Parameters given = ParametersReader.read(ParametersReader.checkedTable(node));
        for (String name : given.names()) {
            if (!old.names().contains(name)) {
                throw new BadValue("extend.unknown", name, old.names());
            }
        }
        boolean isLists = node instanceof YamlNode.Mapping;
        if (!isLists && given.names().size() < old.names().size()) {
            throw new BadValue("sweep.row", 1, old.names());
        }
        Map<List<String>, Map<String, String>> runs = new LinkedHashMap<>();
        if (isLists) {
            old.runs().forEach(run -> runs.putIfAbsent(key(old, run), run));
            for (String name : given.names()) {
                List<Map<String, String>> before = List.copyOf(runs.values());
                for (String value : valuesOf(given.runs(), name)) {
                    before.forEach(run -> addWith(old, run, Map.of(name, value), runs));
                }
            }
        } else {
            given.runs().forEach(run -> addWith(old, old.runs().get(0), run, runs));
        }
        old.runs().forEach(run -> runs.remove(key(old, run)));
        if (runs.isEmpty()) {
            throw new BadValue("extend.nothing-new");
        }
        return Stream.concat(old.runs().stream(), runs.values().stream()).toList();
    }

    private static void addWith(
            Parameters old,
            Map<String, String> run,
            Map<String, String> change,
            Map<List<String>, Map<String, String>> runs) {
        Map<String, String> changed = new LinkedHashMap<>(run);
        changed.putAll(change);
        runs.putIfAbsent(key(old, changed), changed);
        if (runs.size() > Parameters.MAX_RUNS) {
            throw new BadValue("sweep.too-many", Parameters.MAX_RUNS);
        }
    }

    /** 30 and 30.0 are one value, but 1.1 and 1.10 may be two versions of a program. */
    private static List<String> key(Parameters old, Map<String, String> run) {
        return old.names().stream()
                .map(name -> run.getOrDefault(name, "").replaceFirst("^(-?\\d+)\\.0+$", "$1"))
                .toList();
    }

    private static List<String> valuesOf(List<Map<String, String>> runs, String name) {
        return runs.stream().map(run -> run.getOrDefault(name, "")).distinct().toList();
    }

    /** Lists of values are shorter than rows, and are used where they give the same runs in the same order. */
    private static Object written(List<Map<String, String>> runs) {
        Map<String, List<String>> lists = new LinkedHashMap<>();
        runs.get(0).keySet().forEach(name -> lists.put(name, valuesOf(runs, name)));
        double combinations = lists.values().stream().mapToDouble(List::size).reduce(1, (a, b) -> a * b);
        return combinations <= runs.size()
                        && ParametersReader.read(YamlNode.of(lists)).runs().equals(runs)
                ? lists
                : runs;
    }
}
