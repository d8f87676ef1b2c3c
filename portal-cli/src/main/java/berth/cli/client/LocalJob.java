package berth.cli.client;

import berth.cli.Failure;
import berth.cli.TextFile;
import berth.cli.Texts;
import berth.description.ClusterPath;
import berth.description.FileLocation;
import berth.description.JobDescription;
import berth.description.Program;
import berth.placement.FillAdvice;
import berth.settings.Limits;
import berth.text.InputError;
import berth.text.InvalidInput;
import berth.text.Message;
import berth.text.format.Yaml;
import berth.text.format.YamlNode;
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
import org.apache.commons.io.function.Uncheck;

/**
 * A valid job description, and the local directory that has its input files.
 *
 * @param originalText the text of the user's file; empty if the portal could not read the same job from it, as when it
 * names a table of parameters
 */
public record LocalJob(JobDescription job, Optional<String> originalText, Path directory) {
    private static final int MAX_ERRORS = 20;

    public static LocalJob read(Path path) {
        TextFile file = TextFile.read(path);
        YamlNode root = Yaml.parse(file.text(), Yaml.Bounds.generousFor(file.text()));
        TableLoader tables = new TableLoader(file.directory());
        JobDescription job = tables.read(files -> JobDescription.of(root, files));
        return new LocalJob(job, Optional.of(file.text()).filter(any -> !tables.used), file.directory());
    }

    /** Makes a job from the fields that the portal answered, with the user's changes. */
    public static LocalJob of(JsonObject fields, MergePatch patch, Path directory) {
        try {
            JobDescription job = new TableLoader(directory)
                    .read(files -> parse(fields).patched(Yaml.parse(patch.toString()), files));
            return new LocalJob(JobDescription.of(job.fields()), Optional.empty(), directory);
        } catch (InvalidInput e) {
            throw Failure.of(e).withoutLines();
        }
    }

    public static JobDescription parse(JsonObject fields) {
        return JobDescription.stored(YamlNode.of(plain(fields)));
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

    /** Gives the description to send. A table of parameters is written into it. */
    public String text() {
        return originalText.orElseGet(() -> Yaml.write(job.fields()));
    }

    /** Corrects the line numbers in the portal's errors, if the text that was sent is not that of the user's file. */
    public Failure withLocalLines(Failure failure) {
        return originalText.isPresent()
                ? failure
                : failure.withLines(field -> Optional.ofNullable(job.written().get(field.replaceFirst("\\..*", "")))
                        .flatMap(YamlNode.Pair::line));
    }

    /** Gives the names of the inputs of all runs that are sent with the job. */
    static Set<String> plainInputs(JobDescription job) {
        return job.runs().stream()
                .flatMap(run -> run.inputs().stream())
                .flatMap(input ->
                        input.from() instanceof FileLocation.Portal from ? Stream.of(from.name()) : Stream.empty())
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** Finds the files to send, by name: the inputs, and a stdin or {@code ./program} that is beside the description. */
    public Map<String, Path> filesToSend() throws IOException {
        Map<String, Path> files = new TreeMap<>();
        List<InputError> errors = new ArrayList<>();
        for (String name : plainInputs(job)) {
            Path path = directory.resolve(name);
            if (Files.isReadable(path)) {
                filesUnder(path)
                        .forEach(file -> files.put(directory.relativize(file).toString(), file));
            } else if (errors.size() < MAX_ERRORS) {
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
        Stream<String> image =
                job.program().container().filter(ClusterPath::isRelative).map(ClusterPath::path).stream();
        // With workIn these names mean files on the cluster, which only an input may replace.
        Stream.concat(Stream.concat(program, image), job.program().stdin().stream())
                .filter(any -> job.workIn().isEmpty())
                .filter(name -> Files.isRegularFile(directory.resolve(name)) && !job.stages(name))
                .forEach(name -> files.put(name, directory.resolve(name)));
        return files;
    }

    /** A plan needs no files, so those that cannot be read are only not looked into. */
    public FillAdvice fillAdvice() {
        Map<String, Path> files;
        try {
            files = job.isSweep() ? filesToSend() : Map.of();
        } catch (IOException | InvalidInput | Failure e) {
            return new FillAdvice(job, List.of());
        }
        return FillAdvice.of(
                job,
                files.keySet(),
                name -> Optional.ofNullable(files.get(name))
                        .filter(file ->
                                file.toFile().length() <= FillAdvice.MAX_SEARCHED.bytes() && Files.isReadable(file))
                        .map(file -> Uncheck.get(() -> Files.readAllBytes(file))));
    }

    static String whyUnreadable(Path path) {
        return Files.exists(path) ? Texts.of("local.denied") : Texts.of("local.missing");
    }

    public static List<Path> filesUnder(Path path) throws IOException {
        try (Stream<Path> found = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
            List<Path> files = found.filter(each -> !Files.isDirectory(each)).toList();
            for (Path file : files) {
                // A broken link or a FIFO would otherwise be skipped silently.
                if (!Files.isRegularFile(file)) {
                    throw Failure.of(
                            "input",
                            Message.of(Files.exists(file) ? "transfer.special" : "transfer.dead-link", file)
                                    .text());
                }
            }
            return files;
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    /** Loads the table of parameters that a description names, from the description's directory. */
    private static final class TableLoader {
        private final Path directory;
        private boolean used;

        TableLoader(Path directory) {
            this.directory = directory;
        }

        JobDescription read(Function<Function<String, Optional<byte[]>>, JobDescription> reader) {
            JobDescription job = reader.apply(this::content);
            // Expanding the runs finds errors in the values of every run, not only of the first.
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
