package berth.catalogue;

import berth.settings.Settings;
import berth.text.DataSize;
import java.util.Optional;
import java.util.Set;

/**
 * A computing service, as one source publishes it in one schema.
 *
 * @param hosts its host names in lower case, by which it is recognised in another schema
 */
public record Cluster(
        String name,
        String source,
        String serviceId,
        Schema schema,
        Set<String> hosts,
        Optional<DataSize> freeDisk,
        Origin origin) {
    /** From the one that can say most to the one that can say least. */
    public enum Schema {
        GLUE_2,
        NORDUGRID,
        GLUE_1
    }

    public Cluster named(String newName) {
        return new Cluster(newName, source, serviceId, schema, hosts, freeDisk, origin);
    }

    public boolean isDiscovered() {
        return source.startsWith(Settings.DISCOVERY);
    }
}
