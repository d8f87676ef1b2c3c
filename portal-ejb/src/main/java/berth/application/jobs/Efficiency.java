package berth.application.jobs;

import berth.job.Job;
import berth.scheduler.Leg;
import berth.text.DataSize;
import berth.text.format.Json;
import jakarta.json.JsonObject;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * What a job used, compared with what it reserved. For a sweep, the time and the memory are those of the runs that
 * needed most.
 *
 * @param cpuShare the share of the time that its cores were busy, from 0 to 1
 * @param settled false while a cluster's accounting has yet to report
 */
public record Efficiency(
        Duration elapsed,
        Optional<Duration> walltime,
        long cores,
        Optional<Double> cpuShare,
        Optional<DataSize> peakMemory,
        Optional<DataSize> memory,
        double coreHours,
        boolean settled) {
    /** Returns nothing unless at least one of the jobs has run and ended. */
    public static Optional<Efficiency> of(List<Job> jobs) {
        List<Job> ran =
                jobs.stream().filter(job -> job.used().elapsed().isPresent()).toList();
        List<Job> measured = ran.stream()
                .filter(job -> job.used().cpu().isPresent() && coreSeconds(job) > 0)
                .toList();
        Optional<Job> largest = ran.stream()
                .filter(job -> job.used().peakMemory().isPresent())
                .max(Comparator.comparing(job -> job.used().peakMemory().orElseThrow()));
        return ran.stream()
                .max(Comparator.comparing(job -> job.used().elapsed().orElseThrow()))
                .map(longest -> new Efficiency(
                        longest.used().elapsed().orElseThrow(),
                        longest.reservation()
                                .walltime()
                                .map(each -> each.multipliedBy(
                                        longest.attempt().leg().map(Leg::number).orElse(1))),
                        longest.reservation().leastCores(),
                        cpuShareOf(measured),
                        largest.flatMap(job -> job.used().peakMemory()),
                        largest.orElse(longest).reservation().memoryPerRank(),
                        rounded(ran.stream().mapToLong(Efficiency::coreSeconds).sum() / 3600.0),
                        ran.stream().allMatch(job -> job.used().settled())));
    }

    private static long coreSeconds(Job job) {
        return job.reservation().leastCores()
                * job.used().elapsed().orElseThrow().toSeconds();
    }

    private static Optional<Double> cpuShareOf(List<Job> measured) {
        if (measured.isEmpty()) {
            return Optional.empty();
        }
        long busyMillis = measured.stream()
                .mapToLong(job -> job.used().cpu().orElseThrow().toMillis())
                .sum();
        long reservedSeconds =
                measured.stream().mapToLong(Efficiency::coreSeconds).sum();
        return Optional.of(rounded(Math.min(1, busyMillis / 1e3 / reservedSeconds)));
    }

    static double rounded(double value) {
        return Math.round(value * 1000) / 1000.0;
    }

    public Optional<Double> timeShare() {
        return walltime.map(limit -> rounded((double) elapsed.toSeconds() / limit.toSeconds()));
    }

    public Optional<Double> memoryShare() {
        return peakMemory.flatMap(peak -> memory.map(limit -> rounded((double) peak.bytes() / limit.bytes())));
    }

    public JsonObject toJson() {
        return Json.object(
                "elapsedSeconds",
                elapsed,
                "walltimeSeconds",
                walltime,
                "timeShare",
                timeShare(),
                "cores",
                cores,
                "cpuShare",
                cpuShare,
                "peakMemoryMiB",
                peakMemory.map(DataSize::mebibytesUp),
                "memoryPerRankMiB",
                memory.map(DataSize::mebibytesUp),
                "memoryShare",
                memoryShare(),
                "coreHours",
                coreHours,
                "settled",
                settled);
    }
}
