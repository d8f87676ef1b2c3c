package berth.web.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.catalogue.Freshness;
import berth.catalogue.Queue;
import berth.catalogue.findings.RawEntry;
import berth.description.Parameters;
import berth.dispatch.DatabaseOutage;
import berth.job.HistoryEntry;
import berth.placement.Reservation;
import berth.text.DataSize;
import berth.text.Durations;
import berth.text.Language;
import berth.web.Viewer;
import berth.web.pages.submit.NodePicture;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.servlet.http.HttpServletRequest;
import java.net.URLEncoder;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.YearMonth;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Formats values for the pages, which call it as {@code show}. */
@Named("show")
@ApplicationScoped
public class Formats {
    private static final int FEW = 6;
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss VV");

    @Inject
    HttpServletRequest request;

    @Inject
    Clock clock;

    public Viewer getViewer() {
        return Viewer.of(request);
    }

    public Instant getNow() {
        return clock.instant();
    }

    public String time(Instant instant) {
        return TIME.format(instant.atZone(getViewer().zone()));
    }

    public String month(YearMonth month) {
        return DateTimeFormatter.ofPattern("LLLL uuuu", locale()).format(month);
    }

    public String hours(double hours) {
        return String.format(locale(), hours == 0 || hours >= 100 ? "%,.0f" : hours >= 1 ? "%.1f" : "%.3f", hours);
    }

    public String percent(double share) {
        return Math.round(100 * share) + " %";
    }

    private static Locale locale() {
        return Locale.forLanguageTag(Language.current().toString());
    }

    public String size(long bytes) {
        return new DataSize(bytes).toString();
    }

    /** Formats the content of an {@code Optional}, or returns {@code otherwise} if it is empty. */
    public String value(Optional<?> value, String otherwise) {
        return value.map(present -> present instanceof Duration length ? Durations.inWords(length) : present.toString())
                .orElse(otherwise);
    }

    public String duration(Duration length) {
        return Durations.inWords(length);
    }

    public String list(Collection<String> items, String otherwise) {
        return items.isEmpty() ? otherwise : String.join(", ", items);
    }

    public String runTime(HistoryEntry job) {
        return job.startedAt()
                .map(start ->
                        Durations.inWords(Duration.between(start, job.endedAt().orElseGet(clock::instant))
                                .truncatedTo(ChronoUnit.SECONDS)))
                .orElse("");
    }

    /** Encodes a value for the query string of a link. */
    public String query(String text) {
        return URLEncoder.encode(text, UTF_8);
    }

    public NodePicture picture(Reservation reservation) {
        return NodePicture.of(reservation);
    }

    public String age(Instant since) {
        return Durations.inWords(new Freshness(since, Optional.empty()).age(clock.instant()));
    }

    /** Lists the first few items in sorted order, and says how many more there are. */
    public String firstFew(Collection<String> items, String otherwise) {
        return list(items.stream().sorted().limit(FEW).toList(), otherwise)
                + (items.size() > FEW ? ", + " + (items.size() - FEW) : "");
    }

    /** Lists the parameters' values of a sweep's first few runs. */
    public String firstRuns(Parameters parameters) {
        return parameters.runs().stream()
                .limit(FEW)
                .map(run -> run.entrySet().stream().map(Object::toString).collect(Collectors.joining(" ")))
                .collect(Collectors.joining("; ", "", parameters.runs().size() > FEW ? "; …" : "."));
    }

    /** Returns the share of a queue's cores that is free, in percent, or -1 if that is not known. */
    public long freePercent(Queue queue) {
        return queue.totalCores()
                .flatMap(all -> queue.load().freeSlots().map(free -> 100 * Math.min(all, free) / all))
                .orElse(-1L);
    }

    public String freeCores(Queue queue) {
        return queue.load().freeSlots().orElseThrow()
                + queue.totalCores().map(all -> " / " + all).orElse("");
    }

    /**
     * Writes an entry in the style of LDIF, but without folding lines or encoding values, so that people can read it.
     */
    public String ldif(RawEntry entry) {
        return entry.attributes().entrySet().stream()
                .flatMap(each -> each.getValue().stream().map(value -> each.getKey() + ": " + value))
                .collect(Collectors.joining("\n", "dn: " + entry.dn() + "\n", ""))
                .replaceAll("[\\p{Cc}&&[^\\n]]", " ");
    }

    public boolean isDatabaseOutage(@Nullable Throwable failure) {
        return failure != null && DatabaseOutage.ofDatabase(failure);
    }
}
