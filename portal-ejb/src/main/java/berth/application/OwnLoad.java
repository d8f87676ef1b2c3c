package berth.application;

import berth.catalogue.Queue;
import berth.dispatch.JobStore;
import berth.placement.Reservation;
import berth.placement.Situation;
import berth.scheduler.Launch;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** What Berth's own jobs take of the clusters. When that is much, it is read once a second, and not for each job of a burst. */
@ApplicationScoped
public class OwnLoad {
    private static final long MANY_CORES = 100;
    private static final long LASTS_NANOS = Duration.ofSeconds(1).toNanos();

    private List<Situation.OwnJob> jobs = new ArrayList<>();
    private long readAt;

    @Inject
    JobStore store;

    /** By cluster. */
    public synchronized Map<String, List<Situation.OwnJob>> now() {
        if (jobs.stream().mapToLong(Situation.OwnJob::cores).sum() < MANY_CORES
                || System.nanoTime() - readAt > LASTS_NANOS) {
            jobs = new ArrayList<>(store.load());
            readAt = System.nanoTime();
        }
        return jobs.stream().collect(Collectors.groupingBy(Situation.OwnJob::cluster));
    }

    /** For what has just been stored. */
    public synchronized void add(Launch launch, int copies) {
        Reservation each = launch.ticket().reservation();
        Queue queue = launch.place().queue();
        jobs.add(new Situation.OwnJob(
                queue.cluster().name(), queue.name(), each.nodeType(), copies * each.leastCores(), Optional.empty()));
    }
}
