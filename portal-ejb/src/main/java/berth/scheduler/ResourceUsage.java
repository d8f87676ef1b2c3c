package berth.scheduler;

import berth.text.DataSize;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The resources that a job used, as far as its cluster measured them.
 *
 * @param cpu the CPU time of all its processes together
 * @param peakMemory the peak memory of one process
 * @param settled false while the cluster's accounting has yet to report
 */
public record ResourceUsage(
        Optional<Duration> elapsed, Optional<Duration> cpu, Optional<DataSize> peakMemory, boolean settled) {
    public static final ResourceUsage UNKNOWN =
            new ResourceUsage(Optional.empty(), Optional.empty(), Optional.empty(), true);

    /** Returns the use of two runs of a job, one after the other. */
    public ResourceUsage plus(ResourceUsage other) {
        return new ResourceUsage(
                Stream.concat(elapsed.stream(), other.elapsed.stream()).reduce(Duration::plus),
                Stream.concat(cpu.stream(), other.cpu.stream()).reduce(Duration::plus),
                Stream.concat(peakMemory.stream(), other.peakMemory.stream()).max(DataSize::compareTo),
                settled && other.settled);
    }
}
