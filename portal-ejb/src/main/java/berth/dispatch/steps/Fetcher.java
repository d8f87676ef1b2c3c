package berth.dispatch.steps;

import berth.cluster.LoginRefusedException;
import berth.description.ResultPattern;
import berth.dispatch.JobLeases;
import berth.job.Job;
import berth.job.files.JobFiles;
import berth.job.files.TransferResolver;
import berth.job.results.ResultReader;
import berth.job.results.ResultValues;
import berth.scheduler.ConnectionLoss;
import berth.scheduler.FetchResult;
import berth.scheduler.Scheduler;
import berth.settings.DurableFiles;
import berth.text.Causes;
import berth.text.Log;
import berth.text.Message;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Fetches the outputs of a job that has ended, and gives the job its final state. */
final class Fetcher {
    private static final Log LOG = new Log(Fetcher.class);
    /** A network file system may show a file some seconds after a node wrote it. */
    private static final Duration FILE_SYSTEM_LAG = Duration.ofSeconds(15);

    private final Scheduler scheduler;
    private final TransferResolver transfers;
    private final Clock clock;

    Fetcher(Scheduler scheduler, TransferResolver transfers, Clock clock) {
        this.scheduler = scheduler;
        this.transfers = transfers;
        this.clock = clock;
    }

    void fetch(List<Job> jobs, JobLeases.Lease lease) {
        for (Job job : jobs) {
            Duration sinceEnd = Duration.between(job.endedAt().orElseThrow(), clock.instant());
            boolean mayWaitForOutputs = job.endedWell() && sinceEnd.compareTo(FILE_SYSTEM_LAG) < 0;
            try {
                FetchResult delivery = transfers.fetch(job, scheduler, mayWaitForOutputs, sinceEnd);
                if (mayWaitForOutputs && !delivery.missing().isEmpty()) {
                    lease.update(
                            job,
                            current -> current.postpone(
                                    Message.of("waiting.output", delivery.missing()),
                                    clock.instant().plusSeconds(3)));
                } else {
                    long bytes = transfers.files().resultBytes(job.id());
                    Path results = transfers.files().results(job.id());
                    DurableFiles.syncTrees(
                            List.of(results, JobFiles.clusterSums(results)),
                            transfers.files().root());
                    ResultValues values = resultsOf(job);
                    Job done = lease.update(job, current -> {
                        current.setResultValues(values);
                        current.delivered(delivery, bytes, clock.instant());
                    });
                    LOG.info("Job {} is {}: {}", job.id(), done.state(), done.reason());
                }
            } catch (IOException | UncheckedIOException e) {
                LOG.warn("Job {}: fetching its outputs failed: {}", job.id(), Causes.of(e));
                Instant until = clock.instant().plusSeconds(Math.min(300, 5 + sinceEnd.toSeconds() / 4));
                lease.update(job, current -> {
                    current.fetchFailed(Causes.of(e), clock.instant(), until);
                    if (e instanceof LoginRefusedException refused) {
                        current.waitFor(Optional.of(ConnectionLoss.by(refused)));
                    }
                });
            }
        }
    }

    /** The values are stored with the final state, so that they outlast a deletion of the files. */
    private ResultValues resultsOf(Job job) throws IOException {
        Collection<ResultPattern> patterns =
                transfers.store().record(job.id()).job().study().results().values();
        return new ResultReader(transfers.files(), patterns).read(job.id(), job.values(), ResultValues.NONE);
    }
}
