package berth.application.submit;

import berth.application.Clusters;
import berth.application.clusters.CachedReports;
import berth.application.users.Logins;
import berth.cluster.ClusterLogin;
import berth.description.Routing;
import berth.identity.UserId;
import berth.placement.Candidate;
import berth.placement.Forecast;
import berth.placement.Forecasts;
import berth.placement.Reservation;
import berth.scheduler.AccountReports;
import berth.scheduler.Launch;
import berth.text.Causes;
import berth.text.Log;
import berth.text.Message;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Asks schedulers in the background when they would start a user's job, and keeps their answers for a while. A user has
 * one call to a cluster under way at most, and each cluster gets only so many questions a minute.
 */
@Singleton
class StartForecasts {
    /** What a question is for. */
    enum Purpose {
        FORM(10, 0, 40),
        SUBMISSION(10, 2, 40),
        PLAN(10, 8, 40),
        JOB_PAGE(60, 0, 20),
        AUTOMATIC_MOVE(15, 3, 20);

        /** An answer that is younger than this is not asked for again. */
        private final Duration maxAge;

        /** It counts from the start of each call, so that a slow cluster delays no further request. */
        private final Duration patience;

        /** How many questions the user may have put to the cluster in this minute. Those that nobody waits for leave some. */
        private final int perMinute;

        Purpose(int maxAgeSeconds, int patienceSeconds, int perMinute) {
            maxAge = Duration.ofSeconds(maxAgeSeconds);
            patience = Duration.ofSeconds(patienceSeconds);
            this.perMinute = perMinute;
        }
    }

    /** An answer is used for this long, so that a plan does not change to and fro while a newer one is on its way. */
    private static final Duration LIFETIME = Duration.ofMinutes(2);

    private static final Log LOG = new Log(StartForecasts.class);
    private static final int PER_MINUTE_OF_CLUSTER = 120;

    private static final Duration ALLOCATION_PATIENCE = Duration.ofSeconds(20);

    /** All that a scheduler's answer depends on. The name and the program of a job are no part of it. */
    private record Question(UserId user, String queueId, Optional<Reservation> reservation, List<Object> options) {
        static Question of(UserId user, Candidate candidate) {
            Routing routing = candidate.job().routing();
            return new Question(
                    user,
                    candidate.queue().id(),
                    candidate.reservation(),
                    List.of(
                            routing.account(),
                            routing.qos(),
                            routing.schedulerOptions(),
                            candidate.job().requirements().features()));
        }
    }

    private record Asker(UserId user, String cluster) {}

    private record Call(Instant begunAt, CompletableFuture<Void> end) {}

    private final Cache<Question, Forecast> answers =
            Caffeine.newBuilder().expireAfterWrite(LIFETIME).build();
    private final Cache<Object, AtomicInteger> questionsThisMinute =
            Caffeine.newBuilder().expireAfterWrite(Duration.ofMinutes(1)).build();
    private final Map<Asker, Call> calls = new HashMap<>();
    private final Clusters clusters;
    private final Logins logins;
    private final CachedReports reports;
    private final ThreadFactory threads;

    @Inject
    StartForecasts(Clusters clusters, Logins logins, CachedReports reports, ThreadFactory threads) {
        this.clusters = clusters;
        this.logins = logins;
        this.reports = reports;
        this.threads = threads;
    }

    Forecasts known(UserId user) {
        return candidate -> Optional.ofNullable(answers.getIfPresent(Question.of(user, candidate)));
    }

    /**
     * Asks the questions that a plan has, unless they have a recent answer.
     *
     * @param planning makes the plan with the forecasts that it is given
     *
     * @return whether an answer is still on its way
     */
    boolean ask(UserId user, Consumer<Forecasts> planning, Purpose purpose) {
        Duration patience = purpose.patience;
        Map<Question, Candidate> open = new LinkedHashMap<>();
        planning.accept(candidate -> {
            Optional<Forecast> known = known(user).of(candidate);
            if (known.filter(answer -> answer.askedAt().plus(purpose.maxAge).isAfter(Instant.now()))
                    .isEmpty()) {
                open.put(Question.of(user, candidate), candidate);
            }
            return known;
        });
        List<Call> underWay = open.values().stream()
                .collect(Collectors.groupingBy(
                        candidate -> new Asker(user, candidate.queue().cluster().name())))
                .entrySet()
                .stream()
                .flatMap(each -> begin(each.getKey(), each.getValue(), purpose).stream())
                .toList();
        for (Call call : underWay) {
            long millis = Duration.between(Instant.now(), call.begunAt().plus(patience))
                    .toMillis();
            if (millis > 0) {
                call.end()
                        .copy()
                        .completeOnTimeout(null, millis, TimeUnit.MILLISECONDS)
                        .join();
            }
        }
        return !underWay.isEmpty()
                && (patience.isZero()
                        || underWay.stream().anyMatch(call -> !call.end().isDone()));
    }

    private synchronized Optional<Call> begin(Asker asker, List<Candidate> candidates, Purpose purpose) {
        AtomicInteger ofUser = questionsThisMinute.get(asker, any -> new AtomicInteger());
        AtomicInteger ofCluster = questionsThisMinute.get(asker.cluster(), any -> new AtomicInteger());
        if (!calls.containsKey(asker)
                && ofUser.get() + candidates.size() <= purpose.perMinute
                && ofCluster.get() + candidates.size() <= PER_MINUTE_OF_CLUSTER) {
            ofUser.addAndGet(candidates.size());
            ofCluster.addAndGet(candidates.size());
            calls.put(
                    asker,
                    new Call(
                            Instant.now(),
                            CompletableFuture.runAsync(
                                    () -> call(asker, candidates),
                                    task -> threads.newThread(task).start())));
        }
        return Optional.ofNullable(calls.get(asker));
    }

    private void call(Asker asker, List<Candidate> candidates) {
        try {
            List<Forecast> found = forecasts(logins.loginFor(asker.user(), asker.cluster()), candidates);
            for (int i = 0; i < candidates.size(); i++) {
                answers.put(Question.of(asker.user(), candidates.get(i)), found.get(i));
            }
        } catch (IOException | RuntimeException e) {
            LOG.debug("{} gave no forecast: {}", asker.cluster(), Causes.of(e));
            candidates.forEach(each -> answers.put(Question.of(asker.user(), each), Forecast.unknown(Instant.now())));
        } finally {
            synchronized (this) {
                calls.remove(asker);
            }
        }
    }

    private List<Forecast> forecasts(ClusterLogin login, List<Candidate> candidates) throws IOException {
        SchedulerLookup found = SchedulerLookup.of(clusters, login);
        List<String> scripts = candidates.stream()
                .map(each -> found.scheduler().script(Launch.of(each.job(), each, found.area(), "JOB_ID", "TOKEN")))
                .toList();
        CachedReports.Question<List<AccountReports.Allocation>> allocations = reports.allocations(login);
        List<Forecast> answered = new ArrayList<>(clusters.withReports(login, cluster -> cluster.forecasts(scripts)));
        List<AccountReports.Allocation> left = allocations
                .await(Instant.now().plus(ALLOCATION_PATIENCE))
                .value()
                .orElse(List.of());
        for (int i = 0; i < candidates.size(); i++) {
            // A scheduler takes the job of a spent allocation, and then lets it wait for ever.
            List<String> spent = spentAccounts(candidates.get(i), left);
            if (!spent.isEmpty()) {
                answered.set(i, Forecast.refusing(Instant.now(), Message.of("offered.spent", spent)));
            }
        }
        return answered;
    }

    /** Where Berth does not know which account is charged, all of them must be spent. */
    private static List<String> spentAccounts(Candidate candidate, List<AccountReports.Allocation> allocations) {
        List<AccountReports.Allocation> charged = allocations.stream()
                .filter(each -> candidate
                        .chargedAccount()
                        .map(each.account()::equalsIgnoreCase)
                        .orElse(true))
                .toList();
        return charged.stream()
                        .allMatch(each ->
                                each.coreHoursLeft().filter(hours -> hours <= 0).isPresent())
                ? charged.stream().map(AccountReports.Allocation::account).toList()
                : List.of();
    }
}
