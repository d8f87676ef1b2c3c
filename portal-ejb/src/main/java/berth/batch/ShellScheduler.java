package berth.batch;

import berth.batch.area.ControlFiles;
import berth.batch.area.ShellArea;
import berth.batch.area.WorkingArea;
import berth.cluster.CallCounter;
import berth.cluster.ClusterSession;
import berth.cluster.RemoteFile;
import berth.description.Output;
import berth.placement.Reservation;
import berth.scheduler.ConnectionLoss;
import berth.scheduler.FetchResult;
import berth.scheduler.Launch;
import berth.scheduler.Observation;
import berth.scheduler.Overwrite;
import berth.scheduler.RemoteJob;
import berth.scheduler.ResourceUsage;
import berth.scheduler.Scheduler;
import berth.scheduler.StoredCopy;
import berth.scheduler.Submission;
import berth.scheduler.SubmitResult;
import berth.scheduler.TransferLimit;
import berth.scheduler.WorkFile;
import berth.shell.Shell;
import berth.shell.ShellSession;
import berth.text.Causes;
import berth.text.DataSize;
import berth.text.Log;
import berth.text.Message;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.io.function.IOSupplier;

/**
 * A {@link Scheduler} for a batch system that runs bash scripts. It keeps a control directory for each job, so that the
 * job runs once and its ending is known after the batch system has forgotten it.
 */
public final class ShellScheduler implements Scheduler {
    private static final Log LOG = new Log(ShellScheduler.class);

    private final WorkingArea area;
    private final BatchSystem system;
    private final Listings listings;
    private final String account;
    private final IORunnable ping;
    private final JobObserver observer;

    /** The tokens of cancelled runs whose ids the next listing has to show before they can be stopped. */
    private final Set<String> cancelsAwaitingListing = ConcurrentHashMap.newKeySet();

    /** For a login that shares its cluster with no other, and so needs no listing budget. */
    public ShellScheduler(Shell shell, BatchSystem system, String account, String area) {
        this(new ShellSession(shell, account), system, () -> area, new ListingBudget(Integer.MAX_VALUE), system::ping);
    }

    /** @param session must have a shell */
    public ShellScheduler(
            ClusterSession session,
            BatchSystem system,
            IOSupplier<String> area,
            ListingBudget budget,
            IORunnable ping) {
        this(new ShellArea(session, area, system.stderrPatterns()), system, session.account(), budget, ping);
    }

    public ShellScheduler(WorkingArea area, BatchSystem system, String account) {
        this(area, system, account, new ListingBudget(Integer.MAX_VALUE), system::ping);
    }

    ShellScheduler(WorkingArea area, BatchSystem system, String account, ListingBudget budget, IORunnable ping) {
        this.ping = ping;
        this.area = area;
        this.system = system;
        this.listings = new Listings(system, budget);
        this.observer = new JobObserver(area, system, listings, budget::now);
        this.account = account;
    }

    @Override
    public String account() {
        return account;
    }

    @Override
    public String area() throws IOException {
        return area.path();
    }

    @Override
    public String script(Launch launch) {
        return BatchScript.write(launch, system.dialect(launch));
    }

    @Override
    public boolean requeues() {
        return true;
    }

    @Override
    public void ping() throws IOException {
        ping.run();
    }

    @Override
    public Map<String, SubmitResult> submit(List<Submission> submissions) throws IOException {
        Map<String, SubmitResult> admissions = new HashMap<>();
        Supplier<List<Submission>> open = () -> submissions.stream()
                .filter(each -> !admissions.containsKey(each.remoteJob().token()))
                .toList();
        try {
            List<String> sentBefore = submissions.stream()
                    .filter(each -> each.before() == Submission.Before.SUBMITTED)
                    .map(each -> each.remoteJob().token())
                    .toList();
            Map<String, List<BatchSystem.Copy>> listed = sentBefore.isEmpty() ? Map.of() : listings.lookUp(sentBefore);
            listed.forEach((token, copies) -> copies.stream()
                    .findFirst()
                    .ifPresent(copy -> admissions.put(token, new SubmitResult.Taken(copy.id()))));
            // Staging also finds the claim of an earlier copy that has started, which needs no listing.
            if (!open.get().isEmpty()) {
                admissions.putAll(area.stage(open.get()));
            }
            sentBefore.stream()
                    .filter(token -> !listed.containsKey(token))
                    .forEach(token ->
                            admissions.putIfAbsent(token, new SubmitResult.Later(Message.of("waiting.confirmation"))));
        } catch (IOException e) {
            open.get()
                    .forEach(each ->
                            admissions.put(each.remoteJob().token(), new SubmitResult.Later(ConnectionLoss.by(e))));
        }
        List<RemoteJob> staged = open.get().stream().map(Submission::remoteJob).toList();
        if (!staged.isEmpty()) {
            admissions.putAll(system.submit(staged));
            staged.forEach(observer::noteUnstarted);
        }
        listings.expectChange();
        return admissions;
    }

    @Override
    public Round observe(List<RemoteJob> jobs) throws IOException {
        observer.forgetAllBut(jobs);
        // The listing comes first, because a job that it does not show has by then written all that it will.
        Map<String, Observation> observations = observer.observe(jobs, listings.takeIfDue());
        try {
            stopCancelledRuns();
        } catch (IOException e) {
            // The tracker repeats the cancel, and shows the failure then.
            LOG.debug("Cancelled runs are still in the queue: {}", Causes.of(e));
        }
        // A run that is reported as sealed is not tracked any further, and would stay in the queue.
        observations.keySet().removeAll(cancelsAwaitingListing);
        return new Round(observations, listings.failure());
    }

    @Override
    public Map<String, Observation> observeWithoutListing(List<RemoteJob> jobs) throws IOException {
        Map<String, Observation> observations = observer.observe(jobs, Optional.empty());
        observations.keySet().removeAll(cancelsAwaitingListing);
        return observations;
    }

    @Override
    public boolean seal(RemoteJob job) throws IOException {
        List<String> holders = area.seal(lastLegsFirst(List.of(job)));
        return holders.get(holders.size() - 1).equals(ControlFiles.SEAL);
    }

    @Override
    public List<RemoteJob> sealUnstarted(List<RemoteJob> jobs) throws IOException {
        List<String> holders = area.seal(jobs);
        return IntStream.range(0, jobs.size())
                .filter(i -> holders.get(i).equals(ControlFiles.SEAL))
                .mapToObj(jobs::get)
                .toList();
    }

    @Override
    public void discard(List<RemoteJob> jobs) throws IOException {
        area.discard(jobs);
    }

    /** In the other order, a leg could start between the seal of the one before it and its own. */
    private static List<RemoteJob> lastLegsFirst(List<RemoteJob> jobs) {
        List<RemoteJob> legs = jobs.stream()
                .flatMap(job -> job.remainingLegs().stream())
                .collect(Collectors.toCollection(ArrayList::new));
        Collections.reverse(legs);
        return legs;
    }

    @Override
    public void cancel(List<RemoteJob> jobs) throws IOException {
        // The runs are noted before the seal, so that no concurrent round reports one as sealed too early.
        jobs.stream().filter(RemoteJob::isRun).map(RemoteJob::token).forEach(cancelsAwaitingListing::add);
        try {
            area.seal(lastLegsFirst(jobs));
        } finally {
            // A full disk stops the seal, and must not keep the job running.
            system.cancel(jobs);
            stopCancelledRuns();
            listings.expectChange();
        }
    }

    /** An element of an array has no name of its own, so it is cancelled by the id that a listing shows for it. */
    private void stopCancelledRuns() throws IOException {
        if (cancelsAwaitingListing.isEmpty()) {
            return;
        }
        Map<String, List<BatchSystem.Copy>> listed = listings.lookUpRecent(List.copyOf(cancelsAwaitingListing));
        if (!listed.isEmpty()) {
            system.cancelListed(listed.values().stream().flatMap(List::stream).toList());
            cancelsAwaitingListing.removeAll(listed.keySet());
            listings.expectChange();
        }
    }

    @Override
    public Map<String, ResourceUsage> consumption(List<RemoteJob> jobs) throws IOException {
        Optional<Map<String, ResourceUsage>> accounted = system.accounted(jobs);
        Map<String, ResourceUsage> used = new HashMap<>(accounted.orElse(Map.of()));
        List<RemoteJob> others =
                jobs.stream().filter(job -> !used.containsKey(job.token())).toList();
        Map<String, ResourceUsage> noted = others.isEmpty() ? Map.of() : area.noted(others);
        for (RemoteJob job : others) {
            ResourceUsage own = Objects.requireNonNull(noted.get(job.token()));
            Reservation reserved = job.reservation();
            used.put(
                    job.token(),
                    new ResourceUsage(
                            own.elapsed(),
                            own.cpu().filter(any -> !reserved.jobType().usesMpi() || system.keepsRanksAsChildren()),
                            own.peakMemory().map(all -> new DataSize(all.bytes() / reserved.ranks())),
                            accounted.isEmpty()));
        }
        return used;
    }

    @Override
    public FetchResult fetch(
            RemoteJob job,
            List<Output> outputs,
            Path results,
            TransferLimit room,
            Overwrite overwrite,
            boolean abortIfMissing)
            throws IOException {
        return area.fetch(job, outputs, results, room, overwrite, abortIfMissing);
    }

    @Override
    public List<RemoteFile> files(RemoteJob job, Optional<String> only) throws IOException {
        return area.files(job, only);
    }

    @Override
    public byte[] read(RemoteJob job, String name, long offset, int length) throws IOException {
        return area.read(job, name, offset, length);
    }

    @Override
    public void remove(RemoteJob job) throws IOException {
        area.remove(job);
    }

    @Override
    public List<WorkFile> inventory(RemoteJob job, int limit) throws IOException {
        return area.inventory(job, limit);
    }

    @Override
    public int removeCopies(RemoteJob job, List<StoredCopy> copies) throws IOException {
        return area.removeCopies(job, copies);
    }

    @Override
    public CallCounter calls() {
        return area.calls();
    }

    @Override
    public void close() {
        area.close();
    }
}
