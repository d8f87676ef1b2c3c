package berth.arc;

import berth.catalogue.Cluster;
import berth.catalogue.Queue;
import berth.catalogue.Softenv;
import berth.connector.Checklist;
import berth.connector.Link;
import berth.connector.Surroundings;
import berth.connector.Survey;
import berth.identity.Bearer;
import berth.ldap.Glue2Xml;
import berth.placement.Caveats;
import berth.placement.Standing;
import berth.scheduler.Calls;
import berth.scheduler.Lane;
import berth.scheduler.Scheduler;
import berth.settings.Settings;
import berth.text.BadValue;
import berth.text.Message;
import berth.text.Xml;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The ways into one compute element: with the portal's own credential, and with that of each user who has given one. */
final class ArcLink implements Link {
    /** ARC keeps a job for a week, and its record for a month, unless a site says otherwise. */
    private static final Duration LEAST_MEMORY = Duration.ofDays(1);

    private final Settings.Cluster cluster;
    private final ArcSettings settings;
    private final Surroundings surroundings;
    private final Calls calls = new Calls();
    private final Duration memory;
    private final ArcScheduler own;
    private final Map<Lane.Person, ArcScheduler> personal = new ConcurrentHashMap<>();

    ArcLink(Settings.Cluster cluster, ArcSettings settings, Surroundings surroundings) {
        this.cluster = cluster;
        this.settings = settings;
        this.surroundings = surroundings;
        memory = surroundings
                .retention()
                .filter(time -> time.compareTo(LEAST_MEMORY) < 0)
                .orElse(LEAST_MEMORY);
        own = new ArcScheduler(settings, cluster.batch(), settings.user(), settings::credential, calls, memory);
    }

    @Override
    public Scheduler own() {
        return own;
    }

    @Override
    public Scheduler as(Lane.Person person) {
        return personal.computeIfAbsent(
                person,
                any -> new ArcScheduler(
                        settings,
                        cluster.batch(),
                        person.account(),
                        () -> surroundings.keyring().orElseThrow().credential(cluster, person),
                        calls,
                        memory));
    }

    @Override
    public Standing examine(Lane.Person person) throws IOException {
        as(person).ping();
        return Standing.UNKNOWN;
    }

    @Override
    public Bearer bearerOf(String text) {
        Credential credential = Credential.parse(text);
        credential.expiry(Instant.now()).ifPresent(expired -> {
            throw new BadValue("value", expired);
        });
        return new Bearer(credential.identity(), credential.expiresAt());
    }

    @Override
    public Caveats caveats() {
        return new ArcCaveats(cluster.batch());
    }

    @Override
    public Survey survey() {
        return (request, findings) -> {
            List<Queue> queues = Glue2Xml.queues(own.element().information(), request.now());
            if (queues.isEmpty()) {
                throw new IOException(Message.of("arc.no-queues").text());
            }
            Cluster named = request.cluster(queues.get(0).cluster().freeDisk());
            return new Survey.Found(
                    named,
                    queues.stream()
                            .map(queue -> queue.with(named, queue.freshness()))
                            .toList());
        };
    }

    @Override
    public void check(Checklist list, List<Queue> queues) {
        String name = cluster.name();
        if (!settings.hasCredential()) {
            list.attempt(name, "host", "arc.mend-login", () -> {
                own.ping();
                return Message.of("arc.listens").text();
            });
            return;
        }
        ComputeElement element = own.element();
        if (!list.attempt(name, "credential", "arc.mend-credential", () -> {
                    Credential credential = element.line().credential();
                    return Message.of("arc.good-until", credential.identity(), credential.expiresAt())
                            .text();
                })
                || !list.attempt(
                        name,
                        "login",
                        "arc.mend-login",
                        () -> Message.of("arc.jobs-there", element.stages().size())
                                .text())) {
            return;
        }
        if (settings.delegate()) {
            list.attempt(
                    name,
                    "delegation",
                    "arc.mend-delegation",
                    () -> new Delegations(element, true)
                            .create()
                            .orElseThrow(() -> new IOException(
                                    Message.of("arc.token-stays").text())));
        }
        list.attempt(name, "scheduler", "arc.mend-queues", () -> compare(element.information(), queues));
    }

    /** What is planned with may come from another source, or from overrides. */
    private static String compare(Xml information, List<Queue> planned) throws IOException {
        List<Queue> served = Glue2Xml.queues(information, Instant.now());
        Set<String> unknown = namesIn(planned);
        unknown.removeAll(namesIn(served));
        if (!unknown.isEmpty()) {
            throw new IOException(Message.of("arc.not-there", unknown).text());
        }
        Function<String, String> first = name ->
                information.find(name).stream().findFirst().map(Xml::text).orElse("?");
        return "ARC " + first.apply("ImplementationVersion") + ", " + first.apply("ProductName") + " "
                + first.apply("ProductVersion");
    }

    private static Set<String> namesIn(List<Queue> queues) {
        return Stream.concat(
                        queues.stream().map(Queue::name),
                        Queue.softenvsIn(queues).stream().map(Softenv::label))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    @Override
    public void rest() {}

    @Override
    public void close() {
        personal.clear();
    }
}
