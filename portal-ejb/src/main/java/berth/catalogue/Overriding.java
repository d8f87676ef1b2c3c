package berth.catalogue;

import berth.settings.Overrides;
import berth.text.Message;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Applies the admin's overrides to the queues of one cluster. */
public final class Overriding {
    private final Overrides overrides;
    private final IdentityHashMap<List<Softenv>, List<Softenv>> software = new IdentityHashMap<>();
    private final IdentityHashMap<NodeType, NodeType> nodeTypes = new IdentityHashMap<>();

    private Overriding(Overrides overrides) {
        this.overrides = overrides;
    }

    public static List<Queue> apply(Overrides overrides, List<Queue> queues) {
        Overriding overriding = new Overriding(overrides);
        return queues.stream()
                .flatMap(queue -> overriding.queue(queue).stream())
                .toList();
    }

    /** The names in the overrides that match nothing, which are most likely misspelt. */
    public static List<Finding> unmatched(Overrides overrides, List<Queue> queues) {
        List<Softenv> softenvs = new Overriding(overrides).softenvs(Queue.softenvsIn(queues));
        List<Softenv> before = Queue.softenvsIn(queues);
        return Stream.of(
                        overrides.queues().stream()
                                .map(Overrides.Queue::name)
                                .filter(name -> queues.stream()
                                        .noneMatch(queue -> queue.name().equals(name))),
                        overrides.nodeTypes().stream()
                                .map(Overrides.NodeType::name)
                                .filter(name -> Queue.nodeTypesOf(queues).stream()
                                        .noneMatch(type -> type.name().equals(Optional.of(name)))),
                        overrides.softenvs().stream()
                                .filter(each -> !each.add())
                                .map(Overrides.Softenv::name)
                                .filter(name -> before.stream().noneMatch(softenv -> softenv.matches(name))),
                        overrides.defaultSoftenvs().orElse(List.of()).stream()
                                .filter(name -> softenvs.stream().noneMatch(softenv -> softenv.matches(name))),
                        overrides.defaultMpi().stream()
                                .filter(name -> softenvs.stream().noneMatch(softenv -> isMpi(softenv, name))))
                .flatMap(names -> names)
                .flatMap(name -> queues.stream()
                        .limit(1)
                        .map(Queue::cluster)
                        .map(cluster -> new Finding(
                                Finding.Severity.WARNING,
                                cluster.source(),
                                cluster.name(),
                                "",
                                Message.of("finding.override", name))))
                .toList();
    }

    private Optional<Queue> queue(Queue queue) {
        Queue.Limits limits = onTerms(queue.limits(), overrides.everyQueue());
        Origin origin = queue.origin();
        for (Overrides.Queue given : overrides.queues()) {
            if (given.name().equals(queue.name())) {
                if (given.hidden()) {
                    return Optional.empty();
                }
                limits = new Queue.Limits(
                        given.maxWalltime().or(limits::maxWalltime),
                        limits.maxParallelWalltime()
                                .filter(any -> given.maxWalltime().isEmpty()),
                        limits.minWalltime(),
                        given.defaultWalltime().or(limits::defaultWalltime),
                        given.maxCores().or(limits::maxCores),
                        given.maxNodes().or(limits::maxNodes),
                        limits.maxMemory(),
                        limits.maxDisk(),
                        given.terms().wholeNodes().orElse(limits.wholeNodes()),
                        given.terms().needsAccount().orElse(limits.needsAccount()));
                origin = marked(
                        origin,
                        Map.of(
                                "maxWalltime",
                                given.maxWalltime(),
                                "defaultWalltime",
                                given.defaultWalltime(),
                                "maxCores",
                                given.maxCores(),
                                "maxNodes",
                                given.maxNodes()));
            }
        }
        List<NodeType> types = queue.nodeTypes().stream()
                .map(type -> nodeTypes.computeIfAbsent(type, this::nodeType))
                .toList();
        return Optional.of(new Queue(
                queue.cluster(),
                queue.name(),
                queue.sourceId(),
                queue.state(),
                limits,
                queue.load(),
                types,
                types.isEmpty() ? softenvs(queue.softenvs()) : Queue.softenvsOf(types),
                queue.access(),
                queue.freshness(),
                origin));
    }

    private static Queue.Limits onTerms(Queue.Limits limits, Overrides.Terms terms) {
        return new Queue.Limits(
                limits.maxWalltime(),
                limits.maxParallelWalltime(),
                limits.minWalltime(),
                limits.defaultWalltime(),
                limits.maxCores(),
                limits.maxNodes(),
                limits.maxMemory(),
                limits.maxDisk(),
                terms.wholeNodes().orElse(limits.wholeNodes()),
                terms.needsAccount().orElse(limits.needsAccount()));
    }

    private NodeType nodeType(NodeType published) {
        NodeType type = changed(published, overrides.everyNode(), softenvs(published.softenvs()));
        for (Overrides.NodeType given : overrides.nodeTypes()) {
            if (published.name().equals(Optional.of(given.name()))) {
                type = changed(type, given, type.softenvs());
            }
        }
        return type;
    }

    private static NodeType changed(NodeType type, Overrides.NodeType given, List<Softenv> softenvs) {
        Optional<List<String>> interconnects = Optional.of(given.interconnects().stream()
                        .map(Synonyms::canonical)
                        .distinct()
                        .toList())
                .filter(names -> !names.isEmpty());
        return new NodeType(
                type.name(),
                type.count(),
                given.cores().or(type::cores),
                given.memory().or(type::memory),
                given.localDisk().or(type::localDisk),
                given.architecture().map(Synonyms::canonical).or(type::architecture),
                interconnects.orElse(type.interconnects()),
                new Gpus(
                        given.gpus().orElse(type.gpus().count()),
                        given.gpuModel().or(type.gpus()::model)),
                given.constraint().or(type::constraint),
                softenvs,
                marked(
                        type.origin(),
                        Map.of(
                                "cores",
                                given.cores(),
                                "memory",
                                given.memory(),
                                "localDisk",
                                given.localDisk(),
                                "architecture",
                                given.architecture(),
                                "interconnect",
                                interconnects,
                                "gpus",
                                given.gpus(),
                                "constraint",
                                given.constraint())));
    }

    private static Origin marked(Origin origin, Map<String, Optional<?>> given) {
        Origin marked = origin;
        for (Map.Entry<String, Optional<?>> field : given.entrySet()) {
            marked = field.getValue().isPresent() ? marked.with(field.getKey(), "") : marked;
        }
        return marked;
    }

    private List<Softenv> softenvs(List<Softenv> published) {
        return software.computeIfAbsent(published, any -> {
            List<Softenv> all = Stream.concat(
                            published.stream(),
                            overrides.softenvs().stream()
                                    .filter(given -> given.add()
                                            && published.stream()
                                                    .noneMatch(softenv ->
                                                            softenv.label().equalsIgnoreCase(given.name())))
                                    .map(given -> Softenv.ofModule(given.name(), Optional.empty(), false, false)))
                    .flatMap(softenv -> described(softenv).stream())
                    .sorted(Softenv.BY_NAME)
                    .toList();
            Optional<List<Softenv>> defaults = overrides
                    .defaultSoftenvs()
                    .map(names -> names.stream()
                            .flatMap(name -> best(all, softenv -> softenv.matches(name)).stream())
                            .toList());
            Optional<Softenv> mpi = overrides.defaultMpi().flatMap(name -> best(all, softenv -> isMpi(softenv, name)));
            return all.stream()
                    .map(softenv -> new Softenv(
                            softenv.name(),
                            softenv.version(),
                            softenv.description(),
                            softenv.module(),
                            defaults.map(chosen -> chosen.contains(softenv)).orElse(softenv.byDefault()),
                            softenv.defaultVersion(),
                            softenv.mpi()
                                    .map(own -> new Softenv.Mpi(
                                            own.type(),
                                            mpi.map(softenv::equals).orElse(own.byDefault()),
                                            own.launcher())),
                            softenv.origin()))
                    .toList();
        });
    }

    private Optional<Softenv> described(Softenv published) {
        Softenv softenv = published;
        for (Overrides.Softenv given : overrides.softenvs()) {
            if (published.matches(given.name())) {
                if (given.hidden()) {
                    return Optional.empty();
                }
                Optional<Softenv.Mpi> before = softenv.mpi();
                Optional<Softenv.Mpi> mpi = given.mpi()
                        .map(Synonyms::canonical)
                        .or(() -> before.map(Softenv.Mpi::type))
                        .map(type -> new Softenv.Mpi(
                                type,
                                before.filter(Softenv.Mpi::byDefault).isPresent(),
                                given.launcher()
                                        .map(Softenv.Launcher::named)
                                        .or(() -> before.map(Softenv.Mpi::launcher))
                                        .orElse(Softenv.Launcher.MPIRUN)));
                softenv = new Softenv(
                        softenv.name(),
                        softenv.version(),
                        given.description().or(softenv::description),
                        softenv.module(),
                        softenv.byDefault(),
                        softenv.defaultVersion(),
                        mpi,
                        softenv.origin());
            }
        }
        return Optional.of(softenv);
    }

    private static boolean isMpi(Softenv softenv, String name) {
        return softenv.mpi().isPresent() && (softenv.matches(name) || softenv.isMpi(name));
    }

    private static Optional<Softenv> best(List<Softenv> softenvs, Predicate<Softenv> wanted) {
        return softenvs.stream()
                .filter(wanted)
                .max(Comparator.comparing(Softenv::defaultVersion).thenComparing(Softenv.BY_NAME));
    }
}
