package berth.catalogue;

import static berth.catalogue.Finding.Severity.ERROR;
import static berth.catalogue.Finding.Severity.NOTE;
import static berth.catalogue.Finding.Severity.WARNING;

import berth.settings.Settings;
import berth.text.Message;
import berth.text.SchedulerWord;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Looks through one cluster for what is missing, contradictory or implausible. It never corrects a value. */
public final class Audit {
    private static final Duration LONGEST_LIKELY = Duration.ofDays(45);
    private static final long MOST_CORES_LIKELY = 1024;
    private static final long LEAST_MIB_A_CORE = 128;
    private static final long MOST_MIB_A_CORE = 1 << 20;

    private final Cluster cluster;
    private final List<Finding> findings = new ArrayList<>();

    private Audit(Cluster cluster) {
        this.cluster = cluster;
    }

    public static List<Finding> of(Catalogue catalogue, Instant now) {
        List<Finding> all = new ArrayList<>();
        catalogue.byCluster().forEach((cluster, queues) -> {
            Audit audit = new Audit(cluster);
            audit.cluster(queues, now);
            queues.forEach(audit::queue);
            Queue.nodeTypesOf(queues).forEach(audit::nodeType);
            audit.software(Queue.softenvsIn(queues));
            audit.findings.stream().distinct().forEach(all::add);
        });
        return all;
    }

    private void add(Finding.Severity severity, String subject, String dn, String code, Object... arguments) {
        findings.add(new Finding(severity, cluster.source(), subject, dn, Message.of(code, arguments)));
    }

    private void note(Finding.Severity severity, String code, Object... arguments) {
        add(severity, cluster.name(), cluster.origin().dn(), code, arguments);
    }

    private void cluster(List<Queue> queues, Instant now) {
        queues.stream()
                .filter(queue -> queue.freshness().isStale(now))
                .findFirst()
                .ifPresent(queue -> add(
                        WARNING,
                        cluster.name(),
                        queue.origin().dn(),
                        "finding.stale",
                        queue.freshness().age(now)));
        if (cluster.freeDisk().isEmpty()) {
            note(NOTE, "finding.no-disk");
        }
    }

    private void queue(Queue queue) {
        Queue.Limits limits = queue.limits();
        String dn = queue.origin().dn();
        if (!SchedulerWord.is(queue.name())) {
            add(ERROR, queue.id(), dn, "finding.queue-name", queue.name());
        }
        if (queue.nodeTypes().isEmpty()) {
            add(WARNING, queue.id(), dn, "finding.no-nodes");
        }
        // Discovery and the settings give their times with a unit.
        if (!cluster.isDiscovered() && !queue.origin().dnOf("maxWalltime").isEmpty()) {
            limits.maxWalltime().ifPresent(limit -> walltime(queue, limit));
        }
        Stream.of(limits.minWalltime(), limits.defaultWalltime())
                .flatMap(Optional::stream)
                .forEach(time -> limits.maxWalltime()
                        .filter(most -> most.compareTo(time) < 0)
                        .ifPresent(most -> add(WARNING, queue.id(), dn, "finding.walltimes", time, most)));
        if (limits.maxCores().equals(Optional.of(1L))) {
            add(NOTE, queue.id(), dn, "finding.serial-only");
        }
        queue.totalCores()
                .ifPresent(all -> queue.load()
                        .freeSlots()
                        .filter(free -> free > all)
                        .ifPresent(free -> add(
                                WARNING,
                                queue.id(),
                                queue.origin().dnOf("freeSlots"),
                                "finding.free-slots",
                                free,
                                all)));
        if (queue.nodeTypes().size() > 1
                && queue.nodeTypes().stream().anyMatch(type -> type.constraint().isEmpty())) {
            add(WARNING, queue.id(), dn, "finding.mixed-nodes");
        }
    }

    /** Sites choose round limits. So 48 minutes is more likely 48 hours, and 120 days more likely 2. */
    private void walltime(Queue queue, Duration limit) {
        long seconds = limit.toSeconds();
        boolean oddlyShort = seconds <= 120 || (seconds % 300 != 0 && seconds % 60 == 0 && limit.toHours() < 8);
        if (cluster.schema() == Cluster.Schema.GLUE_2 && oddlyShort) {
            add(WARNING, queue.id(), queue.origin().dn(), "finding.walltime-unit", limit, limit.multipliedBy(60));
        } else if (limit.compareTo(LONGEST_LIKELY) > 0 && cluster.schema() != Cluster.Schema.GLUE_2) {
            add(WARNING, queue.id(), queue.origin().dn(), "finding.walltime-unit", limit, limit.dividedBy(60));
        }
    }

    private void nodeType(NodeType type) {
        String name = type.name().orElse("?");
        String dn = type.origin().dn();
        List<String> missing = new ArrayList<>();
        Map.of("cores", type.cores(), "memory", type.memory(), "architecture", type.architecture())
                .forEach((field, value) -> missing.addAll(value.isEmpty() ? List.of(field) : List.of()));
        if (!missing.isEmpty()) {
            add(WARNING, cluster.name(), dn, "finding.node-unknown", name, new TreeSet<>(missing));
        }
        if (type.interconnects().isEmpty()) {
            add(NOTE, cluster.name(), dn, "finding.no-interconnect", name);
        }
        type.cores()
                .filter(cores -> cores > MOST_CORES_LIKELY)
                .ifPresent(cores -> add(WARNING, cluster.name(), dn, "finding.cores", name, cores));
        type.memory().ifPresent(memory -> {
            long share = memory.mebibytesDown() / type.cores().orElse(1L);
            if (share < LEAST_MIB_A_CORE || (type.cores().isPresent() && share > MOST_MIB_A_CORE)) {
                add(WARNING, cluster.name(), type.origin().dnOf("memory"), "finding.memory", name, memory);
            }
        });
    }

    private void software(List<Softenv> softenvs) {
        if (softenvs.isEmpty()) {
            note(WARNING, "finding.no-software");
            return;
        }
        // This machine's programs are on the path, with nothing to load.
        if (softenvs.stream().noneMatch(Softenv::byDefault) && !cluster.source().equals(Settings.LOCAL)) {
            note(NOTE, "finding.no-default");
        }
        List<Softenv> mpis =
                softenvs.stream().filter(softenv -> softenv.mpi().isPresent()).toList();
        List<Softenv> chosen = mpis.stream()
                .filter(softenv ->
                        softenv.byDefault() || softenv.mpi().orElseThrow().byDefault())
                .toList();
        if (mpis.isEmpty()) {
            note(WARNING, "finding.no-mpi");
        } else if (names(mpis).size() > 1 && names(chosen).size() != 1) {
            note(WARNING, "finding.default-mpi", names(mpis));
        }
        softenvs.stream()
                .filter(Softenv::defaultVersion)
                .collect(Collectors.groupingBy(Softenv::name, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .filter(versions -> versions.size() > 1)
                .forEach(versions -> add(
                        WARNING,
                        cluster.name(),
                        versions.get(0).origin().dn(),
                        "finding.default-versions",
                        versions.stream().map(Softenv::label).toList()));
    }

    private static Set<String> names(List<Softenv> softenvs) {
        return softenvs.stream().map(Softenv::name).collect(Collectors.toCollection(TreeSet::new));
    }
}
