package berth.job.results;

import berth.description.ResultPattern;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes the pattern for a number that a user has picked in a log. The pattern has the words of its line, and allows any
 * other numbers there.
 *
 * @param line the index of the line
 * @param place which of the line's numbers it is, from 0
 * @param parameters the values of the run that wrote the log. Other runs have other words in their places
 */
public record PickedNumber(List<String> lines, int line, int place, Collection<String> parameters) {
    /** The digits within a word such as H2O or r12 are no number. */
    private static final Pattern NUMBER =
            Pattern.compile("(?:(?<=\\d)(?=[-+])|(?<![\\w.]))" + ResultPattern.NUMBER + "(?![\\d.]*\\d)");

    private static final String ANY_NUMBER = "[-+]?[\\d.]+(?:[eEdD][-+]?\\d+)?";

    /** A calculation that has failed must show its NaN, and not the last number before that. */
    private static final String VALUE = "(" + ANY_NUMBER + "|[-+]?(?i:nan|inf\\w*)|\\*{3,})";

    private static final Pattern WORD = Pattern.compile("\\p{L}[\\p{L}\\d_]*");
    private static final int MAX_NAME_WORDS = 3;

    public static List<MatchResult> numbersIn(String line) {
        return NUMBER.matcher(line).results().toList();
    }

    public String pattern() {
        String text = lines.get(line);
        return isRowOfNumbers(text) ? patternInTable(text) : patternAmongWords(text);
    }

    private static boolean isRowOfNumbers(String text) {
        return !text.isBlank()
                && Stream.of(cellsOf(text))
                        .allMatch(cell -> NUMBER.matcher(cell).matches());
    }

    private static String[] cellsOf(String text) {
        return text.replaceFirst("^[\\s#]+", "").strip().split("[\\s,;]+", -1);
    }

    /** A row is known by its number of columns, and by the word that follows its table. */
    private String patternInTable(String text) {
        int after = cellsOf(text).length - place - 1;
        String cell = "[-+.\\dniNI][-+.\\w]*";
        String gap = "[ \\t,;]+";
        String row = "^[ \\t]*" + repeated(cell + gap, place) + VALUE + repeated(gap + cell, after) + "[ \\t]*";
        return row
                + lines.stream()
                        .skip(line)
                        .dropWhile(PickedNumber::isRowOfNumbers)
                        .findFirst()
                        .map(next -> WORD.matcher(next.strip()))
                        .filter(word -> word.lookingAt() && !parameters.contains(word.group()))
                        .map(word -> "\\n\\s*" + word.group())
                        .orElse("$");
    }

    private static String repeated(String pattern, int times) {
        return times <= 1 ? pattern.repeat(times) : "(?:" + pattern + "){" + times + "}";
    }

    private String patternAmongWords(String text) {
        List<MatchResult> numbers = numbersIn(text);
        StringBuilder pattern = new StringBuilder("^[ \\t]*");
        int end = text.length() - text.stripLeading().length();
        for (int i = 0; i <= place; i++) {
            pattern.append(literal(text.substring(end, numbers.get(i).start()))
                            .replaceFirst("(?<=.)(?<!\\\\s\\*)$", "\\\\s*"))
                    .append(i == place ? VALUE : ANY_NUMBER);
            end = numbers.get(i).end();
        }
        if (!WORD.matcher(text.substring(0, numbers.get(place).start()).replaceAll(NUMBER.pattern(), ""))
                .find()) {
            // With no word before the number, the words after it say which line is meant.
            for (int i = place + 1;
                    i < numbers.size()
                            && !WORD.matcher(text.substring(end, numbers.get(i).start()))
                                    .find();
                    i++) {
                pattern.append(literal(text.substring(end, numbers.get(i).start())))
                        .append(ANY_NUMBER);
                end = numbers.get(i).end();
            }
            pattern.append(literal(NUMBER.split(text.substring(end), 2)[0].stripTrailing()));
        }
        return pattern.toString();
    }

    /** Programs pad numbers with spaces, so any amount of them matches. */
    private String literal(String text) {
        return Stream.of(text.split("\\s+", -1))
                .map(word -> !word.isEmpty() && parameters.contains(word)
                        ? "\\S+"
                        : word.replaceAll("[\\\\.+*?()|\\[\\]{}^$]", "\\\\$0"))
                .collect(Collectors.joining("\\s*"));
    }

    /** Suggests a name: the heading of the number's column, or the words next to it. */
    public String name() {
        String text = lines.get(line);
        if (isRowOfNumbers(text)) {
            int above = line;
            while (above > 0 && isRowOfNumbers(lines.get(above))) {
                above--;
            }
            String[] headings = cellsOf(lines.get(above));
            return headings.length == cellsOf(text).length
                    ? nameOf(headings[place]).orElse("value")
                    : "value";
        }
        List<MatchResult> numbers = numbersIn(text);
        return nameOf(text.substring(
                        place == 0 ? 0 : numbers.get(place - 1).end(),
                        numbers.get(place).start()))
                .or(() -> nameOf(NUMBER.split(text.substring(numbers.get(place).end()), 2)[0]))
                .orElse("value");
    }

    private static Optional<String> nameOf(String text) {
        List<String> words =
                WORD.matcher(text).results().map(MatchResult::group).toList();
        return Optional.of(String.join("_", words.subList(Math.max(0, words.size() - MAX_NAME_WORDS), words.size())))
                .filter(name -> !name.isEmpty());
    }
}
