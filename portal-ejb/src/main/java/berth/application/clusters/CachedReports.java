package berth.application.clusters;

import berth.application.Clusters;
import berth.application.Refusal;
import berth.cluster.ClusterLogin;
import berth.scheduler.AccountReports;
import berth.text.Causes;
import berth.text.Message;
import com.github.benmanes.caffeine.cache.AsyncCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.function.IOFunction;

/**
 * Asks clusters for their reports in the background, and keeps the answers for a while. So a page waits for no slow
 * cluster, and reloading it costs the scheduler nothing.
 */
@Singleton
public class CachedReports {
    private static final Duration FAILURE_LIFETIME = Duration.ofSeconds(5);

    /** An answer or the cause of a failure. It has neither while the cluster is still being asked. */
    public record Answer<T>(Optional<T> value, Optional<String> problem) {
        public boolean isPending() {
            return value.isEmpty() && problem.isEmpty();
        }

        /** @throws Refusal if there is no value */
        public T require(String cluster) {
            return value.orElseThrow(() -> new Refusal(
                    Refusal.Kind.UNAVAILABLE,
                    "refusal.no-report",
                    cluster,
                    problem.<Object>map(cause -> cause).orElse(Message.of("refusal.still-asking"))));
        }
    }

    /** A question that has been put, and that can be waited for. */
    public record Question<T>(CompletableFuture<Answer<T>> answer) {
        public Answer<T> await(Instant deadline) {
            Answer<T> pending = new Answer<>(Optional.empty(), Optional.empty());
            return answer.copy()
                    .completeOnTimeout(
                            pending, Duration.between(Instant.now(), deadline).toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        }
    }

    private final Clusters clusters;
    private final ThreadFactory threads;
    private final Report<List<AccountReports.Allocation>> allocations =
            new Report<>(Duration.ofSeconds(20), AccountReports::allocations);
    private final Report<Optional<Map<String, Long>>> waitingJobs =
            new Report<>(Duration.ofSeconds(30), AccountReports::waitingJobs);
    private final Report<List<AccountReports.OtherJob>> otherJobs =
            new Report<>(Duration.ofSeconds(15), AccountReports::otherJobs);
    private final Report<AccountReports.Environments> environments =
            new Report<>(Duration.ofSeconds(10), AccountReports::environments);

    @Inject
    CachedReports(Clusters clusters, ThreadFactory threads) {
        this.clusters = clusters;
        this.threads = threads;
    }

    public Question<List<AccountReports.Allocation>> allocations(ClusterLogin login) {
        return allocations.ask(login, login);
    }

    /** The counts are the same for all users, so the answer to one serves all. */
    Question<Optional<Map<String, Long>>> waitingJobs(ClusterLogin login) {
        return waitingJobs.ask(ClusterLogin.shared(login.cluster()), login);
    }

    Question<List<AccountReports.OtherJob>> otherJobs(ClusterLogin login) {
        return otherJobs.ask(login, login);
    }

    public Question<AccountReports.Environments> environments(ClusterLogin login) {
        return environments.ask(login, login);
    }

    private final class Report<T> {
        private final IOFunction<AccountReports, T> call;
        private final AsyncCache<ClusterLogin, Answer<T>> answers;

        Report(Duration lifetime, IOFunction<AccountReports, T> call) {
            this.call = call;
            answers = Caffeine.newBuilder()
                    .expireAfter(Expiry.<ClusterLogin, Answer<T>>writing(
                            (login, answer) -> answer.value().isPresent() ? lifetime : FAILURE_LIFETIME))
                    .buildAsync();
        }

        Question<T> ask(ClusterLogin key, ClusterLogin through) {
            return new Question<>(answers.get(
                    key,
                    (same, unused) -> CompletableFuture.supplyAsync(
                            () -> answer(through),
                            task -> threads.newThread(task).start())));
        }

        private Answer<T> answer(ClusterLogin login) {
            try {
                return new Answer<>(Optional.of(clusters.withReports(login, call)), Optional.empty());
            } catch (IOException e) {
                return new Answer<>(Optional.empty(), Optional.of(Causes.of(e)));
            }
        }
    }
}
