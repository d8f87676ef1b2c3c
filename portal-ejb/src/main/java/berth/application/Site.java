package berth.application;

import berth.catalogue.Catalogue;
import berth.scheduler.Scheduler;
import berth.settings.Home;
import berth.text.Message;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The running portal's sources and clusters. */
public interface Site {
    /** How the last reading of a source went. */
    record SourceHealth(String name, Optional<Instant> readAt, Optional<String> failure, List<Message> complaints) {}

    Home home();

    /** Empty until a source has been read. */
    Optional<Catalogue> catalogue();

    List<SourceHealth> sources();

    /** By cluster name. */
    Map<String, Scheduler> schedulers();

    /** Tells a cluster's workers that there is something new to do. */
    void wake(String cluster);
}
