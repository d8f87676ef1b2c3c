package berth.description;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.text.BadValue;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Names in a job's working directory. */
public final class WorkPath {
    public static final String STDOUT = "stdout.txt";
    public static final String STDERR = "stderr.txt";
    public static final List<String> LOGS = List.of(STDOUT, STDERR);

    private WorkPath() {}

    /** The name without {@code ./} or doubled and trailing slashes. */
    public static String checked(String typed) {
        String name = checkedOrRoot(typed);
        if (name.equals(".")) {
            throw new BadValue("value.empty");
        }
        return name;
    }

    /** Likewise, but the working directory itself is allowed, as a dot. */
    static String checkedOrRoot(String typed) {
        if (typed.isEmpty()) {
            throw new BadValue("value.empty");
        }
        if (typed.chars().anyMatch(Character::isISOControl)) {
            throw new BadValue("value.control");
        }
        List<String> parts = Stream.of(typed.split("/"))
                .filter(part -> !part.isEmpty() && !part.equals("."))
                .toList();
        if (typed.startsWith("/") || typed.startsWith("~/") || parts.contains("..")) {
            throw new BadValue("path.outside", typed);
        }
        if (typed.length() > 1000 || parts.stream().anyMatch(part -> part.getBytes(UTF_8).length > 255)) {
            throw new BadValue("path.too-long");
        }
        return parts.isEmpty() ? "." : String.join("/", parts);
    }

    /** Whether {@code path} is {@code name}, or lies in a directory of that name. */
    public static boolean isWithin(String path, String name) {
        return name.equals(".") || path.equals(name) || path.startsWith(name + "/");
    }

    /** The directories that a name lies in. */
    public static Stream<String> parents(String name) {
        return IntStream.range(0, name.length())
                .filter(i -> name.charAt(i) == '/')
                .mapToObj(i -> name.substring(0, i));
    }

    public static String baseName(String path) {
        String trimmed = path.replaceFirst("/+$", "");
        return trimmed.substring(trimmed.lastIndexOf('/') + 1);
    }
}
