package berth.batch;

import berth.batch.area.ControlFiles;
import berth.batch.area.WorkingArea;
import berth.scheduler.Ending;
import berth.scheduler.Observation;
import berth.scheduler.RemoteJob;
import berth.scheduler.SubmitResult;
import java.io.IOException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Finds out the state of one login's jobs, from their control directories, the listing and accounting. */
final class JobObserver {
    /** Accounting is asked up to this many times in one listing interval. */
    private static final int ACCOUNTING_CALLS_PER_INTERVAL = 5;

    private final WorkingArea area;
    private final BatchSystem system;
    private final Listings listings;
    private final InstantSource clock;
    private final ArrayElements elements;

    /**
     * The tokens of restartable jobs that are known not to have run before. The claim of such a job shows its start.
     * That of any other may be left from a run before a requeue, so only a listing tells whether it runs.
     */
    private final Set<String> beforeFirstRun = ConcurrentHashMap.newKeySet();

    private volatile Instant nextAccounting = Instant.MIN;

    JobObserver(WorkingArea area, BatchSystem system, Listings listings, InstantSource clock) {
        this.area = area;
        this.system = system;
        this.listings = listings;
        this.clock = clock;
        elements = new ArrayElements(system);
    }

    void noteUnstarted(RemoteJob job) {
        if (job.restartable()) {
            beforeFirstRun.add(job.token());
        }
    }

    void forgetAllBut(List<RemoteJob> jobs) {
        beforeFirstRun.retainAll(jobs.stream().map(RemoteJob::token).collect(Collectors.toSet()));
    }

    /**
     * Returns the observations by token. A job of which there is no news is left out.
     *
     * @param listed the listing that was just taken, if one was
     */
    Map<String, Observation> observe(List<RemoteJob> jobs, Optional<Map<String, List<BatchSystem.Copy>>> listed)
            throws IOException {
        List<Evidence> all = gather(jobs, listed);
        Optional<Map<String, List<BatchSystem.Copy>>> accounted =
                askAccounting(all.stream().filter(Evidence::needsAccounting).toList(), listed.isPresent());
        Set<String> knownArrays = elements.knownArrays(listed.orElse(Map.of()), accounted.orElse(Map.of()));

        Map<String, Observation> observations = new HashMap<>();
        for (Evidence evidence : all) {
            String token = evidence.job().token();
            Optional<Evidence> complete = evidence.needsAccounting()
                    ? accounted.map(records -> evidence.with(
                            elements.recordsOf(evidence, records.getOrDefault(token, List.of()), knownArrays)))
                    : Optional.of(evidence);
            Optional<Observation> seen = complete.flatMap(Evidence::observation).or(() -> firstStart(evidence));
            if (isUnqueuedLeg(evidence, seen)) {
                seen = queueLeg(evidence.job());
            }
            seen.ifPresent(observation -> observations.put(token, observation));
            if (evidence.trace().claim().isEmpty()) {
                noteUnstarted(evidence.job());
            } else if (seen.filter(Observation.Running.class::isInstance).isPresent()) {
                beforeFirstRun.remove(token);
            }
            if (seen.filter(each -> each instanceof Observation.Ended || each instanceof Observation.LegEnded)
                            .isEmpty()
                    && wasKilled(evidence)) {
                listings.requestUrgently();
            }
        }
        cancelWaitingLegs(jobs, observations);
        return observations;
    }

    private List<Evidence> gather(List<RemoteJob> jobs, Optional<Map<String, List<BatchSystem.Copy>>> listed)
            throws IOException {
        Function<RemoteJob, Optional<List<BatchSystem.Copy>>> copiesOf =
                job -> listed.map(all -> all.getOrDefault(job.token(), List.of()));
        Map<String, ControlFiles> traces = area.traces(
                jobs,
                job -> copiesOf.apply(job)
                        .filter(copies -> job.leg().isPresent()
                                || copies.stream().allMatch(copy -> copy.status() instanceof BatchSystem.Over))
                        .isPresent());
        return jobs.stream()
                .map(job -> {
                    ControlFiles trace =
                            Objects.requireNonNull(traces.get(job.token())).withClaimOnlyIf(system::isJobId);
                    return new Evidence(
                            job,
                            trace,
                            trace.claim()
                                    .map(id -> system.killIn(trace.stderr(), id))
                                    .orElseGet(() -> Optional.of(Ending.NODE_FAILED)
                                            .filter(any -> system.reportsFailedStart(trace.stderr()))),
                            // The log also has what the launcher wrote when earlier legs were stopped.
                            job.isLaterLeg() ? List.of() : system.failuresIn(trace.stderr()),
                            copiesOf.apply(job),
                            List.of());
                })
                .toList();
    }

    /** A submit limit may have refused a later leg, and some schedulers cannot queue one in advance. */
    private static boolean isUnqueuedLeg(Evidence evidence, Optional<Observation> seen) {
        return evidence.job().isLaterLeg()
                && evidence.trace().claim().isEmpty()
                && evidence.trace().leg().queuedAs().isEmpty()
                && seen.filter(Observation.Absent.class::isInstance).isPresent();
    }

    /** A second copy of a leg does no harm, since only one gets its claim. */
    private Optional<Observation> queueLeg(RemoteJob leg) throws IOException {
        SubmitResult result = system.submit(List.of(leg)).get(leg.token());
        listings.expectChange();
        String earlierId = leg.schedulerId().orElse("");
        if (result instanceof SubmitResult.Taken taken) {
            return Optional.of(new Observation.Waiting(taken.schedulerId(), Optional.empty(), Optional.empty()));
        } else if (result instanceof SubmitResult.Later later) {
            return Optional.of(new Observation.Waiting(earlierId, Optional.of(later.reason()), Optional.empty()));
        }
        return result instanceof SubmitResult.Refused refused
                ? Optional.of(new Observation.LegRefused(refused.reason()))
                : Optional.empty();
    }

    /** A leg cancels the rest itself when it ends the job, but not if it was killed or never started. */
    private void cancelWaitingLegs(List<RemoteJob> jobs, Map<String, Observation> observations) throws IOException {
        List<RemoteJob> ended = jobs.stream()
                .filter(job -> job.leg().filter(leg -> !leg.isLast()).isPresent()
                        && observations.get(job.token()) instanceof Observation.Ended)
                .toList();
        if (!ended.isEmpty()) {
            system.cancelWaitingLegs(ended);
        }
    }

    private Optional<Observation> firstStart(Evidence evidence) {
        ControlFiles trace = evidence.trace();
        return trace.claim()
                .filter(any -> beforeFirstRun.contains(evidence.job().token())
                        && trace.exitCode().isEmpty()
                        && !trace.signalled())
                .map(id -> new Observation.Running(id, false));
    }

    /** Whether a signal ended the job's script, and the scheduler has not put the job back in its queue. */
    private boolean wasKilled(Evidence evidence) {
        ControlFiles trace = evidence.trace();
        return trace.exitCode().isPresent()
                && !trace.endedByItself()
                && listings.lastListed(evidence.job().token()).stream()
                        .noneMatch(
                                copy -> evidence.job().restartable() && copy.status() instanceof BatchSystem.Pending);
    }

    /** Returns the records by token, from one call. The result is empty if it is too soon to ask again. */
    private Optional<Map<String, List<BatchSystem.Copy>>> askAccounting(List<Evidence> ended, boolean withListing)
            throws IOException {
        List<String> ids = ended.stream()
                .flatMap(evidence -> elements.arrayOfUnstarted(evidence).or(evidence::id).stream())
                .distinct()
                .toList();
        if (ids.isEmpty()) {
            return Optional.of(Map.of());
        } else if (!withListing && clock.instant().isBefore(nextAccounting)) {
            return Optional.empty();
        }
        nextAccounting = clock.instant().plus(system.listingInterval().dividedBy(ACCOUNTING_CALLS_PER_INTERVAL));
        return Optional.of(system.history(ids).stream().collect(Collectors.groupingBy(BatchSystem.Copy::token)));
    }
}
