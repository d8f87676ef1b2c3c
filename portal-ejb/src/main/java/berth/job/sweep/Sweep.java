package berth.job.sweep;

import berth.description.JobDescription;
import berth.job.HistoryEntry;
import berth.job.JobState;
import berth.job.Outcome;
import berth.job.Outputs;
import berth.job.attempt.Destination;
import berth.scheduler.Launch;
import berth.text.InvalidInput;
import berth.text.Message;
import jakarta.persistence.DiscriminatorValue;
import jakarta.persistence.Entity;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A set of runs that differ in their parameters. A sweep runs nothing itself: its state follows the states of its runs. */
@Entity
@DiscriminatorValue("SWEEP")
public class Sweep extends HistoryEntry {
    private Destination destination;
    private int runs;
    private String tally;
    private @Nullable Integer maxRunning;

    /** The parameters that set how many cores a run uses, one on each line. */
    private String coreParameters = "";

    protected Sweep() {}

    public Sweep(Request request, Launch launch, Destination destination, long sentBytes, Instant now) {
        super(request, launch, destination, sentBytes, now);
        this.destination = destination;
        runs = launch.job().parameters().runs().size();
        tally = new RunCounts(Map.of(JobState.ACCEPTED, (long) runs)).toJson().toString();
        placeInSweep(id(), 0, 0);
        maxRunning = launch.job().study().maxRunning().orElse(null);
        coreParameters = String.join("\n", launch.job().parametersIn(JobDescription.CORE_FIELDS));
    }

    /** Makes this sweep a retry or an extension of {@code previous}. It reuses every run that it does not repeat. Call it before storing. */
    public void makeRetryOf(Sweep previous) {
        placeInSweep(previous.firstSweep(), previous.round() + 1, 0);
        remark(previous.labels(), previous.notes());
    }

    /** Shows the queue that its waiting runs have moved to. */
    public void movedTo(Destination next) {
        String oldQueueId = queueId();
        destination = next;
        queueChanged(oldQueueId);
    }

    /** Takes this sweep off the history, where its retry is listed in its place. */
    public void retried() {
        if (!isListed()) {
            // Another node has just retried the same sweep.
            throw InvalidInput.of("", "refusal.retried-meanwhile");
        }
        unlist();
    }

    /** Only stores the request. No further run is submitted from then on, and {@link SweepProgress} cancels the runs. */
    @Override
    public void requestCancel(Instant now) {
        storeCancelRequest(now);
    }

    /** @return whether the progress of the runs changed anything that users see */
    boolean follow(SweepStore.Progress progress, Instant now) {
        Supplier<List<Object>> visible =
                () -> List.of(tally, outputs, waitingFor().map(Message::text));
        List<Object> before = visible.get();
        Outcome next = progress.runCounts().outcome(cancelRequested);
        if (!state().isDone()) {
            tally = progress.runCounts().toJson().toString();
            if (startedAt == null && !next.state().isBefore(JobState.RUNNING) && next.state() != JobState.CANCELLED) {
                startedAt = now;
            }
            endedAt = next.state().isDone() ? now : null;
            advance(next.state(), next.reason(), now);
            waitFor(progress.waiting().filter(any -> progress.runCounts().of(JobState.RUNNING) == 0));
        }
        if (state().isDone() && !progress.outputs().contains(Outputs.PENDING)) {
            outputs = progress.outputs().contains(Outputs.PARTIAL) ? Outputs.PARTIAL : Outputs.COMPLETE;
        }
        return !visible.get().equals(before);
    }

    @Override
    public Destination destination() {
        return destination;
    }

    public Optional<Integer> maxRunning() {
        return Optional.ofNullable(maxRunning);
    }

    /** A sweep that has any is a scaling study. */
    public List<String> coreParameters() {
        return coreParameters.lines().toList();
    }

    public int runs() {
        return runs;
    }

    public RunCounts runCounts() {
        return RunCounts.parse(tally);
    }
}
