package berth.application;

import berth.description.JobDescription;
import berth.description.Program;
import berth.dispatch.Job;
import berth.dispatch.JobStore;
import berth.identity.User;
import berth.placement.Plan;
import berth.settings.Settings;
import berth.text.DataSize;
import berth.text.InputError;
import berth.text.InvalidInput;
import berth.text.Json;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.apache.commons.io.function.IOSupplier;

/** Accepts jobs. */
@Stateless
@RolesAllowed(User.USER)
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class Submissions {

    private static final int LONGEST_KEY = 200;
    /** Each plan must see the jobs accepted before it, or a burst would all go to one queue. */
    private static final Lock ONE_AT_A_TIME = new ReentrantLock(true);

    /** By user. Each has only one request in the line for that lock, so that a burst does not hold up the others. */
    private static final Map<String, Object> IN_LINE = new ConcurrentHashMap<>();

    /** @param shownQueue the queue that the user was shown, which the job must go to */
    public record Order(
            JobDescription job, Upload upload, Optional<String> shownQueue, Optional<Acceptance.Retry> retry) {}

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
    Acceptance acceptance;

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
        String id = Secrets.random(20);
        keep(id, newUpload());
        return id;
    }

    /** Lets {@link #upload} find it. */
    public void keep(String id, Upload upload) {
        uploads.keep(caller.getCallerPrincipal().getName(), id, upload);
    }

    public Upload upload(String id) {
        return uploads.find(caller.getCallerPrincipal().getName(), id);
    }

    /** Refuses a job with files of this size before they are sent, if it would be refused afterwards. */
    public void expect(DataSize size, Optional<String> key) {
        String owner = caller.getCallerPrincipal().getName();
        if (key.flatMap(text -> store.findByKey(owner, text)).isEmpty()) {
            quotas.check(owner, 1, size);
        }
    }

    /**
     * Once this returns, the job is stored.
     *
     * @param key a caller who repeats it gets the same job
     */
    public Job submit(JobDescription typed, Upload upload, Optional<String> key, Optional<String> shownQueue)
            throws IOException {
        return once(
                key,
                Json.value(new TreeMap<>(typed.fields())) + upload.digest(),
                () -> new Order(typed, upload, shownQueue, Optional.empty()));
    }

    /**
     * @param content what must be the same when the key is repeated
     * @param order is worked out in the caller's turn, and only if the key is new
     */
    public Job once(Optional<String> key, String content, Supplier<Order> order) throws IOException {
        if (key.filter(text -> text.isBlank() || text.length() > LONGEST_KEY).isPresent()) {
            throw InvalidInput.of("Idempotency-Key", "value.too-long", LONGEST_KEY);
        }
        Job.Request request = new Job.Request(caller.getCallerPrincipal().getName(), key, Secrets.sha256(content));
        return once(request, () -> accept(request, order.get()));
    }

    private Job accept(Job.Request request, Order order) {
        Upload upload = order.upload();
        List<InputError> errors = upload.errorsFor(order.job());
        JobDescription job = withProgramAsInput(order.job(), upload);
        List<Acceptance.Part> parts = Acceptance.parts(job, upload, order.retry());
        quotas.check(request.ownerId(), parts.size(), upload.size());
        if (!errors.isEmpty()) {
            throw new InvalidInput(errors);
        }
        if (order.retry().filter(Acceptance.Retry::continuing).isPresent()) {
            job = job.tied(origins.tie(parts.stream().map(Acceptance.Part::job).toList(), request.ownerId()));
        }
        Plan plan = planning.plan(job, order.shownQueue());
        return acceptance.accept(
                request,
                plan,
                planning.laneOf(plan),
                upload,
                parts,
                order.retry().map(Acceptance.Retry::sweep));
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
            try (Upload upload = newUpload()) {
                upload.adopt(site.files().sent(old.id()));
                quotas.check(request.ownerId(), 1, upload.size());
                if (!jobs.cancel(id).mayBePlannedAgain()) {
                    throw new Refusal(Refusal.Kind.CONFLICT, "refusal.no-replan");
                }
                return acceptance.accept(request, plan, planning.laneOf(plan), upload, List.of(), Optional.empty());
            }
        });
    }

    private Job once(Job.Request request, IOSupplier<Job> making) throws IOException {
        synchronized (IN_LINE.computeIfAbsent(request.ownerId(), any -> new Object())) {
            Optional<Job> earlier = earlier(request);
            ONE_AT_A_TIME.lock();
            try {
                return earlier.isPresent() ? earlier.get() : making.get();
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
        if (earlier.filter(Job::isDeleted).isPresent()) {
            throw new Refusal(Refusal.Kind.CONFLICT, "refusal.key-of-deleted");
        } else if (earlier.isPresent() && !earlier.get().requestDigest().equals(request.digest())) {
            throw new Refusal(
                    Refusal.Kind.CONFLICT, "refusal.key-reused", earlier.get().id());
        }
        return earlier;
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
}
