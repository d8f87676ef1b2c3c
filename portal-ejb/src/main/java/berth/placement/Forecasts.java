package berth.placement;

import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gives the planner the answers that schedulers have already given. It must do no I/O. */
public interface Forecasts {
    Forecasts NONE = candidate -> Optional.empty();

    int MAX_QUEUES = 5;

    Optional<Forecast> of(Candidate candidate);

    /** Returns the candidates with the answers for the best few. Each cluster's best comes before the second best of any. */
    default List<Candidate> appliedTo(List<Candidate> ranked) {
        List<Candidate> usable = ranked.stream()
                .takeWhile(Candidate::mayBeChosen)
                .filter(each -> each.outage().isEmpty())
                .toList();
        Set<String> seen = new HashSet<>();
        Map<Candidate, Forecast> answers = new HashMap<>();
        Stream.concat(
                        usable.stream()
                                .filter(each -> seen.add(each.queue().cluster().name())),
                        usable.stream())
                .distinct()
                .limit(MAX_QUEUES)
                .forEach(each -> of(each).ifPresent(answer -> answers.put(each, answer)));
        Set<String> answering = answers.entrySet().stream()
                .filter(each -> each.getValue().start().isPresent())
                .map(each -> each.getKey().queue().cluster().name())
                .collect(Collectors.toSet());
        return answers.isEmpty()
                ? ranked
                : ranked.stream()
                        .map(each -> answers.containsKey(each)
                                ? each.with(latestOnSameNodes(each, answers))
                                // This cluster has answered for other queues, so its published load must not let an
                                // unasked queue win.
                                : answering.contains(each.queue().cluster().name()) && each.mayBeChosen()
                                        ? each.with(Forecast.unknown(Instant.EPOCH))
                                        : each)
                        .toList();
    }

    /** A scheduler's guess leaves out the jobs that wait for the same nodes in its other queues. */
    private static Forecast latestOnSameNodes(Candidate candidate, Map<Candidate, Forecast> answers) {
        Forecast own = answers.getOrDefault(candidate, Forecast.unknown(Instant.EPOCH));
        return own.start().isEmpty() || own.isAtOnce()
                ? own
                : answers.entrySet().stream()
                        .filter(other -> other.getKey()
                                        .queue()
                                        .cluster()
                                        .name()
                                        .equals(candidate.queue().cluster().name())
                                && other.getKey()
                                        .nodeType()
                                        .name()
                                        .equals(candidate.nodeType().name()))
                        .map(Map.Entry::getValue)
                        .max(Comparator.comparing(answer -> answer.start().orElse(Instant.MIN)))
                        .orElse(own);
    }
}
