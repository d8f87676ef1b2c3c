package berth.batch.area;

import berth.cluster.RemoteShell;
import berth.cluster.Reply;
import berth.shell.Bash;
import berth.shell.FileName;
import berth.text.Secrets;
import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.commons.io.IOUtils;

/** Fetches large output files so that a broken connection does not restart them, and checks their digests. */
record LargeFiles(RemoteShell shell) {
    /** A file above this size is transferred by itself, and not in its job's archive. */
    static final long THRESHOLD = 32 << 20;

    private static final String FUNCTIONS =
            Bash.resource(LargeFiles.class, "digest.sh") + Bash.resource(LargeFiles.class, "large-files.sh");

    /** Completes {@code partial}, which may hold the start of the file already. */
    void fetch(FileName path, long size, Path partial) throws IOException {
        try (FileChannel channel = FileChannel.open(partial, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            long have = channel.size();
            if (have < size
                    && shell.run(
                                    FUNCTIONS + "rest_of %s %d %d".formatted(path.quoted(), have, size - have),
                                    reply -> IOUtils.copyLarge(
                                            reply.rest(),
                                            Channels.newOutputStream(channel.position(have)),
                                            0,
                                            size - have))
                            < size - have) {
                throw new EOFException("a file could not be read to its end");
            }
        }
        String digest = shell.run(
                FUNCTIONS + "digest_of " + path.quoted() + " " + size, out -> {}, Reply::next, StageIn.COPY_TIMEOUT);
        if (digest.isEmpty() || !digest.startsWith(Secrets.sha256(partial))) {
            Files.delete(partial);
            throw new IOException("a file was damaged on the way, or changed meanwhile");
        }
    }
}
