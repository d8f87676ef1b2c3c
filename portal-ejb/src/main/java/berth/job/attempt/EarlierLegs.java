package berth.job.attempt;

import berth.scheduler.ResourceUsage;
import berth.text.DataSize;
import jakarta.persistence.Column;
import jakarta.persistence.Embeddable;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** When a job's first leg started, and what the legs before its current one used together. It never changes. */
@Embeddable
public class EarlierLegs {
    @Column(name = "legs_started_at")
    private Instant startedAt;

    @Column(name = "legs_seconds")
    private @Nullable Long seconds;

    @Column(name = "legs_cpu_millis")
    private @Nullable Long cpuMillis;

    @Column(name = "legs_peak_bytes")
    private @Nullable Long peakBytes;

    protected EarlierLegs() {}

    public EarlierLegs(Instant startedAt, ResourceUsage used) {
        this.startedAt = startedAt;
        seconds = used.elapsed().map(Duration::toSeconds).orElse(null);
        cpuMillis = used.cpu().map(Duration::toMillis).orElse(null);
        peakBytes = used.peakMemory().map(DataSize::bytes).orElse(null);
    }

    public Instant startedAt() {
        return startedAt;
    }

    public ResourceUsage used() {
        return new ResourceUsage(
                Optional.ofNullable(seconds).map(Duration::ofSeconds),
                Optional.ofNullable(cpuMillis).map(Duration::ofMillis),
                Optional.ofNullable(peakBytes).map(DataSize::new),
                true);
    }
}
