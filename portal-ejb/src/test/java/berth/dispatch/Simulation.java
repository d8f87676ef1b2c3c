package berth.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import berth.batch.BatchSystem;
import berth.batch.ShellScheduler;
import berth.batch.area.WorkingArea;
import berth.cluster.ClusterLogin;
import berth.dispatch.SimulatedCluster.PlannedEnding;
import berth.dispatch.steps.LoginSteps;
import berth.job.HistoryEntry;
import berth.job.Job;
import berth.job.JobRecord;
import berth.job.JobState;
import berth.job.JobStore;
import berth.job.attempt.Closed;
import berth.job.attempt.Destination;
import berth.job.attempt.Move;
import berth.job.files.JobFiles;
import berth.placement.Candidate;
import berth.placement.Plan;
import berth.scheduler.Launch;
import berth.scheduler.RemoteJob;
import berth.scheduler.Scheduler;
import berth.support.Example;
import berth.support.ManualClock;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Two portal nodes with the real dispatchers and steps, in front of two simulated clusters. Before and after each call to the database or a
 * cluster, a fault may strike. Jobs are also moved and restarted at those moments, and between steps.
 */
final class Simulation {
    private static final List<String> CLUSTERS = List.of("alpha", "beta");
    private static final String OWNER = "owner";
    private static final String SHARED_ACCOUNT = "portal";
    private static final int OPEN_JOBS = 60;
    private static final int ONE_FAULT_IN = 25;
    private static final int MOST_ATTEMPTS = 4;

    enum Fault {
        KILL,
        OUTAGE,
        FREEZE,
        OTHER_NODE,
        CANCEL,
        NEXT_ATTEMPT
    }

    /** Ends whatever a node was doing. It is an {@link Error}, because the dispatcher would catch and log an exception. */
    private static final class Interruption extends Error {
        final boolean kills;

        Interruption(boolean kills) {
            super(null, null, false, false);
            this.kills = kills;
        }
    }

    /** For each place, such as "after submit", the faults that have struck there. */
    final Map<String, Set<Fault>> struck = new TreeMap<>();

    /** How many jobs got a further attempt, by the simple name of the proof. */
    final Map<String, Integer> nextAttempts = new TreeMap<>();

    final MemoryStore store = new MemoryStore();
    final Map<String, SimulatedCluster> clusters = new TreeMap<>();

    /** A test can break the working areas with this. */
    UnaryOperator<WorkingArea> area = UnaryOperator.identity();

    /** The tokens of the attempts whose move was overtaken by a start, an ending or a cancel. */
    final Set<String> overtakenMoves = new HashSet<>();

    private final Random random;
    private final ManualClock clock = new ManualClock();
    private final JobFiles files;
    private final Node[] nodes = new Node[2];
    private final Map<String, Plan> plans = new HashMap<>();
    private final Map<String, SimulatedJob> jobs = new TreeMap<>();
    private int activeNode = -1;
    private boolean faultsPaused;
    private boolean dying;
    private int scripts;

    Simulation(long seed, Path directory) {
        random = new Random(seed);
        files = new JobFiles(directory);
        for (String name : CLUSTERS) {
            clusters.put(name, new SimulatedCluster(random, clock));
            plans.put(name, Example.plan(Example.catalogue(), "{executable: x, queue: %s}".formatted(name)));
        }
    }

    /** @return what went wrong with any job */
    List<String> run(int count) throws IOException {
        for (int step = 0; jobs.size() < count || !isIdle(); step++) {
            assertThat(step)
                    .as("steps, with %s still open", store.open.keySet())
                    .isLessThan(count * 50);
            while (jobs.size() < count && store.open.size() < OPEN_JOBS && random.nextInt(4) > 0) {
                accept("j" + jobs.size());
            }
            Set<String> before = Set.copyOf(store.open.keySet());
            step(random.nextInt(2));
            before.stream()
                    .filter(id -> !store.open.containsKey(id))
                    .forEach(id -> jobs.get(id).done());
        }
        assertThat(store.all).hasSize(count);
        return jobs.keySet().stream()
                .flatMap(id -> jobs.get(id).wrongWith(store.all.get(id)).map(fault -> id + " " + fault).stream())
                .toList();
    }

    private boolean isIdle() {
        return store.open.isEmpty() && clusters.values().stream().allMatch(SimulatedCluster::isIdle);
    }

    /** Most jobs share one login, so that it is busy enough for its newest jobs to be tracked apart. */
    private void accept(String id) throws IOException {
        boolean usual = random.nextInt(4) > 0;
        String cluster = usual ? "alpha" : anyOf(CLUSTERS);
        SimulatedJob truth = new SimulatedJob();
        SimulatedCluster.Control control = newControl(truth);
        Launch launch = launch(id, id, cluster, control);
        Files.createDirectories(files.sent(id));
        jobs.put(id, truth);
        truth.add(control);
        clusters.get(cluster).controls.put(id, control);
        store.add(
                new Job(
                        new HistoryEntry.Request(OWNER, Optional.empty(), ""),
                        launch,
                        destination(launch, usual ? SHARED_ACCOUNT : anyAccount()),
                        new Job.Staging(0, random.nextInt(20) == 0),
                        clock.instant()),
                new JobRecord("", plans.get(cluster), ""));
        wake(id);
    }

    private String anyAccount() {
        return anyOf(List.of(SHARED_ACCOUNT, "personal"));
    }

    private SimulatedCluster.Control newControl(SimulatedJob job) {
        return new SimulatedCluster.Control(
                job, random.nextBoolean() ? PlannedEnding.SUCCESS : anyOf(List.of(PlannedEnding.values())));
    }

    private Launch launch(String id, String token, String cluster, SimulatedCluster.Control control) {
        Plan plan = plans.get(cluster);
        Candidate place = plan.chosen().orElseThrow();
        RemoteJob remote = new RemoteJob(
                id,
                token,
                "area",
                Optional.empty(),
                place.reservation().orElseThrow(),
                control.planned == PlannedEnding.REQUEUE);
        return new Launch(remote, plan.job(), place);
    }

    private static Destination destination(Launch launch, String account) {
        return new Destination(launch, account, !account.equals(SHARED_ACCOUNT));
    }

    /** Only one node hears of a change, as only one serves a request. */
    private void wake(String id) {
        ClusterLogin login = store.all.get(id).login();
        Optional.ofNullable(nodes[random.nextInt(2)])
                .ifPresent(node -> node.dispatchers.get(login.cluster()).wake(login));
    }

    private void step(int node) {
        clock.pass(Duration.ofMillis(random.nextInt(3000)));
        clusters.values().forEach(SimulatedCluster::step);
        int outer = activeNode;
        activeNode = node;
        faultsPaused = outer >= 0;
        try {
            if (nodes[node] == null) {
                nodes[node] = new Node("node" + node);
            }
            nodes[node].step();
        } catch (Interruption e) {
            nodes[node] = e.kills ? null : nodes[node];
        } finally {
            activeNode = outer;
            faultsPaused = false;
            dying = false;
        }
    }

    /** One portal from its start until it is killed. Its executor is a list, from which the tasks run in any order, and some late. */
    private final class Node {
        final Map<String, ClusterDispatcher> dispatchers = new TreeMap<>();
        private final List<Runnable> tasks = new ArrayList<>();
        private final JobStore faultyStore = faulty(JobStore.class, store);

        Node(String name) {
            NodeLeases nodeLeases = new NodeLeases(faulty(NodeLeaseStore.class, store), clock, name);
            JobLeases leases = new JobLeases(faultyStore, clock, name);
            nodeLeases.release();
            leases.releaseAll();
            LoginSteps.Context context = new LoginSteps.Context(
                    faultyStore, files, nodeLeases, clock, name, TestCluster.policy(Optional.empty(), false));
            for (String cluster : CLUSTERS) {
                LoginSteps shared = new LoginSteps(cluster, faultyScheduler(cluster), context, leases);
                dispatchers.put(
                        cluster,
                        new ClusterDispatcher(
                                cluster,
                                login -> failingOnExceptions(
                                        login.person().isEmpty()
                                                ? shared
                                                : shared.forPersonalLogin(login, faultyScheduler(cluster))),
                                faulty(DueWork.class, store),
                                Optional::empty,
                                tasks::add,
                                clock,
                                () -> {}));
            }
        }

        void step() {
            dispatchers.values().forEach(ClusterDispatcher::round);
            Collections.shuffle(tasks, random);
            while (!tasks.isEmpty() && random.nextInt(8) > 0) {
                tasks.remove(0).run();
            }
            if (random.nextInt(10) == 0) {
                startNextAttempt(faultyStore);
            }
        }
    }

    /** The dispatcher would log a bug in a step and try again, which could hide it. */
    private static StepRunner failingOnExceptions(StepRunner runner) {
        return step -> {
            try {
                return runner.run(step);
            } catch (RuntimeException e) {
                throw new AssertionError(step + " failed", e);
            }
        };
    }

    private Scheduler faultyScheduler(String name) {
        SimulatedCluster cluster = clusters.get(name);
        return new ShellScheduler(
                faulty(WorkingArea.class, area.apply(cluster)), faulty(BatchSystem.class, cluster), "account");
    }

    /** Asks for the move of a job that has not started to the other cluster, or restarts one that has ended. The job may change at any point in between. */
    private void startNextAttempt(JobStore through) {
        JobState state = anyOf(List.of(JobState.ACCEPTED, JobState.STAGING_IN, JobState.QUEUED, JobState.STAGING_OUT));
        Optional<Job> chosen = anyOpenJob(
                job -> job.state() == state && !job.isMoving() && job.attempt().number() < MOST_ATTEMPTS);
        if (chosen.isEmpty()) {
            return;
        }
        Job job = chosen.get();
        SimulatedJob truth = jobs.get(job.id());
        boolean restart = state == JobState.STAGING_OUT;
        String cluster = restart ? job.cluster() : CLUSTERS.get(1 - CLUSTERS.indexOf(job.cluster()));
        SimulatedCluster.Control drawn = newControl(truth);
        // Whether a job is restartable is in its description, and so stays the same.
        SimulatedCluster.Control control =
                (drawn.planned == PlannedEnding.REQUEUE) == job.remoteJob().restartable()
                        ? drawn
                        : new SimulatedCluster.Control(
                                truth, job.remoteJob().restartable() ? PlannedEnding.REQUEUE : PlannedEnding.SUCCESS);
        String token = job.attempt().token();
        Launch launch = launch(job.id(), job.attempt().nextToken(cluster), cluster, control);
        Move move = new Move(
                destination(launch, restart ? job.destination().account() : anyAccount()),
                "area",
                launch.remoteJob().token(),
                "script " + scripts++);
        // A fault may strike between the commit and the answer, so the truth is noted with the commit.
        store.onNextAttempt(move.script(), proof -> {
            truth.next(control, restart);
            clusters.get(cluster).controls.put(move.token(), control);
            overtakenMoves.remove(token);
            nextAttempts.merge(proof.getClass().getSimpleName(), 1, Integer::sum);
        });
        if (restart) {
            through.startNextAttempt(job.id(), move.after(job.remoteJob(), new Closed.Ended(token)), clock.instant());
        } else {
            overtakenMoves.add(token);
            through.update(job.id(), current -> current.requestMove(token, move, clock.instant()));
        }
        wake(job.id());
    }

    /** Returns a copy, which goes stale as one from the database does. */
    private Optional<Job> anyOpenJob(Predicate<Job> wanted) {
        return store.open.values().stream().filter(wanted).findFirst().map(MemoryStore::copy);
    }

    /** Each method of a store is a call to the database. Of a cluster's methods, only those that can throw IOException are remote calls. */
    private <T> T faulty(Class<T> port, T real) {
        return port.cast(Proxy.newProxyInstance(
                port.getClassLoader(), new Class<?>[] {port}, (proxy, method, arguments) -> {
                    try {
                        boolean remote = method.getExceptionTypes().length > 0;
                        if (!remote && !(real instanceof MemoryStore)) {
                            return method.invoke(real, arguments);
                        }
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
        // A killed node runs no "finally" block, so each further call fails too.
        if (dying) {
            throw new Interruption(true);
        }

        // A place gets more faults until every kind has struck there, since some calls are rare.
        List<Fault> untried = Stream.of(Fault.values())
                .filter(kind -> !struck.getOrDefault(place, Set.of()).contains(kind))
                .toList();
        if (faultsPaused || random.nextInt(untried.isEmpty() ? ONE_FAULT_IN : 2) > 0) {
            return;
        }
        Fault fault = anyOf(untried.isEmpty() ? List.of(Fault.values()) : untried);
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
            case FREEZE -> runOtherNode(random.nextInt(8) == 0 ? 150 : 30);
            case OTHER_NODE -> runOtherNode(3);
            case CANCEL -> {
                JobState state = anyOf(List.copyOf(EnumSet.range(JobState.ACCEPTED, JobState.STAGING_OUT)));
                anyOpenJob(job -> job.state() == state).ifPresent(job -> {
                    store.update(job.id(), current -> current.requestCancel(clock.instant()));
                    wake(job.id());
                });
            }
            case NEXT_ATTEMPT -> startNextAttempt(store);
        }
    }

    private void runOtherNode(int steps) {
        IntStream.range(0, steps).forEach(any -> step(1 - activeNode));
    }

    private <T> T anyOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
