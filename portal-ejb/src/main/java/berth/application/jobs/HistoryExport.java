package berth.application.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.application.JobAccess;
import berth.job.HistoryEntry;
import berth.job.Job;
import berth.job.JobStore;
import berth.job.sweep.Sweep;
import berth.job.sweep.SweepRounds;
import berth.job.sweep.SweepStore;
import berth.scheduler.ResourceUsage;
import berth.text.Cursor;
import berth.text.DataSize;
import berth.text.format.Csv;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes a user's history as CSV, batch by batch. A sweep is written as its runs, including those that a retry
 * replaced, so that the core-hours add up.
 */
public record HistoryExport(
        JobStore store, SweepStore sweeps, JobAccess.Scope scope, Jobs.Filter filter, ZoneId zone, Clock clock) {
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
                                "notes",
                                "replacedBy"))
                .getBytes(UTF_8));
        // A search can find a run or an earlier round as well as its sweep, so only then can a run come twice.
        boolean searching = filter.text().isPresent() || filter.label().isPresent();
        Set<String> written = new HashSet<>();
        for (List<HistoryEntry> batch = batchAt(Cursor.NEWEST);
                !batch.isEmpty();
                batch = batchAt(Cursor.NEWEST.after(batch.get(batch.size() - 1).position()))) {
            for (HistoryEntry item : batch) {
                for (Row row : rowsOf(item)) {
                    if (!searching
                            || row.sweep().isEmpty()
                            || written.add(row.job().id())) {
                        out.write(line(row).getBytes(UTF_8));
                    }
                }
            }
        }
    }

    private record Row(Job job, Optional<Sweep> sweep, Optional<Job> replacement) {}

    private List<Row> rowsOf(HistoryEntry entry) {
        if (entry instanceof Job job) {
            return List.of(
                    job.belongsToSweep()
                            ? new Row(job, Optional.of(sweeps.latest(job)), sweeps.replacement(job))
                            : new Row(job, Optional.empty(), Optional.empty()));
        }
        Sweep item = entry.asSweep().orElseThrow();
        SweepRounds sweep = new SweepRounds(sweeps.family(item));
        return sweep.runs()
                .filter(run -> item.isListed() || sweep.shows(item, run))
                .sorted(Comparator.comparingInt(Job::runNumber))
                .map(run -> new Row(run, Optional.of(item), sweep.replacementOf(run)))
                .toList();
    }

    private List<HistoryEntry> batchAt(Cursor cursor) {
        return store.search(filter.search(scope, cursor, Jobs.LARGEST_PAGE));
    }

    private String line(Row row) {
        Job job = row.job();
        HistoryEntry item = row.sweep().isPresent() ? row.sweep().get() : job;
        ResourceUsage used = job.used();
        return Csv.row(
                job.id(),
                job.name(),
                cell(row.sweep().map(Sweep::id)),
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
                cell(coreHours(job)),
                cell(used.cpu().map(Duration::toSeconds)),
                cell(used.peakMemory().map(DataSize::mebibytesUp)),
                Stream.concat(item.labels().stream(), job.labels().stream())
                        .distinct()
                        .collect(Collectors.joining(", ")),
                job.notes().isEmpty() ? item.notes() : job.notes(),
                cell(row.replacement().map(Job::id)));
    }

    /**
     * A running job counts with its time so far, as in {@link CoreHours}. Six decimals keep the sum of many short runs
     * accurate.
     */
    private Optional<String> coreHours(Job job) {
        return job.used()
                .elapsed()
                .or(() -> job.startedAt().map(start -> Duration.between(start, clock.instant())))
                .map(time -> BigDecimal.valueOf(job.reservation().leastCores() * Math.max(0, time.toSeconds()))
                        .divide(BigDecimal.valueOf(3600), 6, RoundingMode.HALF_UP)
                        .stripTrailingZeros()
                        .toPlainString());
    }

    private String time(Optional<Instant> time) {
        return cell(time.map(instant -> DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                instant.truncatedTo(ChronoUnit.SECONDS).atZone(zone))));
    }

    private static String cell(Optional<?> value) {
        return value.map(Object::toString).orElse("");
    }
}
