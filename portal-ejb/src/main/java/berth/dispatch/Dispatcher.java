package berth.dispatch;

import berth.scheduler.Gateway;
import berth.scheduler.Lane;
import berth.text.Causes;
import berth.text.Log;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.stream.Stream;

/** Keeps a {@link Team} for each cluster, and one for each user's own login while it has work. So neither a dead cluster nor a user's slow shell delays another. */
public final class Dispatcher implements AutoCloseable {
    private static final Log LOG = new Log(Dispatcher.class);
    private static final int SHARED_TRANSFERS = 2;
    private static final Duration MUSTER = Duration.ofSeconds(5);
    private static final Duration LONGEST_STOP = Duration.ofSeconds(12);

    private final Map<String, Gateway> gateways;
    private final Crew.Base base;
    private final ThreadFactory threads;
    private final Leases leases;
    private final Map<String, Crew> crews = new TreeMap<>();
    private final Map<Lane, Team> teams = new ConcurrentHashMap<>();
    private final Worker heart;
    private final Worker muster;
    private boolean closed;

    public Dispatcher(Map<String, Gateway> gateways, Crew.Base base, ThreadFactory threads) {
        this.gateways = gateways;
        this.base = base;
        this.threads = threads;
        leases = new Leases(base.store(), base.clock(), base.node());
        Duration beat = Leases.LENGTH.dividedBy(5);
        heart = new Worker(threads, "leases", beat, beat, () -> {
            leases.extend();
            base.duties().renew();
            return false;
        });
        muster = new Worker(threads, "muster", MUSTER, MUSTER, this::muster);
        gateways.forEach((cluster, gateway) -> {
            Crew crew = new Crew(cluster, gateway.own(), base, leases);
            crews.put(cluster, crew);
            teams.put(Lane.shared(cluster), new Team(Lane.shared(cluster), crew, SHARED_TRANSFERS, threads));
        });
    }

    private boolean muster() {
        Instant now = base.clock().instant();
        staff(base.store().personalLanes(base.retention().map(now::minus), now));
        gateways.values().forEach(Gateway::rest);
        return false;
    }

    private synchronized void staff(Set<Lane> busy) {
        if (closed) {
            return;
        }
        for (Lane lane : List.copyOf(teams.keySet())) {
            if (lane.person().isPresent() && !busy.contains(lane)) {
                Objects.requireNonNull(teams.remove(lane)).workers().forEach(Worker::stop);
            }
        }
        for (Lane lane : busy) {
            Gateway gateway = gateways.get(lane.cluster());
            Crew head = crews.get(lane.cluster());
            if (gateway != null && head != null && !teams.containsKey(lane)) {
                Team team = new Team(
                        lane, head.beside(lane, gateway.as(lane.person().orElseThrow())), 1, threads);
                teams.put(lane, team);
                team.workers().forEach(Worker::start);
            }
        }
    }

    private List<Worker> everyWorker() {
        return Stream.concat(Stream.of(heart, muster), teams.values().stream().flatMap(Team::workers))
                .toList();
    }

    public void start() {
        leases.breakOwn();
        everyWorker().forEach(Worker::start);
    }

    public void wake(Lane lane) {
        Optional.ofNullable(teams.get(lane)).ifPresentOrElse(Team::wake, muster::wake);
    }

    /** By cluster. */
    public Map<String, Crew> crews() {
        return Collections.unmodifiableMap(crews);
    }

    /** Lets the steps that are under way end, and then hands this node's work to the others at once. */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        everyWorker().forEach(Worker::stop);
        Instant deadline = Instant.now().plus(LONGEST_STOP);
        long unfinished = everyWorker().stream()
                .filter(worker -> !worker.awaitEnd(deadline))
                .count();
        try {
            leases.breakOwn();
            base.duties().release();
            LOG.info("Dispatch has stopped, with {} steps cut short", unfinished);
        } catch (RuntimeException e) {
            LOG.warn("Dispatch has stopped, and its leases must run out: {}", Causes.of(e));
        }
    }
}
