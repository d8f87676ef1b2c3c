package berth.description;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A file, directory or pattern to fetch from the working directory.
 *
 * @param to empty: back to the portal under the same name
 * @param intoDirectory whether {@code to} is a directory that receives each matching file, and not the new name
 */
public record Output(String from, Optional<Place> to, boolean intoDirectory) {
    private static final Pattern WILDCARD = Pattern.compile("[*?]|\\[.+]");

    private static final Pattern PIECE = Pattern.compile("\\*\\*/|\\[[^]]+]|.");

    public static boolean isPattern(String name) {
        return WILDCARD.matcher(name).find();
    }

    public boolean isPattern() {
        return isPattern(from);
    }

    /** Whether this brings a file of that name, or one under it, to the portal. */
    boolean mayReturn(String name) {
        if (to.isPresent()) {
            return to.get() instanceof Place.Portal target
                    && (WorkPath.isWithin(name, target.name()) || WorkPath.isWithin(target.name(), name));
        }
        return WorkPath.isWithin(from, name) || returnsAllOf(name);
    }

    /** Whether this brings that file, or all that is under that directory, to the portal under its own name. */
    public boolean returnsAllOf(String name) {
        String pattern = PIECE.matcher(from)
                .replaceAll(piece -> Matcher.quoteReplacement(
                        switch (piece.group()) {
                            case "**/" -> "(?:.*/)?";
                            case "*" -> "[^/]*";
                            default -> isPattern(piece.group()) ? "[^/]" : Pattern.quote(piece.group());
                        }));
        return to.isEmpty()
                && (WorkPath.isWithin(name, from) || com.google.re2j.Pattern.matches(pattern + "(?:/.*)?", name));
    }
}
