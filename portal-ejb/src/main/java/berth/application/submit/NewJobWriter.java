package berth.application.submit;

import berth.application.AuditRecorder;
import berth.application.Clusters;
import berth.application.Refusal;
import berth.application.files.Upload;
import berth.application.users.Logins;
import berth.audit.AuditEvent;
import berth.cluster.ClusterLogin;
import berth.description.FileLocation;
import berth.description.JobDescription;
import berth.identity.UserId;
import berth.job.HistoryEntry;
import berth.job.Job;
import berth.job.JobRecord;
import berth.job.JobStore;
import berth.job.attempt.Attempt;
import berth.job.attempt.Destination;
import berth.job.files.JobFiles;
import berth.job.files.JobInputLinker;
import berth.job.sweep.Sweep;
import berth.job.sweep.SweepStore;
import berth.placement.Candidate;
import berth.placement.Plan;
import berth.placement.SweepSpread;
import berth.scheduler.Launch;
import berth.settings.DurableFiles;
import berth.text.DataSize;
import berth.text.InvalidInput;
import berth.text.Secrets;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * Stores planned jobs and sweeps. It syncs the files first, and then stores the rows and the audit event in one
 * transaction. So a crash can leave files without a row, but never a row without its files.
 */
@Singleton
class NewJobWriter {
    private static final int ID_LENGTH = 10;

    /** Jobs with more input than this are staged one by one, so that they do not delay a batch of small ones. */
    private static final DataSize MAX_BATCHED_INPUT = DataSize.mebibytes(4);

    /** An order with its plan, and the user's login to the cluster of that plan. */
    record Planned(HistoryEntry.Request request, CheckedOrder order, Plan plan, ClusterLogin login) {}

    /** A new entry, and the call that adds it to its store. */
    private record Unsaved(HistoryEntry entry, Runnable save) {}

    /** A plan with the ids, tokens and login that it has been given. A single job has no {@code runs}. */
    private record Placed(
            Plan plan, Map<String, SchedulerLookup> schedulers, ClusterLogin login, Launch launch, List<Launch> runs) {
        SchedulerLookup schedulerOf(Launch each) {
            return Objects.requireNonNull(
                    schedulers.get(each.place().queue().cluster().name()));
        }

        String scriptOf(Launch each) {
            return schedulerOf(each).scheduler().script(each);
        }

        String id() {
            return launch.remoteJob().jobId();
        }

        Stream<Launch> all() {
            return Stream.concat(Stream.of(launch), runs.stream());
        }

        Destination destinationOf(Launch each) {
            return schedulerOf(each).destinationOf(each);
        }

        /** A sweep has no script of its own, so its record shows that of its first run. */
        JobRecord record() {
            return new JobRecord(id(), plan, scriptOf(runs.isEmpty() ? launch : runs.get(0)));
        }
    }

    private final Clusters clusters;
    private final Logins logins;
    private final JobFiles files;
    private final Supplier<JobInputLinker> linkers;
    private final JobStore store;
    private final SweepStore sweeps;
    private final AuditRecorder audit;
    private final Clock clock;

    @Inject
    NewJobWriter(
            Clusters clusters,
            Logins logins,
            JobFiles files,
            Supplier<JobInputLinker> linkers,
            JobStore store,
            SweepStore sweeps,
            AuditRecorder audit,
            Clock clock) {
        this.clusters = clusters;
        this.logins = logins;
        this.files = files;
        this.linkers = linkers;
        this.store = store;
        this.sweeps = sweeps;
        this.audit = audit;
        this.clock = clock;
    }

    /** Stores all of the orders, or none. */
    List<HistoryEntry> write(List<Planned> orders, Consumer<HistoryEntry> beforeStoring) {
        List<Path> directories = new ArrayList<>();
        try {
            List<Unsaved> all = new ArrayList<>();
            for (Planned each : orders) {
                HistoryEntry.Request request = each.request();
                Placed placed = place(each.plan(), each.login(), each.order().runs(), new UserId(request.ownerId()));
                JobRecord record = placed.record();
                placed.all()
                        .forEach(launch -> directories.add(
                                files.root().resolve(launch.remoteJob().jobId())));
                long bytes = linkInputs(placed, each.order(), request.ownerId());
                all.add(
                        each.plan().job().isSweep()
                                ? newSweep(request, placed, record, each.order(), bytes)
                                : newJob(request, placed, record, each.order(), bytes));
            }
            DurableFiles.syncTrees(directories, files.root());
            audit.runAudited(() -> all.forEach(unsaved -> {
                beforeStoring.accept(unsaved.entry());
                unsaved.save().run();
                audit.recordChange(AuditEvent.Action.JOB_SUBMIT, unsaved.entry().id(), auditDetail(unsaved.entry()));
            }));
            return all.stream().map(Unsaved::entry).toList();
        } catch (IOException e) {
            delete(directories);
            throw Refusal.ofStorage(e);
        } catch (Refusal | InvalidInput e) {
            // After any other exception the commit may have succeeded, so the files must stay.
            delete(directories);
            throw e;
        }
    }

    private Placed place(Plan plan, ClusterLogin login, List<NewRun> runs, UserId owner) {
        SchedulerLookup found = SchedulerLookup.of(clusters, login);
        Launch launch = Launch.of(plan, found.area(), Secrets.random(ID_LENGTH), Secrets.random(Attempt.TOKEN_LENGTH));
        Map<String, SchedulerLookup> schedulers = new HashMap<>(Map.of(login.cluster(), found));
        List<Candidate> places = SweepSpread.ofRuns(SweepSpread.placesOf(plan), runs.size());
        List<Launch> runLaunches = new ArrayList<>();
        for (NewRun run : runs) {
            Candidate place = places.get(runLaunches.size());
            SchedulerLookup there = schedulers.computeIfAbsent(
                    place.queue().cluster().name(), name -> SchedulerLookup.of(clusters, logins.loginFor(owner, name)));
            runLaunches.add(launch.run(run.number(), run.job(), Secrets.random(ID_LENGTH), place, there.area()));
        }
        return new Placed(plan, schedulers, login, launch, runLaunches);
    }

    /** Returns the size of the inputs. A held job gets the files of other jobs only when it is released. */
    private long linkInputs(Placed placed, CheckedOrder order, String ownerId) throws IOException {
        Path sent = files.sent(placed.id());
        order.upload().linkInto(sent);
        for (int i = 0; i < placed.runs().size(); i++) {
            String runId = placed.runs().get(i).remoteJob().jobId();
            NewRun run = order.runs().get(i);
            JobFiles.link(sent, run.files(), files.sent(runId));
            order.filled()
                    .write(run.job(), placed.plan().job().parameters().runs().get(run.number() - 1), files.sent(runId));
        }
        JobDescription job = placed.plan().job();
        long gathered = order.waitsForOtherJobs() || job.isSweep()
                ? 0
                : linkers.get().gather(placed.id(), ownerId, job, placed.login().cluster());
        return order.inputBytes() + gathered;
    }

    private Unsaved newJob(
            HistoryEntry.Request request, Placed placed, JobRecord record, CheckedOrder order, long bytes) {
        Job.Staging staging = new Job.Staging(bytes, isSlowToStage(placed, order.upload()));
        Job job = new Job(request, placed.launch(), placed.destinationOf(placed.launch()), staging, clock.instant());
        if (order.waitsForOtherJobs()) {
            job.hold();
        }
        return new Unsaved(job, () -> store.add(job, record));
    }

    private Unsaved newSweep(
            HistoryEntry.Request request, Placed placed, JobRecord record, CheckedOrder order, long bytes) {
        Sweep sweep =
                new Sweep(request, placed.launch(), placed.destinationOf(placed.launch()), bytes, clock.instant());
        Optional<Sweep> retried = order.retry().map(SweepRetry::sweep);
        retried.ifPresent(sweep::makeRetryOf);
        HistoryEntry.Request runRequest = new HistoryEntry.Request(request.ownerId(), Optional.empty(), "");
        Job.Staging staging = new Job.Staging(0, isSlowToStage(placed, order.upload()));
        List<Map<String, String>> values = placed.plan().job().parameters().runs();
        Map<Job, JobRecord> runs = new LinkedHashMap<>();
        for (int i = 0; i < placed.runs().size(); i++) {
            Launch launch = placed.runs().get(i);
            NewRun wanted = order.runs().get(i);
            Job run = new Job(runRequest, launch, placed.destinationOf(launch), staging, sweep.acceptedAt());
            run.makeRunOf(sweep, wanted.number(), values.get(wanted.number() - 1));
            if (wanted.dependsOnOtherJobs()) {
                run.hold();
            }
            if (sweep.maxRunning().isPresent()) {
                run.throttle();
            }
            runs.put(run, new JobRecord(launch, placed.scriptOf(launch)));
        }
        return new Unsaved(sweep, () -> sweeps.add(sweep, record, runs, retried.map(Sweep::id)));
    }

    private static boolean isSlowToStage(Placed placed, Upload upload) {
        return upload.size().exceeds(MAX_BATCHED_INPUT)
                || placed.all()
                        .map(Launch::job)
                        .anyMatch(job -> job.chain().continues().isPresent()
                                || job.inputs().stream()
                                        .anyMatch(input -> !(input.from() instanceof FileLocation.Portal)));
    }

    private static String auditDetail(HistoryEntry entry) {
        String runs = entry instanceof Sweep sweep ? " (" + sweep.runs() + " runs)" : "";
        return entry.name() + runs + " on " + entry.queueId() + " as " + entry.clusterAccount();
    }

    private static void delete(List<Path> directories) {
        directories.forEach(directory -> FileUtils.deleteQuietly(directory.toFile()));
    }
}
