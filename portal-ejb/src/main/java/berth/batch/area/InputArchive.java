package berth.batch.area;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.cluster.FileAttributes;
import berth.description.WorkPath;
import berth.scheduler.RemoteJob;
import berth.scheduler.Submission;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** The tar archive that {@code stage-in.sh} unpacks. It is laid out as the working area is. */
final class InputArchive {
    private InputArchive() {}

    /** Returns a key that is equal for all hard links to one file. The runs of a sweep share their inputs that way. */
    static Object identity(Path file) throws IOException {
        return Objects.requireNonNullElse(
                Files.readAttributes(file, BasicFileAttributes.class).fileKey(), file);
    }

    /**
     * @param selfContained the jobs that need no further step on the cluster, so that the archive brings their empty
     *     logs too
     */
    static void pack(List<Submission> submissions, Set<RemoteJob> selfContained, OutputStream out) throws IOException {
        TarArchiveOutputStream tar = new TarArchiveOutputStream(out, UTF_8.name());
        tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_GNU);
        // This format keeps the fractions of a second, and so the order of the files' times.
        tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_POSIX);
        Map<Object, String> packed = new HashMap<>();
        boolean linked = false;
        for (Submission submission : submissions) {
            String control = "control/" + submission.remoteJob().token() + "/";
            String work = "jobs/" + submission.remoteJob().jobId() + "/";
            byte[] script = submission.script().getBytes(UTF_8);
            add(tar, control + "batch.sh", script);
            for (String log : selfContained.contains(submission.remoteJob()) ? WorkPath.LOGS : List.<String>of()) {
                add(tar, control + log, new byte[0]);
                link(tar, work + log, TarArchiveEntry.LF_SYMLINK, "../../" + control + log);
            }
            for (Map.Entry<String, Path> file : submission.files().entrySet()) {
                String name = work + file.getKey();
                if (Files.size(file.getValue()) > LargeFiles.THRESHOLD) {
                    // The content is sent ahead, and this empty file carries the mode and time.
                    tar.putArchiveEntry(entryOf(name, file.getValue()));
                    tar.closeArchiveEntry();
                    continue;
                }
                String first = packed.putIfAbsent(identity(file.getValue()), name);
                if (first != null) {
                    link(tar, name, TarArchiveEntry.LF_LINK, first);
                    linked = true;
                    continue;
                }
                TarArchiveEntry entry = entryOf(name, file.getValue());
                entry.setSize(Files.size(file.getValue()));
                tar.putArchiveEntry(entry);
                Files.copy(file.getValue(), tar);
                tar.closeArchiveEntry();
            }
        }
        if (linked) {
            add(tar, "linked", new byte[0]);
        }
        // This last entry shows that the archive is whole, since tar does not notice a cut between two files.
        add(tar, "complete", new byte[0]);
        tar.finish();
    }

    private static void link(TarArchiveOutputStream tar, String name, byte kind, String target) throws IOException {
        TarArchiveEntry link = new TarArchiveEntry(name, kind);
        link.setLinkName(target);
        link.setModTime(wholeSecondsNow());
        tar.putArchiveEntry(link);
        tar.closeArchiveEntry();
    }

    private static void add(TarArchiveOutputStream tar, String name, byte[] content) throws IOException {
        TarArchiveEntry entry = new TarArchiveEntry(name);
        entry.setSize(content.length);
        entry.setModTime(wholeSecondsNow());
        tar.putArchiveEntry(entry);
        tar.write(content);
        tar.closeArchiveEntry();
    }

    /** A time with a fraction would cost each entry a second header. */
    private static FileTime wholeSecondsNow() {
        return FileTime.from(Instant.now().truncatedTo(ChronoUnit.SECONDS));
    }

    /** A browser sends no modes, so a script or a program is also recognised by its first bytes. */
    private static TarArchiveEntry entryOf(String name, Path file) throws IOException {
        TarArchiveEntry entry = new TarArchiveEntry(name);
        try (InputStream content = Files.newInputStream(file)) {
            String start = new String(content.readNBytes(4), StandardCharsets.ISO_8859_1);
            boolean executable =
                    FileAttributes.of(file).executable() || start.startsWith("#!") || start.equals("\177ELF");
            entry.setMode(executable ? 0100755 : 0100644);
        }
        entry.setModTime(Files.getLastModifiedTime(file));
        return entry;
    }
}
