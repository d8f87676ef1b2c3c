package berth.application.submit;

import berth.application.files.Upload;
import berth.description.FileLocation;
import berth.description.FilledFile;
import berth.description.Input;
import berth.description.JobDescription;
import berth.text.DataSize;
import berth.text.InvalidInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.io.function.Uncheck;

/** The sent files that have {@code fill}, and the copy of them that each run gets. */
final class FilledInputs {
    private static final DataSize MAX_TOTAL = DataSize.mebibytes(1024);

    private final Upload upload;
    private final NavigableSet<String> sent;

    /** A binary file, or one without placeholders, is linked like any other. */
    private final Map<String, Optional<FilledFile>> files = new HashMap<>();

    private long bytes;

    /**
     * @param runs the descriptions of the runs that are to be made, or that of the one job
     * @throws InvalidInput if a file cannot be filled
     */
    FilledInputs(JobDescription job, List<JobDescription> runs, Upload upload) {
        this.upload = upload;
        sent = new TreeSet<>(
                job.inputs().stream().anyMatch(Input::fill) ? upload.sizes().keySet() : Set.of());
        for (JobDescription run : runs) {
            for (Input input : run.inputs()) {
                if (input.fill() && input.from() instanceof FileLocation.Portal from) {
                    for (String name : under(from.name())) {
                        bytes += files.computeIfAbsent(name, any -> read(job, name, name.equals(from.name())))
                                .map(file -> file.bytes().length())
                                .orElse(0);
                        if (bytes > MAX_TOTAL.bytes()) {
                            throw refusal(job, "fill.too-much", MAX_TOTAL);
                        }
                    }
                }
            }
        }
    }

    /** @throws InvalidInput if a file cannot be filled */
    static void check(JobDescription job, Upload upload) {
        if (job.inputs().stream().anyMatch(Input::fill)) {
            new FilledInputs(job, job.runs(), upload);
        }
    }

    private List<String> under(String name) {
        // "0" is the character after the slash.
        return sent.contains(name) ? List.of(name) : List.copyOf(sent.subSet(name + "/", name + "0"));
    }

    /** @param named whether the input names this very file, and not a folder that holds it */
    private Optional<FilledFile> read(JobDescription job, String name, boolean named) {
        FilledFile file = Uncheck.get(() -> upload.content(name, FilledFile.MAX_SIZE))
                .map(FilledFile::of)
                .orElseThrow(() -> refusal(job, "fill.too-large", name, FilledFile.MAX_SIZE));
        if (named && !file.isText()) {
            throw refusal(job, "fill.not-text", name);
        }
        List<String> parameters = job.parameters().names();
        file.names().stream()
                .filter(each -> !parameters.contains(each))
                .findFirst()
                .ifPresent(unknown -> {
                    throw parameters.isEmpty()
                            ? refusal(job, "fill.no-parameters", name, unknown)
                            : refusal(job, "fill.unknown", name, unknown, parameters);
                });
        return Optional.of(file).filter(any -> !file.names().isEmpty());
    }

    private static InvalidInput refusal(JobDescription job, String code, Object... arguments) {
        return new InvalidInput(List.of(job.error("input", code, arguments)));
    }

    /** Returns the storage that all the runs' copies take. */
    DataSize size() {
        return new DataSize(bytes);
    }

    /** Replaces the links in a run's directory of sent files with its own copies. */
    void write(JobDescription run, Map<String, String> values, Path directory) throws IOException {
        for (Input input : run.inputs()) {
            if (input.fill() && input.from() instanceof FileLocation.Portal from) {
                for (String name : under(from.name())) {
                    Optional<FilledFile> file = files.getOrDefault(name, Optional.empty());
                    Path path = directory.resolve(name);
                    if (file.isPresent() && Files.exists(path)) {
                        Set<PosixFilePermission> mode = Files.getPosixFilePermissions(path);
                        Files.delete(path);
                        Files.setPosixFilePermissions(
                                Files.write(path, file.get().with(values)), mode);
                    }
                }
            }
        }
    }
}
