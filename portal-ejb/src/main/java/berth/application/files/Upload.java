package berth.application.files;

import berth.application.Refusal;
import berth.description.FileLocation;
import berth.description.Input;
import berth.description.JobDescription;
import berth.description.WorkPath;
import berth.job.files.JobFiles;
import berth.placement.FillAdvice;
import berth.settings.DurableFiles;
import berth.settings.Limits;
import berth.text.DataSize;
import berth.text.InputError;
import berth.text.InvalidInput;
import berth.text.Secrets;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.io.function.Uncheck;

/**
 * Receives the files of a job that has not been accepted yet. Several requests may add to it at the same time.
 *
 * <p>A file is a {@link PartialUpload} while it arrives, and then moves to {@link UploadedFiles}. No lock is held while
 * bytes arrive, so a slow transfer blocks no other method.
 */
public final class Upload implements AutoCloseable {
    /** Accounts for the storage that an upload takes. */
    public interface Space {
        /**
         * Adds bytes, or removes them if the number is negative. It counts them even when it throws a {@link Refusal}.
         */
        void grow(long bytes);
    }

    /** A file that has arrived in full. */
    public record Sent(DataSize size, String digest) {}

    private final Path area;
    private final Limits limits;
    private final UploadSize space;
    private final UploadedFiles files;
    private final Map<String, PartialUpload> arriving = new HashMap<>();
    private final Set<String> replacedFolders = new TreeSet<>();
    private boolean closed;

    public Upload(Path area, Limits limits, Space quota) {
        this.area = area;
        this.limits = limits;
        space = new UploadSize(limits.upload(), quota);
        files = new UploadedFiles(area.resolve(Secrets.random(16)), space);
    }

    /** Moves the files to a directory from which {@link #reopen} can read them after a restart. */
    synchronized void persist(Path directory) throws IOException {
        if (!closed && !files.isPersistent()) {
            files.persist(directory);
        }
    }

    synchronized void reopen(Path directory) throws IOException {
        files.reopen(directory);
    }

    /** Adds a file, or replaces the one of the same name. */
    public void add(String typedName, InputStream content) {
        append(typedName, 0, Optional.empty(), content);
    }

    /**
     * Appends to a file. Offset 0 starts the file again.
     *
     * @param size the size of the whole file. If it is given, a broken transfer can be resumed
     * @return the file, once it is complete
     */
    public Optional<Sent> append(String typedName, long offset, Optional<Long> size, InputStream content) {
        String name = checked(typedName);
        size.ifPresent(space::requireWithinLimit);
        try {
            PartialUpload partial = partialAt(name, offset);
            try {
                partial.receive(offset, content);
                if (partial.size() > size.orElse(Long.MAX_VALUE)) {
                    discard(name, partial);
                    throw InvalidInput.of("size", "upload.longer");
                }
                if (partial.size() < size.orElse(0L)) {
                    return Optional.empty();
                }
                if (isPersistent()) {
                    // After a power cut, the index must not list a file that has its size but not its content.
                    DurableFiles.sync(partial.file);
                }
                return Optional.of(complete(name, partial));
            } catch (IOException | Refusal e) {
                if (size.isEmpty() || (e instanceof Refusal refusal && refusal.kind() == Refusal.Kind.TOO_LARGE)) {
                    discard(name, partial);
                }
                throw e;
            }
        } catch (IOException e) {
            throw Refusal.ofStorage(e);
        }
    }

    private synchronized boolean isPersistent() {
        return files.isPersistent();
    }

    private synchronized PartialUpload partialAt(String name, long offset) throws IOException {
        if (closed) {
            throw new IOException("the upload has been used or closed");
        }
        if (offset == 0) {
            PartialUpload fresh =
                    new PartialUpload(Files.createDirectories(area).resolve(Secrets.random(16)), space);
            Optional.ofNullable(arriving.put(name, fresh)).ifPresent(PartialUpload::discard);
        }
        return Optional.ofNullable(arriving.get(name))
                .orElseThrow(() -> new Refusal(Refusal.Kind.CONFLICT, "refusal.offset", 0));
    }

    private synchronized void discard(String name, PartialUpload partial) {
        arriving.remove(name, partial);
        partial.discard();
    }

    private synchronized Sent complete(String name, PartialUpload partial) throws IOException {
        // A file that clashes with this name may have been completed during the transfer.
        checked(name);
        if (!arriving.containsValue(partial)) {
            throw new IOException("the upload has been used or closed");
        }
        Sent sent = files.add(name, partial);
        arriving.remove(name);
        return sent;
    }

    /** Returns the normalized name, if the upload can take a file of that name. */
    private synchronized String checked(String typedName) {
        String name = InvalidInput.naming("file", () -> WorkPath.checked(typedName));
        boolean isNew = !files.names().contains(name) && !arriving.containsKey(name);
        if (isNew && files.names().size() + arriving.size() >= limits.files()) {
            throw new Refusal(Refusal.Kind.TOO_LARGE, "refusal.too-many-files", limits.files());
        }
        if (files.clashesWith(name)) {
            throw InvalidInput.of("file", "upload.file-and-directory", name);
        }
        return name;
    }

    /** Returns how many bytes of an incomplete file have arrived. */
    public synchronized long received(String typedName) {
        return Optional.ofNullable(arriving.get(checked(typedName)))
                .map(PartialUpload::size)
                .orElse(0L);
    }

    /** @throws InvalidInput if a file is incomplete, since a job must not run without it */
    public synchronized void requireComplete() {
        arriving.keySet().stream().findFirst().ifPresent(name -> {
            throw InvalidInput.of("file", "upload.not-whole", name);
        });
    }

    /** Gives a complete file the executable bit and the modification time that it has on the sender's machine. */
    public synchronized void setAttributes(String typedName, boolean executable, Optional<Instant> modified) {
        try {
            files.setAttributes(checked(typedName), executable, modified);
        } catch (IOException e) {
            throw Refusal.ofStorage(e);
        }
    }

    public synchronized void remove(String name) throws IOException {
        if (!closed) {
            files.remove(name);
        }
    }

    /** Removes a file, or a folder with everything in it. */
    public synchronized void removeAll(String name) throws IOException {
        for (String file : files.at(name).keySet()) {
            remove(file);
        }
    }

    /** Makes {@link #adopt} leave out everything that the earlier job had in this folder. */
    public synchronized void replaceFolder(String typedName) {
        replacedFolders.add(InvalidInput.naming("replace", () -> WorkPath.checked(typedName)));
    }

    /** Links in the input files of an earlier job, except those whose names the upload already has. */
    public synchronized void adopt(Path jobInputs) {
        try {
            for (String name : JobFiles.namesIn(jobInputs)) {
                if (!files.names().contains(name) && WorkPath.parents(name).noneMatch(replacedFolders::contains)) {
                    files.adopt(jobInputs, checked(name));
                }
            }
        } catch (IOException e) {
            throw Refusal.ofStorage(e);
        }
    }

    /** Returns whether this file came from an earlier job. */
    public synchronized boolean isAdopted(String name) {
        return files.isAdopted(name);
    }

    /** Returns whether the user has sent a new file that is this input, or lies under it. */
    public synchronized boolean replaces(Input input) {
        return input.from() instanceof FileLocation.Portal from
                && files.names().stream().anyMatch(name -> WorkPath.isWithin(name, from.name()) && !isAdopted(name));
    }

    public synchronized boolean has(String typedName) {
        return files.names().contains(checked(typedName));
    }

    /** Returns the bytes of a complete file, unless it is larger than {@code maxSize}. */
    public synchronized Optional<byte[]> content(String name, DataSize maxSize) throws IOException {
        return closed ? Optional.empty() : files.content(name, maxSize);
    }

    /** Returns the bytes of a file that a sweep takes its parameters from. */
    public Optional<byte[]> table(String name) {
        DataSize size = sizes().get(name);
        if (size != null && size.exceeds(limits.description())) {
            throw Refusal.ofDescription(limits);
        }
        try {
            return content(name, limits.description());
        } catch (IOException e) {
            throw Refusal.ofStorage(e);
        }
    }

    /** Returns a string that changes whenever the content of this file or folder does. */
    public synchronized String version(String name) {
        return UploadedFiles.digestOf(files.at(name)).substring(0, 16);
    }

    public synchronized Map<String, DataSize> sizes() {
        return files.sizes();
    }

    public synchronized DataSize size() {
        return files.size();
    }

    public synchronized String digest() {
        return files.digest() + String.join("\n", replacedFolders);
    }

    /** Returns the reasons why these files cannot be the job's inputs. */
    public synchronized List<InputError> errorsFor(JobDescription job) {
        return new RunInputs(files.names()).errorsFor(job.runs(), limits);
    }

    /** Finds the files that have a parameter's placeholder, and that the job does not fill. */
    public FillAdvice fillAdviceFor(JobDescription job) {
        return FillAdvice.of(
                job,
                job.isSweep() ? sizes().keySet() : Set.of(),
                name -> Uncheck.get(() -> content(name, FillAdvice.MAX_SEARCHED)));
    }

    /** Returns, for each run, the names of the files that it gets. */
    public synchronized List<Set<String>> filesByRun(List<JobDescription> runs) {
        return new RunInputs(files.names()).byRun(runs, limits);
    }

    /** Gives a job hard links to the files, so that the upload stays usable if the job is then not accepted. */
    public synchronized void linkInto(Path target) throws IOException {
        files.linkInto(target);
    }

    public synchronized boolean isClosed() {
        return closed;
    }

    /** Deletes the files. The digest stays available, so that a repeated request is still recognized. */
    @Override
    public synchronized void close() {
        space.grow(closed ? 0 : -size().bytes());
        closed = true;
        arriving.values().forEach(PartialUpload::discard);
        arriving.clear();
        files.delete();
    }
}
