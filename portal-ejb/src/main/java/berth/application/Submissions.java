package berth.application;

import berth.description.JobDescription;
import berth.description.Place;
import berth.description.Program;
import berth.description.WorkPath;
import berth.dispatch.Job;
import berth.dispatch.JobFiles;
import berth.dispatch.JobRecord;
import berth.dispatch.JobStore;
import berth.identity.User;
import berth.placement.Plan;
import berth.scheduler.Launch;
import berth.scheduler.Scheduler;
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
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.io.FileUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Accepts jobs. */
@Stateless
@RolesAllowed(User.USER)
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class Submissions {
    private static final Logger LOG = LoggerFactory.getLogger(Submissions.class);
    private static final DataSize LIGHT = DataSize.mebibytes(4);
    private static final int LONGEST_KEY = 200;
    /** Each plan must see the jobs accepted before it, or a burst would all go to one queue. */
    private static final Object ONE_AT_A_TIME = new Object();

    @Inject
    Site site;

    @Inject
    JobStore store;

    @Inject
    Planning planning;

    @Resource
    SessionContext caller;

    public Upload newUpload() {
        return new Upload(site.home().uploads());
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
        synchronized (ONE_AT_A_TIME) {
            Optional<Job> earlier = key.flatMap(text -> store.findByKey(request.ownerId(), text));
            if (earlier.isPresent() && !earlier.get().requestDigest().equals(request.digest())) {
                throw new Refusal(
                        Refusal.Kind.CONFLICT,
                        "refusal.key-reused",
                        earlier.get().id());
            }
            return earlier.isPresent() ? earlier.get() : accept(request, plan(typed, upload, shownQueue), upload);
        }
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
        if (!upload.sizes().containsKey(name)
                || job.inputs().stream().anyMatch(input -> WorkPath.isWithin(name, input.to()))) {
            return job;
        }
        List<Object> inputs = new ArrayList<>(
                Optional.ofNullable(job.fields().get("input")).map(Node::of).map(Node::items).orElse(List.of()).stream()
                        .map(Node::plain)
                        .toList());
        inputs.add(name);
        return job.with(Map.of("input", inputs));
    }

    private Job accept(Job.Request request, Plan plan, Upload upload) throws IOException {
        Scheduler scheduler = Planning.schedulerOf(site, plan);
        Launch launch = Launch.of(plan, scheduler.area(), Secrets.random(10), Secrets.random(20));
        boolean heavy = upload.size().exceeds(LIGHT)
                || plan.job().inputs().stream().anyMatch(input -> input.from() instanceof Place.OnCluster);
        Job job = new Job(request, launch, scheduler.account(), heavy, Instant.now());
        JobRecord record = new JobRecord(job.id(), plan, scheduler.script(launch));
        Path sent = new JobFiles(site.home().jobs()).sent(job.id());
        try {
            upload.linkInto(sent);
        } catch (IOException e) {
            FileUtils.deleteQuietly(sent.toFile());
            throw e;
        }
        store.add(job, record);
        LOG.info("Job {} of user {} is accepted for {}", job.id(), job.ownerId(), job.queueId());
        site.wake(job.cluster());
        return job;
    }
}
