package berth.application;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.dispatch.Job;
import berth.dispatch.JobStore;
import berth.dispatch.StudyStore;
import berth.scheduler.Consumption;
import berth.text.Csv;
import berth.text.DataSize;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A user's history as CSV, written batch by batch. A sweep's runs stand in its place, so that a column adds up. */
public record HistoryExport(JobStore store, StudyStore studies, String ownerId, Jobs.Filter filter, ZoneId zone) {
    public void writeTo(OutputStream out) throws IOException {
        out.write((Csv.MARK
                        + Csv.row(
                                "id",
                                "name",
                                "sweep",
                                "parameters",
                                "state",
                                "reason",
                                "exitCode",
                                "queue",
                                "cores",
                                "submitted",
                                "started",
                                "ended",
                                "seconds",
                                "coreHours",
                                "cpuSeconds",
                                "peakMemoryMiB",
                                "labels",
                                "notes"))
                .getBytes(UTF_8));
        for (List<Job> batch = olderThan(Optional.empty());
                !batch.isEmpty();
                batch = olderThan(Optional.of(batch.get(batch.size() - 1).position()))) {
            for (Job item : batch) {
                for (Job job : item.isSweep() ? studies.runs(item) : List.of(item)) {
                    out.write(row(item, job).getBytes(UTF_8));
                }
            }
        }
    }

    private List<Job> olderThan(Optional<Long> position) {
        return store.search(filter.search(ownerId, position, Jobs.LARGEST_PAGE));
    }

    private String row(Job item, Job job) {
        Consumption used = job.used();
        return Csv.row(
                job.id(),
                job.name(),
                item.isSweep() ? item.id() : "",
                job.values().entrySet().stream().map(Object::toString).collect(Collectors.joining(" ")),
                job.state(),
                job.reason(),
                cell(job.exitCode()),
                job.queueId(),
                job.reservation().leastCores(),
                time(Optional.of(job.acceptedAt())),
                time(job.startedAt()),
                time(job.endedAt()),
                cell(used.elapsed().map(Duration::toSeconds)),
                cell(Efficiency.of(List.of(job)).map(Efficiency::coreHours)),
                cell(used.cpu().map(Duration::toSeconds)),
                cell(used.peakMemory().map(DataSize::mebibytesUp)),
                Stream.concat(item.labels().stream(), job.labels().stream())
                        .distinct()
                        .collect(Collectors.joining(", ")),
                job.notes().isEmpty() ? item.notes() : job.notes());
    }

    private String time(Optional<Instant> time) {
        return cell(time.map(instant -> DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                instant.truncatedTo(ChronoUnit.SECONDS).atZone(zone))));
    }

    private static String cell(Optional<?> value) {
        return value.map(Object::toString).orElse("");
    }
}
