package berth.catalogue;

import berth.text.DataSize;
import java.util.Optional;

/** A computing service, as one source publishes it. */
public record Cluster(String name, String source, String serviceId, Optional<DataSize> freeDisk) {
    public Cluster named(String newName) {
        return new Cluster(newName, source, serviceId, freeDisk);
    }
}
