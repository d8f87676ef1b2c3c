package berth.slurm;

import berth.batch.JobNames;
import berth.scheduler.RemoteJob;
import berth.shell.Bash;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs of one sweep as the elements of one array. A run's token is the array's name followed by its index, so that any
 * listing shows which run an element is, even if the reply of {@code sbatch} was lost.
 *
 * @param digits how many of the token's last digits are the index
 */
record JobArray(List<RemoteJob> runs, int digits) {
    private static final Pattern RANGE = Pattern.compile("(\\d{1,3})(?:-(\\d{1,3})(?::([1-9]\\d{0,2}))?)?");

    /** Returns the token of a job, from its id and the part of its name after Berth's prefix. */
    static String token(String nameSuffix, String id) {
        int missing = nameSuffix.contains("-")
                ? RemoteJob.RUN_DIGITS - (nameSuffix.length() - nameSuffix.indexOf('-') - 1)
                : 0;
        String index = id.contains("_") ? id.substring(id.indexOf('_') + 1) : "";
        return index.isEmpty() ? nameSuffix : nameSuffix + "0".repeat(Math.max(0, missing - index.length())) + index;
    }

    /** Expands a range such as {@code 12_[0-20:2,25%4]} into ids. Any other id is returned as it is. */
    static Stream<String> elements(String id) {
        int open = id.indexOf('[');
        if (open < 0) {
            return Stream.of(id);
        }
        return Stream.of(id.substring(open + 1).split("[]%]", 2)[0].split(",", -1))
                .map(RANGE::matcher)
                .filter(Matcher::matches)
                .flatMapToInt(range -> {
                    int last = Integer.parseInt(Objects.requireNonNullElse(range.group(2), range.group(1)));
                    int step = Integer.parseInt(Objects.requireNonNullElse(range.group(3), "1"));
                    return IntStream.iterate(
                            Integer.parseInt(range.group(1)), index -> index <= last, index -> index + step);
                })
                .distinct()
                .mapToObj(index -> id.substring(0, open) + index);
    }

    int index(RemoteJob run) {
        return JobNames.index(run, digits);
    }

    /** All its runs have the same directives, so the array takes those of the first. Each element then runs its own batch script. */
    String command() {
        RemoteJob first = runs.get(0);
        String stem = JobNames.stem(first, digits);
        return "submit_array " + Bash.path(first.area() + "/control") + " " + first.token() + " " + stem + " " + digits
                + " " + ranges(runs.stream().map(this::index));
    }

    /**
     * Joins the elements of each array into one id such as {@code 12_[0-5,7]}, so that the controller gets one request.
     */
    static List<String> joined(List<String> ids) {
        Map<String, List<Integer>> arrays = new TreeMap<>();
        List<String> joined = new ArrayList<>();
        for (String id : ids) {
            String[] parts = id.split("_", 2);
            if (parts.length == 1) {
                joined.add(id);
            } else {
                arrays.computeIfAbsent(parts[0], any -> new ArrayList<>()).add(Integer.parseInt(parts[1]));
            }
        }
        arrays.forEach((array, indices) -> joined.add(array + "_[" + ranges(indices.stream()) + "]"));
        return joined;
    }

    private static String ranges(Stream<Integer> indices) {
        List<Integer> all = indices.sorted().toList();
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < all.size(); i++) {
            boolean continues = i > 0 && all.get(i - 1) + 1 == all.get(i);
            if (!continues) {
                text.append(i == 0 ? "" : ",").append(all.get(i));
            } else if (i == all.size() - 1 || all.get(i) + 1 != all.get(i + 1)) {
                text.append('-').append(all.get(i));
            }
        }
        return text.toString();
    }
}
