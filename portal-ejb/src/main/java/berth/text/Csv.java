package berth.text;

import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Rows that a spreadsheet shows as text, and never works out as formulas. */
public final class Csv {
    private static final Pattern FORMULA = Pattern.compile("[\\s\\p{Z}]*[=+@＝＋＠－-]|[\\t\\r\\n]");

    private Csv() {}

    public static String row(Object... cells) {
        return Stream.of(cells)
                .map(Object::toString)
                .map(cell -> '"' + (FORMULA.matcher(cell).lookingAt() ? "'" : "") + cell.replace("\"", "\"\"") + '"')
                .collect(Collectors.joining(",", "", "\r\n"));
    }
}
