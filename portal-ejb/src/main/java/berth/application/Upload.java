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
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;

/** The files sent with a job that has not been accepted yet. */
public final class Upload implements AutoCloseable {
    /** The owner's storage. */
    public interface Space {
        /** Counts more bytes, or fewer. It counts them even if it refuses them. */
        void grow(long bytes);
    }

    public record Sent(DataSize size, String digest) {}

    private static final int MOST_ERRORS = 20;

    /** The runs of a sweep together may have this many times the files of one job. */
    private static final int COPIES = 10;

    /** In the place of a digest. */
    private static final String ADOPTED = "adopted";

    private final Path directory;
    private final NavigableMap<String, Sent> files = new TreeMap<>();

    private final Limits limits;
    private final Space space;
    /** With the files that are still on their way. */
    private final AtomicLong bytes = new AtomicLong();

    private final Map<String, Arrival> arriving = new HashMap<>();
    private boolean closed;

    Upload(Path area, Limits limits, Space space) {
        directory = area.resolve(Secrets.random(16));
        this.limits = limits;
        this.space = space;
    }

    /** Replaces a file of the same name. The other methods do not wait for a transfer. */
    public void add(String typedName, InputStream content) {
        append(typedName, 0, Optional.empty(), content);
    }

    /**
     * Adds to a file, which begins anew at offset 0.
     *
     * @param size of the whole file. With it, what has come is kept if the request breaks off
     * @return the file, once it is whole
     */
    public Optional<Sent> append(String typedName, long offset, Optional<Long> size, InputStream content) {
        String name = checked(typedName);
        if (size.orElse(0L) > limits.upload().bytes()) {
            throw tooLarge();
        }
        try {
            Arrival arrival = arrival(name, offset);
            try {
                arrival.take(offset, content);
                if (arrival.size() > size.orElse(Long.MAX_VALUE)) {
                    drop(name, arrival);
                    throw InvalidInput.of("size", "upload.longer");
                }
                return arrival.size() < size.orElse(0L) ? Optional.empty() : Optional.of(keep(name, arrival));
            } catch (IOException | Refusal e) {
                if (size.isEmpty() || (e instanceof Refusal refusal && refusal.kind() == Refusal.Kind.TOO_LARGE)) {
                    drop(name, arrival);
                }
                throw e;
            }
        } catch (IOException e) {
            throw Refusal.ofStorage(e);
        }
    }

    /** Of a file that is not whole yet. */
    public synchronized long received(String typedName) {
        return Optional.ofNullable(arriving.get(checked(typedName)))
                .map(Arrival::size)
                .orElse(0L);
    }

    private synchronized Arrival arrival(String name, long offset) throws IOException {
        if (closed) {
            throw new IOException("the upload has been used or closed");
        }
        if (offset == 0) {
            Arrival fresh =
                    new Arrival(Files.createDirectories(directory).resolveSibling(Secrets.random(16)), this::grow);
            Optional.ofNullable(arriving.put(name, fresh)).ifPresent(Arrival::discard);
        }
        return Optional.ofNullable(arriving.get(name))
                .orElseThrow(() -> new Refusal(Refusal.Kind.CONFLICT, "refusal.offset", 0));
    }

    private synchronized void drop(String name, Arrival arrival) {
        arriving.remove(name, arrival);
        arrival.discard();
    }

    private Refusal tooLarge() {
        return new Refusal(Refusal.Kind.TOO_LARGE, "refusal.upload-too-large", limits.upload());
    }

    private void grow(long count) {
        long total = bytes.addAndGet(count);
        space.grow(count);
        if (count > 0 && total > limits.upload().bytes()) {
            throw tooLarge();
        }
    }

    private synchronized Sent keep(String name, Arrival arrival) throws IOException {
        Path file = directory.resolve(checked(name));
        if (!arriving.containsValue(arrival)) {
            throw new IOException("the upload has been used or closed");
        }
        // What a folder that was removed has left.
        if (Files.isDirectory(file)) {
            FileUtils.deleteDirectory(file.toFile());
        }
        Files.createDirectories(file.getParent());
        Files.move(arrival.file, file, StandardCopyOption.ATOMIC_MOVE);
        arriving.remove(name);
        Sent sent = arrival.finish();
        Optional.ofNullable(files.put(name, sent))
                .ifPresent(replaced -> grow(-replaced.size().bytes()));
        return sent;
    }

    /** The bytes of a file that is whole, and no larger than {@code most}. */
    public synchronized Optional<byte[]> content(String name, DataSize most) throws IOException {
        Sent sent = files.get(name);
        return closed || sent == null || sent.size().exceeds(most)
                ? Optional.empty()
                : Optional.of(Files.readAllBytes(directory.resolve(name)));
    }

    public synchronized boolean isClosed() {
        return closed;
    }

    private synchronized String checked(String typedName) {
        String name = InvalidInput.naming("file", () -> WorkPath.checked(typedName));
        if (files.size() + arriving.size() >= limits.files()
                && !files.containsKey(name)
                && !arriving.containsKey(name)) {
            throw new Refusal(Refusal.Kind.TOO_LARGE, "refusal.too-many-files", limits.files());
        }
        if (holdsFolder(name) || WorkPath.parents(name).anyMatch(files::containsKey)) {
            throw InvalidInput.of("file", "upload.file-and-directory", name);
        }
        return name;
    }

    private synchronized boolean holdsFolder(String name) {
        return Optional.ofNullable(files.ceilingKey(name + "/"))
                .filter(next -> WorkPath.isWithin(next, name))
                .isPresent();
    }

    /** So that no job runs without a file that is still on its way. */
    public synchronized void requireWhole() {
        arriving.keySet().stream().findFirst().ifPresent(name -> {
            throw InvalidInput.of("file", "upload.not-whole", name);
        });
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
        List<JobDescription> runs = job.runs();
        List<Set<String>> parcels = parcels(runs);
        return IntStream.range(0, runs.size())
                .boxed()
                .flatMap(i -> Parcels.errors(runs.get(i), parcels.get(i)).stream())
                .distinct()
                .limit(MOST_ERRORS)
                .toList();
    }

    synchronized List<Set<String>> parcels(List<JobDescription> runs) {
        return new Parcels(files.navigableKeySet()).of(runs, COPIES * limits.files());
    }

    /** Takes in the files of an earlier job, by hard links, but for those whose names are taken. */
    synchronized void adopt(Path from) {
        try {
            for (String name : JobFiles.namesIn(from)) {
                if (!files.containsKey(name)) {
                    JobFiles.link(from, List.of(checked(name)), directory);
                    files.put(name, new Sent(new DataSize(Files.size(from.resolve(name))), ADOPTED));
                    grow(Files.size(from.resolve(name)));
                }
            }
        } catch (IOException e) {
            throw Refusal.ofStorage(e);
        }
    }

    synchronized boolean isAdopted(String name) {
        return Optional.ofNullable(files.get(name))
                .filter(sent -> sent.digest().equals(ADOPTED))
                .isPresent();
    }

    /** Whether a file that was not adopted is, or lies under, this input. */
    synchronized boolean replaces(Input input) {
        return input.from() instanceof Place.Portal from
                && files.keySet().stream().anyMatch(name -> WorkPath.isWithin(name, from.name()) && !isAdopted(name));
    }

    /** A file that a description takes its parameters from. */
    public Optional<byte[]> table(String name) {
        if (Optional.ofNullable(sizes().get(name))
                .filter(size -> size.exceeds(limits.description()))
                .isPresent()) {
            throw Refusal.ofDescription(limits);
        }
        try {
            return content(name, limits.description());
        } catch (IOException e) {
            throw Refusal.ofStorage(e);
        }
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
        arriving.values().forEach(Arrival::discard);
        arriving.clear();
        FileUtils.deleteQuietly(directory.toFile());
    }
}
