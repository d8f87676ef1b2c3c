package berth.application;

import berth.description.JobDescription;
import berth.description.Place;
import berth.description.Program;
import berth.dispatch.Job;
import berth.dispatch.JobFiles;
import berth.dispatch.JobRecord;
import berth.dispatch.JobStore;
import berth.identity.AuditEvent;
import berth.identity.User;
import berth.placement.Plan;
import berth.scheduler.Lane;
import berth.scheduler.Launch;
import berth.scheduler.Scheduler;
import berth.settings.Settings;
import berth.text.DataSize;
import berth.text.InputError;
import berth.text.InvalidInput;
import berth.text.Json;
import berth.text.Log;
import berth.text.Node;
import berth.text.Secrets;
import jakarta.annotation.Resource;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.SessionContext;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IOSupplier;

/** Accepts jobs. */
@Stateless
@RolesAllowed(User.USER)
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class Submissions {
    private static final Log LOG = new Log(Submissions.class);
    private static final DataSize LIGHT = DataSize.mebibytes(4);
    private static final int LONGEST_KEY = 200;
    /** Each plan must see the jobs accepted before it, or a burst would all go to one queue. */
    private static final Lock ONE_AT_A_TIME = new ReentrantLock(true);

    /** By user. Each has only one request in the line for that lock, so that a burst does not hold up the others. */
    private static final Map<String, Object> IN_LINE = new ConcurrentHashMap<>();

    @Inject
    Site site;

    @Inject
    JobStore store;

    @Inject
    Planning planning;

    @Inject
    Jobs jobs;

    @Inject
    Quotas quotas;

    @Inject
    Origins origins;

    @Inject
    Uploads uploads;

    @Inject
    Trail trail;

    @Inject
    Settings settings;

    @Resource
    SessionContext caller;

    public Upload newUpload() {
        return new Upload(
                site.uploads(),
                settings.limits(),
                quotas.spaceOf(caller.getCallerPrincipal().getName()));
    }

    /** One that several requests can add to. Returns its id. */
    public String openUpload() {
        return uploads.keep(caller.getCallerPrincipal().getName(), newUpload());
    }

    public Upload upload(String id) {
        return uploads.find(caller.getCallerPrincipal().getName(), id);
    }

    /** Refuses a job with files of this size before they are sent, if it would be refused afterwards. */
    public void expect(DataSize size, Optional<String> key) {
        String owner = caller.getCallerPrincipal().getName();
        if (key.flatMap(text -> store.findByKey(owner, text)).isEmpty()) {
            quotas.check(owner, size);
        }
    }

    /**
     * Once this returns, the job is stored.
     *
     * @param key a caller who repeats it gets the same job
     * @param shownQueue the queue that the user was shown, which the job must go to
     */
    public Job submit(JobDescription typed, Upload upload, Optional<String> key, Optional<String> shownQueue)
            throws IOException {
        if (key.filter(text -> text.isBlank() || text.length() > LONGEST_KEY).isPresent()) {
            throw InvalidInput.of("Idempotency-Key", "value.too-long", LONGEST_KEY);
        }
        Job.Request request = new Job.Request(
                caller.getCallerPrincipal().getName(),
                key,
                Secrets.sha256(Json.value(new TreeMap<>(typed.fields())) + upload.digest()));
        return once(request, () -> {
            quotas.check(request.ownerId(), upload.size());
            return accept(request, plan(typed, upload, shownQueue), upload.size(), upload::linkInto);
        });
    }

    /** Where a job that has not started could go instead. */
    public Plan alternative(String id, Optional<String> shownQueue) {
        return planning.planAwayFrom(jobs.find(id).cluster(), jobs.record(id).job(), shownQueue);
    }

    /** Cancels one of the caller's jobs that has not started, and submits it anew to another cluster. If none fits, it is left as it is. */
    public Job replan(String id, Optional<String> shownQueue) throws IOException {
        Job old = jobs.find(id);
        Job.Request request =
                new Job.Request(caller.getCallerPrincipal().getName(), Optional.of("berth-replan-" + old.id()), "");
        return once(request, () -> {
            Plan plan = alternative(id, shownQueue);
            if (!old.ownerId().equals(request.ownerId()) || !old.mayBePlannedAgain()) {
                throw new Refusal(Refusal.Kind.CONFLICT, "refusal.no-replan");
            }
            if (plan.chosen().isEmpty()) {
                throw new Refusal(plan);
            }
            Path sent = site.files().sent(old.id());
            DataSize size = new DataSize(FileUtils.sizeOfDirectory(sent.toFile()));
            quotas.check(request.ownerId(), size);
            if (!jobs.cancel(id).mayBePlannedAgain()) {
                throw new Refusal(Refusal.Kind.CONFLICT, "refusal.no-replan");
            }
            return accept(request, plan, size, target -> JobFiles.link(sent, JobFiles.namesIn(sent), target));
        });
    }

    private Job once(Job.Request request, IOSupplier<Job> acceptance) throws IOException {
        synchronized (IN_LINE.computeIfAbsent(request.ownerId(), any -> new Object())) {
            Optional<Job> earlier = earlier(request);
            ONE_AT_A_TIME.lock();
            try {
                return earlier.isPresent() ? earlier.get() : acceptance.get();
            } catch (RuntimeException e) {
                // The same request may have reached another node too.
                return earlier(request).orElseThrow(() -> e);
            } finally {
                ONE_AT_A_TIME.unlock();
            }
        }
    }

    private Optional<Job> earlier(Job.Request request) {
        Optional<Job> earlier = request.idempotencyKey().flatMap(key -> store.findByKey(request.ownerId(), key));
        if (earlier.isPresent() && !earlier.get().requestDigest().equals(request.digest())) {
            throw new Refusal(
                    Refusal.Kind.CONFLICT, "refusal.key-reused", earlier.get().id());
        }
        return earlier;
    }

    private Plan plan(JobDescription typed, Upload upload, Optional<String> shownQueue) {
        List<InputError> errors = upload.errorsFor(typed);
        if (!errors.isEmpty()) {
            throw new InvalidInput(errors);
        }
        return planning.plan(withProgramAsInput(typed, upload), shownQueue);
    }

    /** A program that was sent but not listed is an input all the same, and so is found and made executable. */
    private static JobDescription withProgramAsInput(JobDescription job, Upload upload) {
        String name = job.program().command() instanceof Program.Executable executable
                ? executable.path().replaceFirst("^(\\./)+", "")
                : "";
        if (!upload.sizes().containsKey(name) || job.stages(name)) {
            return job;
        }
        List<Object> inputs = new ArrayList<>(
                Optional.ofNullable(job.fields().get("input")).map(Node::of).map(Node::items).orElse(List.of()).stream()
                        .map(Node::plain)
                        .toList());
        inputs.add(name);
        return job.with(Map.of("input", inputs));
    }

    private Job accept(Job.Request request, Plan plan, DataSize size, IOConsumer<Path> files) {
        Lane lane = planning.laneOf(plan);
        Scheduler scheduler = site.scheduler(lane).orElseThrow();
        Launch launch = Launch.of(plan, scheduler.area(), Secrets.random(10), Secrets.random(20));
        String id = launch.ticket().jobId();
        JobRecord record = new JobRecord(id, plan, scheduler.script(launch));
        long bytes;
        try {
            files.accept(site.files().sent(id));
            origins.gather(plan.job(), lane.cluster(), site.files().gathered(id));
            bytes = size.bytes() + JobFiles.bytesIn(site.files().gathered(id));
        } catch (IOException e) {
            FileUtils.deleteQuietly(site.files().root().resolve(id).toFile());
            throw Refusal.ofStorage(e);
        }
        boolean heavy = size.exceeds(LIGHT)
                || plan.job().inputs().stream().anyMatch(input -> !(input.from() instanceof Place.Portal));
        Job job = new Job(
                request,
                launch,
                new Job.Passage(scheduler.account(), lane.person().isPresent(), bytes, heavy),
                Instant.now());
        store.add(job, record);
        site.secure(job.id());
        LOG.info("Job {} of user {} is accepted for {}", job.id(), job.ownerId(), job.queueId());
        site.wake(lane);
        trail.done(
                job.ownerId(),
                AuditEvent.Action.JOB_SUBMIT,
                job.id(),
                job.name() + " on " + job.queueId() + " as " + scheduler.account());
        return job;
    }
}
