package berth.dispatch;

import berth.text.Secrets;
import java.time.Clock;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** One node's hold on what only one node does, and what the nodes tell each other through it. */
public final class Duties {
    private static final String CLUSTER = "cluster/";
    private static final String NODE = "node/";

    private record Held(boolean mine, Instant askAgain) {}

    private final DutyStore store;
    private final Clock clock;
    private final String node;
    private final String holder;
    private final Map<String, Held> held = new ConcurrentHashMap<>();
    private final Map<String, Optional<String>> told = new ConcurrentHashMap<>();

    public Duties(DutyStore store, Clock clock, String node) {
        this.store = store;
        this.clock = clock;
        this.node = node;
        this.holder = node + ":" + Secrets.random(12);
    }

    /** Whether this node is the one that follows a cluster's jobs, so that more nodes mean no more calls to it. */
    boolean watches(String cluster) {
        return holds(CLUSTER + cluster);
    }

    /** Whether this node is the one that does what belongs to no cluster. */
    public boolean leads() {
        return holds("lead");
    }

    void report(String cluster, Optional<String> outage) {
        tell(CLUSTER + cluster, outage);
    }

    /** Why each cluster that does not answer does not. */
    public Map<String, String> outages() {
        return details(CLUSTER, Instant.MIN);
    }

    /** Makes this node known to the others, with the id of the file area that it sees. */
    public void announce(String fileArea) {
        if (holds(NODE + node)) {
            tell(NODE + node, Optional.of(fileArea));
        }
    }

    /** The file area of each node that is alive. */
    public Map<String, String> nodes() {
        return details(NODE, clock.instant());
    }

    /** Keeps this node's duties while a slow call holds up the worker that has them. */
    void renew() {
        held.keySet().forEach(this::holds);
    }

    /** Also frees what this node held before it was last stopped or killed. */
    public void release() {
        held.clear();
        store.release(node + ":", clock.instant());
    }

    private boolean holds(String name) {
        Instant now = clock.instant();
        Held known = held.get(name);
        if (known == null || !now.isBefore(known.askAgain())) {
            boolean mine = store.take(name, holder, now, now.plus(Leases.LENGTH));
            if (known == null || !known.mine() || now.isAfter(known.askAgain().plus(Leases.LENGTH.dividedBy(2)))) {
                // Another may have had it meanwhile.
                told.remove(name);
            }
            known = new Held(mine, now.plus(Leases.LENGTH.dividedBy(6)));
            held.put(name, known);
        }
        return known.mine();
    }

    private void tell(String name, Optional<String> detail) {
        if (!detail.equals(told.get(name))) {
            store.describe(name, holder, detail);
            told.put(name, detail);
        }
    }

    private Map<String, String> details(String prefix, Instant aliveAt) {
        Map<String, String> details = new TreeMap<>();
        store.all().stream()
                .filter(duty ->
                        duty.name().startsWith(prefix) && duty.expiresAt().isAfter(aliveAt))
                .forEach(duty -> duty.detail()
                        .ifPresent(detail -> details.put(duty.name().substring(prefix.length()), detail)));
        return details;
    }
}
