package berth.pbs;

import berth.batch.qsub.QsubScript;
import berth.text.DataSize;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A job, a queue, a node or the server, as {@code qstat -f} and {@code pbsnodes} print it. Their JSON is not used: it differs between versions, and
 * is valid even while the server is down.
 */
record PbsRecord(String name, Map<String, String> values) {
    private static final Pattern SIZE = Pattern.compile("(\\d{1,15})([kmgt]?)([bw]?)");

    static List<PbsRecord> all(String output) {
        List<PbsRecord> records = new ArrayList<>();
        // A long line is folded with a tab, even in the middle of a word.
        for (String line : output.replace("\n\t", "")
                .lines()
                .filter(line -> !line.isBlank())
                .toList()) {
            String[] pair = line.strip().split(" = ", 2);
            if (!line.startsWith(" ")) {
                records.add(new PbsRecord(
                        line.replaceFirst("^(Job Id|Queue|Server): ", "").strip(), new LinkedHashMap<>()));
            } else if (pair.length == 2 && !records.isEmpty()) {
                records.get(records.size() - 1).values.putIfAbsent(pair[0], pair[1]);
            }
        }
        return records;
    }

    String text(String key) {
        return values.getOrDefault(key, "");
    }

    boolean is(String key) {
        return text(key).equalsIgnoreCase("True");
    }

    Optional<Long> number(String key) {
        return Optional.of(text(key))
                .filter(value -> value.matches("-?\\d{1,15}"))
                .map(Long::parseLong);
    }

    Optional<Duration> time(String key) {
        return QsubScript.readTime(text(key));
    }

    Optional<DataSize> size(String key) {
        return Optional.of(SIZE.matcher(text(key).toLowerCase(Locale.ROOT)))
                .filter(Matcher::matches)
                .map(size -> new DataSize((Long.parseLong(size.group(1))
                                << (size.group(2).isEmpty() ? 0 : 10 * ("kmgt".indexOf(size.group(2)) + 1)))
                        * (size.group(3).equals("w") ? Long.BYTES : 1)))
                .filter(size -> size.bytes() > 0);
    }

    /** Returns the values whose keys start with this, by the rest of their keys. */
    Map<String, String> under(String prefix) {
        Map<String, String> found = new LinkedHashMap<>();
        values.forEach((key, value) -> {
            if (key.startsWith(prefix)) {
                found.put(key.substring(prefix.length()), value);
            }
        });
        return found;
    }
}
