package berth.gridengine;

import berth.batch.qsub.QsubScript;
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
import berth.text.Batches;
import berth.text.DataSize;
import berth.text.format.Xml;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Grid Engine's answers about its queues and hosts.
 *
 * @param capacities each host's {@code complex_values}, by its name
 * @param usable the queues that the asking account may use, unless all are to be published
 */
record Inventory(
        Xml hosts,
        String complexes,
        String queueSettings,
        String environments,
        boolean hasProjects,
        Optional<List<String>> usable,
        LoginNode login,
        Map<String, Map<String, String>> capacities)
        implements QueueSurvey.Answer {
    private static final String SCRIPT = Bash.resource(Inventory.class, "inventory.sh");
    static final List<String> MEMORY_NAMES =
            List.of("h_vmem", "m_mem_free", "mem_free", "virtual_free", "h_rss", "mem", "memory", "h_data");
    static final List<String> GPU_NAMES = List.of("gpu", "gpus", "ngpus", "gpu_card", "cuda");
    private static final Pattern SIZE = Pattern.compile("(\\d{1,15}(?:\\.\\d+)?)([kmgtKMGT]?)");

    /** Remembers the hosts' capacities for a while, since each takes a call of its own. */
    static final class Source implements QueueSurvey.Source {
        private final Cache<String, Map<String, String>> capacities =
                Caffeine.newBuilder().expireAfterWrite(Duration.ofMinutes(15)).build();

        @Override
        public Inventory ask(RemoteShell shell, String area, boolean includeRestricted) throws IOException {
            Inventory found = shell.runAfterLogin(
                    SCRIPT + LoginNode.script(area),
                    reply -> new Inventory(
                            Xml.parse(reply.succeeded()),
                            reply.succeeded(),
                            reply.next(),
                            reply.next(),
                            !reply.next().isBlank(),
                            Optional.of(reply.next().lines().toList())
                                    .filter(names -> !includeRestricted && !names.isEmpty()),
                            LoginNode.read(reply),
                            new HashMap<>()));
            List<String> names = found.hosts.find("host").stream()
                    .filter(host -> !host.children("queue").isEmpty())
                    .flatMap(host -> host.attribute("name").stream())
                    .toList();
            found.capacities.putAll(capacities.getAllPresent(names));
            for (List<String> batch : Batches.of(
                    names.stream()
                            .filter(name -> !found.capacities.containsKey(name))
                            .toList(),
                    200)) {
                shell.runAfterLogin(
                        "for host in " + Bash.words(batch)
                                + "; do say \"$(SGE_SINGLE_LINE=1 qconf -se \"$host\" | sed -n 's/^complex_values *//p')\"; done",
                        reply -> {
                            for (String name : batch) {
                                Map<String, String> values =
                                        pairs(Stream.of(reply.next().split(",")), "=");
                                found.capacities.put(name, values);
                                capacities.put(name, values);
                            }
                            return batch;
                        });
            }
            return found;
        }
    }

    private static Map<String, String> pairs(Stream<String> items, String separator) {
        return items.map(item -> item.strip().split(separator, 2))
                .filter(words -> words.length == 2)
                .collect(Collectors.toMap(words -> words[0], words -> words[1], (first, later) -> first));
    }

    private static List<Map<String, String>> objects(String settings) {
        return Stream.of(settings.split("\n\n"))
                .map(text -> pairs(text.lines(), "\\s+"))
                .filter(fields -> !fields.isEmpty())
                .toList();
    }

    /** A setting lists its default first, and then the values for single hosts or host groups in brackets. */
    private static String setting(Map<String, String> queue, String name) {
        return queue.getOrDefault(name, "NONE").replaceFirst(",\\s*\\[.*", "");
    }

    @Override
    public Optional<DataSize> freeDisk() {
        return login.freeDisk();
    }

    @Override
    public List<Queue> queues(
            Cluster cluster, List<Softenv> softenvs, boolean hasUnlistedSoftware, Freshness freshness) {
        List<Queue> queues = new ArrayList<>();
        List<Xml> allHosts = hosts.find("host");
        for (Map<String, String> queue : objects(queueSettings)) {
            String name = setting(queue, "qname");
            QueueFacts facts = factsOf(queue);
            List<Xml> members = allHosts.stream()
                    .filter(host -> value(host, name, "qtype_string").contains("B")
                            || value(host, name, "qtype_string").contains("P"))
                    .filter(host -> slots(host, name) > 0)
                    .toList();
            if (members.isEmpty()
                    || usable.filter(names -> !names.contains(name)).isPresent()) {
                continue;
            }
            // The states say that a queue's instance is disabled, in error or out of reach.
            List<Xml> open = members.stream()
                    .filter(host -> !value(host, name, "state_string").matches(".*[dDEuco].*"))
                    .toList();
            Optional<Duration> walltime = Queue.Limits.tighter(
                    QsubScript.readTime(setting(queue, "h_rt")), QsubScript.readTime(setting(queue, "s_rt")));
            queues.add(new Queue(
                    cluster,
                    name,
                    cluster.serviceId() + ":" + name,
                    Optional.of(open.isEmpty() ? "closed" : "production"),
                    Queue.Limits.NONE.with(walltime, Optional.empty(), Optional.empty(), Optional.empty()),
                    new QueuePolicy(
                            JobLimits.of(
                                    JobLimits.Kind.MAX_MEMORY_MIB_PER_CORE,
                                    size(setting(queue, "h_vmem")).map(DataSize::mebibytesDown)),
                            JobLimits.NONE,
                            false,
                            QueuePolicy.isForTests(name),
                            false,
                            hasUnlistedSoftware,
                            facts.published()),
                    new Queue.Load(
                            Optional.of(open.stream()
                                    .mapToLong(host -> Math.max(0, slots(host, name) - usedSlots(host)))
                                    .sum()),
                            Optional.empty()),
                    NodeSize.typesOf(
                            members.stream()
                                    .map(host -> sizeOf(host, name, facts))
                                    .toList(),
                            softenvs),
                    softenvs,
                    AccessRules.OPEN,
                    freshness,
                    Origin.NONE));
        }
        return queues;
    }

    /** An environment that does not control its slaves cannot start ranks on other nodes. */
    private QueueFacts factsOf(Map<String, String> queue) {
        List<String> listed = List.of(setting(queue, "pe_list").split("[\\s,]+"));
        List<String[]> resources = complexes
                .lines()
                .map(line -> line.strip().split("\\s+"))
                .filter(words -> words.length >= 6 && !words[4].equals("NO") && !words[5].equals("NO"))
                .toList();
        return new QueueFacts(
                objects(environments).stream()
                        .filter(each -> listed.contains(setting(each, "pe_name"))
                                && !setting(each, "slots").equals("0")
                                && (setting(each, "allocation_rule").equals("$pe_slots")
                                        || setting(each, "control_slaves").equalsIgnoreCase("TRUE")))
                        .map(each -> new QueueFacts.ParallelEnvironment(
                                setting(each, "pe_name"), setting(each, "allocation_rule")))
                        .toList(),
                consumable(MEMORY_NAMES, resources),
                consumable(GPU_NAMES, resources),
                resources.stream()
                        .filter(words -> words[3].equals("EXCL"))
                        .map(words -> words[0])
                        .findFirst(),
                hasProjects);
    }

    private static Optional<QueueFacts.Consumable> consumable(List<String> names, List<String[]> resources) {
        return names.stream()
                .flatMap(name -> resources.stream().filter(words -> words[0].equals(name)))
                .findFirst()
                .map(words -> new QueueFacts.Consumable(words[0], words[5]));
    }

    private NodeSize sizeOf(Xml host, String queue, QueueFacts facts) {
        return new NodeSize(
                slots(host, queue),
                facts.memory()
                        .flatMap(memory -> size(capacity(host, memory.name())))
                        .or(() -> size(named(host.children("hostvalue"), "mem_total"))),
                new Gpus(
                        facts.gpus()
                                .map(gpus -> number(capacity(host, gpus.name())))
                                .orElse(0L),
                        Optional.empty()),
                Optional.of(named(host.children("hostvalue"), "arch_string"))
                        .filter(arch -> arch.length() > 1)
                        .map(arch -> arch.replaceFirst("^\\w+-", ""))
                        .orElse(login.architecture()),
                Optional.empty());
    }

    private String capacity(Xml host, String resource) {
        return capacities
                .getOrDefault(host.attribute("name").orElse(""), Map.of())
                .getOrDefault(resource, "");
    }

    private long slots(Xml host, String queue) {
        long ofQueue = number(value(host, queue, "slots"));
        return capacity(host, "slots").isEmpty() ? ofQueue : Math.min(ofQueue, number(capacity(host, "slots")));
    }

    /** Queues share their hosts' cores. */
    private static long usedSlots(Xml host) {
        return host.children("queue").stream()
                .mapToLong(queue -> number(named(queue.children(), "slots_used")))
                .sum();
    }

    private static String value(Xml host, String queue, String name) {
        return named(
                host.children("queue").stream()
                        .filter(each -> each.attribute("name").equals(Optional.of(queue)))
                        .flatMap(each -> each.children().stream())
                        .toList(),
                name);
    }

    private static String named(List<Xml> values, String name) {
        return values.stream()
                .filter(each -> each.attribute("name").equals(Optional.of(name)))
                .map(each -> each.text().strip())
                .findFirst()
                .orElse("");
    }

    private static long number(String text) {
        return Long.parseLong("0" + text.replaceFirst("(?s)^(\\d{0,9}).*", "$1"));
    }

    /** A unit in lower case is a power of 1,000, and one in upper case a power of 1,024. */
    static Optional<DataSize> size(String text) {
        return Optional.of(SIZE.matcher(text))
                .filter(Matcher::matches)
                .map(size -> {
                    String unit = size.group(2);
                    double factor = unit.isEmpty()
                            ? 1
                            : "kmgt".contains(unit)
                                    ? Math.pow(1000, "kmgt".indexOf(unit) + 1)
                                    : Math.pow(1024, "KMGT".indexOf(unit) + 1);
                    return new DataSize((long) (Double.parseDouble(size.group(1)) * factor));
                })
                .filter(size -> size.bytes() > 0);
    }
}
