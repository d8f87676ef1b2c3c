package berth.dispatch.steps;

import berth.dispatch.JobLeases;
import berth.job.Job;
import berth.job.JobRecord;
import berth.job.JobState;
import berth.job.Outcome;
import berth.job.files.Downloads;
import berth.job.files.RemoteTransfers;
import berth.job.files.TransferResolver;
import berth.scheduler.ConnectionLoss;
import berth.scheduler.RemoteJob;
import berth.scheduler.Scheduler;
import berth.scheduler.Submission;
import berth.scheduler.SubmitResult;
import berth.text.Causes;
import berth.text.InvalidInput;
import berth.text.Log;
import berth.text.Message;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;

/** Stages and submits accepted jobs through one login, several in one call. */
public final class Submitter {
    private static final Log LOG = new Log(Submitter.class);
    private static final long LONGEST_PAUSE_SECONDS = 60;
    private static final Duration PROGRESS_INTERVAL = Duration.ofSeconds(2);

    /** Is told of each job that the scheduler took, and of each failure to reach the cluster. */
    interface Listener {
        void taken(Duration sinceAccepted);

        void unreachable();
    }

    private final Scheduler scheduler;
    private final TransferResolver transfers;
    private final Clock clock;
    private final Listener listener;

    public Submitter(Scheduler scheduler, TransferResolver transfers, Clock clock, Listener listener) {
        this.scheduler = scheduler;
        this.transfers = transfers;
        this.clock = clock;
        this.listener = listener;
    }

    public void submit(List<Job> jobs, JobLeases.Lease lease) {
        Map<String, SubmitResult> admissions = send(jobs, lease);
        Map<String, String> schedulerIds = new HashMap<>();
        Map<Job, SubmitResult> notTaken = new LinkedHashMap<>();
        for (Job job : jobs) {
            SubmitResult admission =
                    Objects.requireNonNull(admissions.get(job.remoteJob().token()));
            if (admission instanceof SubmitResult.Taken taken) {
                schedulerIds.put(job.id(), taken.schedulerId());
            } else {
                notTaken.put(job, admission);
            }
        }
        List<RemoteJob> toCancel = new ArrayList<>();
        Map<String, Job> sentById = jobs.stream().collect(Collectors.toMap(Job::id, job -> job));
        for (Job stored : lease.updateAll(
                schedulerIds.keySet(),
                current ->
                        current.submitted(Objects.requireNonNull(schedulerIds.get(current.id())), clock.instant()))) {
            LOG.info(
                    "Job {} is on {} as {}",
                    stored.id(),
                    stored.cluster(),
                    Objects.requireNonNull(schedulerIds.get(stored.id())));
            listener.taken(Duration.between(stored.acceptedAt(), clock.instant()));
            // The tracker may have moved or cancelled this attempt meanwhile, when the scheduler had nothing to stop.
            Job sent = Objects.requireNonNull(sentById.get(stored.id()));
            if (!sent.attempt().token().equals(stored.attempt().token())) {
                toCancel.add(sent.remoteJob());
            } else if (stored.cancelRequested()) {
                toCancel.add(stored.remoteJob());
            }
        }
        for (Map.Entry<Job, SubmitResult> each : notTaken.entrySet()) {
            Job job = each.getKey();
            try {
                handleNotTaken(job, each.getValue(), lease);
            } catch (IOException e) {
                postpone(job, ConnectionLoss.by(e), false, lease);
            }
        }
        try {
            if (!toCancel.isEmpty()) {
                scheduler.cancel(toCancel);
            }
        } catch (IOException e) {
            LOG.info("A cancel is left to the tracker: {}", Causes.of(e));
        }
    }

    private Map<String, SubmitResult> send(List<Job> jobs, JobLeases.Lease lease) {
        Map<String, SubmitResult> admissions = new HashMap<>();
        List<Submission> submissions = new ArrayList<>();
        Downloads downloads = transfers.newDownloads();
        Map<String, JobRecord> records =
                transfers.store().records(jobs.stream().map(Job::id).toList());
        for (Job job : jobs) {
            try {
                submissions.add(transfers.submission(
                        job, Objects.requireNonNull(records.get(job.id())), downloads, progressOf(job, lease)));
            } catch (TransferResolver.Unavailable e) {
                admissions.put(
                        job.remoteJob().token(), new SubmitResult.Later(Message.of("waiting.download", Causes.of(e))));
            } catch (IOException | UncheckedIOException | InvalidInput e) {
                // A file area that is not mounted, or that fails for a moment, is no fault of the job.
                boolean inputMissing = e instanceof InvalidInput
                        || e instanceof RemoteTransfers.Refused
                        || (e instanceof NoSuchFileException
                                && Files.isDirectory(transfers.files().root()));
                admissions.put(
                        job.remoteJob().token(),
                        inputMissing
                                ? new SubmitResult.Refused(Message.of("reason.input-missing", Causes.of(e)))
                                : new SubmitResult.Later(Message.of("waiting.files", Causes.of(e))));
            }
        }
        try {
            admissions.putAll(scheduler.submit(submissions));
        } catch (IOException e) {
            submissions.forEach(
                    each -> admissions.put(each.remoteJob().token(), new SubmitResult.Unknown(ConnectionLoss.by(e))));
        }
        return admissions;
    }

    private Submission.Progress progressOf(Job job, JobLeases.Lease lease) {
        AtomicReference<Instant> storedAt = new AtomicReference<>(clock.instant());
        return (sent, total) -> {
            Instant now = clock.instant();
            if (now.isAfter(Objects.requireNonNull(storedAt.get()).plus(PROGRESS_INTERVAL))) {
                storedAt.set(now);
                lease.update(job, current -> current.showProgress(sent, total));
            }
        };
    }

    private void handleNotTaken(Job job, SubmitResult admission, JobLeases.Lease lease) throws IOException {
        if (admission instanceof SubmitResult.Later later) {
            postpone(job, later.reason(), true, lease);
        } else if (admission instanceof SubmitResult.Unknown unknown) {
            postpone(job, unknown.reason(), false, lease);
        } else if (job.attempt().earlierSends() != Submission.Before.SUBMITTED || scheduler.seal(job.remoteJob())) {
            Outcome outcome = admission instanceof SubmitResult.Refused refused
                    ? new Outcome(JobState.FAILED, refused.reason())
                    : new Outcome(JobState.LOST, Message.of("reason.untraceable"));
            Job stored = lease.update(job, current -> {
                if (current.isMoving()) {
                    // The refusal may be the seal of the move.
                    current.postpone(Message.of("waiting.confirmation"), clock.instant());
                } else {
                    current.endUnstarted(current.cancelRequested() ? Outcome.CANCELLED : outcome, clock.instant());
                }
            });
            LOG.info("Job {} is {}: {}", job.id(), stored.state(), stored.reason());
        } else {
            // The seal failed, so the copy of an earlier send has started. The next send finds its claim.
            postpone(job, Message.of("waiting.confirmation"), true, lease);
        }
    }

    private void postpone(Job job, Message cause, boolean surelyNotTaken, JobLeases.Lease lease) {
        if (!job.waitingFor().map(Message::text).equals(Optional.of(cause.text()))) {
            LOG.info("Job {} waits for {}", job.id(), cause);
        }
        Instant until = clock.instant()
                .plusSeconds(Math.min(LONGEST_PAUSE_SECONDS, 5L * job.attempt().sends()));
        lease.update(job, current -> {
            current.postpone(cause, until);
            if (surelyNotTaken) {
                current.sendFailed(clock.instant());
            }
        });
        if (ConnectionLoss.is(cause)) {
            listener.unreachable();
        }
    }
}
