package berth.application;

import berth.description.Input;
import berth.description.JobDescription;
import berth.description.Place;
import berth.description.WorkPath;
import berth.dispatch.JobFiles;
import berth.text.BadValue;
import berth.text.DataSize;
import berth.text.InputError;
import berth.text.InvalidInput;
import berth.text.Secrets;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.input.BoundedInputStream;

/** The files sent with a job that has not been accepted yet. */
public final class Upload implements AutoCloseable {
    public static final DataSize LARGEST = DataSize.gibibytes(20);

    private record Sent(DataSize size, String digest) {}

    private final Path directory;
    private final Map<String, Sent> files = new TreeMap<>();

    Upload(Path area) {
        directory = area.resolve(Secrets.random(16));
    }

    /** Replaces a file of the same name. The other methods do not wait for a transfer. */
    public void add(String typedName, InputStream content) {
        try {
            receive(checked(typedName), content);
        } catch (IOException e) {
            throw Refusal.ofStorage(e);
        }
    }

    private void receive(String name, InputStream content) throws IOException {
        Path partial = Files.createDirectories(directory).resolveSibling(Secrets.random(16));
        MessageDigest digest = Secrets.sha256();
        long room = LARGEST.bytes() - size().bytes();
        try {
            long size = Files.copy(
                    new DigestInputStream(
                            BoundedInputStream.builder()
                                    .setInputStream(content)
                                    .setMaxCount(room + 1)
                                    .get(),
                            digest),
                    partial);
            if (size > room) {
                throw new Refusal(Refusal.Kind.TOO_LARGE, "refusal.upload-too-large", LARGEST);
            }
            keep(partial, name, new Sent(new DataSize(size), HexFormat.of().formatHex(digest.digest())));
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    private synchronized void keep(Path whole, String name, Sent sent) throws IOException {
        Path file = directory.resolve(name);
        Files.createDirectories(file.getParent());
        Files.move(whole, file, StandardCopyOption.ATOMIC_MOVE);
        files.put(name, sent);
    }

    private synchronized String checked(String typedName) {
        String name;
        try {
            name = WorkPath.checked(typedName);
        } catch (BadValue e) {
            throw InvalidInput.of("file", "value", e.message());
        }
        if (Files.isDirectory(directory.resolve(name)) || WorkPath.parents(name).anyMatch(files::containsKey)) {
            throw InvalidInput.of("file", "upload.file-and-directory", name);
        }
        return name;
    }

    public synchronized boolean has(String typedName) {
        return files.containsKey(checked(typedName));
    }

    public synchronized void remove(String name) throws IOException {
        if (files.remove(name) != null) {
            Files.deleteIfExists(directory.resolve(name));
        }
    }

    public synchronized Map<String, DataSize> sizes() {
        Map<String, DataSize> sizes = new TreeMap<>();
        files.forEach((name, sent) -> sizes.put(name, sent.size()));
        return sizes;
    }

    /** What keeps these files from being the job's inputs. */
    public synchronized List<InputError> errorsFor(JobDescription job) {
        List<InputError> errors = new ArrayList<>();
        for (Input input : job.inputs()) {
            if (input.from() instanceof Place.Portal from
                    && files.keySet().stream().noneMatch(name -> WorkPath.isWithin(name, from.name()))) {
                errors.add(job.error("input", "upload.not-sent", from.name()));
            }
        }
        Set<String> targets = JobFiles.targets(files.keySet(), job.inputs()).keySet();
        targets.stream()
                .filter(WorkPath.LOGS::contains)
                .forEach(name -> errors.add(job.error("input", "place.log-name", name)));
        targets.stream()
                .flatMap(WorkPath::parents)
                .filter(name -> targets.contains(name) || WorkPath.LOGS.contains(name))
                .distinct()
                .forEach(name -> errors.add(job.error("input", "upload.file-and-directory", name)));
        job.program()
                .stdin()
                .filter(name -> !targets.contains(name) && !job.stages(name))
                .ifPresent(name -> errors.add(job.error("stdin", "upload.not-sent", name)));
        return errors;
    }

    synchronized DataSize size() {
        return new DataSize(
                files.values().stream().mapToLong(sent -> sent.size().bytes()).sum());
    }

    synchronized String digest() {
        return Secrets.sha256(files.entrySet().stream()
                .map(file -> file.getKey() + "\n" + file.getValue().digest() + "\n")
                .collect(Collectors.joining()));
    }

    /** By hard links, so that the upload stays whole if the job is then not accepted. */
    synchronized void linkInto(Path target) throws IOException {
        JobFiles.link(directory, files.keySet(), target);
    }

    @Override
    public synchronized void close() {
        FileUtils.deleteQuietly(directory.toFile());
    }
}
