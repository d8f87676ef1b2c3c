package berth.web.pages;

import berth.application.Planning;
import berth.catalogue.Queue;
import berth.catalogue.Softenv;
import berth.catalogue.Versions;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

@Named
@RequestScoped
public class SoftwarePage {
    /** One version of one program, and the queues that have it. */
    public record Row(Softenv softenv, String description, Set<String> queues, Set<String> defaultOn) {}

    @Inject
    Planning planning;

    @Inject
    ExternalContext external;

    private List<Row> rows;

    @PostConstruct
    void load() {
        String wanted =
                external.getRequestParameterMap().getOrDefault("q", "").strip().toLowerCase(Locale.ROOT);
        Map<String, Row> byLabel = new HashMap<>();
        for (Queue queue : planning.isReady() ? planning.catalogue().queues() : List.<Queue>of()) {
            for (Softenv softenv : queue.softenvs()) {
                String description = softenv.description().orElse("");
                if ((softenv.label() + "\n" + description)
                        .toLowerCase(Locale.ROOT)
                        .contains(wanted)) {
                    Row row = byLabel.computeIfAbsent(
                            softenv.label().toLowerCase(Locale.ROOT),
                            label -> new Row(softenv, description, new TreeSet<>(), new TreeSet<>()));
                    row.queues().add(queue.id());
                    if (softenv.byDefault()) {
                        row.defaultOn().add(queue.cluster().name());
                    }
                }
            }
        }
        rows = byLabel.values().stream()
                .sorted(Comparator.comparing((Row row) -> row.softenv().name(), String.CASE_INSENSITIVE_ORDER)
                        .thenComparing(row -> row.softenv().version().orElse(""), Versions::compare))
                .toList();
    }

    public List<Row> getRows() {
        return rows;
    }
}
