package berth.web.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.dispatch.Job;
import berth.placement.Reservation;
import berth.text.DataSize;
import berth.text.Times;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Named;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Optional;

/** Values as the pages show them. */
@Named("show")
@ApplicationScoped
public class Formats {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss 'UTC'").withZone(ZoneOffset.UTC);

    public String time(Instant instant) {
        return TIME.format(instant);
    }

    public String size(long bytes) {
        return new DataSize(bytes).toString();
    }

    /** What is in an {@code Optional}, or {@code otherwise}. */
    public String value(Optional<?> value, String otherwise) {
        return value.map(present -> present instanceof Duration length ? Times.format(length) : present.toString())
                .orElse(otherwise);
    }

    public String length(Duration length) {
        return Times.format(length);
    }

    public String list(Collection<String> items, String otherwise) {
        return items.isEmpty() ? otherwise : String.join(", ", items);
    }

    public String runTime(Job job) {
        return job.startedAt()
                .map(start -> Times.format(Duration.between(start, job.endedAt().orElseGet(Instant::now))
                        .truncatedTo(ChronoUnit.SECONDS)))
                .orElse("");
    }

    public String query(String text) {
        return URLEncoder.encode(text, UTF_8);
    }

    public NodePicture picture(Reservation reservation) {
        return NodePicture.of(reservation);
    }
}
