package berth.dispatch;

import berth.description.JobDescription;
import berth.description.Output;
import berth.scheduler.Delivery;
import berth.scheduler.Room;
import berth.scheduler.Scheduler;
import berth.settings.Limits;
import berth.text.Causes;
import berth.text.DataSize;
import berth.text.Log;
import berth.text.Message;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Brings back the outputs of a job that has ended, and gives it its final state. */
final class Fetcher {
    private static final Log LOG = new Log(Fetcher.class);
    /** A network file system may show a file some seconds after a node wrote it. */
    private static final Duration FILE_SYSTEM_LAG = Duration.ofSeconds(15);

    /** So that a user whose storage is full still gets the logs. */
    private static final DataSize LEAST_ROOM = DataSize.mebibytes(1);

    private final Limits limits;
    private final Scheduler scheduler;
    private final JobStore store;
    private final JobFiles files;
    private final Clock clock;

    Fetcher(Scheduler scheduler, JobStore store, JobFiles files, Clock clock, Limits limits) {
        this.limits = limits;
        this.scheduler = scheduler;
        this.store = store;
        this.files = files;
        this.clock = clock;
    }

    void fetch(List<Job> jobs, Leases.Hold hold) {
        for (Job job : jobs) {
            Duration sinceEnd = Duration.between(job.endedAt().orElseThrow(), clock.instant());
            boolean patient = job.endedWell() && sinceEnd.compareTo(FILE_SYSTEM_LAG) < 0;
            try {
                List<Output> outputs = JobDescription.parse(
                                store.record(job.id()).description())
                        .outputs();
                Delivery delivery =
                        scheduler.fetch(job.ticket(), outputs, files.results(job.id()), roomFor(job), patient);
                if (patient && !delivery.missing().isEmpty()) {
                    hold.update(
                            job,
                            current -> current.postpone(
                                    Message.of("waiting.output", delivery.missing()),
                                    clock.instant().plusSeconds(3)));
                } else {
                    long bytes = files.resultBytes(job.id());
                    Job done = hold.update(job, current -> current.delivered(delivery, bytes, clock.instant()));
                    LOG.info("Job {} is {}: {}", job.id(), done.state(), done.reason());
                }
            } catch (IOException | UncheckedIOException e) {
                LOG.warn("Job {}: fetching its outputs failed: {}", job.id(), Causes.of(e));
                Instant until = clock.instant().plusSeconds(Math.min(300, 5 + sinceEnd.toSeconds() / 4));
                hold.update(job, current -> current.fetchFailed(Causes.of(e), clock.instant(), until));
            }
        }
    }

    /** What an earlier fetch brought is replaced, and so is room again. */
    private Room roomFor(Job job) {
        long free = limits.storage().bytes() - store.bytesOf(job.ownerId()) + job.fetchedBytes();
        return new Room(Math.max(LEAST_ROOM.bytes(), free), limits.files());
    }
}
