package berth.scheduler;

import berth.text.DataSize;
import java.time.Duration;
import java.util.Optional;

/**
 * What a job used, as far as its cluster measured it.
 *
 * @param cpu of all its processes together
 * @param peakMemory of one process
 * @param settled false while the cluster's accounting is still to report
 */
public record Consumption(
        Optional<Duration> elapsed, Optional<Duration> cpu, Optional<DataSize> peakMemory, boolean settled) {
    public static final Consumption UNKNOWN =
            new Consumption(Optional.empty(), Optional.empty(), Optional.empty(), true);
}
