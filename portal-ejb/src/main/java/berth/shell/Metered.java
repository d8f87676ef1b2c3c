package berth.shell;

import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.input.ProxyInputStream;

/** Fails once more has been read than was allowed. The other end may be a user's own shell, which can print anything, without end. */
final class Metered extends ProxyInputStream {
    private long left;

    Metered(InputStream in) {
        super(in);
    }

    /** In the place of what was allowed before. */
    void allow(long bytes) {
        left = bytes;
    }

    @Override
    protected void afterRead(int count) throws IOException {
        left -= Math.max(0, count);
        if (left < 0) {
            throw new IOException("the reply is too long");
        }
    }
}
