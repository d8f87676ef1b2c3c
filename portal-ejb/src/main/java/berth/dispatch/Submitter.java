package berth.dispatch;

import berth.scheduler.Admission;
import berth.scheduler.CutOff;
import berth.scheduler.Scheduler;
import berth.scheduler.Submission;
import berth.scheduler.Ticket;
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

/** Hands accepted jobs to one cluster, several in a call. */
final class Submitter {
    private static final Log LOG = new Log(Submitter.class);
    private static final long LONGEST_PAUSE_SECONDS = 60;

    /** Hears how the handing over goes. */
    interface Listener {
        void taken(Duration sinceAccepted);

        void unreachable();
    }

    private final Scheduler scheduler;
    private final Places places;
    private final Clock clock;
    private final Listener listener;

    Submitter(Scheduler scheduler, Places places, Clock clock, Listener listener) {
        this.scheduler = scheduler;
        this.places = places;
        this.clock = clock;
        this.listener = listener;
    }

    void submit(List<Job> jobs, Leases.Hold hold) {
        Map<String, Admission> admissions = handOver(jobs);
        Map<String, String> schedulerIds = new HashMap<>();
        Map<Job, Admission> untaken = new LinkedHashMap<>();
        for (Job job : jobs) {
            Admission admission =
                    Objects.requireNonNull(admissions.get(job.ticket().token()));
            if (admission instanceof Admission.Taken taken) {
                schedulerIds.put(job.id(), taken.schedulerId());
            } else {
                untaken.put(job, admission);
            }
        }
        List<Ticket> unwanted = new ArrayList<>();
        for (Job stored : hold.updateAll(
                schedulerIds.keySet(),
                current -> current.taken(Objects.requireNonNull(schedulerIds.get(current.id())), clock.instant()))) {
            LOG.info(
                    "Job {} is on {} as {}",
                    stored.id(),
                    stored.cluster(),
                    Objects.requireNonNull(schedulerIds.get(stored.id())));
            listener.taken(Duration.between(stored.acceptedAt(), clock.instant()));
            // A cancel may have passed while the job was on its way, and found nothing to stop.
            if (stored.cancelRequested()) {
                unwanted.add(stored.ticket());
            }
        }
        for (Map.Entry<Job, Admission> each : untaken.entrySet()) {
            Job job = each.getKey();
            try {
                settleUntaken(job, each.getValue(), hold);
            } catch (IOException e) {
                postpone(job, CutOff.by(e), false, hold);
            }
        }
        try {
            if (!unwanted.isEmpty()) {
                scheduler.cancel(unwanted);
            }
        } catch (IOException e) {
            LOG.info("A cancel is left to the tracker: {}", Causes.of(e));
        }
    }

    private Map<String, Admission> handOver(List<Job> jobs) {
        Map<String, Admission> admissions = new HashMap<>();
        List<Submission> submissions = new ArrayList<>();
        for (Job job : jobs) {
            try {
                submissions.add(places.submission(job));
            } catch (Places.Unavailable e) {
                admissions.put(job.ticket().token(), new Admission.Later(Message.of("waiting.download", Causes.of(e))));
            } catch (IOException | UncheckedIOException | InvalidInput e) {
                // A file area that is not mounted, or that fails for a moment, is no fault of the job.
                boolean gone = e instanceof InvalidInput
                        || e instanceof Remote.Refused
                        || (e instanceof NoSuchFileException
                                && Files.isDirectory(places.files().root()));
                admissions.put(
                        job.ticket().token(),
                        gone
                                ? new Admission.Refused(Message.of("reason.input-missing", Causes.of(e)))
                                : new Admission.Later(Message.of("waiting.files", Causes.of(e))));
            }
        }
        try {
            admissions.putAll(scheduler.submit(submissions));
        } catch (IOException e) {
            submissions.forEach(each -> admissions.put(each.ticket().token(), new Admission.Unknown(CutOff.by(e))));
        }
        return admissions;
    }

    private void settleUntaken(Job job, Admission admission, Leases.Hold hold) throws IOException {
        if (admission instanceof Admission.Later later) {
            postpone(job, later.reason(), true, hold);
        } else if (admission instanceof Admission.Unknown unknown) {
            postpone(job, unknown.reason(), false, hold);
        } else if (job.before() != Submission.Before.SUBMITTED || scheduler.seal(job.ticket())) {
            Outcome outcome = admission instanceof Admission.Refused refused
                    ? new Outcome(JobState.FAILED, refused.reason())
                    : new Outcome(JobState.LOST, Message.of("reason.untraceable"));
            Job stored = hold.update(
                    job,
                    current -> current.endUnstarted(
                            current.cancelRequested() ? Outcome.CANCELLED : outcome, clock.instant()));
            LOG.info("Job {} is {}: {}", job.id(), stored.state(), stored.reason());
        } else {
            // An earlier attempt got through after all. The next one finds its claim.
            postpone(job, Message.of("waiting.confirmation"), true, hold);
        }
    }

    private void postpone(Job job, Message cause, boolean surelyNotTaken, Leases.Hold hold) {
        if (!job.waitingFor().map(Message::text).equals(Optional.of(cause.text()))) {
            LOG.info("Job {} waits for {}", job.id(), cause);
        }
        Instant until = clock.instant().plusSeconds(Math.min(LONGEST_PAUSE_SECONDS, 5L * job.attempts()));
        hold.update(job, current -> {
            current.postpone(cause, until);
            if (surelyNotTaken) {
                current.notTaken(clock.instant());
            }
        });
        if (CutOff.is(cause)) {
            listener.unreachable();
        }
    }
}
