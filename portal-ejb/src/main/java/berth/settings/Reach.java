package berth.settings;

import java.nio.file.Path;
import java.util.List;

/** The way to a cluster, as its {@link SchedulerKind} has read it. */
public interface Reach {
    String host();

    /** What the portal's own account there is called, or empty text if it has none. */
    String user();

    /** For admins. It holds no secret. */
    String address();

    /** The keys and certificates that belong in a backup. */
    List<Path> namedFiles();
}
