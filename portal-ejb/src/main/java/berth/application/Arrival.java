package berth.application;

import berth.text.DataSize;
import berth.text.Secrets;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.util.HexFormat;

/** One file on its way in. Several requests may bring it, each from where the last one stopped. */
final class Arrival {
    private static final int BUFFER = 1 << 16;

    final Path file;
    private final MessageDigest digest = Secrets.sha256();
    private final Upload.Space space;
    private long size;
    private boolean over;

    Arrival(Path file, Upload.Space space) throws IOException {
        this.file = Files.createFile(file);
        this.space = space;
    }

    synchronized long size() {
        return size;
    }

    /** A request whose connection has died may still be waiting for more. It stops once another has gone on. */
    void take(long offset, InputStream content) throws IOException {
        byte[] buffer = new byte[BUFFER];
        long position = offset;
        try (FileChannel out = FileChannel.open(file, StandardOpenOption.WRITE)) {
            for (int count = 0; count >= 0; count = content.read(buffer)) {
                write(out, position, buffer, count);
                position += count;
            }
        }
    }

    private synchronized void write(FileChannel out, long position, byte[] buffer, int count) throws IOException {
        if (over || position != size) {
            throw new Refusal(Refusal.Kind.CONFLICT, "refusal.offset", size);
        }
        try {
            space.grow(count);
            Channels.newOutputStream(out.position(position)).write(buffer, 0, count);
        } catch (IOException | RuntimeException e) {
            space.grow(-count);
            throw e;
        }
        digest.update(buffer, 0, count);
        size += count;
    }

    /** Hands its bytes over to the caller, who must then move the file. */
    synchronized Upload.Sent finish() {
        over = true;
        return new Upload.Sent(new DataSize(size), HexFormat.of().formatHex(digest.digest()));
    }

    synchronized void discard() {
        space.grow(over ? 0 : -size);
        over = true;
        file.toFile().delete();
    }
}
