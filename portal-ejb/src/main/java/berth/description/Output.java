package berth.description;

import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A file, directory or pattern to fetch from the working directory.
 *
 * @param to empty: back to the portal under the same name
 * @param intoDirectory whether {@code to} is a directory that receives each matching file, and not the new name
 */
public record Output(String from, Optional<Place> to, boolean intoDirectory) {
    private static final Pattern WILDCARD = Pattern.compile("[*?]|\\[.+]");

    public static boolean isPattern(String name) {
        return WILDCARD.matcher(name).find();
    }

    public boolean isPattern() {
        return isPattern(from);
    }
}
