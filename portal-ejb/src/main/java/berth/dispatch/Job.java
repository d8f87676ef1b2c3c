package berth.dispatch;

import berth.description.Program;
import berth.placement.Reservation;
import berth.placement.Situation;
import berth.scheduler.Delivery;
import berth.scheduler.Launch;
import berth.scheduler.Observation;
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

    @Enumerated(EnumType.STRING)
    private @Nullable JobState ending;

    private @Nullable Note endingReason;
    private @Nullable Integer exitCode;

    @Enumerated(EnumType.STRING)
    private Outputs outputs;

    private Instant acceptedAt;
    private @Nullable Instant startedAt;
    private @Nullable Instant endedAt;
    private Instant dueAt;
    private @Nullable String lease;

    @Transient
    private final List<JobEvent> newEvents = new ArrayList<>();

    /** Who asked, and how to recognise the same request again. */
    public record Request(String ownerId, Optional<String> idempotencyKey, String digest) {}

    protected Job() {}

    /** @param heavy whether staging may take long, so that it must not hold up other jobs */
    public Job(Request request, Launch launch, String clusterAccount, boolean heavy, Instant now) {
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
        this.clusterAccount = clusterAccount;
        area = ticket.area();
        token = ticket.token();
        reservation = ticket.reservation().toJson().toString();
        restartable = ticket.restartable();
        this.heavy = heavy;
        state = JobState.ACCEPTED;
        reason = new Note(Message.of("reason.accepted", cluster + "/" + queue));
        outputs = Outputs.PENDING;
        acceptedAt = now;
        dueAt = now;
        newEvents.add(new JobEvent(publicId, now, state, reason.message()));
    }

    /** A job that no worker has touched ends at once. For any other the wish is stored, and a worker carries it out. */
    public void requestCancel(Instant now) {
        if (state == JobState.ACCEPTED) {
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
            advance(JobState.STAGING_IN, Message.of("reason.staging-in", cluster), now);
        }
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

    void delivered(Delivery delivery, Instant now) {
        if (state != JobState.STAGING_OUT) {
            return;
        }
        lease = null;
        outputs = delivery.missing().isEmpty() && delivery.problems().isEmpty() ? Outputs.COMPLETE : Outputs.PARTIAL;
        delivery.problems().stream().limit(20).forEach(problem -> note(problem, now));
        if (!delivery.missing().isEmpty()) {
            Message missing = Message.of("reason.output-missing", delivery.missing());
            if (endedWell()) {
                advance(JobState.FAILED, missing, now);
                return;
            }
            note(missing, now);
        }
        advance(
                Objects.requireNonNull(ending),
                Objects.requireNonNull(endingReason).message(),
                now);
    }

    boolean endedWell() {
        return ending == JobState.SUCCEEDED;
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

    public String queueId() {
        return cluster + "/" + queue;
    }

    public Reservation reservation() {
        return Reservation.fromJson(Json.parse(reservation).asJsonObject());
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
