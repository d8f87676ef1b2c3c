package berth.application;

import berth.dispatch.Job;
import berth.dispatch.JobState;
import berth.dispatch.JobStore;
import berth.dispatch.Stuck;
import berth.scheduler.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The portal's figures in the text format of Prometheus. Counters are this node's; the gauges of jobs and clusters are the same on every node. */
final class Metrics {
    private final StringBuilder text = new StringBuilder();

    Metrics(Site site, JobStore store, Instant now) {
        Map<JobState, Long> counts = store.countByState();
        family("jobs", "gauge", "Jobs by state");
        Stream.of(JobState.values()).forEach(state -> sample("jobs", counts.getOrDefault(state, 0L), "state", state));
        List<Job> unfinished = store.unfinished();
        Stuck stuck = new Stuck(site.schedulers().keySet(), now);
        family("jobs_stuck", "gauge", "Jobs that wait for a fault to pass, or take too long over a step");
        sample(
                "jobs_stuck",
                unfinished.stream().flatMap(job -> stuck.why(job).stream()).count());
        family("dispatch_oldest_seconds", "gauge", "Age of the oldest job that no scheduler has yet");
        sample(
                "dispatch_oldest_seconds",
                unfinished.stream()
                        .filter(job -> job.state().isBefore(JobState.QUEUED))
                        .mapToLong(
                                job -> Duration.between(job.acceptedAt(), now).toSeconds())
                        .max()
                        .orElse(0));
        family("dispatch_delay_seconds", "summary", "Time from accepting a job until its scheduler has it");
        site.crews().forEach((cluster, crew) -> {
            sample("dispatch_delay_seconds_sum", crew.delaySeconds(), "cluster", cluster);
            sample("dispatch_delay_seconds_count", crew.handedOver(), "cluster", cluster);
        });
        clusters(site);
        family("source_up", "gauge", "Whether the last reading of a source succeeded");
        site.sources()
                .forEach(source -> sample(
                        "source_up",
                        source.triedAt().isPresent() && source.failure().isEmpty() ? 1 : 0,
                        "source",
                        source.name()));
        family("source_age_seconds", "gauge", "Time since a source was last read whole");
        site.sources()
                .forEach(source -> source.readAt()
                        .ifPresent(time -> sample(
                                "source_age_seconds",
                                Duration.between(time, now).toSeconds(),
                                "source",
                                source.name())));
        family("nodes", "gauge", "Portal nodes that are alive");
        sample("nodes", site.nodes());
    }

    private void clusters(Site site) {
        family("cluster_up", "gauge", "Whether a cluster's login node and scheduler answer");
        new TreeMap<>(site.logins())
                .forEach(
                        (cluster, login) -> sample("cluster_up", login.outage().isEmpty() ? 1 : 0, "cluster", cluster));
        Map<String, Scheduler> schedulers = new TreeMap<>(site.schedulers());
        family("remote_calls_total", "counter", "Scripts run on a cluster");
        schedulers.forEach((cluster, scheduler) -> {
            sample("remote_calls_total", scheduler.calls().answered(), "cluster", cluster, "outcome", "answered");
            sample("remote_calls_total", scheduler.calls().failed(), "cluster", cluster, "outcome", "failed");
        });
        family("remote_call_seconds_total", "counter", "Time spent in them");
        schedulers.forEach((cluster, scheduler) ->
                sample("remote_call_seconds_total", scheduler.calls().seconds(), "cluster", cluster));
    }

    private void family(String name, String type, String help) {
        text.append("# HELP berth_%1$s %2$s.\n# TYPE berth_%1$s %3$s\n".formatted(name, help, type));
    }

    /** The settings allow no character in a name that would need escaping here. */
    private void sample(String name, Number value, Object... labels) {
        String pairs = IntStream.range(0, labels.length / 2)
                .mapToObj(i -> labels[2 * i] + "=\"" + labels[2 * i + 1] + '"')
                .collect(Collectors.joining(","));
        text.append("berth_")
                .append(name)
                .append(pairs.isEmpty() ? "" : "{" + pairs + "}")
                .append(' ')
                .append(value)
                .append('\n');
    }

    String text() {
        return text.toString();
    }
}
