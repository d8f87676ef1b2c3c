package berth.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import berth.batch.BatchSystem;
import berth.batch.area.ControlFiles;
import berth.batch.area.LegFiles;
import berth.batch.area.WorkingArea;
import berth.cluster.CallCounter;
import berth.cluster.RemoteFile;
import berth.description.Output;
import berth.job.JobState;
import berth.scheduler.Ending;
import berth.scheduler.FetchResult;
import berth.scheduler.Launch;
import berth.scheduler.Overwrite;
import berth.scheduler.RemoteJob;
import berth.scheduler.ResourceUsage;
import berth.scheduler.StoredCopy;
import berth.scheduler.Submission;
import berth.scheduler.SubmitResult;
import berth.scheduler.TransferLimit;
import berth.scheduler.WorkFile;
import berth.text.Message;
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
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A scheduler and a working area in memory. A copy of a job does what the batch script does, and the scheduler forgets it soon after its end. The ids look like those of PBS, so that shared code that expects Slurm's fails here. */
final class SimulatedCluster implements BatchSystem, WorkingArea {
    /** How an attempt will end if nobody cancels it. */
    enum PlannedEnding {
        SUCCESS(JobState.SUCCEEDED),
        ERROR(JobState.FAILED),
        OVERRUN(JobState.TIMED_OUT),
        SILENT_MEMORY_KILL(JobState.FAILED),
        NODE_FAILURE(JobState.FAILED),
        OUTSIDE_CANCEL(JobState.CANCELLED),
        REQUEUE(JobState.SUCCEEDED),
        REFUSAL(JobState.FAILED),
        PURGE(JobState.LOST);

        final JobState state;

        PlannedEnding(JobState state) {
            this.state = state;
        }
    }

    /** The truth about one attempt of a job: its control directory, and what its program did. */
    static final class Control {
        final SimulatedJob job;
        final PlannedEnding planned;
        String claim;
        Integer exit;
        Ending kill;
        boolean staged;
        boolean requeued;
        boolean endedAsPlanned;

        int runs;

        Control(SimulatedJob job, PlannedEnding planned) {
            this.job = job;
            this.planned = planned;
        }
    }

    private static final class Run {
        final String token;
        final String id;
        Status status = new Pending(Optional.empty());
        Instant shownFrom;
        Instant next;
        boolean runsProgram;

        Run(String token, String id) {
            this.token = token;
            this.id = id;
        }
    }

    final Map<String, Control> controls = new HashMap<>();
    boolean claims = true;
    int secondCopies;
    private final List<Run> queue = new ArrayList<>();
    private final Map<String, Copy> accounting = new HashMap<>();
    private final Random random;
    private final Clock clock;
    private int lastId;

    SimulatedCluster(Random random, Clock clock) {
        this.random = random;
        this.clock = clock;
    }

    boolean isIdle() {
        return queue.isEmpty();
    }

    void step() {
        for (Run run : List.copyOf(queue)) {
            if (run.next.isBefore(clock.instant())) {
                run.next = within(40);
                advance(run, controls.get(run.token));
            }
        }
    }

    private void advance(Run run, Control control) {
        if (run.status instanceof Over over) {
            if (over.ending() == Ending.PREEMPTED) {
                run.status = new Pending(Optional.empty());
            } else {
                queue.remove(run);
            }
        } else if (run.status instanceof Active) {
            finish(run, control);
        } else if (run.id.equals(control.claim)) {
            start(run, control);
        } else if (control.claim == null || !claims) {
            control.claim = run.id;
            control.runs++;
            start(run, control);
        } else {
            secondCopies += control.claim.equals(ControlFiles.SEAL) ? 0 : 1;
            end(run, Ending.EXITED, 0);
        }
    }

    private void start(Run run, Control control) {
        run.status = new Active();
        run.runsProgram = true;
        control.job.programStarted();
    }

    private void stopProgram(Run run) {
        if (run.runsProgram) {
            run.runsProgram = false;
            controls.get(run.token).job.programStopped();
        }
    }

    private void finish(Run run, Control control) {
        stopProgram(run);
        if (control.planned == PlannedEnding.REQUEUE && !control.requeued) {
            control.requeued = true;
            run.status = new Over(Ending.PREEMPTED, Optional.empty());
            run.next = clock.instant();
            return;
        }
        control.endedAsPlanned = true;
        switch (control.planned) {
            case OVERRUN -> kill(run, Ending.TIMED_OUT);
            case OUTSIDE_CANCEL -> kill(run, Ending.CANCELLED);
            case NODE_FAILURE -> end(run, Ending.NODE_FAILED, 1);
            case PURGE -> queue.remove(run);
            default -> {
                control.exit = control.planned == PlannedEnding.ERROR ? 3 : 0;
                end(
                        run,
                        control.planned == PlannedEnding.SILENT_MEMORY_KILL ? Ending.OUT_OF_MEMORY : Ending.EXITED,
                        control.exit);
            }
        }
    }

    private void kill(Run run, Ending ending) {
        stopProgram(run);
        if (run.status instanceof Active) {
            controls.get(run.token).exit = 143;
            controls.get(run.token).kill = ending;
        }
        end(run, ending, 143);
    }

    private void end(Run run, Ending ending, int code) {
        run.status = new Over(ending, Optional.of(code));
        accounting.put(run.id, new Copy(run.token, run.id, run.status));
    }

    private Instant within(int seconds) {
        return clock.instant().plusSeconds(random.nextInt(seconds));
    }

    @Override
    public Map<String, SubmitResult> submit(List<RemoteJob> jobs) {
        Map<String, SubmitResult> admissions = new HashMap<>();
        for (RemoteJob remoteJob : jobs) {
            assertThat(controls.get(remoteJob.token()).staged)
                    .as("staged before it is submitted")
                    .isTrue();
            admissions.put(remoteJob.token(), admit(remoteJob.token()));
        }
        return admissions;
    }

    private SubmitResult admit(String token) {
        if (controls.get(token).planned == PlannedEnding.REFUSAL) {
            return new SubmitResult.Refused(Message.of("reason.refused", "no"));
        } else if (random.nextInt(20) == 0) {
            return new SubmitResult.Later(Message.of("waiting.submit-limit", "limit"));
        }
        lastId++;
        Run run = new Run(token, lastId % 2 == 0 ? lastId + ".pbs" : "%d[%d].pbs".formatted(lastId, lastId % 7));
        boolean timesOut = random.nextInt(20) == 0;
        // A controller that timed out takes the job all the same, and lists it only later.
        run.shownFrom = timesOut ? within(180) : clock.instant();
        run.next = run.shownFrom.plusSeconds(random.nextInt(40));
        queue.add(run);
        return timesOut
                ? new SubmitResult.Unknown(Message.of("waiting.unreachable", "timed out"))
                : new SubmitResult.Taken(run.id);
    }

    private Stream<Run> shown() {
        return queue.stream().filter(run -> !run.shownFrom.isAfter(clock.instant()));
    }

    @Override
    public List<Copy> list() {
        return shown().map(run -> new Copy(run.token, run.id, run.status)).toList();
    }

    @Override
    public List<Copy> history(List<String> ids) {
        return ids.stream().flatMap(id -> Stream.ofNullable(accounting.get(id))).toList();
    }

    @Override
    public void cancel(List<RemoteJob> jobs) {
        Set<String> tokens = jobs.stream().map(RemoteJob::token).collect(Collectors.toSet());
        shown().filter(run -> tokens.contains(run.token)
                        && !(run.status instanceof Over over && over.ending() != Ending.PREEMPTED))
                .forEach(run -> kill(run, Ending.CANCELLED));
    }

    @Override
    public Map<String, SubmitResult> stage(List<Submission> submissions) {
        Map<String, SubmitResult> outcomes = new HashMap<>();
        for (Submission submission : submissions) {
            Control control = controls.get(submission.remoteJob().token());
            control.staged = true;
            if (control.claim != null) {
                outcomes.put(
                        submission.remoteJob().token(),
                        control.claim.equals(ControlFiles.SEAL)
                                ? new SubmitResult.Refused(Message.of("reason.sealed"))
                                : new SubmitResult.Taken(control.claim));
            }
        }
        return outcomes;
    }

    @Override
    public Map<String, ControlFiles> traces(List<RemoteJob> jobs, Predicate<RemoteJob> gone) {
        return jobs.stream().collect(Collectors.toMap(RemoteJob::token, remoteJob -> {
            Control control = controls.get(remoteJob.token());
            return new ControlFiles(
                    Optional.ofNullable(control.claim),
                    Optional.ofNullable(control.exit),
                    "",
                    control.kill != null,
                    Objects.toString(control.kill, ""),
                    LegFiles.NONE);
        }));
    }

    @Override
    public Optional<Ending> killIn(String stderr, String id) {
        return stderr.isEmpty() ? Optional.empty() : Optional.of(Ending.valueOf(stderr));
    }

    @Override
    public List<String> seal(List<RemoteJob> jobs) {
        return jobs.stream()
                .map(remoteJob -> controls.get(remoteJob.token()))
                .map(control -> control.claim = Objects.requireNonNullElse(control.claim, ControlFiles.SEAL))
                .toList();
    }

    @Override
    public FetchResult fetch(
            RemoteJob remoteJob,
            List<Output> outputs,
            Path results,
            TransferLimit room,
            Overwrite overwrite,
            boolean patient) {
        return new FetchResult(List.of(), List.of());
    }

    @Override
    public Duration listingInterval() {
        return Duration.ZERO;
    }

    @Override
    public String path() {
        return "area";
    }

    @Override
    public void ping() {}

    @Override
    public void close() {}

    @Override
    public Map<String, ResourceUsage> noted(List<RemoteJob> jobs) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Dialect dialect(Launch launch) {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<RemoteFile> files(RemoteJob remoteJob, Optional<String> only) {
        throw new UnsupportedOperationException();
    }

    @Override
    public byte[] read(RemoteJob remoteJob, String name, long offset, int length) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void remove(RemoteJob remoteJob) {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<WorkFile> inventory(RemoteJob remoteJob, int most) {
        throw new UnsupportedOperationException();
    }

    @Override
    public int removeCopies(RemoteJob remoteJob, List<StoredCopy> copies) {
        throw new UnsupportedOperationException();
    }

    @Override
    public CallCounter calls() {
        throw new UnsupportedOperationException();
    }
}
