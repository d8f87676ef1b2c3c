package berth.dispatch;

import berth.description.Input;
import berth.description.JobDescription;
import berth.scheduler.Admission;
import berth.scheduler.Scheduler;
import berth.scheduler.Submission;
import berth.text.Causes;
import berth.text.InvalidInput;
import berth.text.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands accepted jobs to one cluster, several in a call. */
final class Submitter {
    private static final Logger LOG = LoggerFactory.getLogger(Submitter.class);
    private static final long LONGEST_PAUSE_SECONDS = 60;

    private final Scheduler scheduler;
    private final JobStore store;
    private final JobFiles files;
    private final Clock clock;

    Submitter(Scheduler scheduler, JobStore store, JobFiles files, Clock clock) {
        this.scheduler = scheduler;
        this.store = store;
        this.files = files;
        this.clock = clock;
    }

    void submit(List<Job> jobs, Leases.Hold hold) {
        Map<String, Admission> admissions = handOver(jobs);
        for (Job job : jobs) {
            try {
                settle(job, Objects.requireNonNull(admissions.get(job.ticket().token())), hold);
            } catch (IOException e) {
                postpone(job, unreachable(e), hold);
            }
        }
    }

    private Map<String, Admission> handOver(List<Job> jobs) {
        Map<String, Admission> admissions = new HashMap<>();
        List<Submission> submissions = new ArrayList<>();
        for (Job job : jobs) {
            try {
                submissions.add(submission(job));
            } catch (IOException | InvalidInput e) {
                admissions.put(
                        job.ticket().token(), new Admission.Refused(Message.of("reason.input-missing", Causes.of(e))));
            }
        }
        try {
            admissions.putAll(scheduler.submit(submissions));
        } catch (IOException e) {
            submissions.forEach(each -> admissions.put(each.ticket().token(), new Admission.Later(unreachable(e))));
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
        return new Submission(job.ticket(), record.script(), byTarget, inputs, job.attempts() > 1);
    }

    private void settle(Job job, Admission admission, Leases.Hold hold) throws IOException {
        if (admission instanceof Admission.Taken taken) {
            // A cancel may have passed while the job was on its way, and found nothing to stop.
            if (hold.update(job, current -> current.taken(taken.schedulerId(), clock.instant()))
                    .cancelRequested()) {
                scheduler.cancel(List.of(job.ticket()));
            }
        } else if (admission instanceof Admission.Later later) {
            postpone(job, later.reason(), hold);
        } else if (job.attempts() == 1 || scheduler.seal(job.ticket())) {
            Message reason = ((Admission.Refused) admission).reason();
            hold.update(
                    job,
                    current -> current.endUnstarted(
                            current.cancelRequested() ? Outcome.CANCELLED : new Outcome(JobState.FAILED, reason),
                            clock.instant()));
        } else {
            // An earlier attempt got through after all. The next one finds its claim.
            postpone(job, Message.of("waiting.confirmation"), hold);
        }
    }

    private void postpone(Job job, Message cause, Leases.Hold hold) {
        LOG.info("Job {} waits for {}", job.id(), cause);
        Instant until = clock.instant().plusSeconds(Math.min(LONGEST_PAUSE_SECONDS, 5L * job.attempts()));
        hold.update(job, current -> current.postpone(cause, until));
    }

    static Message unreachable(IOException e) {
        return Message.of("waiting.unreachable", Causes.of(e));
    }
}
