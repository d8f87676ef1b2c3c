package berth.application;

import berth.catalogue.Catalogue;
import berth.catalogue.Finding;
import berth.catalogue.RawEntry;
import berth.dispatch.Crew;
import berth.dispatch.JobFiles;
import berth.identity.ClusterAccount;
import berth.identity.PeopleDirectory;
import berth.identity.Provider;
import berth.placement.Situation;
import berth.placement.Standing;
import berth.scheduler.Lane;
import berth.scheduler.Scheduler;
import berth.settings.Settings;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The running portal's sources and clusters. */
public interface Site {
    /** How the last reading of a source went. */
    record SourceHealth(
            String name,
            String address,
            Optional<Instant> readAt,
            Optional<Instant> triedAt,
            Optional<String> failure,
            int entries,
            int queues) {}

    JobFiles files();

    /** Where this node keeps files until their job is accepted. It is on the same file system as the job files. */
    Path uploads();

    /** By cluster name. */
    Map<String, Crew> crews();

    /** How many portal nodes are alive. */
    int nodes();

    /** Makes sure that a job which has been stored outlives a kill of the portal. */
    void secure(String jobId);

    /** Writes every row of the database as it is at one moment. */
    void dump(OutputStream out) throws IOException;

    /** Empty until a source has been read. */
    Optional<Catalogue> catalogue();

    List<SourceHealth> sources();

    /** Reads a source now. False if that has not ended within {@code patience}. */
    boolean refresh(String source, Duration patience);

    List<? extends RawEntry> entries(String source);

    List<Finding> findings();

    /** By cluster name, for each that Berth has a way into. */
    Map<String, Situation.Login> logins();

    /** By cluster name, as the portal's own account. */
    Map<String, Scheduler> schedulers();

    /** Empty if the cluster is not in the settings. */
    Optional<Scheduler> scheduler(Lane lane);

    /** Logs in as a user, and asks what their account may use. */
    Standing examine(Lane lane) throws IOException;

    /** Makes a key pair for the account. */
    void giveKey(ClusterAccount account) throws IOException;

    /**
     * The account that a user's own proxy or token stands for, with that sealed in it.
     *
     * @throws BadValue if it is of no use on this cluster
     */
    ClusterAccount holding(String userId, Settings.Cluster cluster, String credential) throws IOException;

    Optional<PeopleDirectory> directory();

    Optional<Provider> provider();

    /** Tells a login's workers that there is something new to do. */
    void wake(Lane lane);

    /** Likewise for those that follow sweeps and chains. */
    void wakeStudies();
}
