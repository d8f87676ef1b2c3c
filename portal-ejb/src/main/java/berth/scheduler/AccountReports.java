package berth.scheduler;

import berth.description.UserEnvironment;
import berth.placement.Forecast;
import java.io.IOException;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a cluster says about one login and its queues, apart from Berth's jobs. The defaults suit a cluster that says none of it. */
public interface AccountReports {
    AccountReports NONE = new AccountReports() {};

    /** @param coreHoursLeft is empty if the account has no limit */
    record Allocation(String account, Optional<Double> coreHoursLeft) {}

    /** @param state "queued", "running", or the scheduler's own word in lower case */
    record OtherJob(String schedulerId, String name, String state, String queue, String elapsed) {}

    /** @param name its name where that is enough to find it, and otherwise its path */
    record FoundEnvironment(UserEnvironment.Kind kind, String name, String path, boolean hasJupyter) {}

    /** @param jupyterAtLogin whether JupyterLab is there without any of them */
    record Environments(List<FoundEnvironment> found, boolean jupyterAtLogin) {}

    default List<Allocation> allocations() throws IOException {
        return List.of();
    }

    /** Returns how many jobs of all users wait in each queue that has any, or nothing if the cluster does not say. */
    default Optional<Map<String, Long>> waitingJobs() throws IOException {
        return Optional.empty();
    }

    /** Returns the login's unfinished jobs that Berth did not send. */
    default List<OtherJob> otherJobs() throws IOException {
        return List.of();
    }

    /** Asks when each of these batch scripts would start, and submits none. */
    default List<Forecast> forecasts(List<String> batchScripts) throws IOException {
        return Collections.nCopies(batchScripts.size(), Forecast.unknown(Instant.now()));
    }

    default Environments environments() throws IOException {
        return new Environments(List.of(), false);
    }
}
