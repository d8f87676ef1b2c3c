package berth.cli;

import berth.description.JobDescription;
import berth.description.Place;
import berth.description.Program;
import berth.settings.Limits;
import berth.text.InputError;
import berth.text.InvalidInput;
import berth.text.Message;
import berth.text.Node;
import berth.text.Yaml;
import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A valid job description, and the directory that has its files.
 *
 * @param typed the user's own text, unless the portal could not make the same job of it
 */
record LocalJob(JobDescription job, Optional<String> typed, Path directory) {
    private static final int MOST_ERRORS = 20;

    static LocalJob read(Path path) {
        TextFile file = TextFile.read(path);
        Node root = Yaml.parse(file.text(), Yaml.Bounds.around(file.text()));
        Tables tables = new Tables(file.directory());
        JobDescription job = tables.reading(files -> JobDescription.of(root, files));
        return new LocalJob(job, Optional.of(file.text()).filter(any -> !tables.used), file.directory());
    }

    /** From the fields that the portal gave, with the user's changes. */
    static LocalJob of(JsonObject fields, Patch patch, Path directory) {
        try {
            JobDescription job =
                    new Tables(directory).reading(files -> parse(fields).patched(Yaml.parse(patch.toString()), files));
            return new LocalJob(JobDescription.of(job.fields()), Optional.empty(), directory);
        } catch (InvalidInput e) {
            throw Failure.badInput(e.errorsAsJson()).withoutLines();
        }
    }

    static JobDescription parse(JsonObject fields) {
        return JobDescription.of(Node.of(plain(fields)), name -> Optional.empty());
    }

    private static Object plain(JsonValue value) {
        if (value instanceof JsonObject object) {
            Map<String, Object> map = new LinkedHashMap<>();
            object.forEach((key, each) -> map.put(key, plain(each)));
            return map;
        } else if (value instanceof JsonArray array) {
            return array.stream().map(LocalJob::plain).toList();
        }
        return value instanceof JsonString text ? text.getString() : value.toString();
    }

    /** Whole without a table of parameters. */
    String text() {
        return typed.orElseGet(() -> Yaml.write(job.fields()));
    }

    /** The portal counts the lines of what it was sent, and the user those of their file. */
    Failure located(Failure failure) {
        return typed.isPresent()
                ? failure
                : failure.withLines(field -> Optional.ofNullable(job.written().get(field.replaceFirst("\\..*", "")))
                        .flatMap(Node.Pair::line));
    }

    /** The names of the plain inputs of all runs. */
    static Set<String> plainInputs(JobDescription job) {
        return job.runs().stream()
                .flatMap(run -> run.inputs().stream())
                .flatMap(input -> input.from() instanceof Place.Portal from ? Stream.of(from.name()) : Stream.empty())
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** The files to send, by name: the plain inputs, and a stdin or {@code ./program} that lies beside the description. */
    Map<String, Path> filesToSend() throws IOException {
        Map<String, Path> files = new TreeMap<>();
        List<InputError> errors = new ArrayList<>();
        for (String name : plainInputs(job)) {
            Path path = directory.resolve(name);
            if (Files.isReadable(path)) {
                filesUnder(path)
                        .forEach(file -> files.put(directory.relativize(file).toString(), file));
            } else if (errors.size() < MOST_ERRORS) {
                errors.add(job.error("input", "file.unreadable", path, whyUnreadable(path)));
            }
        }
        if (!errors.isEmpty()) {
            throw new InvalidInput(errors);
        }
        Stream<String> program = job.program().command() instanceof Program.Executable executable
                        && executable.path().matches("\\./(?!.*\\.\\./).+")
                ? Stream.of(executable.path().substring(2))
                : Stream.empty();
        Stream.concat(program, job.program().stdin().stream())
                .filter(name -> Files.isRegularFile(directory.resolve(name)) && !job.stages(name))
                .forEach(name -> files.put(name, directory.resolve(name)));
        return files;
    }

    static String whyUnreadable(Path path) {
        return Files.exists(path) ? Texts.of("local.denied") : Texts.of("local.missing");
    }

    static List<Path> filesUnder(Path path) throws IOException {
        try (Stream<Path> found = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
            return found.filter(Files::isRegularFile).toList();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    /** Gives a description the table of parameters that lies beside it. */
    private static final class Tables {
        private final Path directory;
        private boolean used;

        Tables(Path directory) {
            this.directory = directory;
        }

        JobDescription reading(Function<Function<String, Optional<byte[]>>, JobDescription> reader) {
            JobDescription job = reader.apply(this::content);
            // The values of a later run can be at fault too.
            job.runs();
            return job;
        }

        private Optional<byte[]> content(String name) {
            used = true;
            Path path = directory.resolve(name);
            try {
                if (Files.size(path) > Limits.LARGEST_DESCRIPTION.bytes()) {
                    throw Failure.of(
                            "parameters",
                            Message.of("value.at-most", Limits.LARGEST_DESCRIPTION)
                                    .text());
                }
                return Optional.of(Files.readAllBytes(path));
            } catch (IOException e) {
                throw Failure.of(
                        "parameters",
                        Message.of("file.unreadable", path, Texts.whyUnreadable(e))
                                .text());
            }
        }
    }
}
