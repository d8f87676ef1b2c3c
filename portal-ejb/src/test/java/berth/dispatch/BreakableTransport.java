package berth.dispatch;

import berth.shell.Transport;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.output.ProxyOutputStream;

/** A connection to a cluster that the test can take down, or break after a number of bytes of each call. */
final class BreakableTransport implements Transport {
    boolean down;
    long sendAtMost = Long.MAX_VALUE;
    long receiveAtMost = Long.MAX_VALUE;
    /** The bytes that all calls together may still send. */
    long budget = Long.MAX_VALUE;

    Runnable onWrite = () -> {};

    private final Transport real;

    BreakableTransport(Transport real) {
        this.real = real;
    }

    @Override
    public Channel open(boolean login) throws IOException {
        if (down) {
            throw new IOException("no route to host");
        }
        Channel channel = real.open(login);
        // The far end sees its input end early, and goes on with what it has.
        OutputStream input = new ProxyOutputStream(channel.input()) {
            private long room = sendAtMost;

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                int passed = (int) Math.min(Math.min(room, budget), length);
                onWrite.run();
                room -= passed;
                budget -= passed;
                out.write(bytes, offset, passed);
            }
        };
        return new Channel(
                input,
                BoundedInputStream.builder()
                        .setInputStream(channel.output())
                        .setMaxCount(receiveAtMost)
                        .get(),
                channel.stop());
    }

    @Override
    public void close() {
        real.close();
    }
}
