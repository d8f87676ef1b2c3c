package berth.application;

import berth.description.Input;
import berth.description.JobDescription;
import berth.description.Place;
import berth.description.WorkPath;
import berth.dispatch.Gatherer;
import berth.dispatch.Job;
import berth.dispatch.JobFiles;
import berth.dispatch.JobRecord;
import berth.dispatch.JobStore;
import berth.dispatch.StudyStore;
import berth.identity.AuditEvent;
import berth.placement.Plan;
import berth.scheduler.Lane;
import berth.scheduler.Launch;
import berth.scheduler.Scheduler;
import berth.text.DataSize;
import berth.text.Log;
import berth.text.Secrets;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** Stores a job that has a queue, or a sweep with its runs, and their files. */
@ApplicationScoped
public class Acceptance {
    private static final Log LOG = new Log(Acceptance.class);
    private static final DataSize LIGHT = DataSize.mebibytes(4);

    /**
     * @param replaced the runs of {@code sweep} that are to run again
     * @param continued the descriptions of all its runs if those go on from their working directories, and else none
     */
    public record Retry(Job sweep, List<Job> replaced, List<JobDescription> continued) {
        boolean continuing() {
            return !continued.isEmpty();
        }
    }

    /** A run that is to be made. */
    record Part(int number, JobDescription job, Set<String> files) {
        /** With only those files, inputs and jobs to wait for that the run {@code id} has not had. */
        Part continuing(String id, JobDescription before, Upload upload) {
            List<Input> added = job.inputs().stream()
                    .filter(input -> !before.inputs().contains(input))
                    .toList();
            return new Part(
                    number,
                    job.continuing(
                            id,
                            input -> added.contains(input) || upload.replaces(input),
                            job.chain().after().stream()
                                    .filter(other -> !before.chain().after().contains(other))
                                    .toList()),
                    files.stream()
                            .filter(name -> !upload.isAdopted(name)
                                    || added.stream()
                                            .anyMatch(input -> input.from() instanceof Place.Portal from
                                                    && WorkPath.isWithin(name, from.name())))
                            .collect(Collectors.toSet()));
        }
    }

    @Inject
    Site site;

    @Inject
    JobStore store;

    @Inject
    StudyStore studies;

    @Inject
    OwnLoad load;

    @Inject
    Trail trail;

    /** Of a job that is no sweep, none. */
    static List<Part> parts(JobDescription sweep, Upload upload, Optional<Retry> retry) {
        List<JobDescription> runs = sweep.isSweep() ? sweep.runs() : List.of();
        List<Set<String>> parcels = upload.parcels(runs);
        IntFunction<Part> whole = number -> new Part(number, runs.get(number - 1), parcels.get(number - 1));
        return retry.map(again -> again.replaced().stream()
                        .map(old -> {
                            Part part = whole.apply(old.runNumber());
                            return again.continuing()
                                    ? part.continuing(
                                            old.id(), again.continued().get(old.runNumber() - 1), upload)
                                    : part;
                        })
                        .toList())
                .orElseGet(() ->
                        IntStream.rangeClosed(1, runs.size()).mapToObj(whole).toList());
    }

    Job accept(Job.Request request, Plan plan, Lane lane, Upload upload, List<Part> parts, Optional<Job> retried) {
        Scheduler scheduler = site.scheduler(lane).orElseThrow();
        Launch launch = Launch.of(plan, scheduler.area(), Secrets.random(10), Secrets.random(20));
        List<Launch> runs = parts.stream()
                .map(part -> launch.run(part.number(), part.job(), Secrets.random(10)))
                .toList();
        String id = launch.ticket().jobId();
        JobRecord record = new JobRecord(id, plan, scheduler.script(runs.isEmpty() ? launch : runs.get(0)));
        boolean waits = !plan.job().chain().after().isEmpty();
        long bytes = upload.size().bytes();
        try {
            upload.linkInto(site.files().sent(id));
            for (int i = 0; i < runs.size(); i++) {
                JobFiles.link(
                        site.files().sent(id),
                        parts.get(i).files(),
                        site.files().sent(runs.get(i).ticket().jobId()));
            }
            bytes += waits || plan.job().isSweep()
                    ? 0
                    : new Gatherer(store, studies, site.files()).gather(id, plan.job(), lane.cluster());
        } catch (IOException e) {
            Stream.concat(Stream.of(launch), runs.stream())
                    .forEach(each -> FileUtils.deleteQuietly(
                            site.files().root().resolve(each.ticket().jobId()).toFile()));
            throw Refusal.ofStorage(e);
        }
        boolean heavy = upload.size().exceeds(LIGHT)
                || Stream.concat(Stream.of(launch), runs.stream())
                        .map(Launch::job)
                        .anyMatch(each -> each.chain().continues().isPresent()
                                || each.inputs().stream().anyMatch(input -> !(input.from() instanceof Place.Portal)));
        LongFunction<Job.Passage> passage =
                size -> new Job.Passage(scheduler.account(), lane.person().isPresent(), size, heavy);
        Job job = new Job(request, launch, passage.apply(bytes), Instant.now());
        if (job.isSweep()) {
            retried.ifPresent(job::succeed);
            Map<Job, JobRecord> all = new LinkedHashMap<>(Map.of(job, record));
            for (int i = 0; i < runs.size(); i++) {
                Job run = new Job(
                        new Job.Request(request.ownerId(), Optional.empty(), ""),
                        runs.get(i),
                        passage.apply(0),
                        job.acceptedAt());
                run.join(
                        job,
                        parts.get(i).number(),
                        plan.job().parameters().runs().get(parts.get(i).number() - 1));
                if (!run.after().isEmpty()
                        || parts.get(i).job().inputs().stream()
                                .anyMatch(input -> input.from() instanceof Place.OfJob)) {
                    run.hold();
                }
                all.put(run, new JobRecord(runs.get(i), scheduler.script(runs.get(i))));
            }
            studies.add(all, retried.map(Job::id));
        } else {
            if (waits) {
                job.hold();
            }
            store.add(job, record);
        }
        load.add(launch, waits ? 0 : Math.max(1, runs.size()));
        announce(job, scheduler);
        return job;
    }

    private void announce(Job job, Scheduler scheduler) {
        site.secure(job.id());
        LOG.info("Job {} of user {} is accepted for {}", job.id(), job.ownerId(), job.queueId());
        site.wake(job.lane());
        if (job.isSweep() || !job.after().isEmpty()) {
            site.wakeStudies();
        }
        trail.done(
                job.ownerId(),
                AuditEvent.Action.JOB_SUBMIT,
                job.id(),
                job.name() + (job.isSweep() ? " (" + job.runs() + " runs)" : "") + " on " + job.queueId() + " as "
                        + scheduler.account());
    }
}
