package berth.dispatch;

import berth.dispatch.SimulatedCluster.Control;
import berth.dispatch.SimulatedCluster.PlannedEnding;
import berth.job.Job;
import berth.job.JobState;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What really happened to one job on the simulated clusters, over all its attempts. Berth's view of the job is judged against it. */
final class SimulatedJob {
    private final List<Control> attempts = new ArrayList<>();
    private final List<Control> movedAway = new ArrayList<>();
    private int programsRunning;
    private boolean overlapped;
    private int runsWhenDone;

    void add(Control attempt) {
        attempts.add(attempt);
    }

    void next(Control attempt, boolean restart) {
        if (!restart) {
            movedAway.add(current());
        }
        attempts.add(attempt);
    }

    void programStarted() {
        overlapped |= ++programsRunning > 1;
    }

    void programStopped() {
        programsRunning--;
    }

    /** Notes that Berth has given the job its final state. */
    void done() {
        runsWhenDone = runs();
    }

    private int runs() {
        return attempts.stream().mapToInt(attempt -> attempt.runs).sum();
    }

    private Control current() {
        return attempts.get(attempts.size() - 1);
    }

    Optional<String> wrongWith(Job job) {
        int mostRuns = attempts.stream().mapToInt(attempt -> attempt.runs).max().orElseThrow();
        if (mostRuns > 1) {
            return Optional.of("ran " + mostRuns + " times");
        } else if (movedAway.stream().anyMatch(attempt -> attempt.runs > 0)) {
            return Optional.of("ran on a cluster that it was moved from");
        } else if (overlapped) {
            return Optional.of("had two attempts running at once");
        } else if (runs() != runsWhenDone) {
            return Optional.of("started after it was " + job.state());
        } else if (job.attempt().number() != attempts.size()) {
            return Optional.of("is in attempt %d of %d".formatted(job.attempt().number(), attempts.size()));
        }
        return hasRightEnding(job, current())
                ? Optional.empty()
                : Optional.of("is %s (%s) after %d runs, and its planned ending was %s"
                        .formatted(job.state(), job.reason(), current().runs, current().planned));
    }

    private static boolean hasRightEnding(Job job, Control truth) {
        String reason = job.reason().code();
        if (job.state() == JobState.CANCELLED && reason.equals("reason.cancelled")) {
            // A cancel may take the place of any ending but a success.
            return !(truth.endedAsPlanned && truth.planned.state == JobState.SUCCEEDED)
                    && (job.cancelRequested() || truth.runs == 0);
        } else if (reason.equals("reason.not-started") || reason.equals("reason.sealed")) {

            return truth.runs == 0 && truth.planned == PlannedEnding.REFUSAL;
        }
        return job.state() == truth.planned.state
                && (truth.planned == PlannedEnding.REFUSAL ? truth.runs == 0 : truth.endedAsPlanned);
    }
}
