package berth.application;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.text.InvalidInput;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The numbers that a pattern or a column picks from a log. It goes on from where it stopped, and thins a long run out evenly. */
public final class Series {
    private static final int MOST_POINTS = 2000;
    private static final int MOST_COLUMNS = 100;
    private static final int STEP = 512 << 10;
    private static final int STEPS_AT_A_TIME = 16;
    private static final int LONGEST_PICK = 300;
    private static final int LARGEST_PATTERN = 500;
    private static final Duration LONGEST_TURN = Duration.ofSeconds(3);
    private static final Pattern NUMBER = Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eEdD][-+]?\\d{1,3})?");

    /** Both may be empty text, which finds only the columns. A column is a name in a header line, or a number from 1. */
    public record Pick(String column, String pattern) {}

    public record Point(double x, double y) {}

    /**
     * @param across what x is: the first column of the table, or empty text if it counts the values or the pattern gives it
     * @param columns the names in the header lines so far
     * @param complete whether all of the file as it is now has been read
     */
    public record Reading(List<Point> points, String across, List<String> columns, boolean complete) {}

    private final Pick pick;
    private final Optional<com.google.re2j.Pattern> pattern;
    private final List<Point> points = new ArrayList<>();
    private final Set<String> columns = new LinkedHashSet<>();
    private Optional<Point> last = Optional.empty();
    private List<String> words = List.of();
    private List<String> header = List.of();
    private String across = "";
    private long offset;
    private long count;
    private long stride = 1;

    Series(Pick pick) {
        this.pick = pick;
        if (!pick.column().isEmpty() && !pick.pattern().isEmpty()) {
            throw InvalidInput.of("pattern", "series.both");
        } else if (pick.pattern().length() + pick.column().length() > LONGEST_PICK) {
            throw InvalidInput.of("pattern", "value.too-long", LONGEST_PICK);
        }
        pattern = Optional.of(pick.pattern()).filter(text -> !text.isEmpty()).map(Series::compiled);
    }

    /** RE2 takes time in proportion to the line, whatever a user's pattern is. Counted repeats multiply its size, and so are held down. */
    private static com.google.re2j.Pattern compiled(String text) {
        try {
            if (Pattern.compile("\\{\\d").matcher(text).results().count() > 1) {
                throw InvalidInput.of("pattern", "series.repeats");
            }
            com.google.re2j.Pattern compiled = com.google.re2j.Pattern.compile(text);
            if (compiled.programSize() > LARGEST_PATTERN) {
                throw InvalidInput.of("pattern", "series.repeats");
            }
            // Without a group, it is the text before the number.
            return compiled.groupCount() > 0
                    ? compiled
                    : com.google.re2j.Pattern.compile("(?:" + text + ")[\\s=:]*([-+]?[\\d.]+(?:[eEdD][-+]?\\d+)?)");
        } catch (com.google.re2j.PatternSyntaxException e) {
            throw InvalidInput.of("pattern", "series.pattern", e.getDescription());
        }
    }

    /** Whether the file has been cut short since, and so is another. */
    synchronized boolean isBeyond(JobFile file) {
        return offset > file.size();
    }

    /** @param growing whether a last line with no end may still be added to */
    synchronized Reading read(JobFile file, boolean growing) throws IOException {
        boolean complete = offset >= file.size();
        Instant deadline = Instant.now().plus(LONGEST_TURN);
        for (int step = 0; step < STEPS_AT_A_TIME && !complete && Instant.now().isBefore(deadline); step++) {
            String text = new String(
                    file.content().read(offset, (int) Math.min(STEP, file.size() - offset)),
                    StandardCharsets.ISO_8859_1);
            complete = text.isEmpty() || offset + text.length() >= file.size();
            int whole = (complete && !growing) || (!complete && text.indexOf('\n') < 0)
                    ? text.length()
                    : text.lastIndexOf('\n') + 1;
            new String(text.substring(0, whole).getBytes(StandardCharsets.ISO_8859_1), UTF_8)
                    .lines()
                    .forEach(this::take);
            offset += whole;
        }
        return new Reading(
                Stream.concat(points.stream(), last.stream()).toList(), across, List.copyOf(columns), complete);
    }

    private void take(String line) {
        pattern.map(each -> each.matcher(line))
                .filter(com.google.re2j.Matcher::find)
                .ifPresent(found -> add(
                        found.groupCount() > 1 ? number(found.group(1)) : Optional.of(count + 1.0),
                        number(found.group(Math.min(2, found.groupCount())))));
        List<String> cells = List.of(line.replaceFirst("^[\\s#]+", "").split("[\\s,;]+"));
        List<Optional<Double>> numbers = cells.stream().map(Series::number).toList();
        if (numbers.stream().allMatch(Optional::isEmpty)) {
            words = line.isBlank() ? words : cells;
            return;
        } else if (words.size() == cells.size() && numbers.stream().allMatch(Optional::isPresent)) {
            header = words;
            header.stream()
                    .filter(name -> columns.size() < MOST_COLUMNS && name.length() <= LONGEST_PICK)
                    .forEach(columns::add);
        }
        words = List.of();
        boolean byNumber = pick.column().matches("[1-9]\\d{0,3}");
        int index = byNumber
                ? Integer.parseInt(pick.column()) - 1
                : header.stream()
                        .map(name -> name.toLowerCase(Locale.ROOT))
                        .toList()
                        .indexOf(pick.column().toLowerCase(Locale.ROOT));
        if (!pick.column().isEmpty()
                && index >= 0
                && index < cells.size()
                && numbers.get(0).isPresent()
                && (byNumber
                        || (cells.size() == header.size() && numbers.stream().allMatch(Optional::isPresent)))) {
            across = index > 0 && header.size() == cells.size() ? header.get(0) : across;
            add(index > 0 ? numbers.get(0) : Optional.of(count + 1.0), numbers.get(index));
        }
    }

    private static Optional<Double> number(@Nullable String text) {
        return Optional.ofNullable(text)
                .filter(each ->
                        each.length() < LONGEST_PICK && NUMBER.matcher(each).matches())
                .map(each -> Double.parseDouble(each.replaceFirst("[dD]", "e")))
                .filter(Double::isFinite);
    }

    private void add(Optional<Double> x, Optional<Double> y) {
        if (x.isEmpty() || y.isEmpty()) {
            return;
        }
        Point point = new Point(x.get(), y.get());
        boolean kept = count++ % stride == 0;
        last = Optional.of(point).filter(any -> !kept);
        if (kept) {
            points.add(point);
        }
        if (points.size() > MOST_POINTS) {
            List<Point> half = IntStream.range(0, points.size())
                    .filter(i -> i % 2 == 0)
                    .mapToObj(points::get)
                    .toList();
            points.clear();
            points.addAll(half);
            stride *= 2;
        }
    }
}
