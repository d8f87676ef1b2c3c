package berth.shell;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** A way to start bash on a cluster, reading its commands from standard input. */
public interface Transport extends AutoCloseable {
    /** @param stop ends the command and wakes whoever waits on its streams */
    record Channel(OutputStream input, InputStream output, Runnable stop) {}

    /** @param login whether to read the login scripts, where sites put their scheduler on the path */
    Channel open(boolean login) throws IOException;

    @Override
    void close();
}
