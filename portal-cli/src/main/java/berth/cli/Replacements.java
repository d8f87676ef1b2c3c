package berth.cli;

import berth.description.JobDescription;
import berth.description.WorkPath;
import berth.text.InvalidInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The files that {@code --file} names, by the names that they have in the job. */
record Replacements(Set<String> known) {
    static Replacements in(JobDescription job) {
        Set<String> known = new HashSet<>(LocalJob.plainInputs(job));
        job.program().stdin().ifPresent(known::add);
        return new Replacements(known);
    }

    /** @param typed each a path, or {@code name=path} */
    Map<String, Path> read(List<String> typed) throws IOException {
        Map<String, Path> files = new TreeMap<>();
        for (String each : typed) {
            int sign = Files.exists(Path.of(each)) ? -1 : each.indexOf('=');
            Path path = Path.of(each.substring(sign + 1));
            if (sign + 1 == each.length()) {
                throw InvalidInput.of("--file", "value.empty");
            } else if (!Files.isReadable(path)) {
                throw InvalidInput.of("--file", "file.unreadable", path, LocalJob.whyUnreadable(path));
            }
            String name = sign < 0 ? nameOf(path) : each.substring(0, sign);
            for (Path file : LocalJob.filesUnder(path)) {
                String whole = InvalidInput.naming(
                        "--file",
                        () -> WorkPath.checked(
                                Path.of(name).resolve(path.relativize(file)).toString()));
                if (files.put(whole, file) != null) {
                    throw InvalidInput.of("--file", "key.repeated", whole);
                }
            }
        }
        return files;
    }

    /** Whether the job's description speaks of this name. */
    boolean isInput(String name) {
        return known.stream().anyMatch(input -> WorkPath.isWithin(name, input));
    }

    /** The longest end of the path that is an input, so that it matters not where the command is given. Else its last part. */
    private String nameOf(Path typed) {
        Path path = typed.toAbsolutePath().normalize();
        int parts = path.getNameCount();
        if (known.contains(".") && !typed.isAbsolute() && !typed.normalize().startsWith("..")) {
            return typed.toString();
        }
        return IntStream.range(0, parts)
                .mapToObj(first -> path.subpath(first, parts).toString())
                .filter(end -> known.stream()
                        .anyMatch(input ->
                                !input.equals(".") && (WorkPath.isWithin(end, input) || WorkPath.isWithin(input, end))))
                .findFirst()
                .orElse(WorkPath.baseName(path.toString()));
    }
}
