package berth.job;

import berth.description.FileLocation;
import berth.job.attempt.Attempt;
import berth.job.attempt.AttemptSummary;
import berth.job.attempt.Closed;
import berth.job.attempt.ClosedAttempt;
import berth.job.attempt.Destination;
import berth.job.attempt.DirectoryState;
import berth.job.attempt.EarlierLegs;
import berth.job.attempt.Move;
import berth.job.attempt.NextAttempt;
import berth.job.results.ResultValues;
import berth.job.sweep.Sweep;
import berth.job.sweep.SweepProgress;
import berth.scheduler.FetchResult;
import berth.scheduler.Launch;
import berth.scheduler.Leg;
import berth.scheduler.Observation;
import berth.scheduler.Overwrite;
import berth.scheduler.RemoteJob;
import berth.scheduler.ResourceUsage;
import berth.text.DataSize;
import berth.text.Message;
import berth.text.format.Json;
import jakarta.persistence.DiscriminatorValue;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Transient;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A job that runs on a cluster, alone or as a run of a sweep. It has one current {@link Attempt}, and within an attempt its state only moves
 * forward. Each method checks the state first, so it may be called twice, or too late.
 */
@Entity
@DiscriminatorValue("JOB")
@SuppressWarnings("UnusedVariable") // Queries read some of the fields.
public class Job extends HistoryEntry {
    private static final int MOST_EVENTS = 20;

    private Attempt attempt;
    private @Nullable String parentId;
    private String runValues = "{}";

    /** The text that each result's pattern has found, as JSON. {@link ResultValues} has the format. */
    private String resultValues = "{}";

    private @Nullable EarlierLegs earlierLegs;

    @Transient
    private final List<ClosedAttempt> newClosedLegs = new ArrayList<>();

    /** Whether this run is kept back because as many runs as {@code maxRunning} allows are on the cluster. */
    private boolean throttled;

    /** Whether staging may take long, so that the job must not hold up others. */
    private boolean heavy;

    /** Whether Berth may move the job by itself. */
    private boolean movable;

    /** The {@link Move} that is under way, as JSON. */
    private @Nullable String moveTo;

    /** Whether the job is kept back until other jobs have succeeded, and their files have been gathered. */
    private boolean held;

    /** When a worker may next take the job. While it is leased, this is the end of the lease, and while a scheduler has it, the time of its submission. */
    private Instant dueAt;

    private @Nullable String lease;

    /** The state that the job gets once its outputs have been fetched. */
    @Enumerated(EnumType.STRING)
    private @Nullable JobState ending;

    private @Nullable StoredMessage endingReason;

    /** Whether an admin gave the job up while its cluster was down, and it is still to be sealed there. */
    private boolean abandoned;

    @Enumerated(EnumType.STRING)
    private FetchScope fetchScope = FetchScope.OUTPUTS;

    @Enumerated(EnumType.STRING)
    private DirectoryState directory = DirectoryState.PRESENT;

    /** How many files cleaning left in the working directory because the portal does not hold them. It is null until cleaning begins. */
    private @Nullable Integer filesLeft;

    /** @param heavy whether staging may take long, so that the job must not hold up others */
    public record Staging(long sentBytes, boolean heavy) {}

    private static final String STAGING_PROGRESS = "reason.staging-in-progress";

    protected Job() {}

    public Job(Request request, Launch launch, Destination destination, Staging staging, Instant now) {
        super(request, launch, destination, staging.sentBytes(), now);
        attempt = new Attempt(1, launch.remoteJob(), destination);
        heavy = staging.heavy();
        movable = launch.job().routing().movable();
        dueAt = now;
    }

    /** Makes this job a run of the sweep. Call it before storing. */
    public void makeRunOf(Sweep sweep, int number, Map<String, String> values) {
        parentId = sweep.id();
        runValues = Json.value(values).toString();
        placeInSweep(sweep.firstSweep(), sweep.round(), number);
        unlist();
    }

    /** Keeps the job back until {@link SweepProgress} releases it. Call it before storing. */
    public void hold() {
        held = true;
        waitFor(Optional.of(Message.of("waiting.job", after())).filter(any -> !after().isEmpty()));
    }

    public void release(long gatheredBytes, Instant now) {
        if (held) {
            held = false;
            waitFor(Optional.of(Message.of("waiting.max-running")).filter(any -> throttled));
            addSentBytes(gatheredBytes);
            dueAt = now;
        }
    }

    /** Keeps this run back until {@link SweepProgress} gives it its turn. Call it before storing. */
    public void throttle() {
        throttled = true;
        waitFor(waitingFor().or(() -> Optional.of(Message.of("waiting.max-running"))));
    }

    public void takeTurn(Instant now) {
        if (throttled) {
            throttled = false;
            waitFor(Optional.empty());
            dueAt = now;
        }
    }

    /** Ends this held job, because a job or a file that it depends on has failed or is missing. */
    public void dependencyFailed(Outcome outcome, Instant now) {
        held = false;
        if (isSurelyUnsent()) {
            endUnstarted(outcome, now);
        }
        requestCancel(now);
    }

    public void gathered(long bytes) {
        addSentBytes(bytes);
    }

    @Override
    public void requestCancel(Instant now) {
        if (isSurelyUnsent()) {
            endUnstarted(Outcome.CANCELLED, now);
            announced();
        } else {
            storeCancelRequest(now);
        }
    }

    /** Whether the program has not started as far as Berth knows, and nothing forbids a move. */
    public boolean mayMove() {
        // A restored job may have moved since its backup, and no claim guards two clusters.
        return state().isBefore(JobState.RUNNING)
                && !cancelRequested
                && attempt.restoredFrom().isEmpty()
                && earlierLegs == null;
    }

    /**
     * Stores a move for the tracker to make. It cannot be taken back, since the old attempt may be sealed at any moment from now on.
     *
     * @param token that of the attempt for which the move was planned
     */
    public void requestMove(String token, Move move, Instant now) {
        if (mayMove() && moveTo == null && token.equals(attempt.token())) {
            moveTo = move.toJson();
            addEvent(Message.of("reason.move-requested", move.destination().queueId()), now);
        }
    }

    public boolean isMoving() {
        return moveTo != null && mayMove();
    }

    public Optional<Move> move() {
        return Optional.ofNullable(moveTo).filter(any -> mayMove()).map(Move::fromJson);
    }

    /** Gives up the move, because the job has started first. */
    public void stay(Instant now) {
        if (moveTo != null) {
            moveTo = null;
            addEvent(Message.of("reason.move-too-late"), now);
        }
    }

    /** Shows why a job that has not been submitted stays where it is, or stops showing it. */
    public void ownerDisabled(boolean disabled) {
        if (state().isBefore(JobState.QUEUED)) {
            waitFor(Optional.of(Message.of("waiting.owner")).filter(any -> disabled));
        }
    }

    /** Gives the job to one worker. A send is counted here, so that it is on record before it is made. */
    public void lease(String holder, Instant now, Instant until) {
        lease = holder;
        dueAt = until;
        if (state().isBefore(JobState.QUEUED)) {
            attempt.beginSend();
            advance(JobState.STAGING_IN, Message.of("reason.staging-in", cluster()), now);
        }
    }

    /** Shows in the job's reason how much of its large input files the cluster has. */
    public void showProgress(DataSize sent, DataSize total) {
        if (state() == JobState.STAGING_IN) {
            replaceReason(Message.of(STAGING_PROGRESS, cluster(), sent, total, 100 * sent.bytes() / total.bytes()));
        }
    }

    /** Returns how many percent of its large input files the cluster has, while they are being sent. */
    public Optional<Integer> stagingPercent() {
        return Optional.of(reason())
                .filter(reason -> reason.code().equals(STAGING_PROGRESS))
                .map(reason -> Integer.valueOf(reason.arguments().get(3).toString()));
    }

    public boolean isLeasedTo(String holder) {
        return holder.equals(lease);
    }

    /** Ends the lease, and has the step tried again later. */
    public void postpone(Message cause, Instant until) {
        waitFor(Optional.of(cause));
        lease = null;
        dueAt = until;
    }

    /** Records that the latest send surely did not reach the scheduler. */
    public void sendFailed(Instant now) {
        attempt.sendFailed();
        if (cancelRequested && isSurelyUnsent()) {
            endUnstarted(Outcome.CANCELLED, now);
        }
    }

    public void submitted(String schedulerId, Instant now) {
        if (state() == JobState.STAGING_IN) {
            attempt.setSchedulerId(schedulerId);
            lease = null;
            dueAt = now;
            advance(JobState.QUEUED, Message.of("reason.queued", schedulerId), now);
        }
    }

    public void seenWaiting(Observation.Waiting seen, Instant now) {
        if (state() == JobState.RUNNING && remoteJob().restartable()) {
            startedAt = null;
            enter(JobState.QUEUED, Message.of("reason.requeued"), now);
        }
        if (state() == JobState.QUEUED) {
            attempt.setSchedulerId(seen.schedulerId());
            attempt.setExpectedStart(seen.expectedStart());
            waitFor(seen.cause());
        }
    }

    /** @param schedulerId that of the copy which took the claim */
    public void seenRunning(String schedulerId, Instant now) {
        if (state().isBefore(JobState.RUNNING)) {
            stay(now);
            attempt.setSchedulerId(schedulerId);
            startedAt = now;
            advance(JobState.RUNNING, Message.of("reason.running"), now);
        }
    }

    public void seenEnded(Observation.Ended seen, Instant now) {
        if (seen.started()) {
            seenRunning(seen.schedulerId(), now);
        }
        if (state().isBefore(JobState.STAGING_OUT)) {
            attempt.setExitCode(seen.exitCode());
            if (seen.exitCode().equals(Optional.of(0))) {
                seen.failedSteps().stream()
                        .limit(MOST_EVENTS)
                        .forEach(step -> addEvent(Message.of("reason.step-failed", step), now));
            }
            end(Outcome.of(seen, reservation(), cancelRequested), now);
        }
    }

    /** Goes on to the next leg, or ends the job if it may have no further one. */
    public void legEnded(Observation.LegEnded seen, ResourceUsage used, Instant now) {
        seenRunning(seen.schedulerId(), now);
        if (state() != JobState.RUNNING) {
            return;
        }
        Leg leg = attempt.leg().orElseThrow();
        attempt.setExitCode(seen.exitCode());
        if (leg.isLast()) {
            end(
                    cancelRequested
                            ? Outcome.CANCELLED
                            : new Outcome(JobState.TIMED_OUT, Message.of("reason.legs-used", leg.limit())),
                    now);
            return;
        }
        Duration length = Duration.between(seen.startedAt(), seen.endedAt()).abs();
        attempt.measured(
                new ResourceUsage(used.elapsed().or(() -> Optional.of(length)), used.cpu(), used.peakMemory(), true));
        newClosedLegs.add(new ClosedAttempt(id(), attempt, Optional.of(seen.startedAt()), seen.endedAt()));
        ResourceUsage ofLeg = attempt.used(Optional.empty());
        earlierLegs = earlierLegs == null
                ? new EarlierLegs(seen.startedAt(), ofLeg)
                : new EarlierLegs(earlierLegs.startedAt(), ofLeg.plus(earlierLegs.used()));
        attempt = attempt.ofNextLeg();
        startedAt = null;
        enter(JobState.QUEUED, Message.of("reason.next-leg", leg.number(), leg.limit()), now);
    }

    /** Returns the legs that have ended since the last call, for the store to keep. */
    public List<ClosedAttempt> takeClosedLegs() {
        List<ClosedAttempt> closed = List.copyOf(newClosedLegs);
        newClosedLegs.clear();
        return closed;
    }

    /** Ends a job whose current attempt never started. What earlier legs have written is still fetched. */
    public void endSealed(Outcome outcome, Instant now) {
        if (earlierLegs == null) {
            endUnstarted(outcome, now);
        } else {
            end(outcome, now);
        }
    }

    /** Shows what keeps the tracker from following the job, or stops showing it. */
    public void setTrackingProblem(Optional<Message> problem) {
        boolean shown = isCutOff()
                || waitingFor()
                        .filter(cause -> cause.code().equals("waiting.control"))
                        .isPresent();
        if (state().isBefore(JobState.STAGING_OUT) && (problem.isPresent() || shown)) {
            waitFor(problem);
        }
    }

    /** Keeps the outcome, which becomes the state once the outputs have been fetched. */
    public void end(Outcome outcome, Instant now) {
        if (state().isBefore(JobState.STAGING_OUT)) {
            ending = outcome.state();
            endingReason = new StoredMessage(outcome.reason());
            endedAt = now;
            if (startedAt != null) {
                attempt.awaitMeasurement();
            }
            lease = null;
            dueAt = now;
            advance(JobState.STAGING_OUT, Message.of("reason.staging-out"), now);
        }
    }

    /** Ends a job whose program never started, and which therefore has nothing to fetch. */
    public void endUnstarted(Outcome outcome, Instant now) {
        if (state().isBefore(JobState.STAGING_OUT)) {
            outputs = Outputs.COMPLETE;
            endedAt = now;
            lease = null;
            held = throttled = false;
            advance(outcome.state(), outcome.reason(), now);
        }
    }

    /**
     * Moves or restarts the job, if the proof still holds. A move needs an attempt that never started, and a restart one that has ended.
     *
     * @return the attempt that was closed, or nothing if the job stays as it is
     */
    public Optional<ClosedAttempt> startNextAttempt(NextAttempt next, Instant now) {
        if (cancelRequested || !next.proof().token().equals(attempt.token()) || !isClosedBy(next)) {
            return Optional.empty();
        }
        if (!next.remote().token().equals(attempt.nextToken(next.destination().queueId()))
                || !next.remote().jobId().equals(id())) {
            throw new IllegalArgumentException("The next attempt of job " + id() + " has the wrong id or token");
        }
        ClosedAttempt closed = new ClosedAttempt(
                id(), attempt, Optional.ofNullable(startedAt), endedAt().orElse(now));
        String oldQueueId = queueId();
        attempt = new Attempt(attempt.number() + 1, next.remote(), next.destination());
        queueChanged(oldQueueId);
        startedAt = endedAt = null;
        ending = null;
        endingReason = null;
        lease = null;
        dueAt = now;
        moveTo = null;
        Optional<Message> keptBackFor = waitingFor().filter(any -> held || throttled);
        enter(
                JobState.ACCEPTED,
                next.proof() instanceof Closed.Ended
                        ? Message.of("reason.accepted", queueId())
                        : Message.of("reason.moved", oldQueueId, queueId()),
                now);
        waitFor(keptBackFor);
        return Optional.of(closed);
    }

    private boolean isClosedBy(NextAttempt next) {
        if (next.proof() instanceof Closed.Ended) {
            // A restart goes on in the same working directory. A job that was lost may still be running there.
            return state() == JobState.STAGING_OUT
                    && startedAt != null
                    && ending != JobState.LOST
                    && next.destination().login(ownerId()).equals(login())
                    && next.remote().area().equals(attempt.area());
        }
        return mayMove() && (next.proof() instanceof Closed.Sealed || isSurelyUnsent());
    }

    /**
     * Stops waiting for a cluster that is down. An ending that is known stands, and the outputs can still be fetched if the cluster comes back.
     *
     * @param owesOutputs whether the job succeeds only if it wrote certain files, which nobody can now check
     */
    public void giveUp(boolean owesOutputs, Instant now) {
        if (!state().isBefore(JobState.STAGING_OUT)) {
            if (owesOutputs && endedWell()) {
                ending = JobState.LOST;
                endingReason = new StoredMessage(Message.of("reason.given-up-unchecked", cluster()));
            }
            delivered(new FetchResult(List.of(), List.of(Message.of("output.given-up"))), fetchedBytes(), now);
        } else if (isSurelyUnsent()) {
            endUnstarted(new Outcome(JobState.CANCELLED, Message.of("reason.given-up-unsent", cluster())), now);
        } else {
            endUnstarted(new Outcome(JobState.LOST, Message.of("reason.given-up", cluster())), now);
            outputs = Outputs.PARTIAL;
            abandoned = true;
        }
    }

    public void sealed() {
        abandoned = false;
    }

    /** Records a fetch, and gives the job its final state. For a job that is already done, it changes only the outputs. */
    public void delivered(FetchResult delivery, long bytes, Instant now) {
        if (outputs != Outputs.PENDING || state().isBefore(JobState.STAGING_OUT)) {
            return;
        }
        lease = null;
        setFetchedBytes(bytes);
        outputs = delivery.missing().isEmpty() && delivery.problems().isEmpty() ? Outputs.COMPLETE : Outputs.PARTIAL;
        addEvents(delivery.problems(), "output.more-problems", now);
        addEvents(delivery.notes(), "output.more-notes", now);
        if (!delivery.missing().isEmpty()) {
            Message missing = Message.of("reason.output-missing", delivery.missing());
            if (endedWell()) {
                advance(JobState.FAILED, missing, now);
                return;
            }
            addEvent(missing, now);
        }
        if (state() == JobState.STAGING_OUT) {
            advance(
                    Objects.requireNonNull(ending),
                    Objects.requireNonNull(endingReason).message(),
                    now);
        }
    }

    private void addEvents(List<Message> messages, String codeForMore, Instant now) {
        messages.stream().limit(MOST_EVENTS).forEach(message -> addEvent(message, now));
        if (messages.size() > MOST_EVENTS) {
            addEvent(Message.of(codeForMore, messages.size() - MOST_EVENTS), now);
        }
    }

    /** A fetch for a job that is already done is not repeated by itself, since its owner can ask for it again. */
    public void fetchFailed(String cause, Instant now, Instant until) {
        if (state().isDone()) {
            delivered(
                    new FetchResult(List.of(), List.of(Message.of("output.fetch-failed", cause))), fetchedBytes(), now);
        } else {
            postpone(Message.of("waiting.fetch", cause), until);
        }
    }

    @Override
    public void fetchAgain(Instant now) {
        super.fetchAgain(now);
        if (outputs == Outputs.PENDING && lease == null && !state().isBefore(JobState.STAGING_OUT)) {
            dueAt = now;
        }
    }

    @Override
    public void fetchUnfetched(Instant now) {
        if (mayFetchUnfetched()) {
            boolean outputsAreHere = fetchScope == FetchScope.UNFETCHED || !mayLackOutputs();
            fetchScope = outputsAreHere ? FetchScope.UNFETCHED : FetchScope.ALL;
            dueAt = now;
        }
        super.fetchUnfetched(now);
    }

    @Override
    public boolean mayFetchUnfetched() {
        return super.mayFetchUnfetched() && hasFilesOnCluster() && startedAt().isPresent();
    }

    /** Says which files this job's outputs may replace where they are delivered. */
    public Overwrite overwrite() {
        Overwrite.Rule later = state() == JobState.SUCCEEDED ? Overwrite.Rule.OLDER : Overwrite.Rule.NONE;
        return new Overwrite(endedWell() ? Overwrite.Rule.ALL : later, id());
    }

    /** Store this before any file is removed, so that no other job copies a working directory that lacks some. */
    public void cleaningBegins() {
        filesLeft = Objects.requireNonNullElse(filesLeft, 0);
    }

    /** @param left how many files stay in the working directory */
    public void cleaned(int left, Instant now) {
        if (left == 0) {
            directoryRemoved(now);
        } else if (!Objects.equals(filesLeft, left)) {
            addEvent(Message.of("reason.directory-kept", left), now);
        }
        filesLeft = left;
    }

    private void directoryRemoved(Instant now) {
        if (directory == DirectoryState.PRESENT && attempt.sends() > 0 && !worksInPlace()) {
            addEvent(Message.of("reason.directory-removed"), now);
        }
        directory = DirectoryState.REMOVED;
    }

    public void keepDirectoryUntil(Instant until) {
        // The same field says when a fetch is due, and the owner may have asked for one meanwhile.
        if (outputs != Outputs.PENDING) {
            dueAt = until;
        }
    }

    /** @param token that of the attempt which was measured, since the job may have restarted meanwhile */
    public void measured(String token, ResourceUsage used) {
        if (attempt.token().equals(token)) {
            attempt.measured(used);
        }
    }

    /** Where the cluster has not measured the time, it is that between the start and the end as Berth saw them. */
    public ResourceUsage used() {
        ResourceUsage current = attempt.used(Optional.ofNullable(startedAt)
                .flatMap(start ->
                        endedAt().map(end -> Duration.between(start, end).truncatedTo(ChronoUnit.SECONDS))));
        return earlierLegs == null || endedAt == null ? current : current.plus(earlierLegs.used());
    }

    /** With legs, this is the start of the first. */
    @Override
    public Optional<Instant> startedAt() {
        return earlierLegs == null ? super.startedAt() : Optional.of(earlierLegs.startedAt());
    }

    public AttemptSummary currentAttempt() {
        return new AttemptSummary(
                attempt.number(),
                attempt.leg().map(Leg::number),
                queueId(),
                schedulerId(),
                Optional.ofNullable(startedAt),
                endedAt(),
                exitCode());
    }

    public void setResultValues(ResultValues values) {
        if (!isDeleted()) {
            resultValues = values.toJson();
        }
    }

    @Override
    public void erase() {
        super.erase();
        runValues = resultValues = "{}";
    }

    /** The values of the parameters, if the job is a run of a sweep. */
    public Map<String, String> values() {
        return Json.textsByName(runValues);
    }

    /** Whether the program has not started as far as Berth knows, and the job has come to no other end than a cancel. */
    public boolean mayBePlannedAgain() {
        return startedAt().isEmpty()
                && !filesDeleted()
                && parentId == null
                && (state().isBefore(JobState.RUNNING) || state() == JobState.CANCELLED);
    }

    /** Whether the working directory should be on the cluster, even if cleaning has left only the files that were never fetched. */
    public boolean hasFilesOnCluster() {
        return schedulerId().isPresent() && directory != DirectoryState.REMOVED;
    }

    @Override
    public boolean hasDirectory() {
        return hasFilesOnCluster() && filesLeft == null;
    }

    public boolean isSurelyUnsent() {
        return state().isBefore(JobState.QUEUED) && !attempt.mayHaveBeenSent();
    }

    public boolean endedWell() {
        return state() == JobState.STAGING_OUT && ending == JobState.SUCCEEDED;
    }

    @Override
    public Optional<Instant> expectedStart() {
        return attempt.expectedStart().filter(any -> state() == JobState.QUEUED);
    }

    @Override
    public Optional<String> parentId() {
        return Optional.ofNullable(parentId);
    }

    @Override
    public Destination destination() {
        return attempt.destination();
    }

    public Attempt attempt() {
        return attempt;
    }

    public RemoteJob remoteJob() {
        return attempt.remoteJob(id());
    }

    public FileLocation.OnCluster pathOf(String path) {
        return new FileLocation.OnCluster(cluster(), remoteJob().workingDirectory() + "/" + path);
    }

    public Optional<String> schedulerId() {
        return attempt.schedulerId();
    }

    public Optional<Integer> exitCode() {
        return attempt.exitCode();
    }

    public FetchScope fetchScope() {
        return fetchScope;
    }

    public boolean worksInPlace() {
        return remoteJob().workIn().isPresent();
    }

    /** Whether cleaning has removed the directory that the program ran in. It never removes a user's own. */
    public boolean workingDirectoryIsRemoved() {
        return directory == DirectoryState.REMOVED && !worksInPlace();
    }

    public DirectoryState directory() {
        return directory;
    }
}
