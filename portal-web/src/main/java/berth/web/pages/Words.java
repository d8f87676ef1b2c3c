package berth.web.pages;

import berth.text.BadValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A list of arguments in one text box. Spaces separate them and quotes group them, as in a shell, but nothing is expanded. */
final class Words {
    private static final Pattern PIECE = Pattern.compile("\\G(?:(\\s+)|'([^']*)'|\"([^\"]*)\"|([^\\s'\"]+))");

    private Words() {}

    static List<String> split(String text) {
        List<String> words = new ArrayList<>();
        Matcher piece = PIECE.matcher(text);
        boolean inWord = false;
        int end = 0;
        while (piece.find()) {
            end = piece.end();
            if (piece.group(1) == null) {
                String part = Stream.of(2, 3, 4)
                        .map(piece::group)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElseThrow();
                words.add(inWord ? words.remove(words.size() - 1) + part : part);
            }
            inWord = piece.group(1) == null;
        }
        if (end < text.length()) {
            throw new BadValue("form.open-quote");
        }
        return words;
    }

    static String join(List<String> words) {
        return words.stream()
                .map(word -> {
                    if (word.matches("[^\\s'\"]+")) {
                        return word;
                    }
                    return word.contains("'") && !word.contains("\"")
                            ? '"' + word + '"'
                            : "'" + word.replace("'", "'\"'\"'") + "'";
                })
                .collect(Collectors.joining(" "));
    }
}
