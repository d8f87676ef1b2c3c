package berth.job;

import berth.cluster.ClusterLogin;
import berth.description.Program;
import berth.description.ResultPattern;
import berth.description.WorkPath;
import berth.identity.UserId;
import berth.job.attempt.Destination;
import berth.job.sweep.Sweep;
import berth.job.sweep.SweepName;
import berth.placement.Reservation;
import berth.scheduler.ConnectionLoss;
import berth.scheduler.Launch;
import berth.text.Message;
import berth.text.format.Json;
import jakarta.persistence.DiscriminatorColumn;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.Table;
import jakarta.persistence.Transient;
import jakarta.persistence.Version;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Job} and a {@link Sweep} have in common: an id, an owner, a state with its timeline, and a place in the history. They share one
 * table, so that ids, cursors and idempotency keys cover both.
 */
@Entity
@Table(name = "job")
@Inheritance(strategy = InheritanceType.SINGLE_TABLE)
@DiscriminatorColumn(name = "kind")
@SuppressWarnings("UnusedVariable") // Queries read some of the fields.
public abstract class HistoryEntry {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private @Nullable Long seq;

    @Version
    private long version;

    /** Not named "id", which in a query means the primary key. */
    private String publicId;

    private String ownerId;
    private @Nullable String idempotencyKey;
    private String requestDigest;
    private SearchText text;
    private boolean listed = true;
    private boolean deleted;

    /** Whether the entry has labels or notes although it is not listed. Searches have an index on it. */
    private boolean unlistedRemarks;

    /** The ids in the description's {@code after}, one on each line. */
    private String awaits;

    private @Nullable String project;

    /** The description's {@code results} with those that were added since, as JSON. A run has those of its sweep. */
    private String resultPatterns = "{}";

    private @Nullable String firstSweep;
    private int sweepRound;
    private int runNumber;

    @Enumerated(EnumType.STRING)
    private JobState state = JobState.ACCEPTED;

    private StoredMessage reason;
    private @Nullable StoredMessage waiting;
    private Instant acceptedAt;
    private boolean unannounced;
    private String deletedInputs = "";
    private boolean filesDeleted;

    @Enumerated(EnumType.STRING)
    private @Nullable PendingTask pendingTask;

    protected boolean cancelRequested;
    protected @Nullable Instant startedAt;
    protected @Nullable Instant endedAt;
    private long sentBytes;
    private long fetchedBytes;

    @Enumerated(EnumType.STRING)
    protected Outputs outputs = Outputs.PENDING;

    @Transient
    private final List<JobEvent> newEvents = new ArrayList<>();

    @Transient
    private long storageGrowth;

    /** Who asked for the entry, and how to recognise the same request again. */
    public record Request(String ownerId, Optional<String> idempotencyKey, String digest) {}

    protected HistoryEntry() {}

    protected HistoryEntry(Request request, Launch launch, Destination destination, long sentBytes, Instant now) {
        publicId = launch.remoteJob().jobId();
        ownerId = request.ownerId();
        idempotencyKey = request.idempotencyKey().orElse(null);
        requestDigest = request.digest();
        String program =
                launch.job().program().command() instanceof Program.Executable executable ? executable.path() : "";
        text = new SearchText(publicId, SweepName.of(launch.job()), destination.queueId(), program);
        awaits = String.join("\n", launch.job().chain().after());
        acceptedAt = now;
        project = launch.job().study().project().orElse(null);
        if (!launch.remoteJob().isRun()) {
            setResultPatterns(launch.job().study().results());
        }
        this.sentBytes = storageGrowth = sentBytes;
        reason = new StoredMessage(Message.of("reason.accepted", destination.queueId()));
        newEvents.add(new JobEvent(publicId, now, state, reason.message()));
    }

    /** Where a job's current attempt goes, or where a sweep's own runs were sent. */
    public abstract Destination destination();

    /** Ends what cannot have reached a scheduler at once. Otherwise it stores the request, and a worker carries it out. */
    public abstract void requestCancel(Instant now);

    /** Asks again for outputs that a fetch failed to bring back. */
    public void fetchAgain(Instant now) {
        if (mayLackOutputs()) {
            outputs = Outputs.PENDING;
            addEvent(Message.of("reason.fetch-again"), now);
        }
    }

    /** Asks for the files that are only in the working directory. */
    public void fetchUnfetched(Instant now) {
        if (mayFetchUnfetched()) {
            outputs = Outputs.PENDING;
            addEvent(Message.of("reason.fetch-unfetched"), now);
        }
    }

    public boolean mayFetchUnfetched() {
        return state.isDone() && outputs != Outputs.PENDING && !filesDeleted;
    }

    /** Records that the results on the portal are not the ones that were fetched. */
    public void resultsDamaged(Instant now) {
        outputs = Outputs.PARTIAL;
        addEvent(Message.of("output.damaged"), now);
    }

    /** A lost job may have gone on writing since it was last fetched. */
    public boolean mayLackOutputs() {
        return !filesDeleted && (outputs == Outputs.PARTIAL || (state == JobState.LOST && outputs == Outputs.COMPLETE));
    }

    /** Marks the portal's copies as deleted, unless they are still needed or on their way. */
    public void deleteFiles(Instant now) {
        if (outputs != Outputs.PENDING && !filesDeleted) {
            filesDeleted = true;
            addSentBytes(-sentBytes);
            setFetchedBytes(0);
            addEvent(Message.of("reason.files-deleted"), now);
        }
    }

    /** @param unnamedInputs the sent files that the description does not name, which a repeat must ask for */
    public void awaitFileRemoval(List<String> unnamedInputs) {
        deletedInputs = String.join("\n", unnamedInputs);
        pendingTask = PendingTask.REMOVE_FILES;
    }

    public void filesRemoved() {
        pendingTask = null;
    }

    /** Gives a sweep that was stored with placeholders in its name the name that a new sweep gets. */
    public void fillName(String filled) {
        if (pendingTask == PendingTask.FILL_NAME) {
            text.rename(filled);
            pendingTask = null;
        }
    }

    public void remark(Collection<String> labels, String notes) {
        text.remark(labels, notes);
        unlistedRemarks = !listed && !deleted && text.hasRemarks();
    }

    /** Whether the user owns the job, or is a member of its project. */
    public boolean isSharedWith(String userId, JobStore store) {
        return ownerId().equals(userId) || (project != null && store.isMember(project, userId));
    }

    public Optional<String> project() {
        return Optional.ofNullable(project);
    }

    public Map<String, ResultPattern> resultPatterns() {
        Map<String, ResultPattern> patterns = new LinkedHashMap<>();
        Json.parse(resultPatterns)
                .asJsonObject()
                .forEach((name, stored) -> patterns.put(
                        name,
                        new ResultPattern(
                                stored.asJsonObject().getString("pattern"),
                                stored.asJsonObject().getString("file", WorkPath.STDOUT))));
        return patterns;
    }

    public void setResultPatterns(Map<String, ResultPattern> patterns) {
        resultPatterns = Json.value(ResultPattern.fieldsOf(patterns)).toString();
    }

    /** Erases the user's texts. The row stays, because core-hours are counted from it and it locates the working directory. */
    public void erase() {
        deleted = true;
        listed = unlistedRemarks = false;
        awaits = deletedInputs = "";
        resultPatterns = "{}";
        project = null;
        text.erase();
    }

    public void announced() {
        unannounced = false;
    }

    public void waitFor(Optional<Message> cause) {
        if (!state.isDone()) {
            waiting = cause.map(StoredMessage::new).orElse(null);
        }
    }

    /** @param number that of a run, from 1, or 0 for the sweep itself */
    protected void placeInSweep(String firstSweepId, int round, int number) {
        firstSweep = firstSweepId;
        sweepRound = round;
        runNumber = number;
    }

    protected void unlist() {
        listed = false;
        unlistedRemarks = !deleted && text.hasRemarks();
    }

    protected void queueChanged(String oldQueueId) {
        text.changeQueue(oldQueueId, queueId());
    }

    protected void storeCancelRequest(Instant now) {
        if (state.isBefore(JobState.STAGING_OUT) && !cancelRequested) {
            cancelRequested = true;
            addEvent(Message.of("reason.cancel-requested"), now);
        }
    }

    /** Changes the state only if that moves it forward, so a worker that acts on old news does no harm. */
    protected void advance(JobState next, Message why, Instant now) {
        if (state.isBefore(next) && !state.isDone()) {
            enter(next, why, now);
        }
    }

    void enter(JobState next, Message why, Instant now) {
        state = next;
        unannounced = next.isDone() && listed && !cancelRequested;
        reason = new StoredMessage(why);
        waiting = null;
        addEvent(why, now);
    }

    /** Changes the reason within a state, with no line in the timeline. The job no longer waits for anything. */
    protected void replaceReason(Message why) {
        reason = new StoredMessage(why);
        waiting = null;
    }

    void addEvent(Message what, Instant now) {
        newEvents.add(new JobEvent(publicId, now, state, what));
    }

    /** Returns the events since the last call, for the store to keep. */
    public List<JobEvent> takeNewEvents() {
        List<JobEvent> events = List.copyOf(newEvents);
        newEvents.clear();
        return events;
    }

    protected void addSentBytes(long bytes) {
        sentBytes += bytes;
        storageGrowth += bytes;
    }

    protected void setFetchedBytes(long bytes) {
        storageGrowth += bytes - fetchedBytes;
        fetchedBytes = bytes;
    }

    /** Returns by how many bytes the entry's files have grown since the last call, for the store to add to its owner's total. */
    public long takeStorageGrowth() {
        long growth = storageGrowth;
        storageGrowth = 0;
        return growth;
    }

    public Optional<Job> asJob() {
        return this instanceof Job job ? Optional.of(job) : Optional.empty();
    }

    public Optional<Sweep> asSweep() {
        return this instanceof Sweep sweep ? Optional.of(sweep) : Optional.empty();
    }

    public boolean isSweep() {
        return this instanceof Sweep;
    }

    /** Whether this is a sweep that a retry has taken the place of. */
    public boolean isRetriedSweep() {
        return isSweep() && !listed;
    }

    /** Whether this is a sweep or one of its runs. */
    public boolean belongsToSweep() {
        return firstSweep != null;
    }

    /** The id of the sweep that a run was made for. */
    public Optional<String> parentId() {
        return Optional.empty();
    }

    /** The scheduler's guess, while a job is queued. */
    public Optional<Instant> expectedStart() {
        return Optional.empty();
    }

    /** Whether a job's whole working directory should be on the cluster now. */
    public boolean hasDirectory() {
        return false;
    }

    /** The id of the sweep that all retries go back to. Call it only if {@link #belongsToSweep}. */
    public String firstSweep() {
        return Objects.requireNonNull(firstSweep);
    }

    /** How many retries lie between {@link #firstSweep} and this entry. */
    public int round() {
        return sweepRound;
    }

    /** The number of a run in its sweep, from 1. Any other entry has 0. */
    public int runNumber() {
        return runNumber;
    }

    /** The position in the history, which rises with each entry that is accepted. */
    public long position() {
        return Objects.requireNonNull(seq);
    }

    /** The ids of the jobs that must succeed first. */
    public List<String> after() {
        return awaits.lines().toList();
    }

    /** The sent files that were deleted, and that the description does not name. */
    public List<String> deletedInputs() {
        return deletedInputs.lines().toList();
    }

    /** Whether the entry waits because its cluster does not answer, or refuses its login. */
    public boolean isCutOff() {
        return waitingFor().filter(ConnectionLoss::is).isPresent();
    }

    public boolean matches(String word) {
        return text.contains(word);
    }

    public String id() {
        return publicId;
    }

    public JobId jobId() {
        return new JobId(publicId);
    }

    public UserId owner() {
        return new UserId(ownerId);
    }

    public long version() {
        return version;
    }

    public String ownerId() {
        return ownerId;
    }

    public String requestDigest() {
        return requestDigest;
    }

    public String name() {
        return text.name();
    }

    public List<String> labels() {
        return text.labels();
    }

    public String notes() {
        return text.notes();
    }

    public boolean isListed() {
        return listed;
    }

    public boolean isDeleted() {
        return deleted;
    }

    public String cluster() {
        return destination().cluster();
    }

    public String queueId() {
        return destination().queueId();
    }

    public String clusterAccount() {
        return destination().account();
    }

    public ClusterLogin login() {
        return destination().login(ownerId);
    }

    public Reservation reservation() {
        return destination().reservation();
    }

    public JobState state() {
        return state;
    }

    public Message reason() {
        return reason.message();
    }

    public Optional<Message> waitingFor() {
        return Optional.ofNullable(waiting).map(StoredMessage::message);
    }

    public boolean cancelRequested() {
        return cancelRequested;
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

    public Outputs outputs() {
        return outputs;
    }

    public long fetchedBytes() {
        return fetchedBytes;
    }

    public boolean filesDeleted() {
        return filesDeleted;
    }

    public Optional<PendingTask> pendingTask() {
        return Optional.ofNullable(pendingTask);
    }
}
