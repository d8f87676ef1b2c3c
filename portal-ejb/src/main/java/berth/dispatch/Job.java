package berth.dispatch;

import berth.description.Place;
import berth.description.Program;
import berth.placement.Reservation;
import berth.placement.Situation;
import berth.scheduler.CutOff;
import berth.scheduler.Delivery;
import berth.scheduler.Lane;
import berth.scheduler.Launch;
import berth.scheduler.Observation;
import berth.scheduler.Submission;
import berth.scheduler.Ticket;
import berth.text.Json;
import berth.text.Message;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Transient;
import jakarta.persistence.Version;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An accepted job. Its state only moves forward, so a worker that acts on old news does no harm. */
@Entity
@SuppressWarnings("UnusedVariable") // Queries read some of the fields.
public class Job {
    private static final int MOST_NOTES = 20;

    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private @Nullable Long seq;

    @Version
    private long version;

    /** Not named "id", which in a query means the primary key. */
    private String publicId;

    private String ownerId;
    private @Nullable String parentId;
    private @Nullable String idempotencyKey;
    private String requestDigest;
    private String name;
    private String searchText;

    private String cluster;
    private String queue;
    private String clusterAccount;
    private boolean personal;
    private String area;
    private String token;
    private String reservation;
    private boolean restartable;
    private boolean heavy;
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

    private Instant acceptedAt;
    private @Nullable Instant startedAt;
    private @Nullable Instant endedAt;
    private @Nullable Instant expectedStart;
    private Instant dueAt;
    private @Nullable String lease;

    @Transient
    private @Nullable Reservation parsed;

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
        Ticket ticket = launch.ticket();
        publicId = ticket.jobId();
        ownerId = request.ownerId();
        idempotencyKey = request.idempotencyKey().orElse(null);
        requestDigest = request.digest();
        name = launch.job().name();
        cluster = launch.place().queue().cluster().name();
        queue = launch.place().queue().name();
        String program =
                launch.job().program().command() instanceof Program.Executable executable ? executable.path() : "";
        searchText = String.join("\n", publicId, name, cluster + "/" + queue, program)
                .toLowerCase(Locale.ROOT);
        clusterAccount = passage.account();
        personal = passage.personal();
        sentBytes = passage.sentBytes();
        area = ticket.area();
        token = ticket.token();
        reservation = ticket.reservation().toJson().toString();
        restartable = ticket.restartable();
        heavy = passage.heavy();
        state = JobState.ACCEPTED;
        reason = new Note(Message.of("reason.accepted", cluster + "/" + queue));
        outputs = Outputs.PENDING;
        directory = Directory.PRESENT;
        acceptedAt = now;
        dueAt = now;
        newEvents.add(new JobEvent(publicId, now, state, reason.message()));
    }

    /** A job that cannot have reached its scheduler ends at once. For any other the wish is stored, and a worker carries it out. */
    public void requestCancel(Instant now) {
        if (isSurelyUnsent()) {
            endUnstarted(Outcome.CANCELLED, now);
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
            advance(JobState.STAGING_IN, Message.of("reason.staging-in", cluster), now);
        }
    }

    public boolean isSurelyUnsent() {
        return state.isBefore(JobState.QUEUED) && openAttempts == 0;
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
                endingReason = new Note(Message.of("reason.given-up-unchecked", cluster));
            }
            delivered(new Delivery(List.of(), List.of(Message.of("output.given-up"))), fetchedBytes, now);
        } else if (isSurelyUnsent()) {
            endUnstarted(new Outcome(JobState.CANCELLED, Message.of("reason.given-up-unsent", cluster)), now);
        } else {
            endUnstarted(new Outcome(JobState.LOST, Message.of("reason.given-up", cluster)), now);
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
        return startedAt == null && !filesDeleted && (state.isBefore(JobState.RUNNING) || state == JobState.CANCELLED);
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
        if (state == JobState.RUNNING && restartable) {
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
        reason = new Note(why);
        waiting = null;
        note(why, now);
    }

    private void note(Message what, Instant now) {
        newEvents.add(new JobEvent(publicId, now, state, what));
    }

    /** The events since the last call, for the store to keep. */
    public List<JobEvent> takeNewEvents() {
        List<JobEvent> events = List.copyOf(newEvents);
        newEvents.clear();
        return events;
    }

    public Ticket ticket() {
        return new Ticket(publicId, token, area, schedulerId(), reservation(), restartable);
    }

    public Situation.OwnJob load() {
        Reservation reserved = reservation();
        return new Situation.OwnJob(cluster, queue, reserved.nodeType(), reserved.leastCores(), startedAt());
    }

    /** Rises with each job accepted. */
    public long position() {
        return Objects.requireNonNull(seq);
    }

    public String id() {
        return publicId;
    }

    public String ownerId() {
        return ownerId;
    }

    public String requestDigest() {
        return requestDigest;
    }

    public String name() {
        return name;
    }

    public String cluster() {
        return cluster;
    }

    public Lane lane() {
        return personal ? Lane.of(cluster, ownerId, clusterAccount) : Lane.shared(cluster);
    }

    /** The scheduler's guess, while the job is queued. */
    public Optional<Instant> expectedStart() {
        return Optional.ofNullable(expectedStart).filter(any -> state == JobState.QUEUED);
    }

    /** Whether its working directory should be on the cluster now. */
    public boolean hasDirectory() {
        return schedulerId != null && directory != Directory.REMOVED;
    }

    public Place.OnCluster pathOf(String name) {
        return new Place.OnCluster(cluster, ticket().workingDirectory() + "/" + name);
    }

    void gathered(long bytes) {
        sentBytes += bytes;
    }

    public String clusterAccount() {
        return clusterAccount;
    }

    public boolean filesDeleted() {
        return filesDeleted;
    }

    public String queueId() {
        return cluster + "/" + queue;
    }

    public Reservation reservation() {
        if (parsed == null) {
            parsed = Reservation.fromJson(Json.parse(reservation).asJsonObject());
        }
        return parsed;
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

    public Instant acceptedAt() {
        return acceptedAt;
    }

    public Optional<Instant> startedAt() {
        return Optional.ofNullable(startedAt);
    }

    public Optional<Instant> endedAt() {
        return Optional.ofNullable(endedAt);
    }
}
