package berth.web.pages;

import berth.application.submit.Planning;
import berth.catalogue.Queue;
import berth.catalogue.Softenv;
import berth.catalogue.Versions;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Lists the software of all clusters, with one row for each version of a program. */
@Named
@RequestScoped
public class SoftwarePage {
    private static final int PAGE_SIZE = 200;
    private static final Sorting<Row> SORTING = new Sorting<Row>()
            .byText("software", row -> row.softenv().label())
            .byText("description", Row::description)
            .by("queues", row -> row.queues().size());

    /** One version of one program, and the queues that have it. */
    public record Row(Softenv softenv, String description, List<String> queues, Set<String> defaultOn) {}

    @Inject
    Planning planning;

    @Inject
    ExternalContext external;

    private Slice<Row> rows;

    @PostConstruct
    void load() {
        Query query = new Query(external);
        Predicate<String> wanted = query.search();
        // Queues share their list of software, so grouping by its identity searches each list only once.
        IdentityHashMap<List<Softenv>, List<Queue>> bySoftware = new IdentityHashMap<>();
        planning.catalogueOrEmpty()
                .queues()
                .forEach(queue -> bySoftware
                        .computeIfAbsent(queue.softenvs(), any -> new ArrayList<>())
                        .add(queue));
        Map<String, Row> byLabel = new HashMap<>();
        bySoftware.forEach((softenvs, queues) -> {
            List<String> ids = queues.stream().map(Queue::id).toList();
            for (Softenv softenv : softenvs) {
                String description = softenv.description().orElse("");
                if (wanted.test(softenv.label() + "\n" + description)) {
                    Row row = byLabel.computeIfAbsent(
                            softenv.label().toLowerCase(Locale.ROOT),
                            label -> new Row(softenv, description, new ArrayList<>(), new TreeSet<>()));
                    row.queues().addAll(ids);
                    queues.stream()
                            .filter(any -> softenv.byDefault())
                            .forEach(
                                    queue -> row.defaultOn().add(queue.cluster().name()));
                }
            }
        });
        List<Row> found = byLabel.values().stream()
                .sorted(Comparator.comparing((Row row) -> row.softenv().name(), String.CASE_INSENSITIVE_ORDER)
                        .thenComparing(row -> row.softenv().version().orElse(""), Versions::compare))
                .toList();
        rows = query.slice(query.sorted(found, SORTING), PAGE_SIZE);
    }

    public Slice<Row> getRows() {
        return rows;
    }
}
