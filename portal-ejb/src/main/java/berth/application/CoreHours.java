package berth.application;

import berth.text.Csv;
import berth.text.Json;
import jakarta.json.JsonObject;
import java.time.Duration;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a user's jobs had reserved while they ran, by month and cluster. A job that spans two months counts in both. */
public record CoreHours(ZoneId zone, SortedMap<YearMonth, SortedMap<String, Double>> byMonth) {
    static CoreHours of(List<HistoryStore.Stint> stints, YearMonth first, ZoneId zone, Instant now) {
        SortedMap<YearMonth, SortedMap<String, Double>> byMonth = new TreeMap<>(Comparator.reverseOrder());
        for (HistoryStore.Stint stint : stints) {
            Instant end = stint.length().map(stint.start()::plus).orElse(now);
            for (Instant from = stint.start(); from.isBefore(end); ) {
                YearMonth month = YearMonth.from(from.atZone(zone));
                Instant to = Collections.min(List.of(end, startOf(month.plusMonths(1), zone)));
                if (!month.isBefore(first)) {
                    byMonth.computeIfAbsent(month, any -> new TreeMap<>())
                            .merge(
                                    stint.cluster(),
                                    stint.cores() * (Duration.between(from, to).toMillis() / 3.6e6),
                                    Double::sum);
                }
                from = to;
            }
        }
        return new CoreHours(zone, byMonth);
    }

    static Instant startOf(YearMonth month, ZoneId zone) {
        return month.atDay(1).atStartOfDay(zone).toInstant();
    }

    /** The latest first. */
    public List<YearMonth> months() {
        return List.copyOf(byMonth.keySet());
    }

    public List<String> clusters() {
        return byMonth.values().stream()
                .flatMap(month -> month.keySet().stream())
                .distinct()
                .sorted()
                .toList();
    }

    public double of(YearMonth month, String cluster) {
        return Objects.requireNonNull(byMonth.get(month)).getOrDefault(cluster, 0.0);
    }

    public double total(YearMonth month) {
        return clusters().stream().mapToDouble(cluster -> of(month, cluster)).sum();
    }

    private Stream<List<Object>> rows() {
        return byMonth.entrySet().stream()
                .flatMap(month -> month.getValue().entrySet().stream()
                        .map(cluster -> List.<Object>of(
                                month.getKey(), cluster.getKey(), Efficiency.rounded(cluster.getValue()))));
    }

    public String csv() {
        return rows().map(row -> Csv.row(row.toArray()))
                .collect(Collectors.joining("", Csv.MARK + Csv.row("month", "cluster", "coreHours"), ""));
    }

    public JsonObject toJson() {
        return Json.object(
                "zone",
                zone,
                "usage",
                rows().map(row -> Json.object("month", row.get(0), "cluster", row.get(1), "coreHours", row.get(2)))
                        .toList());
    }
}
