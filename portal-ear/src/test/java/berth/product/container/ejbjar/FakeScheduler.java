package berth.product.container.ejbjar;

import berth.cluster.CallCounter;
import berth.cluster.RemoteFile;
import berth.description.Output;
import berth.scheduler.Ending;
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
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Takes every job and runs none. A job waits for ever, unless it is named {@link #RUNNING} or {@link #SUCCEEDING}. */
public final class FakeScheduler implements Scheduler {
    public static final String RUNNING = "running";
    public static final String SUCCEEDING = "succeeding";

    private final Map<String, Observation> byToken = new ConcurrentHashMap<>();
    private final CallCounter calls = new CallCounter();

    @Override
    public String account() {
        return "tester";
    }

    @Override
    public String area() {
        RemoteCalls.record("area");
        return "/berth";
    }

    @Override
    public String script(Launch launch) {
        return launch.job().name();
    }

    @Override
    public boolean requeues() {
        return false;
    }

    @Override
    public void ping() {
        RemoteCalls.record("ping");
    }

    @Override
    public Map<String, SubmitResult> submit(List<Submission> submissions) {
        RemoteCalls.record("submit");
        Map<String, SubmitResult> results = new HashMap<>();
        for (Submission each : submissions) {
            String token = each.remoteJob().token();
            byToken.putIfAbsent(
                    token,
                    switch (each.script()) {
                        case RUNNING -> new Observation.Running(token, true);
                        case SUCCEEDING ->
                            new Observation.Ended(token, Ending.EXITED, Optional.of(0), "", true, List.of());
                        default -> new Observation.Waiting(token, Optional.empty(), Optional.empty());
                    });
            results.put(token, new SubmitResult.Taken(token));
        }
        return results;
    }

    @Override
    public Round observe(List<RemoteJob> jobs) {
        RemoteCalls.record("observe");
        return new Round(Map.copyOf(byToken), Optional.empty());
    }

    @Override
    public boolean seal(RemoteJob job) {
        RemoteCalls.record("seal");
        return byToken.merge(
                        job.token(),
                        new Observation.Sealed(),
                        (old, seal) -> old instanceof Observation.Waiting ? seal : old)
                instanceof Observation.Sealed;
    }

    @Override
    public void cancel(List<RemoteJob> jobs) {
        RemoteCalls.record("cancel");
        jobs.forEach(this::seal);
    }

    @Override
    public Map<String, ResourceUsage> consumption(List<RemoteJob> jobs) {
        RemoteCalls.record("consumption");
        return Map.of();
    }

    @Override
    public FetchResult fetch(
            RemoteJob job,
            List<Output> outputs,
            Path results,
            TransferLimit room,
            Overwrite overwrite,
            boolean abortIfMissing) {
        RemoteCalls.record("fetch");
        return new FetchResult(List.of(), List.of());
    }

    @Override
    public List<RemoteFile> files(RemoteJob job, Optional<String> only) {
        RemoteCalls.record("files");
        return List.of();
    }

    @Override
    public byte[] read(RemoteJob job, String name, long offset, int length) {
        RemoteCalls.record("read");
        return new byte[0];
    }

    @Override
    public void remove(RemoteJob job) {
        RemoteCalls.record("remove");
    }

    @Override
    public List<WorkFile> inventory(RemoteJob job, int limit) {
        RemoteCalls.record("inventory");
        return List.of();
    }

    @Override
    public int removeCopies(RemoteJob job, List<StoredCopy> copies) {
        RemoteCalls.record("removeCopies");
        return 0;
    }

    @Override
    public CallCounter calls() {
        return calls;
    }

    @Override
    public void close() {}
}
