package berth.application.submit;

import berth.application.Clusters;
import berth.application.users.Logins;
import berth.description.FileLocation;
import berth.description.JobDescription;
import berth.job.Job;
import berth.job.JobStore;
import berth.job.attempt.Destination;
import berth.job.attempt.Move;
import berth.job.files.JobFiles;
import berth.job.sweep.SweepProgress;
import berth.placement.Candidate;
import berth.placement.Plan;
import berth.placement.Portability;
import berth.placement.Situation;
import berth.placement.checks.Verdict;
import berth.scheduler.Launch;
import berth.text.Batches;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.nio.file.Files;
import java.time.Clock;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Finds where else an accepted job could run, and stores its move there. Its callers check who may ask. */
@Singleton
class MovePlanner {
    /**
     * The plan of one job, as if it were new.
     *
     * @param allowed whether the job may go to a candidate that fits
     */
    record Options(PlanInputs inputs, Predicate<Candidate> allowed) {
        Plan plan(Map<String, List<Situation.OwnJob>> load) {
            Plan plan = inputs.plan(load);
            return new Plan(
                    plan.job(),
                    plan.candidates().stream().filter(allowed).findFirst(),
                    plan.candidates(),
                    List.of(),
                    List.of());
        }
    }

    private final JobStore store;
    private final JobFiles files;
    private final PlanPreparer preparer;
    private final Logins logins;
    private final Clusters clusters;
    private final Clock clock;

    @Inject
    MovePlanner(JobStore store, JobFiles files, PlanPreparer preparer, Logins logins, Clusters clusters, Clock clock) {
        this.store = store;
        this.files = files;
        this.preparer = preparer;
        this.logins = logins;
        this.clusters = clusters;
        this.clock = clock;
    }

    /** A job may go to any queue that the user names, unless its files tie it to its cluster. */
    Options toNamed(Job job, boolean isAdmin, String queue) {
        JobDescription asked = tiedByFiles(job).with(Map.of("queue", queue));
        return new Options(
                preparer.prepareAgain(job.owner(), isAdmin, asked),
                each -> isElsewhere(job, each)
                        && (each.mayBeChosen()
                                || (each.verdict() == Verdict.UNKNOWN
                                        && asked.routing().names(each.queue())
                                        && each.reservation().isPresent())));
    }

    /** @param withinQueue whether the description's {@code queue} still holds */
    Options toBest(Job job, boolean isAdmin, boolean withinQueue) {
        Portability portability =
                new Portability(tiedByFiles(job), job.reservation().softenvs());
        JobDescription asked = portability.pinned();
        if (portability.isTiedToCluster()) {
            asked = asked.withClusterOfInputs(Optional.of(job.cluster()));
        }
        return new Options(
                preparer.prepareAgain(
                        job.owner(), isAdmin, withinQueue ? asked : asked.with(Map.of("queue", Optional.empty()))),
                each -> isElsewhere(job, each) && each.mayBeChosen() && portability.isKeptBy(each));
    }

    private static boolean isElsewhere(Job job, Candidate candidate) {
        return !candidate.queue().id().equals(job.queueId());
    }

    /** Returns the job's description, tied to its cluster if it uses files that are only there. */
    private JobDescription tiedByFiles(Job job) {
        JobDescription asked = store.record(job.id()).job();
        boolean tied = asked.workIn().isPresent()
                || asked.chain().continues().isPresent()
                || asked.outputs().stream().anyMatch(output -> output.to().orElse(null) instanceof FileLocation.OfJob)
                || asked.inputs().stream()
                        .anyMatch(input -> input.from() instanceof FileLocation.OfJob
                                && !Files.exists(files.gathered(job.id()).resolve(input.to())));
        return tied ? asked.withClusterOfInputs(Optional.of(job.cluster())) : asked;
    }

    /** Splits the runs of a sweep into groups that one plan serves, because they have the same needs and wait in the same queue. */
    List<List<Job>> byNeedsAndQueue(List<Job> runs) {
        return List.copyOf(runs.stream()
                .collect(Collectors.groupingBy(this::needsAndQueue, LinkedHashMap::new, Collectors.toList()))
                .values());
    }

    private List<Object> needsAndQueue(Job run) {
        JobDescription own = tiedByFiles(run);
        return List.of(run.queueId(), run.reservation(), own.layout(), own.requirements(), own.requiredCluster());
    }

    /**
     * Stores the moves for the tracker to make, in batches. A run that does not fit stays.
     *
     * @param place what was planned for one of the jobs
     * @param transaction gets the destination of each batch and the call that stores the batch, and must make that call
     * @return the ids of the jobs that are to move
     */
    Set<String> move(List<Job> jobs, Candidate place, BiConsumer<Destination, Runnable> transaction) {
        SchedulerLookup there = SchedulerLookup.of(
                clusters,
                logins.loginFor(jobs.get(0).owner(), place.queue().cluster().name()));
        Set<String> moving = new HashSet<>();
        for (List<Job> batch : Batches.of(jobs, SweepProgress.CANCELS_AT_ONCE)) {
            Map<String, Move> moves = new LinkedHashMap<>();
            Map<String, String> tokens = new HashMap<>();
            for (Job job : batch) {
                moveOf(job, place, there).ifPresent(move -> {
                    tokens.put(job.id(), job.attempt().token());
                    moves.put(job.id(), move);
                });
            }
            if (!moves.isEmpty()) {
                transaction.accept(moves.values().iterator().next().destination(), () -> store(moves, tokens));
                moving.addAll(moves.keySet());
            }
        }
        return moving;
    }

    private void store(Map<String, Move> moves, Map<String, String> tokens) {
        store.updateAll(
                moves.keySet(),
                current -> current.requestMove(
                        tokens.getOrDefault(current.id(), ""),
                        Objects.requireNonNull(moves.get(current.id())),
                        clock.instant()));
    }

    private Optional<Move> moveOf(Job job, Candidate planned, SchedulerLookup there) {
        JobDescription own = tiedByFiles(job);
        Candidate place = job.parentId().isEmpty()
                ? planned
                : planned.forRun(
                        own.with(Map.of("softenv", planned.job().requirements().softenvs())));
        boolean filesFollow = own.requiredCluster()
                .filter(cluster -> !cluster.equalsIgnoreCase(there.login().cluster()))
                .isEmpty();
        if (!filesFollow
                || !isElsewhere(job, place)
                || place.verdict() == Verdict.NO
                || place.reservation().isEmpty()) {
            return Optional.empty();
        }
        Launch launch = Launch.of(
                own,
                place,
                there.area(),
                job.id(),
                job.attempt().nextToken(place.queue().id()));
        return Optional.of(new Move(
                there.destinationOf(launch),
                there.area(),
                launch.remoteJob().token(),
                there.scheduler().script(launch)));
    }
}
