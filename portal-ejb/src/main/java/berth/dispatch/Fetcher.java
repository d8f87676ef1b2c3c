package berth.dispatch;

import berth.scheduler.CutOff;
import berth.scheduler.Delivery;
import berth.scheduler.NoLogin;
import berth.scheduler.Scheduler;
import berth.text.Causes;
import berth.text.Log;
import berth.text.Message;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Brings back the outputs of a job that has ended, and gives it its final state. */
final class Fetcher {
    private static final Log LOG = new Log(Fetcher.class);
    /** A network file system may show a file some seconds after a node wrote it. */
    private static final Duration FILE_SYSTEM_LAG = Duration.ofSeconds(15);

    private final Scheduler scheduler;
    private final Places places;
    private final Clock clock;

    Fetcher(Scheduler scheduler, Places places, Clock clock) {
        this.scheduler = scheduler;
        this.places = places;
        this.clock = clock;
    }

    void fetch(List<Job> jobs, Leases.Hold hold) {
        for (Job job : jobs) {
            Duration sinceEnd = Duration.between(job.endedAt().orElseThrow(), clock.instant());
            boolean patient = job.endedWell() && sinceEnd.compareTo(FILE_SYSTEM_LAG) < 0;
            try {
                Delivery delivery = places.fetch(job, scheduler, patient, sinceEnd);
                if (patient && !delivery.missing().isEmpty()) {
                    hold.update(
                            job,
                            current -> current.postpone(
                                    Message.of("waiting.output", delivery.missing()),
                                    clock.instant().plusSeconds(3)));
                } else {
                    long bytes = places.files().resultBytes(job.id());
                    Job done = hold.update(job, current -> current.delivered(delivery, bytes, clock.instant()));
                    LOG.info("Job {} is {}: {}", job.id(), done.state(), done.reason());
                }
            } catch (IOException | UncheckedIOException e) {
                LOG.warn("Job {}: fetching its outputs failed: {}", job.id(), Causes.of(e));
                Instant until = clock.instant().plusSeconds(Math.min(300, 5 + sinceEnd.toSeconds() / 4));
                hold.update(job, current -> {
                    current.fetchFailed(Causes.of(e), clock.instant(), until);
                    if (e instanceof NoLogin login) {
                        current.waitFor(Optional.of(CutOff.by(login)));
                    }
                });
            }
        }
    }
}
