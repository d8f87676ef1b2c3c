package berth.placement;

import berth.catalogue.Catalogue;
import berth.catalogue.Queue;
import berth.description.FileLocation;
import berth.description.JobDescription;
import berth.placement.checks.QueueEvaluator;
import berth.placement.checks.Suggestions;
import berth.text.InputError;
import berth.text.InvalidInput;
import berth.text.Message;
import berth.text.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Chooses the queue for a job. It does no I/O: the result depends only on the job, the catalogue and the
 * {@link Situation}.
 */
public record Planner(Catalogue catalogue, Situation situation) {
    /** @throws InvalidInput if the job names a queue or a cluster that does not exist */
    public Plan plan(JobDescription job) {
        return plan(job, Optional.empty());
    }

    /** @param onlyQueue the id of the one queue that may be chosen, even if another is better */
    public Plan plan(JobDescription job, Optional<String> onlyQueue) {
        return plan(job, onlyQueue, Forecasts.NONE);
    }

    public Plan plan(JobDescription job, Optional<String> onlyQueue, Forecasts forecasts) {
        checkNames(job);
        List<Candidate> unasked = candidates(job);
        List<Candidate> answered = forecasts.appliedTo(unasked);
        List<Candidate> candidates = answered.equals(unasked) ? unasked : Ranking.sorted(job, answered.stream());
        Optional<Candidate> chosen = choose(
                job,
                onlyQueue
                        .map(id -> candidates.stream()
                                .filter(each -> each.queue().id().equals(id))
                                .toList())
                        .orElse(candidates));
        Suggestions suggestions = new Suggestions(this, job);
        return new Plan(
                job,
                chosen,
                candidates,
                chosen.map(winner -> Warnings.about(job.sizes().size(), winner, candidates, situation.now()))
                        .orElse(List.of()),
                chosen.map(winner -> Stream.concat(
                                        suggestions.toImprove(winner, candidates).stream(),
                                        SoonerStarts.of(job, winner, forecasts))
                                .toList())
                        .orElseGet(() -> suggestions.toFit(candidates)));
    }

    /** Returns a planner that knows only the queues of these candidates. */
    public Planner restrictedTo(Stream<Candidate> candidates) {
        return new Planner(new Catalogue(candidates.map(Candidate::queue).toList()), situation);
    }

    public Optional<Candidate> choose(JobDescription job) {
        return choose(job, candidates(job));
    }

    private List<Candidate> candidates(JobDescription job) {
        List<Candidate> all = job.routing().queue().map(catalogue::named).orElse(catalogue.queues()).stream()
                .map(new QueueEvaluator(job, situation)::evaluate)
                .toList();
        allowOnlyChoices(all);
        return Ranking.sorted(job, all.stream());
    }

    /** A queue for tests, or a preemptible one, is chosen like any other where the user has no ordinary queue on its cluster. */
    private static void allowOnlyChoices(List<Candidate> all) {
        List<Candidate> keptBack =
                all.stream().filter(each -> each.keptBack().isPresent()).toList();
        if (keptBack.isEmpty()) {
            return;
        }
        Set<String> withOrdinaryQueue = all.stream()
                .filter(each ->
                        each.keptBack().isEmpty() && !each.unmetRequirements().contains("access"))
                .map(each -> each.queue().cluster().name())
                .collect(Collectors.toSet());
        keptBack.stream()
                .filter(each ->
                        !withOrdinaryQueue.contains(each.queue().cluster().name()))
                .forEach(Candidate::allowAsOnlyChoice);
    }

    private static Optional<Candidate> choose(JobDescription job, List<Candidate> ranked) {
        return ranked.stream()
                .findFirst()
                .filter(best -> best.reservation().isPresent())
                .filter(best -> switch (best.verdict()) {
                    case FITS -> best.keptBack().isEmpty();
                    case UNKNOWN -> job.routing().names(best.queue());
                    case NO -> false;
                });
    }

    private void checkNames(JobDescription job) {
        List<InputError> errors = new ArrayList<>();
        job.routing()
                .queue()
                .filter(name -> catalogue.named(name).isEmpty())
                .ifPresent(name -> errors.add(job.error("queue", "plan.unknown-queue", name, spellingHint(name))));
        job.requiredCluster().filter(name -> catalogue.named(name).isEmpty()).ifPresent(name -> {
            boolean inInput = job.inputs().stream().anyMatch(input -> input.from() instanceof FileLocation.OnCluster);
            String field = job.clusterPaths().entrySet().stream()
                    .filter(path -> path.getValue().cluster().isPresent())
                    .map(Map.Entry::getKey)
                    .findFirst()
                    .orElse(inInput ? "input" : "output");
            errors.add(job.error(field, "plan.unknown-cluster", name, spellingHint(name)));
        });
        if (job.requiredCluster().isEmpty() && job.routing().queue().isEmpty()) {
            // The same path may hold other files on another cluster, so Berth must not choose one for a working
            // directory.
            job.workIn().ifPresent(directory -> {
                List<String> clusters = catalogue.queues().stream()
                        .filter(queue -> situation.logins().isEmpty()
                                || situation.login(queue).isPresent())
                        .map(queue -> queue.cluster().name())
                        .distinct()
                        .toList();
                if (clusters.size() > 1) {
                    errors.add(job.error("workIn", "plan.which-cluster", clusters.get(0) + ":" + directory.path()));
                }
            });
        }
        if (!errors.isEmpty()) {
            throw new InvalidInput(errors);
        }
    }

    private Message spellingHint(String name) {
        List<String> names = catalogue.queues().stream()
                .flatMap(queue -> Stream.of(queue.cluster().name(), queue.id()))
                .distinct()
                .toList();
        return catalogue.queues().stream()
                .filter(queue -> queue.name().equalsIgnoreCase(name))
                .map(Queue::id)
                .findFirst()
                .or(() -> Spelling.nearest(name, names))
                .map(near -> Message.of("plan.did-you-mean", near))
                .orElse(Message.of("plan.see-queues"));
    }
}
