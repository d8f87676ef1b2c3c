package berth.product.container.ejbjar;

import berth.catalogue.Queue;
import berth.cluster.CallCounter;
import berth.cluster.ClusterLogin;
import berth.cluster.ClusterSession;
import berth.cluster.Prompter;
import berth.cluster.RemoteFiles;
import berth.cluster.RemoteShell;
import berth.connector.Checklist;
import berth.connector.ClusterAdapter;
import berth.connector.Survey;
import berth.placement.AccountRights;
import berth.placement.Forecast;
import berth.scheduler.AccountReports;
import berth.scheduler.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.function.IOFunction;

/** A cluster with one shared account, no shell and no discovery. It is its own session. */
final class FakeCluster implements ClusterAdapter, ClusterSession {
    private final FakeScheduler scheduler = new FakeScheduler();

    @Override
    public Scheduler ownScheduler() {
        return scheduler;
    }

    @Override
    public ClusterSession ownSession() {
        return this;
    }

    @Override
    public AccountReports reportsOn(ClusterSession session) {
        RemoteCalls.record("reports");
        return new AccountReports() {
            /** The answer agrees with the published load, so that a plan is the same whether or not it comes in time. */
            @Override
            public List<Forecast> forecasts(List<String> batchScripts) {
                return Collections.nCopies(batchScripts.size(), Forecast.starting(Instant.now(), Duration.ZERO));
            }
        };
    }

    @Override
    public String account() {
        return scheduler.account();
    }

    @Override
    public CallCounter calls() {
        return scheduler.calls();
    }

    @Override
    public State state() {
        return State.OPEN;
    }

    @Override
    public boolean needsAnswers() {
        return false;
    }

    @Override
    public Optional<String> refusal() {
        return Optional.empty();
    }

    @Override
    public Optional<RemoteShell> shell() {
        return Optional.empty();
    }

    @Override
    public void connect(Optional<Prompter> prompter) {}

    @Override
    public void disconnect() {}

    @Override
    public void closeIdleLogins() {}

    @Override
    public void close() {}

    @Override
    public RemoteFiles files() {
        throw new UnsupportedOperationException();
    }

    @Override
    public Scheduler schedulerOf(ClusterLogin.Person person) {
        throw new UnsupportedOperationException();
    }

    @Override
    public AccountRights rightsOf(ClusterLogin.Person person) {
        throw new UnsupportedOperationException();
    }

    @Override
    public <T> T withSession(ClusterLogin.Person person, IOFunction<ClusterSession, T> action) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Survey survey() {
        throw new UnsupportedOperationException();
    }

    @Override
    public void check(Checklist list, List<Queue> queues) {
        throw new UnsupportedOperationException();
    }
}
