package berth.ssh;

import java.io.IOException;
import java.io.OutputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.output.ProxyOutputStream;

/**
 * The standard input of a remote command. The command may end as soon as it has read the last byte. The SSH library
 * then fails every flush and close, even with nothing left to send, which would make a finished command look failed.
 */
final class CommandInput extends ProxyOutputStream {
    private boolean hasUnsentBytes;

    CommandInput(OutputStream channel) {
        super(channel);
    }

    @Override
    protected void beforeWrite(int count) {
        hasUnsentBytes |= count > 0;
    }

    @Override
    public void flush() throws IOException {
        if (hasUnsentBytes) {
            super.flush();
            hasUnsentBytes = false;
        }
    }

    @Override
    public void close() throws IOException {
        try {
            flush();
        } finally {
            IOUtils.closeQuietly(out);
        }
    }
}
