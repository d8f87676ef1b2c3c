package berth.dispatch;

import berth.scheduler.Room;
import berth.text.Message;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;

/** Servers that are neither the portal nor a cluster. A transfer that fails goes on from where it stopped when it is repeated. */
public interface Remote {
    /** Trying again would not help. */
    final class Refused extends IOException {
        public Refused(String code, Object... arguments) {
            super(Message.of(code, arguments).text());
        }
    }

    /** @param target becomes the file or the directory, and holds what has come so far if this fails */
    void download(String userId, URI url, Path target, Room room) throws IOException;

    /** @param source a file, or a directory whose files go under {@code url} */
    void upload(String userId, Path source, URI url) throws IOException;
}
