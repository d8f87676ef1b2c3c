package berth.dispatch;

import berth.description.Program;
import berth.placement.Reservation;
import berth.scheduler.Lane;
import berth.scheduler.Launch;
import berth.scheduler.Ticket;
import berth.text.InvalidInput;
import berth.text.Json;
import jakarta.json.JsonObject;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.MappedSuperclass;
import jakarta.persistence.Transient;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What a job is and where it goes. All of it is fixed when the job is accepted, but for its place in its owner's history. */
@MappedSuperclass
@SuppressWarnings("UnusedVariable") // Queries read some of the fields.
public abstract class JobEntry {
    /** In the search text, stands before the part that comes from the labels and notes. */
    private static final String REMARKS = "\u001f";

    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private @Nullable Long seq;

    /** Not named "id", which in a query means the primary key. */
    private String publicId;

    private String ownerId;
    private @Nullable String idempotencyKey;
    private String requestDigest;
    private String name;
    private String cluster;
    private String queue;
    private String clusterAccount;
    private boolean personal;
    private String area;
    private String token;
    private String reservation;
    private boolean restartable;
    private boolean heavy;
    private Instant acceptedAt;
    private String awaits;

    private int runs;
    private @Nullable String parentId;
    private @Nullable String firstSweep;
    private int sweepRound;
    private int runNumber;
    private String runValues = "{}";

    private String searchText;
    private String labels = "";
    private String notes = "";
    private boolean listed = true;
    private boolean deleted;

    @Transient
    private @Nullable Reservation parsed;

    protected JobEntry() {}

    JobEntry(Job.Request request, Launch launch, Job.Passage passage, Instant now) {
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
                .replace(REMARKS, "")
                .toLowerCase(Locale.ROOT);
        clusterAccount = passage.account();
        personal = passage.personal();
        area = ticket.area();
        token = ticket.token();
        reservation = ticket.reservation().toJson().toString();
        restartable = ticket.restartable();
        heavy = passage.heavy();
        acceptedAt = now;
        awaits = String.join("\n", launch.job().chain().after());
        runs = launch.job().parameters().runs().size();
        firstSweep = runs > 0 ? publicId : null;
    }

    /** Before it is stored. */
    public void join(Job sweep, int number, Map<String, String> values) {
        parentId = sweep.id();
        firstSweep = sweep.firstSweep();
        sweepRound = sweep.round();
        runNumber = number;
        runValues = Json.value(values).toString();
        listed = false;
    }

    /** Before it is stored: this sweep has the runs of that one, but for those that it brings itself. */
    public void succeed(Job sweep) {
        firstSweep = sweep.firstSweep();
        sweepRound = sweep.round() + 1;
        remark(sweep.labels(), sweep.notes());
    }

    /** Its retry stands for it in the history. */
    public void retried() {
        if (!listed) {
            // Another node has just done the same.
            throw InvalidInput.of("", "refusal.retried-meanwhile");
        }
        listed = false;
    }

    public void remark(Collection<String> newLabels, String newNotes) {
        labels = newLabels.isEmpty() ? "" : "\n" + String.join("\n", new TreeSet<>(newLabels)) + "\n";
        notes = newNotes;
        searchText = searchText.split(REMARKS, -1)[0] + REMARKS + (labels + notes).toLowerCase(Locale.ROOT);
    }

    /** What stays is what core-hours are counted from, and what finds the working directory when its time has come. */
    public void erase() {
        deleted = true;
        listed = false;
        name = searchText = labels = notes = awaits = "";
        runValues = "{}";
    }

    Ticket ticket(Optional<String> schedulerId) {
        return new Ticket(publicId, token, area, schedulerId, reservation(), restartable);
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

    public String clusterAccount() {
        return clusterAccount;
    }

    public Lane lane() {
        return personal ? Lane.of(cluster, ownerId, clusterAccount) : Lane.shared(cluster);
    }

    public Reservation reservation() {
        if (parsed == null) {
            parsed = Reservation.fromJson(Json.parse(reservation).asJsonObject());
        }
        return parsed;
    }

    public Instant acceptedAt() {
        return acceptedAt;
    }

    /** The ids of the jobs that must succeed first. */
    public List<String> after() {
        return awaits.lines().toList();
    }

    /** A sweep runs nothing itself. Its state follows those of its runs. */
    public boolean isSweep() {
        return runs > 0;
    }

    public int runs() {
        return runs;
    }

    /** Of a run, the sweep that it was made for. */
    public Optional<String> parentId() {
        return Optional.ofNullable(parentId);
    }

    /** Of a sweep or a run, the sweep that all retries go back to. */
    public String firstSweep() {
        return Objects.requireNonNull(firstSweep);
    }

    /** How many retries lie between that and this. */
    public int round() {
        return sweepRound;
    }

    /** From 1. */
    public int runNumber() {
        return runNumber;
    }

    public Map<String, String> values() {
        JsonObject stored = Json.parse(runValues).asJsonObject();
        Map<String, String> values = new LinkedHashMap<>();
        stored.keySet().forEach(key -> values.put(key, stored.getString(key)));
        return values;
    }

    public boolean matches(String text) {
        return searchText.contains(text.toLowerCase(Locale.ROOT));
    }

    public List<String> labels() {
        return labels.lines().filter(label -> !label.isEmpty()).toList();
    }

    public String notes() {
        return notes;
    }

    public boolean isListed() {
        return listed;
    }

    public boolean isDeleted() {
        return deleted;
    }
}
