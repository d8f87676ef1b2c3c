package berth.batch.area;

import berth.cluster.RemoteShell;
import berth.shell.Bash;
import berth.text.Secrets;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.function.LongConsumer;
import org.apache.commons.io.function.IOConsumer;

/**
 * Sends large input files to a cluster ahead of their jobs. Both ends take the digest as the file streams, and a
 * transfer that breaks goes on where it stopped.
 */
record LargeInputs(RemoteShell shell) {
    private static final String FUNCTIONS =
            Bash.resource(LargeInputs.class, "digest.sh") + Bash.resource(LargeInputs.class, "large-inputs.sh");
    private static final int BUFFER_SIZE = 1 << 18;

    /** A part should take about this long. Where a server allows only one session, the login's other calls run between the parts. */
    private static final Duration PART_TIME = Duration.ofSeconds(2);

    /** The cluster could not store a file, or got it damaged. */
    static final class NotStored extends IOException {
        NotStored(String cause) {
            super(cause);
        }
    }

    /**
     * @param directory holds only this file, and what earlier transfers of it left
     * @param resume whether an earlier transfer may have left something
     * @param progress is told how many bytes of the file the cluster has
     * @return the path of the verified copy. Each transfer writes a file of its own, so that a worker that has lost its
     *     lease cannot write into a job's input
     */
    String send(Path file, String directory, boolean resume, LongConsumer progress) throws IOException {
        String copy = directory + "/" + Secrets.random(12);
        long size = Files.size(file);
        long offset = resume
                ? Long.parseLong(attempt("take_over " + Bash.path(copy) + " " + size, out -> {}, StageIn.COPY_TIMEOUT))
                : 0;
        boolean intact = sendRest(file, copy, offset, progress)
                && (offset == 0
                        || attempt("digest <" + Bash.path(copy), out -> {}, StageIn.COPY_TIMEOUT)
                                .equals(Secrets.sha256(file)));
        if (!intact) {
            attempt("rm -f " + Bash.path(copy), out -> {}, RemoteShell.IDLE_TIMEOUT);
            throw new NotStored(file.getFileName() + " was damaged on the way");
        }
        return copy;
    }

    /** Appends the file from {@code offset} on, in parts. Returns whether the cluster got each part with the right digest. */
    private boolean sendRest(Path file, String copy, long offset, LongConsumer progress) throws IOException {
        long partSize = LargeFiles.THRESHOLD;
        try (FileChannel channel = FileChannel.open(file).position(offset)) {
            while (channel.position() < channel.size()) {
                long began = System.nanoTime();
                long end = Math.min(channel.size(), channel.position() + partSize);
                MessageDigest streamed = Secrets.sha256();
                String received = attempt(
                        "take_part %s %d %d".formatted(Bash.path(copy), channel.position(), end),
                        out -> write(channel, end, new DigestOutputStream(out, streamed), progress),
                        RemoteShell.IDLE_TIMEOUT);
                if (!received.equals(HexFormat.of().formatHex(streamed.digest()))) {
                    return false;
                }
                partSize = System.nanoTime() - began < PART_TIME.toNanos()
                        ? 2 * partSize
                        : Math.max(LargeFiles.THRESHOLD, partSize / 2);
            }
        }
        return true;
    }

    private static void write(FileChannel channel, long end, OutputStream out, LongConsumer progress)
            throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(BUFFER_SIZE);
        while (channel.read(buffer.clear().limit((int) Math.min(BUFFER_SIZE, end - channel.position()))) > 0) {
            out.write(buffer.array(), 0, buffer.position());
            progress.accept(channel.position());
        }
    }

    /** Returns what the command printed, if it succeeded. */
    private String attempt(String command, IOConsumer<OutputStream> input, Duration idleTimeout) throws IOException {
        List<String> result = shell.run(
                FUNCTIONS + "attempt " + command, input, reply -> List.of(reply.next(), reply.next()), idleTimeout);
        if (!result.get(0).equals("0")) {
            throw new NotStored(result.get(1).strip());
        }
        return result.get(1).strip();
    }
}
