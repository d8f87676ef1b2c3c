package berth.description;

import berth.text.BadValue;
import berth.text.Csv;
import berth.text.Node;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads {@code parameters}: a map of names to lists or ranges, a list of rows, or a table as CSV. */
final class ParametersReader {
    private static final String NUMBER = "\\s*(-?\\d{1,15}(?:\\.\\d{1,15})?)\\s*";
    private static final Pattern RANGE =
            Pattern.compile("(?i)" + NUMBER + "\\.\\." + NUMBER + "(?:step" + NUMBER + ")?");

    private static final String NUMERAL = "[\\d.]++(?:[eE][-+]?\\d++)?+";

    /** Numbers in one text, such as {@code 280, 300} or {@code 1-10}, which would otherwise make one run where several were meant. */
    private static final Pattern SEVERAL = Pattern.compile("[-+]?" + NUMERAL + "(?:[-+–…,;:\\h]++" + NUMERAL + ")++");

    private ParametersReader() {}

    static Parameters read(Node node) {
        List<Map<String, String>> runs = node instanceof Node.Mapping lists
                ? combinations(lists)
                : node instanceof Node.Items rows ? rows(rows) : table(node.text());
        if (runs.isEmpty() || runs.get(0).isEmpty()) {
            throw new BadValue("sweep.no-runs");
        }
        requireFew(runs.size());
        return new Parameters(runs);
    }

    private static void requireFew(long runs) {
        if (runs > Parameters.MOST_RUNS) {
            throw new BadValue("sweep.too-many", Parameters.MOST_RUNS);
        }
    }

    private static List<String> names(Stream<String> typed) {
        Set<String> seen = new LinkedHashSet<>();
        typed.forEach(name -> ProgramReader.checkVariable(name, seen));
        return List.copyOf(seen);
    }

    /** The last name changes fastest. */
    private static List<Map<String, String>> combinations(Node.Mapping lists) {
        names(lists.pairs().stream().map(Node.Pair::key));
        List<Map<String, String>> runs = List.of(Map.of());
        for (Node.Pair list : lists.pairs()) {
            List<String> values = values(list);
            requireFew((long) runs.size() * values.size());
            runs = runs.stream()
                    .flatMap(run -> values.stream().map(value -> {
                        Map<String, String> longer = new LinkedHashMap<>(run);
                        longer.put(list.key(), value);
                        return longer;
                    }))
                    .toList();
        }
        return runs;
    }

    private static List<String> values(Node.Pair list) {
        if (list.value() instanceof Node.Absent || list.value().items().isEmpty()) {
            throw new BadValue("sweep.no-values", list.key());
        } else if (list.value() instanceof Node.Mapping) {
            throw new BadValue("sweep.range", list.key());
        } else if (list.value() instanceof Node.Text lone
                && lone.value().matches("\\s*[-+]?\\.?\\d[\\d.,]*(?:[eE][-+]?\\d+)?\\s*\\.\\.(?!/).*")) {
            return range(list.key(), lone.value());
        } else if (list.value() instanceof Node.Text lone
                && SEVERAL.matcher(lone.value().strip()).matches()) {
            throw new BadValue("sweep.range", list.key());
        }
        return list.value().items().stream().map(Node::text).toList();
    }

    /** In decimals, so that 0.1 steps give 0.3. Leading zeros of the first value set the width. */
    private static List<String> range(String name, String text) {
        Matcher range = RANGE.matcher(text);
        if (!range.matches()) {
            throw new BadValue("sweep.range", name);
        }
        BigDecimal first = new BigDecimal(range.group(1));
        BigDecimal span = new BigDecimal(range.group(2)).subtract(first);
        BigDecimal size = new BigDecimal(Objects.requireNonNullElse(range.group(3), "1")).abs();
        if (size.signum() == 0
                || (range.group(3) == null && span.stripTrailingZeros().scale() > 0)) {
            throw new BadValue("sweep.range", name);
        }
        BigDecimal step = span.signum() < 0 ? size.negate() : size;
        long count = span.divide(step, 0, RoundingMode.DOWN)
                        .min(BigDecimal.valueOf(Parameters.MOST_RUNS))
                        .longValue()
                + 1;
        requireFew(count);
        int width = range.group(1).matches("0\\d+") && span.add(first).signum() >= 0
                ? range.group(1).length()
                : 0;
        return IntStream.range(0, (int) count)
                .mapToObj(i -> first.add(step.multiply(BigDecimal.valueOf(i))).toPlainString())
                .map(value -> "0".repeat(Math.max(0, width - value.length())) + value)
                .toList();
    }

    private static List<Map<String, String>> rows(Node.Items rows) {
        List<Map<String, String>> runs = new ArrayList<>();
        for (Node row : rows.values()) {
            if (!(row instanceof Node.Mapping cells)) {
                throw new BadValue("sweep.form");
            }
            names(cells.pairs().stream().map(Node.Pair::key));
            Map<String, String> run = new LinkedHashMap<>();
            cells.pairs().forEach(cell -> run.put(cell.key(), cell.value().text()));
            runs.add(run);
            if (!run.keySet().equals(runs.get(0).keySet())) {
                throw new BadValue("sweep.row", runs.size(), runs.get(0).keySet());
            }
        }
        return runs;
    }

    private static List<Map<String, String>> table(String text) {
        if (text.strip().lines().count() < 2) {
            throw Parameters.mayBeIn(text) ? new BadValue("upload.not-sent", text.strip()) : new BadValue("sweep.form");
        }
        List<List<String>> rows = Csv.read(text);
        List<String> names = names(rows.stream().limit(1).flatMap(List::stream));
        List<Map<String, String>> runs = new ArrayList<>();
        for (List<String> cells : rows.stream().skip(1).toList()) {
            if (cells.size() != names.size()) {
                throw new BadValue("sweep.row", runs.size() + 1, names);
            }
            Map<String, String> run = new LinkedHashMap<>();
            IntStream.range(0, names.size()).forEach(i -> run.put(names.get(i), cells.get(i)));
            runs.add(run);
        }
        return runs;
    }
}
