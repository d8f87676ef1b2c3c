package berth.gridengine;

import berth.catalogue.Queue;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a job's request depends on in one queue. Discovery publishes these facts, and plans and batch scripts read them back. */
record QueueFacts(
        List<ParallelEnvironment> environments,
        Optional<Consumable> memory,
        Optional<Consumable> gpus,
        Optional<String> exclusive,
        boolean hasProjects) {
    /** @param rule {@code $pe_slots}, {@code $fill_up}, {@code $round_robin} or the slots on each host */
    record ParallelEnvironment(String name, String rule) {}

    /** @param per {@code YES} if it counts for each slot, and else {@code JOB} or {@code HOST} */
    record Consumable(String name, String per) {
        boolean isPerSlot() {
            return per.equals("YES");
        }
    }

    /** The planner asks for a queue's facts in each check of each node type. */
    private static final LoadingCache<List<String>, QueueFacts> PARSED =
            Caffeine.newBuilder().maximumSize(1000).build(QueueFacts::parse);

    static QueueFacts of(Queue queue) {
        return PARSED.get(queue.policy().schedulerFacts());
    }

    private static QueueFacts parse(List<String> facts) {
        return new QueueFacts(
                values(facts, "pe")
                        .map(words -> new ParallelEnvironment(words[1], words[2]))
                        .sorted(Comparator.comparing(ParallelEnvironment::name))
                        .toList(),
                values(facts, "memory")
                        .map(words -> new Consumable(words[1], words[2]))
                        .findFirst(),
                values(facts, "gpus")
                        .map(words -> new Consumable(words[1], words[2]))
                        .findFirst(),
                values(facts, "exclusive").map(words -> words[1]).findFirst(),
                facts.contains("projects"));
    }

    private static Stream<String[]> values(List<String> facts, String kind) {
        return facts.stream()
                .filter(fact -> fact.matches(kind + " [\\w.+-]+ \\$?\\w+"))
                .map(fact -> fact.split(" ", 3));
    }

    List<String> published() {
        return Stream.of(
                        environments.stream().map(each -> "pe " + each.name() + " " + each.rule()),
                        memory.map(each -> "memory " + each.name() + " " + each.per()).stream(),
                        gpus.map(each -> "gpus " + each.name() + " " + each.per()).stream(),
                        exclusive.map(name -> "exclusive " + name + " YES").stream(),
                        Stream.of("projects").filter(any -> hasProjects))
                .flatMap(facts -> facts)
                .sorted()
                .toList();
    }
}
