package berth.application;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file of a job, on the portal or still on the cluster. */
public record JobFile(String path, long size, Content content) {
    public interface Content {
        /** At most {@code length} bytes. */
        byte[] read(long offset, int length) throws IOException;
    }

    /** Small enough for the heap, and keeps a slow client from holding a channel to the cluster. */
    static final int CHUNK = 1 << 20;

    /** On the portal. One that is not there is empty. */
    static JobFile at(String name, Path file) throws IOException {
        return new JobFile(name, Files.exists(file) ? Files.size(file) : 0, (offset, length) -> {
            try (FileChannel channel = FileChannel.open(file)) {
                return Channels.newInputStream(channel.position(offset)).readNBytes(length);
            }
        });
    }

    public void copy(long offset, long length, OutputStream out) throws IOException {
        for (long done = 0; done < length; ) {
            byte[] chunk = content.read(offset + done, (int) Math.min(CHUNK, length - done));
            if (chunk.length == 0) {
                throw new EOFException(path + " has become shorter");
            }
            out.write(chunk);
            done += chunk.length;
        }
    }

    /** The last {@code most} bytes, as text. */
    public String tail(int most) throws IOException {
        return size == 0 ? "" : new String(content.read(Math.max(0, size - most), (int) Math.min(size, most)), UTF_8);
    }
}
