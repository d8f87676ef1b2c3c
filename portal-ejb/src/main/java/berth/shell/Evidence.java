package berth.shell;

import berth.scheduler.Ending;
import berth.scheduler.Observation;
import berth.scheduler.Ticket;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * All that a cluster says of one job in one round, and what follows from it.
 *
 * @param kill the one reported in the job's stderr
 * @param copies what the scheduler lists or remembers; empty if it was not asked in this round
 */
record Evidence(Ticket ticket, Trace trace, Optional<Ending> kill, Optional<List<BatchSystem.Copy>> copies) {
    Optional<Observation> observation() {
        if (trace.isSealed()) {
            return Optional.of(new Observation.Sealed());
        }
        Optional<Ending> finalKill = kill.filter(
                ending -> !(ticket.restartable() && (ending == Ending.NODE_FAILED || ending == Ending.PREEMPTED)));
        if (trace.exitCode().isPresent() && (finalKill.isPresent() || trace.endedByItself())) {
            return ended(finalKill.orElseGet(this::ownEnding), Optional.empty());
        }
        if (copies.isEmpty()) {
            // The claim of a restartable job stays in place while it waits to run again.
            return trace.claim().filter(id -> !ticket.restartable()).map(id -> new Observation.Running(id, false));
        }
        Optional<BatchSystem.Copy> copy = copy();
        if (copy.isEmpty()) {
            return kill.isPresent() || trace.exitCode().isPresent()
                    ? ended(kill.orElseGet(this::ownEnding), copy)
                    : Optional.of(new Observation.Absent());
        }
        if (copy.get().status() instanceof BatchSystem.Over over) {
            // Without a claim, a copy that ended well did not run the program, and proves nothing.
            if (trace.claim().isEmpty()
                    && over.ending() == Ending.EXITED
                    && over.exitCode().equals(Optional.of(0))) {
                return Optional.of(new Observation.Absent());
            }
            return ended(over.ending() == Ending.EXITED ? finalKill.orElseGet(this::ownEnding) : over.ending(), copy);
        }
        if (copy.get().status() instanceof BatchSystem.Pending pending
                && (trace.claim().isEmpty() || ticket.restartable())) {
            return Optional.of(new Observation.Waiting(copy.get().id(), pending.cause()));
        }
        return Optional.of(trace.claim()
                .<Observation>map(id -> new Observation.Running(id, true))
                .orElse(new Observation.Waiting(copy.get().id(), Optional.empty())));
    }

    /** The copy that holds the claim, else one that may yet take it. */
    private Optional<BatchSystem.Copy> copy() {
        return copies.orElseThrow().stream()
                .filter(copy -> trace.claim().map(copy.id()::equals).orElse(true))
                .min(Comparator.comparing(copy -> copy.status() instanceof BatchSystem.Over));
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
                .or(ticket::schedulerId)
                .orElse("");
        Optional<Integer> exitCode = trace.exitCode()
                .or(() -> copy.filter(each -> ending == Ending.EXITED)
                        .flatMap(each -> ((BatchSystem.Over) each.status()).exitCode()));
        return Optional.of(new Observation.Ended(
                id, ending, exitCode, trace.failedSoftenv(), trace.claim().isPresent()));
    }
}
