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
    private static final String FUNCTIONS = Bash.resource(LargeInputs.class, "large-inputs.sh");
    private static final int BUFFER_SIZE = 1 << 18;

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
        MessageDigest streamed = Secrets.sha256();
        String received = attempt(
                "take_file %s %d %d".formatted(Bash.path(copy), offset, size),
                out -> write(file, offset, new DigestOutputStream(out, streamed), progress),
                RemoteShell.IDLE_TIMEOUT);
        boolean intact = offset == 0
                ? received.equals(HexFormat.of().formatHex(streamed.digest()))
                : attempt("digest <" + Bash.path(copy), out -> {}, StageIn.COPY_TIMEOUT)
                        .equals(Secrets.sha256(file));
        if (!intact) {
            attempt("rm -f " + Bash.path(copy), out -> {}, RemoteShell.IDLE_TIMEOUT);
            throw new NotStored(file.getFileName() + " was damaged on the way");
        }
        return copy;
    }

    private static void write(Path file, long offset, OutputStream out, LongConsumer progress) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            ByteBuffer buffer = ByteBuffer.allocate(BUFFER_SIZE);
            channel.position(offset);
            while (channel.read(buffer.clear()) >= 0) {
                out.write(buffer.array(), 0, buffer.position());
                progress.accept(channel.position());
            }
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
