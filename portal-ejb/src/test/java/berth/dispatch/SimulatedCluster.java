package berth.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import berth.description.Output;
import berth.scheduler.Admission;
import berth.scheduler.Calls;
import berth.scheduler.Consumption;
import berth.scheduler.Delivery;
import berth.scheduler.Ending;
import berth.scheduler.Launch;
import berth.scheduler.RemoteFile;
import berth.scheduler.Room;
import berth.scheduler.Submission;
import berth.scheduler.Ticket;
import berth.shell.BatchSystem;
import berth.shell.Trace;
import berth.shell.WorkingArea;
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

/** A scheduler and a working area in memory. A copy of a job does what the batch script does, and Slurm forgets it soon after its end. */
final class SimulatedCluster implements BatchSystem, WorkingArea {
    /** What a job is to come to if nobody cancels it. */
    enum Fate {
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

        Fate(JobState state) {
            this.state = state;
        }
    }

    /** The truth about one job. */
    static final class Control {
        final Fate fate;
        String claim;
        Integer exit;
        Ending kill;
        boolean staged;
        boolean requeued;
        boolean metItsFate;
        int runs;

        Control(Fate fate) {
            this.fate = fate;
        }
    }

    private static final class Run {
        final String token;
        final String id;
        Status status = new Pending(Optional.empty());
        Instant shownFrom;
        Instant next;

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
            run.status = new Active();
        } else if (control.claim == null || !claims) {
            control.claim = run.id;
            control.runs++;
            run.status = new Active();
        } else {
            secondCopies += control.claim.equals(Trace.SEAL) ? 0 : 1;
            end(run, Ending.EXITED, 0);
        }
    }

    private void finish(Run run, Control control) {
        if (control.fate == Fate.REQUEUE && !control.requeued) {
            control.requeued = true;
            run.status = new Over(Ending.PREEMPTED, Optional.empty());
            run.next = clock.instant();
            return;
        }
        control.metItsFate = true;
        switch (control.fate) {
            case OVERRUN -> kill(run, Ending.TIMED_OUT);
            case OUTSIDE_CANCEL -> kill(run, Ending.CANCELLED);
            case NODE_FAILURE -> end(run, Ending.NODE_FAILED, 1);
            case PURGE -> queue.remove(run);
            default -> {
                control.exit = control.fate == Fate.ERROR ? 3 : 0;
                end(run, control.fate == Fate.SILENT_MEMORY_KILL ? Ending.OUT_OF_MEMORY : Ending.EXITED, control.exit);
            }
        }
    }

    private void kill(Run run, Ending ending) {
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
    public Map<String, Admission> submit(List<Ticket> tickets) {
        Map<String, Admission> admissions = new HashMap<>();
        for (Ticket ticket : tickets) {
            assertThat(controls.get(ticket.token()).staged)
                    .as("staged before it is submitted")
                    .isTrue();
            admissions.put(ticket.token(), admit(ticket.token()));
        }
        return admissions;
    }

    private Admission admit(String token) {
        if (controls.get(token).fate == Fate.REFUSAL) {
            return new Admission.Refused(Message.of("reason.refused", "no"));
        } else if (random.nextInt(20) == 0) {
            return new Admission.Later(Message.of("waiting.submit-limit", "limit"));
        }
        Run run = new Run(token, Integer.toString(++lastId));
        boolean timesOut = random.nextInt(20) == 0;
        // A controller that timed out takes the job all the same, and lists it only later.
        run.shownFrom = timesOut ? within(180) : clock.instant();
        run.next = run.shownFrom.plusSeconds(random.nextInt(40));
        queue.add(run);
        return timesOut
                ? new Admission.Unknown(Message.of("waiting.unreachable", "timed out"))
                : new Admission.Taken(run.id);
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
    public void cancel(List<Ticket> tickets) {
        Set<String> tokens = tickets.stream().map(Ticket::token).collect(Collectors.toSet());
        shown().filter(run -> tokens.contains(run.token)
                        && !(run.status instanceof Over over && over.ending() != Ending.PREEMPTED))
                .forEach(run -> kill(run, Ending.CANCELLED));
    }

    @Override
    public Map<String, Admission> stage(List<Submission> submissions) {
        Map<String, Admission> outcomes = new HashMap<>();
        for (Submission submission : submissions) {
            Control control = controls.get(submission.ticket().token());
            control.staged = true;
            if (control.claim != null) {
                outcomes.put(
                        submission.ticket().token(),
                        control.claim.equals(Trace.SEAL)
                                ? new Admission.Refused(Message.of("reason.sealed"))
                                : new Admission.Taken(control.claim));
            }
        }
        return outcomes;
    }

    @Override
    public Map<String, Trace> traces(List<Ticket> tickets, Predicate<Ticket> gone) {
        return tickets.stream().collect(Collectors.toMap(Ticket::token, ticket -> {
            Control control = controls.get(ticket.token());
            return new Trace(
                    Optional.ofNullable(control.claim),
                    Optional.ofNullable(control.exit),
                    "",
                    control.kill != null,
                    Objects.toString(control.kill, ""));
        }));
    }

    @Override
    public Optional<Ending> killIn(String stderr, String id) {
        return stderr.isEmpty() ? Optional.empty() : Optional.of(Ending.valueOf(stderr));
    }

    @Override
    public List<String> seal(List<Ticket> tickets) {
        return tickets.stream()
                .map(ticket -> controls.get(ticket.token()))
                .map(control -> control.claim = Objects.requireNonNullElse(control.claim, Trace.SEAL))
                .toList();
    }

    @Override
    public Delivery fetch(Ticket ticket, List<Output> outputs, Path results, Room room, boolean patient) {
        return new Delivery(List.of(), List.of());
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
    public Map<String, Consumption> noted(List<Ticket> tickets) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Dialect dialect(Launch launch) {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<RemoteFile> files(Ticket ticket, Optional<String> only) {
        throw new UnsupportedOperationException();
    }

    @Override
    public byte[] read(Ticket ticket, String name, long offset, int length) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void remove(Ticket ticket) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Calls calls() {
        throw new UnsupportedOperationException();
    }
}
