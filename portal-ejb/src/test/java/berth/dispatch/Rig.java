package berth.dispatch;

import static org.awaitility.Awaitility.await;

import berth.persistence.TestDatabase;
import berth.placement.Plan;
import berth.scheduler.Launch;
import berth.scheduler.Scheduler;
import berth.settings.Limits;
import berth.shell.BatchSystem;
import berth.shell.Shell;
import berth.shell.ShellScheduler;
import berth.slurm.Slurm;
import berth.support.Example;
import berth.support.HandClock;
import berth.support.TestBed;
import berth.text.Secrets;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** One node's dispatch to one cluster, with no threads: the test takes each step. */
final class Rig implements AutoCloseable {
    static final Duration RETENTION = Duration.ofDays(30);

    final String name;
    final HandClock clock = new HandClock();
    final JobStore store;
    final JobFiles files;
    final Scheduler scheduler;
    final Duties duties;
    final Leases leases;
    final Crew crew;
    private final TestDatabase database;

    Rig(TestDatabase database, Path files, Scheduler scheduler) {
        this(database, files, scheduler, Secrets.random(8));
    }

    Rig(TestDatabase database, Path files, Scheduler scheduler, String name) {
        this.name = name;
        this.database = database;
        this.store = database.jobs();
        this.files = new JobFiles(files);
        this.scheduler = scheduler;
        duties = new Duties(database.duties(), clock, name);
        leases = new Leases(store, clock, name);
        crew = new Crew(
                name,
                scheduler,
                new Crew.Base(store, this.files, duties, clock, name, Optional.of(RETENTION), Limits.USUAL, null),
                leases);
    }

    /** Only the pause between two calls of squeue is left out. */
    static Rig onTestBed(TestDatabase database, Path files, String cluster, String user, BooleanSupplier losesReplies) {
        Shell shell = new Shell(TestBed.transport(cluster, user));
        Slurm slurm = new Slurm(shell);
        BatchSystem eager = (BatchSystem) Proxy.newProxyInstance(
                Rig.class.getClassLoader(), new Class<?>[] {BatchSystem.class}, (proxy, method, arguments) -> {
                    try {
                        Object reply = method.getName().equals("listingInterval")
                                ? Duration.ZERO
                                : method.invoke(slurm, arguments);
                        if (method.getName().equals("submit") && losesReplies.getAsBoolean()) {
                            throw new IOException("connection reset");
                        }
                        return reply;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
        return new Rig(database, files, new ShellScheduler(shell, eager, user, "~/berth"));
    }

    Crew node(String node) {
        return new Crew(
                name,
                scheduler,
                new Crew.Base(
                        store,
                        files,
                        new Duties(database.duties(), clock, node),
                        clock,
                        node,
                        Optional.empty(),
                        Limits.USUAL,
                        null),
                new Leases(store, clock, node));
    }

    String accept(String fields) throws IOException {
        return accept("alpha", fields);
    }

    /** Plans the job on one of the example's clusters. */
    String accept(String cluster, String fields) throws IOException {
        return acceptFor(database.newUser(), cluster, fields);
    }

    String acceptFor(String owner, String cluster, String fields) throws IOException {
        Plan plan = Example.plan(
                Example.catalogue(ldif -> ldif.replace("EntityName: " + cluster, "EntityName: " + name)),
                "{queue: '%s', %s}".formatted(name, fields));
        Launch launch = Example.launch(plan, scheduler.area());
        Job job = new Job(
                new Job.Request(owner, Optional.empty(), ""),
                launch,
                new Job.Passage("account", false, 0, false),
                clock.instant());
        Files.createDirectories(files.sent(job.id()));
        store.add(job, new JobRecord(job.id(), plan, scheduler.script(launch)));
        return job.id();
    }

    Job job(String id) {
        return store.find(id).orElseThrow();
    }

    Job trackAndFetch(String id) {
        trackAndFetch();
        return job(id);
    }

    void trackAndFetch() {
        crew.track();
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(1))
                .atMost(Duration.ofMinutes(2))
                .until(() -> !crew.fetch());
    }

    List<String> timeline(String id) {
        return store.events(id).stream().map(event -> event.reason().text()).toList();
    }

    @Override
    public void close() {
        scheduler.close();
    }
}
