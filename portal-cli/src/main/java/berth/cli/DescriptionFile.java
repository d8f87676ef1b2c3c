package berth.cli;

import berth.description.Input;
import berth.description.JobDescription;
import berth.description.Place;
import berth.description.Program;
import berth.settings.Limits;
import berth.text.Causes;
import berth.text.InputError;
import berth.text.InvalidInput;
import berth.text.Yaml;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A job description in a file, or on standard input if the name is a dash. */
record DescriptionFile(String text, Path directory) {
    static DescriptionFile read(Path file) {
        try (InputStream in = file.toString().equals("-") ? System.in : Files.newInputStream(file)) {
            String text = Yaml.read(in, Limits.LARGEST_DESCRIPTION)
                    .orElseThrow(
                            () -> InvalidInput.of("", "refusal.description-too-large", Limits.LARGEST_DESCRIPTION));
            return new DescriptionFile(text, file.toAbsolutePath().resolveSibling(""));
        } catch (IOException e) {
            throw InvalidInput.of(
                    "", "file.unreadable", file, e instanceof NoSuchFileException ? "no such file" : Causes.of(e));
        }
    }

    JobDescription job() {
        return JobDescription.parse(text);
    }

    /** The files to send, by name: the plain inputs, and a stdin or {@code ./program} that lies beside the description. */
    Map<String, Path> filesToSend() throws IOException {
        JobDescription job = job();
        Map<String, Path> files = new TreeMap<>();
        List<InputError> errors = new ArrayList<>();
        for (Input input : job.inputs()) {
            if (input.from() instanceof Place.Portal from) {
                Path path = directory.resolve(from.name());
                if (!Files.isReadable(path)) {
                    errors.add(job.error(
                            "input",
                            "file.unreadable",
                            path,
                            Files.exists(path) ? "permission denied" : "no such file"));
                    continue;
                }
                try (Stream<Path> found = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
                    found.filter(Files::isRegularFile)
                            .forEach(
                                    file -> files.put(directory.relativize(file).toString(), file));
                } catch (UncheckedIOException e) {
                    throw e.getCause();
                }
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
}
