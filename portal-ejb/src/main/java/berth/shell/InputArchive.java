package berth.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.description.WorkPath;
import berth.scheduler.Submission;
import berth.scheduler.Ticket;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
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

    /** The same for all hard links to one file, as the runs of a sweep have them. */
    static Object identity(Path file) throws IOException {
        return Objects.requireNonNullElse(
                Files.readAttributes(file, BasicFileAttributes.class).fileKey(), file);
    }

    /** @param whole the jobs that need nothing more on the cluster, and so bring their logs along */
    static void pack(List<Submission> submissions, Set<Ticket> whole, OutputStream out) throws IOException {
        TarArchiveOutputStream tar = new TarArchiveOutputStream(out, UTF_8.name());
        tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_GNU);
        tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_STAR);
        Map<Object, String> packed = new HashMap<>();
        boolean linked = false;
        for (Submission submission : submissions) {
            String control = "control/" + submission.ticket().token() + "/";
            String work = "jobs/" + submission.ticket().jobId() + "/";
            byte[] script = submission.script().getBytes(UTF_8);
            add(tar, control + "batch.sh", script.length, new ByteArrayInputStream(script));
            for (String log : whole.contains(submission.ticket()) ? WorkPath.LOGS : List.<String>of()) {
                add(tar, control + log, 0, new ByteArrayInputStream(new byte[0]));
                link(tar, work + log, TarArchiveEntry.LF_SYMLINK, "../../" + control + log);
            }
            for (Map.Entry<String, Path> file : submission.files().entrySet()) {
                if (Files.size(file.getValue()) > LargeFiles.PART) {
                    continue;
                }
                String name = work + file.getKey();
                String first = packed.putIfAbsent(identity(file.getValue()), name);
                if (first != null) {
                    link(tar, name, TarArchiveEntry.LF_LINK, first);
                    linked = true;
                    continue;
                }
                try (InputStream in = new BufferedInputStream(Files.newInputStream(file.getValue()))) {
                    add(tar, name, Files.size(file.getValue()), in);
                }
            }
        }
        if (linked) {
            add(tar, "linked", 0, new ByteArrayInputStream(new byte[0]));
        }
        // tar does not notice an archive that is cut between two files.
        add(tar, "complete", 0, new ByteArrayInputStream(new byte[0]));
        tar.finish();
    }

    private static void link(TarArchiveOutputStream tar, String name, byte kind, String target) throws IOException {
        TarArchiveEntry link = new TarArchiveEntry(name, kind);
        link.setLinkName(target);
        tar.putArchiveEntry(link);
        tar.closeArchiveEntry();
    }

    private static void add(TarArchiveOutputStream tar, String name, long size, InputStream content)
            throws IOException {
        content.mark(4);
        String start = new String(content.readNBytes(4), StandardCharsets.ISO_8859_1);
        content.reset();
        TarArchiveEntry entry = new TarArchiveEntry(name);
        entry.setSize(size);
        entry.setMode(start.startsWith("#!") || start.equals("\177ELF") ? 0100755 : 0100644);
        tar.putArchiveEntry(entry);
        content.transferTo(tar);
        tar.closeArchiveEntry();
    }
}
