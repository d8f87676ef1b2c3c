package berth.batch;

import berth.batch.area.ControlFiles;
import berth.batch.area.LegFiles;
import berth.scheduler.Ending;
import berth.scheduler.Observation;
import berth.scheduler.RemoteJob;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * All that a cluster shows of one job in one round, and the observation that follows from it.
 *
 * @param kill the kill that is reported in the job's stderr
 * @param failures the processes that are reported there as failed
 * @param listed the copies that the scheduler lists, or empty if it was not asked in this round
 * @param accounted the copies that accounting has. It lags, so only its endings count
 */
record Evidence(
        RemoteJob job,
        ControlFiles trace,
        Optional<Ending> kill,
        List<String> failures,
        Optional<List<BatchSystem.Copy>> listed,
        List<BatchSystem.Copy> accounted) {
    Evidence with(List<BatchSystem.Copy> records) {
        return new Evidence(job, trace, kill, failures, listed, records);
    }

    /** The scheduler's id of the copy that holds the claim, or else of the one that was submitted. */
    Optional<String> id() {
        return trace.claim().or(trace.leg()::queuedAs).or(job::schedulerId);
    }

    /**
     * A script can exit with 0 after one of its steps was killed, and a job can leave the listing between two rounds.
     */
    boolean needsAccounting() {
        return !trace.isSealed()
                && (trace.endedByItself()
                        || listed.filter(copies -> copies.stream().noneMatch(this::mayHoldClaim))
                                .isPresent());
    }

    Optional<Observation> observation() {
        Optional<Observation> seen = ofCopy();
        if (job.leg().isEmpty() || trace.claim().isEmpty()) {
            return seen;
        }
        Observation known = seen.orElse(null);
        boolean isOver = trace.exitCode().isPresent()
                || known instanceof Observation.Ended
                || known instanceof Observation.Absent;
        if (isOver && trace.leg().calledForNext().isPresent()) {
            LegFiles.Span ran = trace.leg().calledForNext().get();
            return Optional.of(new Observation.LegEnded(trace.claim().get(), trace.exitCode(), ran.start(), ran.end()));
        }
        // A leg that leaves the doneFile ends the job by its exit code, even at the time limit.
        return trace.leg().done()
                        && trace.exitCode().isPresent()
                        && known instanceof Observation.Ended ended
                        && (ended.ending() == Ending.TIMED_OUT || ended.ending() == Ending.PREEMPTED)
                ? ended(Ending.EXITED, Optional.empty())
                : seen;
    }

    private Optional<Observation> ofCopy() {
        if (trace.isSealed()) {
            return Optional.of(new Observation.Sealed());
        }
        Optional<Ending> finalKill = recorded(Ending.OUT_OF_MEMORY)
                .or(() -> recorded(Ending.PREEMPTED).filter(any -> !job.restartable()))
                .or(() -> kill.filter(ending -> !(job.restartable() && ending.mayBeRequeued())));
        if (trace.exitCode().isPresent() && (finalKill.isPresent() || trace.endedByItself())) {
            return ended(finalKill.orElseGet(this::ownEnding), Optional.empty());
        }
        if (listed.isEmpty()) {
            // The claim of a restartable job stays in place while it waits to run again.
            return trace.claim().filter(id -> !job.restartable()).map(id -> new Observation.Running(id, false));
        }
        Optional<BatchSystem.Copy> copy = copy();
        if (copy.isEmpty()) {
            return kill.isPresent() || trace.exitCode().isPresent()
                    ? ended(kill.orElseGet(this::ownEnding), copy)
                    : Optional.of(new Observation.Absent());
        }
        if (copy.get().status() instanceof BatchSystem.Over over) {
            // Without a claim, a copy that exited with 0 did not run the program, and proves nothing.
            if (trace.claim().isEmpty()
                    && over.ending() == Ending.EXITED
                    && over.exitCode().equals(Optional.of(0))) {
                return Optional.of(new Observation.Absent());
            }
            if (trace.claim().isEmpty() && kill.isPresent()) {
                // The scheduler records a job that its node could not start as cancelled.
                return ended(kill.get(), copy);
            }
            Optional<Ending> interruption = finalKill.or(() -> kill.filter(any -> trace.signalled()));
            return ended(
                    over.ending() == Ending.EXITED ? interruption.orElseGet(this::ownEnding) : over.ending(), copy);
        }
        if (copy.get().status() instanceof BatchSystem.Pending pending
                && (trace.claim().isEmpty() || job.restartable())) {
            return Optional.of(new Observation.Waiting(copy.get().id(), pending.cause(), pending.expectedStart()));
        }
        return Optional.of(trace.claim()
                .<Observation>map(id -> new Observation.Running(id, true))
                .orElse(new Observation.Waiting(copy.get().id(), Optional.empty(), Optional.empty())));
    }

    private boolean mayHoldClaim(BatchSystem.Copy copy) {
        // All legs carry one token, so a copy that is over may have been an earlier leg.
        return trace.claim()
                .or(trace.leg()::queuedAs)
                .map(copy.id()::equals)
                .orElse(!job.isLaterLeg() || !(copy.status() instanceof BatchSystem.Over));
    }

    /** Returns this ending if the scheduler has recorded it. It then outranks the program's exit code. */
    private Optional<Ending> recorded(Ending ending) {
        return Stream.concat(listed.orElse(List.of()).stream(), accounted.stream())
                .filter(copy ->
                        mayHoldClaim(copy) && copy.status() instanceof BatchSystem.Over over && over.ending() == ending)
                .findFirst()
                .map(copy -> ending);
    }

    /** Returns the copy that holds the claim, or else one that may yet take it. */
    private Optional<BatchSystem.Copy> copy() {
        return listed.orElseThrow().stream()
                .filter(this::mayHoldClaim)
                .min(Comparator.comparing(copy -> copy.status() instanceof BatchSystem.Over))
                .or(() -> accounted.stream()
                        .filter(copy -> mayHoldClaim(copy) && copy.status() instanceof BatchSystem.Over)
                        .findFirst());
    }

    private Ending ownEnding() {
        if (trace.signalled()) {
            return Ending.KILLED;
        }
        return trace.failedSoftenv().isEmpty() ? Ending.EXITED : Ending.SOFTWARE_FAILED;
    }

    private Optional<Observation> ended(Ending ending, Optional<BatchSystem.Copy> copy) {
        String id = trace.claim()
                .or(() -> copy.map(BatchSystem.Copy::id))
                .or(job::schedulerId)
                .orElse("");
        Optional<Integer> exitCode = trace.exitCode()
                .or(() -> copy.filter(each -> ending == Ending.EXITED)
                        .flatMap(each -> ((BatchSystem.Over) each.status()).exitCode()));
        return Optional.of(new Observation.Ended(
                id, ending, exitCode, trace.failedSoftenv(), trace.claim().isPresent(), failures));
    }
}
