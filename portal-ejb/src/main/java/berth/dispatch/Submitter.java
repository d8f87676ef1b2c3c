package berth.dispatch;

import berth.description.Input;
import berth.description.JobDescription;
import berth.scheduler.Admission;
import berth.scheduler.CutOff;
import berth.scheduler.Scheduler;
import berth.scheduler.Submission;
import berth.text.Causes;
import berth.text.InvalidInput;
import berth.text.Log;
import berth.text.Message;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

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
    private final JobStore store;
    private final JobFiles files;
    private final Clock clock;
    private final Listener listener;

    Submitter(Scheduler scheduler, JobStore store, JobFiles files, Clock clock, Listener listener) {
        this.scheduler = scheduler;
        this.store = store;
        this.files = files;
        this.clock = clock;
        this.listener = listener;
    }

    void submit(List<Job> jobs, Leases.Hold hold) {
        Map<String, Admission> admissions = handOver(jobs);
        for (Job job : jobs) {
            try {
                settle(job, Objects.requireNonNull(admissions.get(job.ticket().token())), hold);
            } catch (IOException e) {
                postpone(job, CutOff.by(e), false, hold);
            }
        }
    }

    private Map<String, Admission> handOver(List<Job> jobs) {
        Map<String, Admission> admissions = new HashMap<>();
        List<Submission> submissions = new ArrayList<>();
        for (Job job : jobs) {
            try {
                submissions.add(submission(job));
            } catch (IOException | UncheckedIOException | InvalidInput e) {
                // A file area that is not mounted, or that fails for a moment, is no fault of the job.
                boolean gone = e instanceof InvalidInput
                        || (e instanceof NoSuchFileException && Files.isDirectory(files.root()));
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

    private Submission submission(Job job) throws IOException {
        JobRecord record = store.record(job.id());
        List<Input> inputs = JobDescription.parse(record.description()).inputs();
        Path sent = files.sent(job.id());
        if (!Files.isDirectory(sent)) {
            throw new NoSuchFileException(sent.toString());
        }
        Map<String, Path> byTarget = new TreeMap<>();
        JobFiles.targets(JobFiles.namesIn(sent), inputs)
                .forEach((target, name) -> byTarget.put(target, sent.resolve(name)));
        return new Submission(job.ticket(), record.script(), byTarget, inputs, job.before(), job.restoredFrom());
    }

    private void settle(Job job, Admission admission, Leases.Hold hold) throws IOException {
        if (admission instanceof Admission.Taken taken) {
            Job stored = hold.update(job, current -> current.taken(taken.schedulerId(), clock.instant()));
            LOG.info("Job {} is on {} as {}", job.id(), job.cluster(), taken.schedulerId());
            listener.taken(Duration.between(job.acceptedAt(), clock.instant()));
            // A cancel may have passed while the job was on its way, and found nothing to stop.
            if (stored.cancelRequested()) {
                scheduler.cancel(List.of(job.ticket()));
            }
        } else if (admission instanceof Admission.Later later) {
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
