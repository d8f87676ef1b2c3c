package berth.pbs;

import berth.catalogue.AccessRules;
import berth.catalogue.Cluster;
import berth.catalogue.Freshness;
import berth.catalogue.Gpus;
import berth.catalogue.JobLimits;
import berth.catalogue.NodeSize;
import berth.catalogue.Origin;
import berth.catalogue.Queue;
import berth.catalogue.QueuePolicy;
import berth.catalogue.Softenv;
import berth.cluster.RemoteShell;
import berth.connector.LoginNode;
import berth.connector.QueueSurvey;
import berth.shell.Bash;
import berth.text.DataSize;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** PBS's answers about its server, queues and nodes. */
record Inventory(
        PbsRecord server, List<PbsRecord> allQueues, List<PbsRecord> vnodes, LoginNode login, boolean includeRestricted)
        implements QueueSurvey.Answer {
    private static final String AVAILABLE = "resources_available.";

    /** These resources name a single node, or describe something that a job cannot choose. */
    private static final Set<String> NOT_CONSTRAINTS = Set.of("arch", "host", "vnode", "vntype");

    static Inventory ask(RemoteShell shell, String area, boolean includeRestricted) throws IOException {
        return shell.runAfterLogin(
                "attempt qstat -Bf\nattempt qstat -Qf\n"
                        + Bash.attempt("set -o pipefail; pbsnodes -av | grep -v '^ *jobs = '") + "\n"
                        + LoginNode.script(area),
                reply -> new Inventory(
                        PbsRecord.all(reply.succeeded()).stream().findFirst().orElse(new PbsRecord("", Map.of())),
                        PbsRecord.all(reply.succeeded()),
                        PbsRecord.all(reply.succeeded()),
                        LoginNode.read(reply),
                        includeRestricted));
    }

    @Override
    public Optional<DataSize> freeDisk() {
        return login.freeDisk();
    }

    @Override
    public List<Queue> queues(
            Cluster cluster, List<Softenv> softenvs, boolean hasUnlistedSoftware, Freshness freshness) {
        List<Queue> queues = new ArrayList<>();
        for (PbsRecord queue : allQueues) {
            // A routing queue stands for the queue behind it that takes the longest jobs.
            PbsRecord target = destinationsOf(queue)
                    .reduce((first, other) -> isLonger(other, first) ? other : first)
                    .orElse(queue);
            List<List<PbsRecord>> hosts = List.copyOf(vnodesOf(target).stream()
                    .collect(Collectors.groupingBy(
                            vnode -> vnode.values().getOrDefault(AVAILABLE + "host", vnode.name()),
                            LinkedHashMap::new,
                            Collectors.toList()))
                    .values());
            AccessRules access = AccessRules.of(Stream.of(
                            queue.text("acl_groups").split(","))
                    .filter(group -> queue.is("acl_group_enable") && !group.isBlank())
                    .map(group -> group.strip().replaceFirst("^\\+?", "group:").replace("group:-", "deny:group:"))
                    .toList());
            Set<String> kindResources = resourcesThatTellKindsApart(hosts);
            List<NodeSize> sizes = hosts.stream()
                    .map(host -> sizeOf(host, kindResources))
                    .filter(size -> size.cores() > 0)
                    .toList();
            // A reservation's queue has a name such as R123.
            if (queue.is("from_route_only")
                    || queue.name().matches("[RSM]\\d+")
                    || !target.text("queue_type").equalsIgnoreCase("Execution")
                    || sizes.isEmpty()
                    || !(includeRestricted || access.admitsGroups(login.groups()))) {
                continue;
            }
            List<PbsRecord> levels = List.of(queue, target, server);
            queues.add(new Queue(
                    cluster,
                    queue.name(),
                    cluster.serviceId() + ":" + queue.name(),
                    Optional.of(!queue.is("enabled") ? "draining" : target.is("started") ? "production" : "queueing"),
                    new Queue.Limits(
                            first(levels, PbsRecord::time, "resources_max.walltime"),
                            Optional.empty(),
                            first(levels, PbsRecord::time, "resources_min.walltime"),
                            first(levels, PbsRecord::time, "resources_default.walltime"),
                            first(levels, PbsRecord::number, "resources_max.ncpus"),
                            first(levels, PbsRecord::number, "resources_max.nodect"),
                            Optional.empty(),
                            Optional.empty()),
                    new QueuePolicy(
                            policyLimits(levels),
                            JobLimits.NONE,
                            false,
                            QueuePolicy.isForTests(queue.name()),
                            server.text("default_queue").equals(queue.name()),
                            hasUnlistedSoftware,
                            List.of()),
                    new Queue.Load(
                            Optional.of(hosts.stream()
                                    .flatMap(List::stream)
                                    .mapToLong(Inventory::freeCores)
                                    .sum()),
                            Optional.empty()),
                    NodeSize.typesOf(sizes, softenvs),
                    softenvs,
                    access,
                    freshness,
                    Origin.NONE));
        }
        return queues;
    }

    private static JobLimits policyLimits(List<PbsRecord> levels) {
        return JobLimits.of(
                        JobLimits.Kind.MAX_MEMORY_MIB,
                        first(levels, PbsRecord::size, "resources_max.mem").map(DataSize::mebibytesDown))
                .and(JobLimits.of(JobLimits.Kind.MAX_GPUS, first(levels, PbsRecord::number, "resources_max.ngpus")))
                .and(JobLimits.of(JobLimits.Kind.MIN_GPUS, first(levels, PbsRecord::number, "resources_min.ngpus")))
                .and(JobLimits.of(JobLimits.Kind.MIN_CPUS, first(levels, PbsRecord::number, "resources_min.ncpus")))
                .and(JobLimits.of(JobLimits.Kind.MIN_NODES, first(levels, PbsRecord::number, "resources_min.nodect")));
    }

    /** A queue's own limit holds in place of the server's. */
    private static <T> Optional<T> first(
            List<PbsRecord> levels, BiFunction<PbsRecord, String, Optional<T>> reader, String key) {
        return levels.stream()
                .flatMap(level -> reader.apply(level, key).stream())
                .findFirst();
    }

    private Stream<PbsRecord> destinationsOf(PbsRecord queue) {
        List<String> names = List.of(queue.text("route_destinations").split(",\\s*"));
        return allQueues.stream()
                .filter(other -> names.contains(other.name())
                        && other.is("enabled")
                        && other.text("queue_type").equalsIgnoreCase("Execution"));
    }

    private static boolean isLonger(PbsRecord one, PbsRecord other) {
        return other.time("resources_max.walltime")
                .filter(limit -> one.time("resources_max.walltime")
                        .map(own -> own.compareTo(limit) > 0)
                        .orElse(true))
                .isPresent();
    }

    /** Sites tie nodes to a queue by the node's {@code queue}, or by a word that the queue adds to each chunk. */
    private List<PbsRecord> vnodesOf(PbsRecord queue) {
        String tie = vnodes.stream().anyMatch(vnode -> vnode.text("queue").equals(queue.name())) ? queue.name() : "";
        Map<String, String> words = queue.under("default_chunk.");
        words.values().removeIf(value -> value.matches("\\d.*"));
        return vnodes.stream()
                .filter(vnode -> vnode.text("queue").equals(tie)
                        && words.entrySet().stream()
                                .allMatch(word -> List.of(vnode.text(AVAILABLE + word.getKey())
                                                .split(","))
                                        .contains(word.getValue())))
                .toList();
    }

    /** A host may be split into several vnodes, as for its sockets. */
    private NodeSize sizeOf(List<PbsRecord> host, Set<String> kindResources) {
        return new NodeSize(
                sum(host, "ncpus"),
                host.stream()
                        .flatMap(vnode -> vnode.size(AVAILABLE + "mem").stream())
                        .map(DataSize::bytes)
                        .reduce(Long::sum)
                        .map(DataSize::new),
                new Gpus(sum(host, "ngpus"), Optional.empty()),
                login.architecture(),
                constraintOf(host.get(0), kindResources));
    }

    /** Sites name a node's kind in a resource of their own, such as {@code model}. Returns those in which these hosts differ. */
    private static Set<String> resourcesThatTellKindsApart(List<List<PbsRecord>> hosts) {
        return hosts.stream()
                .flatMap(host -> host.get(0).under(AVAILABLE).keySet().stream())
                .distinct()
                .filter(name -> !NOT_CONSTRAINTS.contains(name) && name.matches("(?i)\\w*(model|type)"))
                .filter(name -> hosts.stream()
                                .map(host -> host.get(0).text(AVAILABLE + name))
                                .distinct()
                                .count()
                        > 1)
                .collect(Collectors.toSet());
    }

    private static Optional<String> constraintOf(PbsRecord vnode, Set<String> kindResources) {
        return vnode.under(AVAILABLE).entrySet().stream()
                .filter(each ->
                        kindResources.contains(each.getKey()) && each.getValue().matches("[A-Za-z][\\w.-]*"))
                .findFirst()
                .map(each -> each.getKey() + "=" + each.getValue());
    }

    private static long sum(List<PbsRecord> host, String resource) {
        return host.stream()
                .mapToLong(vnode -> vnode.number(AVAILABLE + resource).orElse(0L))
                .sum();
    }

    private static long freeCores(PbsRecord vnode) {
        return vnode.text("state").equals("free")
                ? Math.max(
                        0,
                        vnode.number(AVAILABLE + "ncpus").orElse(0L)
                                - vnode.number("resources_assigned.ncpus").orElse(0L))
                : 0;
    }
}
