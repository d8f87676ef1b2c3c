package berth.connector;

import berth.settings.SchedulerKind;
import berth.settings.Settings;

/** A kind of scheduler. It needs a public constructor without arguments, and a line in {@code META-INF/services/berth.settings.SchedulerKind}. */
public interface Connector extends SchedulerKind {
    static Connector of(Settings.Cluster cluster) {
        return (Connector) SchedulerKind.all().stream()
                .filter(kind -> kind.name().equals(cluster.scheduler()))
                .findFirst()
                .orElseThrow();
    }

    /** Makes no remote call. */
    Link connect(Settings.Cluster cluster, Surroundings surroundings);
}
