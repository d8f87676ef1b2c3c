package berth.batch;

import berth.cluster.RemoteShell;
import berth.description.UserEnvironment;
import berth.description.WorkPath;
import berth.placement.Forecast;
import berth.scheduler.AccountReports;
import berth.text.Message;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.function.IOSupplier;

/**
 * The reports of a login that has a shell. Listings of jobs count against the cluster's {@link ListingBudget}.
 *
 * @param ofScheduler answers all but {@link #environments}
 * @param login any object that identifies the login
 */
public record ShellReports(RemoteShell shell, AccountReports ofScheduler, ListingBudget budget, Object login)
        implements AccountReports {
    private static final int MAX_ENVIRONMENTS = 200;
    private static final String FIND_ENVIRONMENTS = """
        say "$(command -v jupyter-lab)"
        for kind in conda venv; do
          "berth_${kind}_directories" | head -n %d | while IFS='' read -r directory; do
            say "${kind^^}" "$directory" "$([ ! -x "$directory/bin/jupyter-lab" ] || echo yes)"
          done
        done
        say ''
        """.formatted(MAX_ENVIRONMENTS);

    @Override
    public List<Allocation> allocations() throws IOException {
        return ofScheduler.allocations();
    }

    @Override
    public Optional<Map<String, Long>> waitingJobs() throws IOException {
        return withinBudget(ofScheduler::waitingJobs);
    }

    @Override
    public List<OtherJob> otherJobs() throws IOException {
        return withinBudget(ofScheduler::otherJobs);
    }

    @Override
    public List<Forecast> forecasts(List<String> batchScripts) throws IOException {
        return ofScheduler.forecasts(batchScripts);
    }

    private <T> T withinBudget(IOSupplier<T> listing) throws IOException {
        return budget.runIfAllowed(login, false, listing)
                .orElseThrow(
                        () -> new IOException(Message.of("login.listing-later").text()));
    }

    @Override
    public Environments environments() throws IOException {
        return shell.runAfterLogin(ProgramSetUp.PYTHON_ENVIRONMENTS + FIND_ENVIRONMENTS, reply -> {
            boolean jupyterAtLogin = !reply.next().isEmpty();
            List<FoundEnvironment> found = new ArrayList<>();
            for (String kind = reply.next(); !kind.isEmpty(); kind = reply.next()) {
                String path = reply.next();
                found.add(new FoundEnvironment(
                        UserEnvironment.Kind.valueOf(kind),
                        WorkPath.baseName(path),
                        path,
                        !reply.next().isEmpty()));
            }
            return new Environments(
                    found.stream().map(each -> uniquelyNamed(each, found)).toList(), jupyterAtLogin);
        });
    }

    /** Conda knows an environment by its name only if it lies in a directory called {@code envs}. */
    private static FoundEnvironment uniquelyNamed(FoundEnvironment one, List<FoundEnvironment> all) {
        boolean nameIsEnough =
                (one.kind() != UserEnvironment.Kind.CONDA || one.path().endsWith("/envs/" + one.name()))
                        && all.stream()
                                        .filter(other -> other.kind() == one.kind()
                                                && other.name().equals(one.name()))
                                        .count()
                                == 1;
        return nameIsEnough ? one : new FoundEnvironment(one.kind(), one.path(), one.path(), one.hasJupyter());
    }
}
