package berth.batch.area;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import berth.cluster.FileAttributes;
import berth.cluster.RemoteShell;
import berth.cluster.Reply;
import berth.description.FileLocation;
import berth.description.Output;
import berth.description.WorkPath;
import berth.job.files.JobFiles;
import berth.scheduler.FetchResult;
import berth.scheduler.Overwrite;
import berth.scheduler.RemoteJob;
import berth.scheduler.TransferLimit;
import berth.shell.Bash;
import berth.shell.FileName;
import berth.shell.LimitedInputStream;
import berth.text.BadValue;
import berth.text.DataSize;
import berth.text.Message;
import berth.text.Secrets;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/** Brings one job's logs and outputs back in one archive, and copies those that stay on the cluster. */
final class StageOut {
    private static final String FUNCTIONS = FileName.FUNCTIONS
            + Bash.resource(StageOut.class, "stage-out.sh")
            + Bash.resource(StageOut.class, "copy-out.sh");

    private static final Set<String> SKIP_REASONS =
            Set.of("outside", "unreadable", "dead-link", "link-loop", "special", "changed-later");

    /** This many bytes are enough for the header of one file, and for the end of the archive. */
    private static final int MAX_HEADER = 1 << 20;

    private final TransferLimit room;
    private final List<Output> outputs;
    private final Path results;
    private final List<String> missing = new ArrayList<>();
    private final Set<Message> problems = new LinkedHashSet<>();
    private final Set<Message> notes = new LinkedHashSet<>();
    /** For each name in the archive, the names to store it under. */
    private final Map<FileName, List<String>> expected = new LinkedHashMap<>();

    private final Map<String, FileName> sourceOfTarget = new HashMap<>();
    private final Map<FileName, FileInfo> small = new HashMap<>();

    private final List<Large> large = new ArrayList<>();
    private long bytesLeft;

    private record FileInfo(long size, FileAttributes attributes) {
        /** @param text a size, an octal mode and a time */
        static FileInfo parse(String text) {
            String[] parts = text.split(" ", 3);
            return new FileInfo(
                    Math.max(0, Long.parseLong(parts[0])),
                    FileAttributes.ofMode(Integer.parseInt(parts[1], 8), FileAttributes.parseTime(parts[2])));
        }
    }

    private record Large(FileName name, FileInfo info, FileName path, List<String> targets) {
        String partialName() {
            return "resume-" + Secrets.sha256(name.bytes() + info).substring(0, 16);
        }
    }

    StageOut(List<Output> outputs, Path results, TransferLimit room) {
        this.room = room;
        this.bytesLeft = room.bytes();
        this.outputs = outputs;
        this.results = results;
        WorkPath.LOGS.forEach(log -> expect(new FileName(log), log));
    }

    FetchResult fetch(RemoteShell shell, RemoteJob job, Overwrite overwrite, boolean abortIfMissing)
            throws IOException {
        StringBuilder script = new StringBuilder(FUNCTIONS)
                .append("enter " + Bash.path(job.controlDirectory()) + " " + Bash.path(job.directoryToRead()) + " "
                        + room.files() + " " + Bash.path(job.area() + "/jobs") + "\n")
                .append(job.workIn().isPresent() ? "only_new_files " + Bash.path(job.claimDirectory()) + "\n" : "")
                .append("replace=" + overwrite.rule().name().toLowerCase(Locale.ROOT) + " job_id="
                        + Bash.quote(overwrite.jobId()) + "\n");
        outputs.stream()
                .filter(output -> !output.isPattern())
                .forEach(output -> script.append("require ")
                        .append(Bash.quote(output.from()))
                        .append('\n'));
        script.append(abortIfMissing ? "abort_if_missing\n" : "");
        boolean copies = false;
        for (int i = 0; i < outputs.size(); i++) {
            Output output = outputs.get(i);
            String from = Bash.quote(output.from()) + (output.isPattern() ? " pattern " : " literal ");
            if (output.to().orElse(null) instanceof FileLocation.OnCluster remote) {
                script.append("destination=" + Bash.path(remote.path().replaceFirst("(?<=.)/+$", "")) + "\n")
                        .append("each " + from + (output.intoDirectory() ? "copy_into\n" : "copy_as\n"));
                copies = true;
            } else {
                script.append("output=" + i + "\neach " + from + "list\n");
            }
        }
        if (shell.run(
                script + "send " + LargeFiles.THRESHOLD + "\n",
                payload -> {},
                this::read,
                copies ? StageIn.COPY_TIMEOUT : RemoteShell.IDLE_TIMEOUT)) {
            fetchLarge(new LargeFiles(shell));
        }
        return new FetchResult(missing, List.copyOf(problems), List.copyOf(notes));
    }

    /** Partial files are kept until all large files have arrived, so that a later try fetches none of them again. */
    private void fetchLarge(LargeFiles transfer) throws IOException {
        // A file that has changed since the last try has left a partial file that nothing would complete.
        deleteBeside("resume-", large.stream().map(Large::partialName).collect(Collectors.toSet()));
        for (Large file : large) {
            long size = file.info().size();
            if (size > bytesLeft) {
                problems.add(Message.of("output.no-room", file.name().shown(), new DataSize(size), 0));
            } else {
                bytesLeft -= size;
                Path partial = results.resolveSibling(file.partialName());
                transfer.fetch(file.path(), size, partial);
                publish(partial, file.name(), file.info().attributes(), file.targets());
            }
        }
        deleteBeside("resume-", Set.of());
    }

    private void deleteBeside(String prefix, Set<String> kept) throws IOException {
        try (Stream<Path> beside = Files.list(results.resolveSibling(""))) {
            beside.filter(file -> file.getFileName().toString().startsWith(prefix)
                            && !kept.contains(file.getFileName().toString()))
                    .forEach(file -> file.toFile().delete());
        }
    }

    private void large(FileName name, FileInfo info, FileName path) {
        Optional.ofNullable(expected.remove(name))
                .ifPresent(targets -> large.add(new Large(name, info, path, targets)));
    }

    private void skipped(String reason, FileName file) throws IOException {
        if (!SKIP_REASONS.contains(reason)) {
            throw new IOException("unexpected reply while fetching outputs");
        }
        problems.add(Message.of("output." + reason, file.shown()));
    }

    /** @return whether the reply went on to the archive, which it does not if the fetch was aborted */
    private boolean read(Reply reply) throws IOException {
        for (String kind = reply.next(); !kind.equals("incomplete"); kind = reply.next()) {
            switch (kind) {
                case "missing" -> missing.add(reply.next());
                case "skipped" -> skipped(reply.next(), FileName.read(reply));
                case "too-many" -> problems.add(Message.of("output.too-many", room.files()));
                case "undelivered" ->
                    problems.add(Message.of(
                            "output.undelivered",
                            FileName.read(reply).shown(),
                            reply.next().strip()));
                case "beside" ->
                    notes.add(Message.of(
                            "output.beside",
                            FileName.read(reply).text(),
                            FileName.read(reply).text()));
                case "file", "log" ->
                    listed(
                            outputs.get(Integer.parseInt(reply.next())),
                            FileName.read(reply).text(),
                            FileName.read(reply),
                            kind.equals("log"));
                case "small" -> small.put(FileName.read(reply), FileInfo.parse(reply.next()));
                case "large" -> large(FileName.read(reply), FileInfo.parse(reply.next()), FileName.read(reply));
                case "sums" -> {
                    Path sums = JobFiles.clusterSums(results);
                    Files.createDirectories(sums.resolveSibling(""));
                    Files.writeString(sums, reply.next() + "\n");
                }
                case "archive" -> {
                    unpack(reply);
                    return true;
                }
                default -> throw new IOException("unexpected reply while fetching outputs");
            }
        }
        return false;
    }

    /** @param match what the output's name or pattern matched: the file itself, or a directory above it */
    private void listed(Output output, String match, FileName name, boolean isLog) {
        String file = name.text();
        String renamed = output.to()
                .map(to -> ((FileLocation.Portal) to).name()
                        + (output.intoDirectory() ? "/" + WorkPath.baseName(match) : "")
                        + file.substring(match.length()))
                .orElse(file);
        try {
            // The archive has the logs under their bare names, and every other file after "./".
            expect(isLog ? new FileName(WorkPath.baseName(file)) : name, WorkPath.checked(renamed));
        } catch (BadValue e) {
            problems.add(Message.of("output.undelivered", name.shown(), e.message()));
        }
    }

    private void expect(FileName file, String target) {
        if (sourceOfTarget.size() >= room.files() + WorkPath.LOGS.size() && !sourceOfTarget.containsKey(target)) {
            problems.add(Message.of("output.too-many", room.files()));
            return;
        }
        FileName earlier = sourceOfTarget.putIfAbsent(target, file);
        if (earlier == null) {
            expected.computeIfAbsent(file, any -> new ArrayList<>()).add(target);
        } else if (!earlier.equals(file)) {
            problems.add(Message.of("output.same-name", file.shown(), target));
        }
    }

    private void unpack(Reply reply) throws IOException {
        Files.createDirectories(results);
        // A portal that was killed leaves these files. Deleting them can only fail a worker that has lost its lease.
        deleteBeside("partial-", Set.of());
        LimitedInputStream stream = new LimitedInputStream(reply.rest());
        stream.allow(MAX_HEADER);
        TarArchiveInputStream tar = new TarArchiveInputStream(stream, 512, ISO_8859_1.name());

        for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
            // Only the expected names are written, whatever the archive holds.
            FileName name = new FileName(entry.getName());
            List<String> targets = entry.isFile() && !entry.isSparse() ? expected.remove(name) : null;
            if (targets != null && entry.getSize() > bytesLeft) {
                problems.add(
                        Message.of("output.no-room", name.shown(), new DataSize(entry.getSize()), expected.size()));
                return;
            }
            stream.allow(entry.getSize() + MAX_HEADER);
            if (targets != null) {
                bytesLeft -= entry.getSize();
                store(tar, name, targets);
            } else if (!entry.isSparse()) {
                tar.transferTo(OutputStream.nullOutputStream());
            }
            stream.allow(MAX_HEADER);
        }
        if (!reply.next().equals("sent")) {
            throw new EOFException("a file could not be read to its end");
        }
        expected.keySet().forEach(file -> problems.add(Message.of("output.unreadable", file.shown())));
    }

    /** A file appears under its name only once it is whole. */
    private void store(InputStream content, FileName file, List<String> targets) throws IOException {
        Path partial = results.resolveSibling("partial-" + Secrets.random(12));
        try {
            Files.copy(content, partial);
            publish(
                    partial,
                    file,
                    Optional.ofNullable(small.get(file))
                            .map(FileInfo::attributes)
                            .orElse(FileAttributes.UNKNOWN),
                    targets);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    private void publish(Path whole, FileName file, FileAttributes attributes, List<String> targets)
            throws IOException {
        attributes.applyTo(whole);
        if (file.isEscaped()) {
            notes.add(Message.of("output.escaped", file.shown()));
        }
        for (String target : targets) {
            if (WorkPath.parents(target).anyMatch(sourceOfTarget::containsKey)) {
                problems.add(Message.of("output.same-name", file.shown(), target));
                continue;
            }
            Path path = results.resolve(target);
            Files.createDirectories(path.getParent());
            Path link = Files.createLink(results.resolveSibling("partial-" + Secrets.random(12)), whole);
            Files.move(link, path, StandardCopyOption.ATOMIC_MOVE);
            // A rename does nothing if the target is this very file, from an earlier try.
            Files.deleteIfExists(link);
        }
    }
}
