package berth.application.submit;

import berth.application.files.Upload;
import berth.application.files.Uploads;
import berth.description.JobDescription;
import berth.identity.Caller;
import berth.identity.User;
import berth.identity.UserId;
import berth.job.HistoryEntry;
import berth.job.JobId;
import berth.job.JobRecord;
import berth.job.JobStore;
import berth.placement.Plan;
import berth.text.DataSize;
import berth.text.Secrets;
import berth.text.format.Json;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Accepts the caller's new jobs, and the files that are uploaded for them. */
@Stateless
@RolesAllowed(User.USER)
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class Submissions {
    @Inject
    Caller caller;

    @Inject
    JobStore store;

    @Inject
    Uploads uploads;

    @Inject
    Quotas quotas;

    @Inject
    IdempotentRequests requests;

    @Inject
    Acceptance acceptance;

    @Inject
    Replanner replanner;

    public Upload newUpload() {
        return uploads.create(caller.id());
    }

    /** Opens an upload that several requests can add to, and returns its id. */
    public String openUpload() {
        String id = Secrets.random(20);
        keep(id, newUpload());
        return id;
    }

    /** Keeps an upload beyond this request, so that {@link #upload} finds it. */
    public void keep(String id, Upload upload) {
        uploads.keep(caller.id(), id, upload);
    }

    public Upload upload(String id) {
        return uploads.find(caller.id(), id);
    }

    /**
     * Checks the quotas before files of this size are sent, so that a refusal does not come only after the transfer.
     */
    public void expect(DataSize size, Optional<String> key) {
        UserId user = caller.id();
        if (key.flatMap(text -> store.findByKey(user.value(), text)).isEmpty()) {
            quotas.check(user, 1, size);
        }
    }

    /**
     * Submits a job. Once this returns, the job is stored.
     *
     * @param key the idempotency key. A caller who repeats it gets the same job
     * @param shownQueue the queue that the user was shown, which the job must go to
     */
    public HistoryEntry submit(JobDescription typed, Upload upload, Optional<String> key, Optional<String> shownQueue) {
        Order order = new Order(typed, upload, shownQueue, Optional.empty());
        return requests.once(caller.id(), key, contentOf(order), request -> acceptance.accept(caller, request, order));
    }

    public record NewJob(JobDescription description, Upload upload) {}

    public record Accepted(HistoryEntry entry, JobRecord record) {}

    /**
     * Submits the first job, and as many of those after it as it can with the same commit. It fails only if the first is
     * refused.
     *
     * @param key the idempotency key. A caller who repeats it gets the same jobs
     */
    public List<Accepted> submitFirstOf(List<NewJob> jobs, Optional<String> key) {
        UserId user = caller.id();
        List<Order> orders = jobs.stream()
                .map(job -> new Order(job.description(), job.upload(), Optional.empty(), Optional.empty()))
                .toList();
        List<HistoryEntry.Request> all = IntStream.range(0, orders.size())
                .mapToObj(i -> IdempotentRequests.request(
                        user,
                        key.map(text -> i == 0 ? text : Secrets.sha256(text) + "/" + i),
                        contentOf(orders.get(i))))
                .toList();
        List<HistoryEntry> accepted = requests.once(all, () -> acceptance.acceptFirstOf(caller, all, orders));
        Map<String, JobRecord> records =
                store.records(accepted.stream().map(HistoryEntry::id).toList());
        return accepted.stream()
                .map(entry -> new Accepted(entry, Objects.requireNonNull(records.get(entry.id()))))
                .toList();
    }

    private static String contentOf(Order order) {
        return Json.value(new TreeMap<>(order.job().fields())) + order.upload().digest();
    }

    /** Returns the job that the caller has submitted with this idempotency key. */
    public Optional<HistoryEntry> findByKey(String key) {
        return store.findByKey(caller.id().value(), key).filter(job -> !job.isDeleted());
    }

    /** Returns the plan that {@link #replan} would follow. */
    public Plan alternative(JobId id, Optional<String> shownQueue) {
        return replanner.alternative(caller, id, shownQueue);
    }

    /** Moves a job that has not started to another cluster, as a new job. If no queue fits, nothing changes. */
    public HistoryEntry replan(JobId id, Optional<String> shownQueue) {
        return replanner.replan(caller, id, shownQueue);
    }
}
