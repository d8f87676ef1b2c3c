package berth.dispatch;

import berth.description.Place;
import berth.scheduler.Consumption;
import berth.scheduler.CutOff;
import berth.scheduler.Delivery;
import berth.scheduler.Launch;
import berth.scheduler.Observation;
import berth.scheduler.Submission;
import berth.scheduler.Ticket;
import berth.text.DataSize;
import berth.text.Message;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Transient;
import jakarta.persistence.Version;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An accepted job. Its state only moves forward, so a worker that acts on old news does no harm. */
@Entity
@SuppressWarnings("UnusedVariable") // Queries read some of the fields.
public class Job extends JobEntry {
    private static final int MOST_NOTES = 20;

    @Version
    private long version;

    private @Nullable String schedulerId;

    @Enumerated(EnumType.STRING)
    private JobState state;

    private Note reason;
    private @Nullable Note waiting;
    private boolean cancelRequested;
    private int attempts;

    /** Those attempts that may have reached the scheduler. */
    private int openAttempts;

    private @Nullable Instant restoredFrom;
    private boolean abandoned;

    @Enumerated(EnumType.STRING)
    private Directory directory;

    private long sentBytes;
    private long fetchedBytes;
    private boolean filesDeleted;

    @Enumerated(EnumType.STRING)
    private @Nullable JobState ending;

    private @Nullable Note endingReason;
    private @Nullable Integer exitCode;

    @Enumerated(EnumType.STRING)
    private Outputs outputs;

    private @Nullable Instant startedAt;
    private @Nullable Instant endedAt;
    private @Nullable Instant expectedStart;
    private Instant dueAt;
    private @Nullable String lease;

    /** Kept back until other jobs have succeeded, and their files have been gathered. */
    private boolean held;

    private String tally = "{}";
    private @Nullable Long usedSeconds;
    private @Nullable Long cpuMillis;
    private @Nullable Long peakBytes;
    private boolean unmeasured;
    private boolean unannounced;

    @Transient
    private final List<JobEvent> newEvents = new ArrayList<>();

    /** Who asked, and how to recognise the same request again. */
    public record Request(String ownerId, Optional<String> idempotencyKey, String digest) {}

    /**
     * How the job gets to its cluster.
     *
     * @param personal whether the account is the owner's own
     * @param heavy whether staging may take long, so that it must not hold up other jobs
     */
    public record Passage(String account, boolean personal, long sentBytes, boolean heavy) {}

    protected Job() {}

    public Job(Request request, Launch launch, Passage passage, Instant now) {
        super(request, launch, passage, now);
        sentBytes = passage.sentBytes();
        state = JobState.ACCEPTED;
        reason = new Note(Message.of("reason.accepted", queueId()));
        outputs = Outputs.PENDING;
        directory = isSweep() ? Directory.KEPT : Directory.PRESENT;
        dueAt = now;
        tally = new Tally(isSweep() ? Map.of(state, (long) runs()) : Map.of())
                .toJson()
                .toString();
        note(reason.message(), now);
    }

    /** Before it is stored. {@link Studies} lets it go. */
    public void hold() {
        held = true;
        waitFor(Optional.of(Message.of("waiting.job", after())).filter(any -> !after().isEmpty()));
    }

    void release(long gatheredBytes, Instant now) {
        if (held) {
            held = false;
            waiting = null;
            sentBytes += gatheredBytes;
            dueAt = now;
        }
    }

    /** What it is held for will not come. */
    void drop(Outcome outcome, Instant now) {
        held = false;
        if (isSurelyUnsent()) {
            endUnstarted(outcome, now);
        }
        requestCancel(now);
    }

    /** @return whether this changes anything of the sweep */
    boolean follow(StudyStore.Progress progress, Instant now) {
        Supplier<List<Object>> visible =
                () -> List.of(tally, outputs, waitingFor().map(Message::text));
        List<Object> before = visible.get();
        Outcome next = progress.tally().outcome(cancelRequested);
        if (!state.isDone()) {
            tally = progress.tally().toJson().toString();
            startedAt =
                    startedAt == null && !next.state().isBefore(JobState.RUNNING) && next.state() != JobState.CANCELLED
                            ? now
                            : startedAt;
            endedAt = next.state().isDone() ? now : null;
            advance(next.state(), next.reason(), now);
            waitFor(progress.waiting().filter(any -> progress.tally().of(JobState.RUNNING) == 0));
        }
        if (state.isDone() && !progress.outputs().contains(Outputs.PENDING)) {
            outputs = progress.outputs().contains(Outputs.PARTIAL) ? Outputs.PARTIAL : Outputs.COMPLETE;
        }
        return !visible.get().equals(before);
    }

    /** A job that cannot have reached its scheduler ends at once. For any other the wish is stored, and a worker carries it out. */
    public void requestCancel(Instant now) {
        if (isSurelyUnsent()) {
            endUnstarted(Outcome.CANCELLED, now);
            unannounced = false;
        } else if (state.isBefore(JobState.STAGING_OUT) && !cancelRequested) {
            cancelRequested = true;
            note(Message.of("reason.cancel-requested"), now);
        }
    }

    /** Gives the job to one worker until {@code until}. An attempt to submit is on record before it is made. */
    public void lease(String holder, Instant now, Instant until) {
        lease = holder;
        dueAt = until;
        if (state.isBefore(JobState.QUEUED)) {
            attempts++;
            openAttempts++;
            advance(JobState.STAGING_IN, Message.of("reason.staging-in", cluster()), now);
        }
    }

    public boolean isSurelyUnsent() {
        return !isSweep() && state.isBefore(JobState.QUEUED) && openAttempts == 0;
    }

    /** The attempt that has just been made did not reach the scheduler. */
    void notTaken(Instant now) {
        openAttempts--;
        if (cancelRequested && isSurelyUnsent()) {
            endUnstarted(Outcome.CANCELLED, now);
        }
    }

    /** How far the attempts before the one now leased may have come. */
    Submission.Before before() {
        if (openAttempts > 1) {
            return Submission.Before.SUBMITTED;
        }
        return attempts > 1 ? Submission.Before.STAGED : Submission.Before.NOTHING;
    }

    /**
     * Stops waiting for a dead cluster. An ending that is known stands, and the outputs can still be fetched if the cluster comes back.
     *
     * @param owesOutputs whether it succeeds only if it wrote certain files, which nobody can now check
     */
    public void giveUp(boolean owesOutputs, Instant now) {
        if (!state.isBefore(JobState.STAGING_OUT)) {
            if (owesOutputs && endedWell()) {
                ending = JobState.LOST;
                endingReason = new Note(Message.of("reason.given-up-unchecked", cluster()));
            }
            delivered(new Delivery(List.of(), List.of(Message.of("output.given-up"))), fetchedBytes, now);
        } else if (isSurelyUnsent()) {
            endUnstarted(new Outcome(JobState.CANCELLED, Message.of("reason.given-up-unsent", cluster())), now);
        } else {
            endUnstarted(new Outcome(JobState.LOST, Message.of("reason.given-up", cluster())), now);
            outputs = Outputs.PARTIAL;
            abandoned = true;
        }
    }

    void sealed() {
        abandoned = false;
    }

    /** Has a fetch that failed, or that left outputs behind, tried again now. */
    public void fetchAgain(Instant now) {
        if (mayLackOutputs()) {
            outputs = Outputs.PENDING;
            note(Message.of("reason.fetch-again"), now);
        }
        if (outputs == Outputs.PENDING && lease == null && !state.isBefore(JobState.STAGING_OUT)) {
            dueAt = now;
        }
    }

    /** A lost job may have gone on writing since it was last fetched. */
    public boolean mayLackOutputs() {
        return !filesDeleted && (outputs == Outputs.PARTIAL || (state == JobState.LOST && outputs == Outputs.COMPLETE));
    }

    /** Gives up the portal's copies, unless they may still be needed or are on their way. */
    public void deleteFiles(Instant now) {
        if (outputs != Outputs.PENDING && !filesDeleted) {
            filesDeleted = true;
            sentBytes = 0;
            fetchedBytes = 0;
            note(Message.of("reason.files-deleted"), now);
        }
    }

    /** Says why a job that has not been handed over stays where it is. */
    public void ownerDisabled(boolean disabled) {
        if (state.isBefore(JobState.QUEUED)) {
            waitFor(Optional.of(Message.of("waiting.owner")).filter(any -> disabled));
        }
    }

    /** A job that is done is not tried again and again. Its owner can ask once more. */
    void fetchFailed(String cause, Instant now, Instant until) {
        if (state.isDone()) {
            delivered(new Delivery(List.of(), List.of(Message.of("output.fetch-failed", cause))), fetchedBytes, now);
        } else {
            postpone(Message.of("waiting.fetch", cause), until);
        }
    }

    void directoryRemoved(Instant now) {
        if (directory == Directory.PRESENT && attempts > 0) {
            note(Message.of("reason.directory-removed"), now);
        }
        directory = Directory.REMOVED;
    }

    void keepDirectoryUntil(Instant until) {
        dueAt = until;
    }

    void resultsDamaged(Instant now) {
        outputs = Outputs.PARTIAL;
        note(Message.of("output.damaged"), now);
    }

    /** Says what keeps the tracker from the job, or takes that back. */
    void troubledBy(Optional<Message> trouble) {
        boolean noted = isCutOff()
                || waitingFor()
                        .filter(cause -> cause.code().equals("waiting.control"))
                        .isPresent();
        if (state.isBefore(JobState.STAGING_OUT) && (trouble.isPresent() || noted)) {
            waitFor(trouble);
        }
    }

    /** As far as is known its program has not started, and it has come to no other end than a cancel. */
    public boolean mayBePlannedAgain() {
        return startedAt == null
                && !filesDeleted
                && !isSweep()
                && parentId().isEmpty()
                && (state.isBefore(JobState.RUNNING) || state == JobState.CANCELLED);
    }

    public boolean isCutOff() {
        return waitingFor().filter(CutOff::is).isPresent();
    }

    boolean isLeasedTo(String holder) {
        return holder.equals(lease);
    }

    void postpone(Message cause, Instant until) {
        waitFor(Optional.of(cause));
        lease = null;
        dueAt = until;
    }

    void waitFor(Optional<Message> cause) {
        if (!state.isDone()) {
            waiting = cause.map(Note::new).orElse(null);
        }
    }

    void taken(String newSchedulerId, Instant now) {
        if (state == JobState.STAGING_IN) {
            schedulerId = newSchedulerId;
            lease = null;
            advance(JobState.QUEUED, Message.of("reason.queued", newSchedulerId), now);
        }
    }

    void waits(Observation.Waiting seen, Instant now) {
        if (state == JobState.RUNNING && ticket().restartable()) {
            startedAt = null;
            enter(JobState.QUEUED, Message.of("reason.requeued"), now);
        }
        if (state == JobState.QUEUED) {
            schedulerId = seen.schedulerId();
            waitFor(seen.cause());
            expectedStart = seen.expectedStart().orElse(null);
        }
    }

    void runs(String claimant, Instant now) {
        if (state.isBefore(JobState.RUNNING)) {
            schedulerId = claimant;
            startedAt = now;
            advance(JobState.RUNNING, Message.of("reason.running"), now);
        }
    }

    void ends(Observation.Ended seen, Instant now) {
        if (seen.started()) {
            runs(seen.schedulerId(), now);
        }
        if (state.isBefore(JobState.STAGING_OUT)) {
            exitCode = seen.exitCode().orElse(null);
            if (seen.exitCode().equals(Optional.of(0))) {
                seen.failedSteps().stream()
                        .limit(MOST_NOTES)
                        .forEach(step -> note(Message.of("reason.step-failed", step), now));
            }
            ends(Outcome.of(seen, reservation(), cancelRequested), now);
        }
    }

    /** The outcome is kept, and becomes the state once the outputs have been fetched. */
    void ends(Outcome outcome, Instant now) {
        if (state.isBefore(JobState.STAGING_OUT)) {
            ending = outcome.state();
            endingReason = new Note(outcome.reason());
            endedAt = now;
            unmeasured = startedAt != null;
            lease = null;
            dueAt = now;
            advance(JobState.STAGING_OUT, Message.of("reason.staging-out"), now);
        }
    }

    /** The program never started, so there is nothing to fetch. */
    void endUnstarted(Outcome outcome, Instant now) {
        if (state.isBefore(JobState.STAGING_OUT)) {
            outputs = Outputs.COMPLETE;
            endedAt = now;
            lease = null;
            advance(outcome.state(), outcome.reason(), now);
        }
    }

    /** For a job that is done, this changes nothing but its outputs. */
    void delivered(Delivery delivery, long bytes, Instant now) {
        if (outputs != Outputs.PENDING || state.isBefore(JobState.STAGING_OUT)) {
            return;
        }
        lease = null;
        fetchedBytes = bytes;
        outputs = delivery.missing().isEmpty() && delivery.problems().isEmpty() ? Outputs.COMPLETE : Outputs.PARTIAL;
        delivery.problems().stream().limit(MOST_NOTES).forEach(problem -> note(problem, now));
        if (!delivery.missing().isEmpty()) {
            Message missing = Message.of("reason.output-missing", delivery.missing());
            if (endedWell()) {
                advance(JobState.FAILED, missing, now);
                return;
            }
            note(missing, now);
        }
        if (state == JobState.STAGING_OUT) {
            advance(
                    Objects.requireNonNull(ending),
                    Objects.requireNonNull(endingReason).message(),
                    now);
        }
    }

    boolean endedWell() {
        return state == JobState.STAGING_OUT && ending == JobState.SUCCEEDED;
    }

    private void advance(JobState next, Message why, Instant now) {
        if (state.isBefore(next) && !state.isDone()) {
            enter(next, why, now);
        }
    }

    private void enter(JobState next, Message why, Instant now) {
        state = next;
        held &= !next.isDone();
        unannounced = next.isDone() && isListed() && !cancelRequested;
        reason = new Note(why);
        waiting = null;
        note(why, now);
    }

    private void note(Message what, Instant now) {
        newEvents.add(new JobEvent(id(), now, state, what));
    }

    /** The events since the last call, for the store to keep. */
    public List<JobEvent> takeNewEvents() {
        List<JobEvent> events = List.copyOf(newEvents);
        newEvents.clear();
        return events;
    }

    public Ticket ticket() {
        return ticket(schedulerId());
    }

    public Place.OnCluster pathOf(String path) {
        return new Place.OnCluster(cluster(), ticket().workingDirectory() + "/" + path);
    }

    public Tally tally() {
        return Tally.parse(tally);
    }

    void measured(Consumption used) {
        unmeasured = false;
        usedSeconds = used.elapsed().map(Duration::toSeconds).orElse(null);
        cpuMillis = used.cpu().map(Duration::toMillis).orElse(null);
        peakBytes = used.peakMemory().map(DataSize::bytes).orElse(null);
    }

    /** Where the cluster has not given the time, it is that between the start and the end as Berth saw them. */
    public Consumption used() {
        return new Consumption(
                Optional.ofNullable(usedSeconds)
                        .map(Duration::ofSeconds)
                        .or(() -> startedAt()
                                .flatMap(start -> endedAt()
                                        .map(end -> Duration.between(start, end).truncatedTo(ChronoUnit.SECONDS)))),
                Optional.ofNullable(cpuMillis).map(Duration::ofMillis),
                Optional.ofNullable(peakBytes).map(DataSize::new),
                !unmeasured);
    }

    public void announced() {
        unannounced = false;
    }

    /** The scheduler's guess, while the job is queued. */
    public Optional<Instant> expectedStart() {
        return Optional.ofNullable(expectedStart).filter(any -> state == JobState.QUEUED);
    }

    /** Whether its working directory should be on the cluster now. */
    public boolean hasDirectory() {
        return schedulerId != null && directory != Directory.REMOVED;
    }

    void gathered(long bytes) {
        sentBytes += bytes;
    }

    public boolean filesDeleted() {
        return filesDeleted;
    }

    public Optional<String> schedulerId() {
        return Optional.ofNullable(schedulerId);
    }

    public JobState state() {
        return state;
    }

    public Message reason() {
        return reason.message();
    }

    public Optional<Message> waitingFor() {
        return Optional.ofNullable(waiting).map(Note::message);
    }

    public boolean cancelRequested() {
        return cancelRequested;
    }

    long version() {
        return version;
    }

    Optional<Instant> restoredFrom() {
        return Optional.ofNullable(restoredFrom);
    }

    long fetchedBytes() {
        return fetchedBytes;
    }

    public Directory directory() {
        return directory;
    }

    int attempts() {
        return attempts;
    }

    public Optional<Integer> exitCode() {
        return Optional.ofNullable(exitCode);
    }

    public Outputs outputs() {
        return outputs;
    }

    public Optional<Instant> startedAt() {
        return Optional.ofNullable(startedAt);
    }

    public Optional<Instant> endedAt() {
        return Optional.ofNullable(endedAt);
    }
}
