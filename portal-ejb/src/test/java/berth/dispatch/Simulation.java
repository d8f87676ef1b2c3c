package berth.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import berth.dispatch.SimulatedCluster.Fate;
import berth.placement.Candidate;
import berth.placement.Plan;
import berth.scheduler.Launch;
import berth.scheduler.Ticket;
import berth.settings.Limits;
import berth.shell.BatchSystem;
import berth.shell.ShellScheduler;
import berth.shell.WorkingArea;
import berth.support.Example;
import berth.support.HandClock;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Two nodes of the real dispatch in front of a simulated cluster. Before and after each call to the database or the cluster, a fault may strike. */
final class Simulation {
    private static final String CLUSTER = "alpha";
    private static final int AT_ONCE = 25;
    private static final int ONE_FAULT_IN = 25;
    private static final Set<String> NO_STEP = Set.of("listingInterval", "path", "killIn", "failuresIn");

    enum Fault {
        KILL,
        OUTAGE,
        FREEZE,
        OTHER_NODE,
        CANCEL
    }

    /** Ends whatever a node was doing. */
    private static final class Interruption extends RuntimeException {
        final boolean kills;

        Interruption(boolean kills) {
            super(null, null, false, false);
            this.kills = kills;
        }
    }

    /** For each place, such as "after submit", the faults that have struck there. */
    final Map<String, Set<Fault>> struck = new TreeMap<>();

    final MemoryStore store = new MemoryStore();
    final SimulatedCluster cluster;
    UnaryOperator<WorkingArea> area = UnaryOperator.identity();
    private final Random random;
    private final HandClock clock = new HandClock();
    private final JobFiles files;
    private final Crew[] nodes = new Crew[2];
    private final Plan plan = Example.plan(Example.catalogue(), "{executable: x, queue: alpha}");
    private final JobRecord record = new JobRecord("", plan, "");
    private final Map<String, Integer> runsWhenDone = new HashMap<>();
    private int busy = -1;
    private boolean calm;
    private boolean dying;

    Simulation(long seed, Path directory) {
        random = new Random(seed);
        cluster = new SimulatedCluster(random, clock);
        files = new JobFiles(directory);
    }

    /** @return what went wrong with any job */
    List<String> run(int jobs) throws IOException {
        for (int step = 0; store.all.size() < jobs || !store.open.isEmpty() || !cluster.isIdle(); step++) {
            assertThat(step)
                    .as("steps, with %s still open", store.open.keySet())
                    .isLessThan(jobs * 50);
            while (store.all.size() < jobs && store.open.size() < AT_ONCE && random.nextInt(3) > 0) {
                accept("j" + store.all.size());
            }
            Set<String> before = Set.copyOf(store.open.keySet());
            step(random.nextInt(2));
            before.stream()
                    .filter(id -> !store.open.containsKey(id))
                    .forEach(id -> runsWhenDone.put(id, cluster.controls.get(id).runs));
        }
        return store.all.values().stream()
                .flatMap(job -> wrongWith(job).map(fault -> job.id() + " " + fault).stream())
                .sorted()
                .toList();
    }

    private Optional<String> wrongWith(Job job) {
        SimulatedCluster.Control truth = cluster.controls.get(job.id());
        if (truth.runs > 1) {
            return Optional.of("ran " + truth.runs + " times");
        } else if (truth.runs != runsWhenDone.get(job.id())) {
            return Optional.of("started after it was " + job.state());
        }
        boolean cancelled =
                job.state() == JobState.CANCELLED && job.reason().code().equals("reason.cancelled");
        // A cancel may take the place of any ending but a success.
        boolean right = cancelled
                ? !(truth.metItsFate && truth.fate.state == JobState.SUCCEEDED)
                        && (job.cancelRequested() || truth.runs == 0)
                : job.state() == truth.fate.state && (truth.fate == Fate.REFUSAL ? truth.runs == 0 : truth.metItsFate);
        return right
                ? Optional.empty()
                : Optional.of("is %s (%s) after %d runs, and its fate was %s"
                        .formatted(job.state(), job.reason(), truth.runs, truth.fate));
    }

    private void accept(String id) throws IOException {
        Fate fate = random.nextBoolean() ? Fate.SUCCESS : anyOf(List.of(Fate.values()));
        Candidate place = plan.chosen().orElseThrow();
        Ticket ticket =
                new Ticket(id, id, "area", Optional.empty(), place.reservation().orElseThrow(), fate == Fate.REQUEUE);
        Files.createDirectories(files.sent(id));
        cluster.controls.put(id, new SimulatedCluster.Control(fate));
        store.add(
                new Job(
                        new Job.Request("owner", Optional.empty(), ""),
                        new Launch(ticket, plan.job(), place),
                        new Job.Passage("account", false, 0, false),
                        clock.instant()),
                record);
    }

    private void step(int node) {
        clock.pass(Duration.ofMillis(random.nextInt(3000)));
        cluster.step();
        int outer = busy;
        busy = node;
        calm = outer >= 0;
        try {
            Crew crew = nodes[node] == null ? start(node) : nodes[node];
            switch (random.nextInt(6)) {
                case 0 -> crew.submit();
                case 1, 2 -> crew.track();
                default -> crew.fetch();
            }
        } catch (Interruption e) {
            nodes[node] = e.kills ? null : nodes[node];
        } finally {
            busy = outer;
            calm = false;
            dying = false;
        }
    }

    private Crew start(int node) {
        JobStore jobs = faulty(JobStore.class, store);
        Duties duties = new Duties(faulty(DutyStore.class, store), clock, "node" + node);
        Leases leases = new Leases(jobs, clock, "node" + node);
        duties.release();
        leases.breakOwn();
        nodes[node] = new Crew(
                CLUSTER,
                new ShellScheduler(
                        faulty(WorkingArea.class, area.apply(cluster)), faulty(BatchSystem.class, cluster), "account"),
                new Crew.Base(jobs, files, duties, clock, "node" + node, Optional.empty(), Limits.USUAL, null),
                leases);
        return nodes[node];
    }

    private <T> T faulty(Class<T> port, T real) {
        return port.cast(Proxy.newProxyInstance(
                port.getClassLoader(), new Class<?>[] {port}, (proxy, method, arguments) -> {
                    try {
                        if (NO_STEP.contains(method.getName())) {
                            return method.invoke(real, arguments);
                        }
                        boolean remote = method.getExceptionTypes().length > 0;
                        maybeStrike("before " + method.getName(), remote);
                        Object result = method.invoke(real, arguments);
                        maybeStrike("after " + method.getName(), remote);
                        return result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }

    private void maybeStrike(String place, boolean remote) throws IOException {
        // A killed node runs no "finally".
        if (dying) {
            throw new Interruption(true);
        } else if (calm
                || random.nextInt(place.endsWith("seal") || place.endsWith("cancel") ? ONE_FAULT_IN / 5 : ONE_FAULT_IN)
                        > 0) {
            return;
        }
        Fault fault = anyOf(List.of(Fault.values()));
        struck.computeIfAbsent(place, any -> EnumSet.noneOf(Fault.class)).add(fault);
        switch (fault) {
            case KILL -> {
                dying = true;
                throw new Interruption(true);
            }
            case OUTAGE -> {
                if (remote) {
                    throw new IOException("connection reset");
                }
                throw new Interruption(false);
            }
            case FREEZE -> IntStream.range(0, random.nextInt(8) == 0 ? 150 : 30).forEach(any -> step(1 - busy));
            case OTHER_NODE -> IntStream.range(0, 3).forEach(any -> step(1 - busy));
            case CANCEL -> {
                JobState target = anyOf(List.copyOf(EnumSet.range(JobState.ACCEPTED, JobState.STAGING_OUT)));
                store.open.values().stream()
                        .filter(job -> job.state() == target)
                        .findFirst()
                        .ifPresent(job -> store.update(job.id(), current -> current.requestCancel(clock.instant())));
            }
        }
    }

    private <T> T anyOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
