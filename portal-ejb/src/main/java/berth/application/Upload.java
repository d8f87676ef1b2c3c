package berth.application;

import berth.description.Input;
import berth.description.JobDescription;
import berth.description.Place;
import berth.description.WorkPath;
import berth.dispatch.JobFiles;
import berth.settings.Limits;
import berth.text.DataSize;
import berth.text.InputError;
import berth.text.InvalidInput;
import berth.text.Secrets;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.apache.commons.io.FileUtils;

/** The files sent with a job that has not been accepted yet. */
public final class Upload implements AutoCloseable {
    /** The owner's storage. */
    public interface Space {
        /** Counts more bytes, or fewer. It counts them even if it refuses them. */
        void grow(long bytes);
    }

    private static final int BUFFER = 1 << 16;

    private record Sent(DataSize size, String digest) {}

    private final Path directory;
    private final Map<String, Sent> files = new TreeMap<>();

    private final Limits limits;
    private final Space space;
    /** With the files that are still on their way. */
    private final AtomicLong bytes = new AtomicLong();

    private boolean closed;

    Upload(Path area, Limits limits, Space space) {
        directory = area.resolve(Secrets.random(16));
        this.limits = limits;
        this.space = space;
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
        long size = 0;
        try {
            try (OutputStream out = Files.newOutputStream(partial)) {
                byte[] buffer = new byte[BUFFER];
                for (int count = content.read(buffer); count >= 0; count = content.read(buffer)) {
                    size += count;
                    grow(count);
                    digest.update(buffer, 0, count);
                    out.write(buffer, 0, count);
                }
            }
            keep(partial, name, new Sent(new DataSize(size), HexFormat.of().formatHex(digest.digest())));
            size = 0;
        } finally {
            grow(-size);
            Files.deleteIfExists(partial);
        }
    }

    private void grow(long count) {
        long total = bytes.addAndGet(count);
        space.grow(count);
        if (count > 0 && total > limits.upload().bytes()) {
            throw new Refusal(Refusal.Kind.TOO_LARGE, "refusal.upload-too-large", limits.upload());
        }
    }

    private synchronized void keep(Path whole, String name, Sent sent) throws IOException {
        if (closed) {
            throw new IOException("the form has been closed");
        }
        Path file = directory.resolve(checked(name));
        Files.createDirectories(file.getParent());
        Files.move(whole, file, StandardCopyOption.ATOMIC_MOVE);
        Optional.ofNullable(files.put(name, sent))
                .ifPresent(replaced -> grow(-replaced.size().bytes()));
    }

    private synchronized String checked(String typedName) {
        String name = InvalidInput.naming("file", () -> WorkPath.checked(typedName));
        if (files.size() >= limits.files() && !files.containsKey(name)) {
            throw new Refusal(Refusal.Kind.TOO_LARGE, "refusal.too-many-files", limits.files());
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
        Sent removed = closed ? null : files.remove(name);
        if (removed != null) {
            grow(-removed.size().bytes());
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

    /** It still knows what it held, so that the same request is recognised. */
    @Override
    public synchronized void close() {
        grow(closed ? 0 : -size().bytes());
        closed = true;
        FileUtils.deleteQuietly(directory.toFile());
    }
}
