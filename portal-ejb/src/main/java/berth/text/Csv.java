package berth.text;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;

/** Tables for spreadsheets, and from them. */
public final class Csv {
    /** At the start of a file, makes spreadsheets read it as UTF-8. */
    public static final String MARK = "\uFEFF";

    private static final Pattern FORMULA = Pattern.compile("[\\s\\p{Z}]*[=+@＝＋＠－-]|[\\t\\r\\n]");

    private static final Pattern DECIMAL_COMMA = Pattern.compile("[-+]?\\d+,\\d+([eE][-+]?\\d+)?");
    private static final Pattern NEGATIVE = Pattern.compile("-\\d+(\\.\\d+)?([eE][-+]?\\d+)?");

    private Csv() {}

    /**
     * The rows of a table as a spreadsheet saves it, without the empty rows and last columns. The heading shows the separator. Where that is
     * not a comma, the comma is the decimal sign, and numbers get a point instead.
     */
    public static List<List<String>> read(String saved) {
        String text = saved.replaceFirst("^\uFEFF?(\"?sep=.\"?\\R)?", "");
        char separator = (char) text.strip()
                .lines()
                .findFirst()
                .orElse("")
                .chars()
                .filter(c -> ",;\t".indexOf(c) >= 0)
                .findFirst()
                .orElse(';');
        CSVFormat format = CSVFormat.EXCEL
                .builder()
                .setDelimiter(separator)
                .setIgnoreSurroundingSpaces(true)
                .setLenientEof(false)
                .get();
        List<List<String>> rows;
        try (CSVParser parser = CSVParser.parse(text, format)) {
            rows = parser.stream()
                    .map(row -> row.stream()
                            .map(cell -> separator != ','
                                            && DECIMAL_COMMA.matcher(cell).matches()
                                    ? cell.replace(',', '.')
                                    : cell)
                            .toList())
                    .filter(row -> !row.stream().allMatch(String::isEmpty))
                    .toList();
        } catch (IOException | UncheckedIOException e) {
            throw new BadValue("value.csv", Causes.of(e));
        }
        int width = rows.stream()
                        .flatMapToInt(row -> IntStream.range(0, row.size())
                                .filter(i -> !row.get(i).isEmpty()))
                        .max()
                        .orElse(0)
                + 1;
        return rows.stream()
                .map(row -> row.subList(0, Math.min(width, row.size())))
                .toList();
    }

    /** A spreadsheet shows its cells as text or numbers, and never works one out as a formula. */
    public static String row(Object... cells) {
        return Stream.of(cells)
                .map(Object::toString)
                .map(cell -> '"'
                        + (FORMULA.matcher(cell).lookingAt()
                                        && !NEGATIVE.matcher(cell).matches()
                                ? "'"
                                : "")
                        + cell.replace("\"", "\"\"")
                        + '"')
                .collect(Collectors.joining(",", "", "\r\n"));
    }
}
